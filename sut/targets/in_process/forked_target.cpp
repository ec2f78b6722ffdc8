#include "sut/targets/in_process/forked_target.hpp"

#include <algorithm>

namespace jmemcheck::in_process {

void ForkedTarget::execute(std::span<const Trace> traces, const Receiver& receive) const {
  const std::size_t most_cases = isolation_.process_per_case ? 1 : CaseProcess::max_cases;
  for (std::size_t done = 0; done < traces.size();) {
    const std::size_t first = done;
    const std::span<const Trace> batch = traces.subspan(first, std::min(most_cases, traces.size() - first));
    std::unique_ptr<CaseProcess> process = std::move(kept_);
    if (!process || !process->start_on(batch)) {
      process.reset();
      process = std::make_unique<CaseProcess>(batch, run_, isolation_.environment, is_resident_);
    }
    done += process->receive_cases(batch, deadlines_,
                                   [&](std::size_t index, const Execution& each) { receive(first + index, each); });
    if (is_resident_) {
      kept_ = std::move(process);
    }
  }
}

std::unique_ptr<ForkedTarget> ForkedTarget::copy() const {
  auto other = std::make_unique<ForkedTarget>(description_, run_, deadlines_, isolation_);
  other->is_resident_ = is_resident_;
  return other;
}

std::unique_ptr<Target> ForkedTarget::impatient(std::chrono::milliseconds silence) const {
  auto other = copy();
  other->deadlines_.silence = std::min(deadlines_.silence, silence);
  return other;
}

std::unique_ptr<Target> ForkedTarget::resident() const {
  // Cases forked from a process that stays would share its log, its output and its group, and so each other's faults.
  if (isolation_.process_per_case) {
    return nullptr;
  }
  // With no process to pay for, a batch can be small enough for its traces to stay in the cache.
  constexpr int cases_per_batch = 16;
  auto other = copy();
  other->is_resident_ = true;
  other->description_.cases_per_batch = std::min(description_.cases_per_batch, cases_per_batch);
  return other;
}

}  // namespace jmemcheck::in_process
