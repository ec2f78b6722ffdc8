// A target for an implementation that is linked or loaded into the program. Cases run in a forked child.
#pragma once

#include "sut/targets/in_process/case_process.hpp"

namespace jmemcheck::in_process {

struct Isolation {
  // For an implementation whose state is global.
  bool process_per_case = false;
  Environment environment;
};

class ForkedTarget final : public Target {
 public:
  ForkedTarget(TargetDescription description, TraceRunner run, Deadlines deadlines, Isolation isolation = {})
      : description_(std::move(description)),
        run_(std::move(run)),
        deadlines_(deadlines),
        isolation_(std::move(isolation)) {}

  const TargetDescription& description() const override { return description_; }
  void execute(std::span<const Trace> traces, const Receiver& receive) const override;
  std::unique_ptr<Target> impatient(std::chrono::milliseconds silence) const override;
  std::unique_ptr<Target> resident() const override;

 private:
  // Without the process.
  std::unique_ptr<ForkedTarget> copy() const;

  TargetDescription description_;
  TraceRunner run_;
  Deadlines deadlines_;
  Isolation isolation_;
  bool is_resident_ = false;
  mutable std::unique_ptr<CaseProcess> kept_;
};

}  // namespace jmemcheck::in_process
