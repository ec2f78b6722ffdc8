#include "sut/targets/jvm/driver/hotspot_report.hpp"

#include <iterator>
#include <sstream>

namespace jmemcheck::jvm {

// Names and versions can be anything. Only HotSpot answers the first flag with the limit under its internal name.
std::optional<HotSpotReport> ask_hotspot(Launcher launcher, const Settings& settings) {
  constexpr std::string_view flags_mark = "-XX:MaxHeapSize=";
  constexpr std::string_view interpreter_mark = "interpreted mode";
  launcher.add_flag("-XX:+PrintCommandLineFlags");
  launcher.add_flag("-showversion");
  MarkedLines lines({flags_mark, interpreter_mark});
  const bool started = launcher.attempt(settings, &lines).reply.version.has_value();
  const std::optional<std::string>& flags = lines.with(flags_mark);
  if (!started || !flags) {
    return std::nullopt;
  }
  std::istringstream words(*flags);
  return HotSpotReport{{std::istream_iterator<std::string>(words), {}}, lines.with(interpreter_mark).has_value()};
}

}  // namespace jmemcheck::jvm
