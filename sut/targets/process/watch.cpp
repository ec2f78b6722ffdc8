#include "sut/targets/process/watch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace jmemcheck {

Watched watch(ChildProcess& child, const Deadlines& deadlines, const std::function<Progress()>& progress) {
  using std::chrono::milliseconds;
  const milliseconds shortest = std::min({deadlines.start, deadlines.silence, deadlines.whole_case});
  const milliseconds interval = std::clamp(shortest / 8, milliseconds(1), milliseconds(250));
  const auto give_up = [&](Ending ending, const char* what, milliseconds limit) {
    child.kill();
    return Watched{ending, fmt::format("{} {:g} s", what, std::chrono::duration<double>(limit).count())};
  };

  // Time is counted in intervals waited, so that a suspended machine or a stopped job is not taken for a hang.
  milliseconds in_case{0};
  milliseconds silent{0};
  Progress seen{.started = false};
  while (!child.wait_for(interval)) {
    const Progress now = progress();
    if (now.finished) {
      child.kill();
      return {Ending::completed, "finished"};
    }
    in_case = now.cases != seen.cases || now.started != seen.started ? milliseconds(0) : in_case + interval;
    silent = now != seen ? milliseconds(0) : silent + interval;
    seen = now;
    if (!now.started) {
      if (in_case >= deadlines.start) {
        return give_up(Ending::hung, "did not start within", deadlines.start);
      }
    } else if (silent >= deadlines.silence) {
      return give_up(Ending::hung, "showed no progress for", deadlines.silence);
    } else if (in_case >= deadlines.whole_case) {
      return give_up(Ending::too_slow, "was still at work after", deadlines.whole_case);
    }
  }
  return {child.status()->succeeded() ? Ending::completed : Ending::crashed, child.status()->describe()};
}

}  // namespace jmemcheck
