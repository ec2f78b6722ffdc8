// A target for an implementation that is linked or loaded into the program. Each batch runs in a forked child, which
// inherits the traces and writes its observations to shared memory.
#pragma once

#include "sut/targets/in_process/observation_writer.hpp"
#include "sut/targets/process/child_process.hpp"
#include "sut/targets/target.hpp"

namespace jmemcheck::in_process {

struct Isolation {
  // For an implementation whose state is global.
  bool process_per_case = false;
  Environment environment;
};

class ForkedTarget final : public Target {
 public:
  // Runs one trace from a fresh state. Throws TargetError if the implementation refuses the trace's settings.
  using TraceRunner = std::function<void(const Trace&, ObservationWriter&)>;

  ForkedTarget(TargetDescription description, TraceRunner run, Deadlines deadlines, Isolation isolation = {})
      : description_(std::move(description)),
        run_(std::move(run)),
        deadlines_(deadlines),
        isolation_(std::move(isolation)) {}

  const TargetDescription& description() const override { return description_; }
  void execute(std::span<const Trace> traces, const Receiver& receive) const override;
  std::unique_ptr<Target> impatient(std::chrono::milliseconds silence) const override;

 private:
  // Returns how many of the traces it dealt with: all, or those up to one that ended the child.
  std::size_t execute_in_one_child(std::span<const Trace> traces, const Receiver& receive) const;

  TargetDescription description_;
  TraceRunner run_;
  Deadlines deadlines_;
  Isolation isolation_;
};

}  // namespace jmemcheck::in_process
