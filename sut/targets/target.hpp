// What the suite sees of any implementation: it executes traces and reports observations. It judges nothing.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/contract/observation.hpp"
#include "model/contract/trace.hpp"

namespace jmemcheck {

// The target cannot be used at all, as opposed to failing a case. The message names the cause.
class TargetError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Deadlines {
  // For a new process to come up.
  std::chrono::milliseconds start = std::chrono::seconds(20);
  // Without any sign of progress; past it the case has `hung`.
  std::chrono::milliseconds silence = std::chrono::seconds(20);
  // For one case in all; past it the case is `too_slow`.
  std::chrono::milliseconds whole_case = std::chrono::seconds(60);
};

// Why a target lacks a capability, or has it only in part.
struct Limitation {
  CapabilitySet of;
  // A sentence.
  std::string why;
};

struct TargetDescription {
  // The implementation's own account of its name and release.
  std::string version;
  TargetTraits traits;
  // How many cases a run has by default, and the most that are worth executing in one call.
  int default_cases = 0;
  int cases_per_batch = 1;
  std::vector<Limitation> limitations;
};

struct Failure;

// A program that shows one failure and needs nothing from jmemcheck.
struct Reproducer {
  static constexpr std::string_view file_name = "Repro.java";

  // Empty where none could be written.
  std::string source;
  // For a shell in the file's folder: compiles and runs it.
  std::string command;
  // Absent where it was not run.
  std::optional<bool> reproduced;
  // In words, with the reason: "reproduced", "not compiled: ...".
  std::string outcome;
};

// The implementation always runs in a child process, so a crash or a hang costs one case. No child outlives
// execute(), and a target keeps no state between calls, so each forked copy of it may be used on its own.
class Target {
 public:
  using Receiver = std::function<void(std::size_t trace_index, const Execution& execution)>;

  virtual ~Target() = default;

  virtual const TargetDescription& description() const = 0;

  // Runs each trace from a fresh state, under its own settings, and calls `receive` once for each, in order.
  // Requires that the target has what the traces need. Throws TargetError if it cannot start under those settings.
  virtual void execute(std::span<const Trace> traces, const Receiver& receive) const = 0;

  // The same target, but one that waits no longer than `silence` for a sign of progress.
  virtual std::unique_ptr<Target> impatient(std::chrono::milliseconds silence) const = 0;

  // The same target for one process that makes many calls, or null where that would gain nothing. Unlike any other, it
  // keeps its child from one call to the next, as do its impatient copies.
  virtual std::unique_ptr<Target> resident() const { return nullptr; }

  // Writes a reproducer and tries it, if the target is one that runs programs. `explain` asks the model, and may throw
  // std::length_error.
  virtual std::optional<Reproducer> reproduce(const Trace& /*trace*/,
                                              const std::function<Failure()>& /*explain*/) const {
    return std::nullopt;
  }
};

}  // namespace jmemcheck
