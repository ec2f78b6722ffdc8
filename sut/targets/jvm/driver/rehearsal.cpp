#include "sut/targets/jvm/driver/rehearsal.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sut/targets/jvm/driver/limits.hpp"
#include "sut/targets/jvm/driver/trials.hpp"

namespace jmemcheck::jvm {
namespace {

// The throwable that shows a part of the platform to be missing. Anything else that goes wrong in a trial is a fault,
// and the capability stays so that the cases report it.
std::optional<std::string> missing_part(const Trace& trial, std::span<const Word> observations) {
  static constexpr std::array<std::string_view, 2> signs{"java.lang.ClassNotFoundException",
                                                         "java.lang.UnsupportedOperationException"};
  // The probe's own way to say what it misses.
  constexpr std::string_view own_sign = "java.lang.UnsupportedOperationException: ";
  const bool provokes_linkage_errors =
      trial.needs().has(Capability::class_loading) || trial.needs().has(Capability::class_initialisation);
  const bool tries_a_version = trial.needs().has(Capability::default_methods);
  while (const std::optional<Observation> seen = take_observation(observations)) {
    const Outcome outcome = seen->outcome;
    if (outcome == Outcome::no_class_def_found || outcome == Outcome::no_such_field ||
        outcome == Outcome::no_such_method || (outcome == Outcome::linkage && !provokes_linkage_errors) ||
        (outcome == Outcome::class_format && tries_a_version)) {
      return std::string(name_of(outcome)).append(": ").append(seen->text);
    }
    if (outcome == Outcome::other_throwable &&
        std::ranges::any_of(signs, [&](std::string_view sign) { return seen->text.starts_with(sign); })) {
      return std::string(seen->text.starts_with(own_sign) ? seen->text.substr(own_sign.size()) : seen->text);
    }
  }
  return std::nullopt;
}

struct TrialResult {
  Ending ending = Ending::completed;
  std::optional<std::string> missing;
};

TrialResult result_of(const Trace& trial, const Execution& execution) {
  return {execution.ending, missing_part(trial, execution.observations)};
}

TrialResult run_alone(const Vm& vm, const Trace& trial) {
  TrialResult result;
  execute_cases(vm, std::span(&trial, 1),
                [&](std::size_t /*index*/, const Execution& execution) { result = result_of(trial, execution); });
  return result;
}

// Rebuilds the trial one outermost operation at a time, and keeps each with which it `is_acceptable`.
template <class IsAcceptable>
void keep_operations(Trace& trial, IsAcceptable is_acceptable) {
  const std::vector<Operation> all = std::exchange(trial.operations, {});
  for_each_outermost(all, [&](const Operation& operation) {
    const std::size_t before = trial.operations.size();
    trial.operations.insert(trial.operations.end(), &operation, &operation + 1 + operation.body_size);
    if (!is_acceptable()) {
      trial.operations.resize(before);
    }
  });
}

// Takes out of a trial what needs a `lost` capability and what the VM dies in, so that the rest is still tried and
// rehearsed.
TrialResult salvage(const Vm& vm, Trace& trial, TrialResult result, CapabilitySet lost) {
  const auto avoids_lost = [&] { return trial.needs().without(lost).has(trial.needs()); };
  if (!avoids_lost()) {
    keep_operations(trial, avoids_lost);
    result = trial.operations.empty() ? TrialResult{} : run_alone(vm, trial);
  }
  if (result.ending == Ending::crashed && !result.missing) {
    keep_operations(trial, [&] { return run_alone(vm, trial).ending == Ending::completed; });
    result = run_alone(vm, trial);
  }
  return result;
}

void rehearse(const Trace& trial, Trace& rehearsal) {
  // Measuring loads many classes, which only the cases that measure should pay for.
  if (trial.needs().has(Capability::object_layout)) {
    return;
  }
  // Of the trials with scripted classes, only the first is rehearsed.
  if (rehearsal.scripted.empty()) {
    rehearsal.scripted = trial.scripted;
  }
  if (trial.scripted.empty() || trial.scripted == rehearsal.scripted) {
    rehearsal.operations.insert(rehearsal.operations.end(), trial.operations.begin(), trial.operations.end());
  }
}

}  // namespace

void run_trials(Vm& vm, TargetDescription& description) {
  std::vector<Trace> traces = trials();
  // Objects are measured through HotSpot's own interfaces, which another VM on its class library may not survive.
  std::erase_if(traces,
                [&](const Trace& trial) { return !vm.is_hotspot && trial.needs().has(Capability::object_layout); });
  for (Trace& trace : traces) {
    trace.settings = vm.least;
  }
  std::vector<TrialResult> results;
  execute_cases(vm, traces, [&](std::size_t index, const Execution& execution) {
    results.push_back(result_of(traces[index], execution));
  });

  CapabilitySet& found = description.traits.capabilities;
  Trace rehearsal{.classes = traces.front().classes};
  std::vector<Trace> stages;
  CapabilitySet all_lost;
  for (std::size_t i = 0; i < traces.size(); ++i) {
    const CapabilitySet asked = traces[i].needs();
    results[i] = salvage(vm, traces[i], results[i], all_lost);
    const CapabilitySet needs = asked.without(all_lost).has(asked) ? asked : traces[i].needs();
    if (const std::optional<std::string>& part = results[i].missing) {
      if (i == 0) {
        throw TargetError("the JVM cannot execute the basic operations on objects: " + *part);
      }
      const CapabilitySet lost = needs.without(found);
      all_lost.add(lost);
      if (!lost.empty()) {
        description.limitations.push_back(
            {lost, "The trial of " + std::string(lost.names().back()) + " failed: " + *part + "."});
      }
      continue;
    }
    found.add(needs.without(all_lost));
    if (results[i].ending == Ending::completed) {
      stages.push_back(rehearsal);
      rehearse(traces[i], rehearsal);
    }
  }
  // Trials that end well one by one may not do so together, and then no case would begin.
  vm.rehearsal = std::move(rehearsal);
  while (!vm.is_hotspot && !stages.empty() && measure(vm, vm.least, {}).ending != Ending::completed) {
    vm.rehearsal = std::move(stages.back());
    stages.pop_back();
  }
}

}  // namespace jmemcheck::jvm
