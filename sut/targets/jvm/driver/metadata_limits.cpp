#include "sut/targets/jvm/driver/metadata_limits.hpp"

#include <algorithm>

#include "model/contract/operations/metadata.hpp"

namespace jmemcheck::jvm {
namespace {

// Runs one operation under one limit, and asks `shows_effect` about its observation. A VM that dies of the limit has
// it, and the cases will report that death.
template <class Op, class ShowsEffect>
bool takes_effect(const Vm& vm, Setting setting, std::int64_t bytes, const Op& op, ShowsEffect shows_effect) {
  if (!vm.launcher.has_flag_for(setting)) {
    return false;
  }
  Trace trace{.operations = {Operation::of(op)}};
  trace.settings.set(setting, bytes);
  bool effect = false;
  try {
    execute_cases(vm, std::span(&trace, 1), [&](std::size_t /*index*/, const Execution& execution) {
      std::span<const Word> observations = execution.observations;
      const std::optional<Observation> seen = take_observation(observations);
      effect = !seen || shows_effect(*seen);
    });
  } catch (const TargetError&) {
    return false;
  }
  return effect;
}

// The trace's heap could hold all of the classes, so it is not what refused them.
bool was_refused(const Observation& seen) { return seen.outcome == Outcome::out_of_memory; }

bool reports_code(const Observation& seen) {
  return seen.outcome == Outcome::ok && seen.values.size() == 3 && seen.values[2] > 0;
}

// Under a limit of the user's own, neither a trace's limit nor its absence means what the model takes it to.
bool limits_metadata(std::string_view flag) {
  return flag.starts_with("-XX:MaxMetaspaceSize=") || flag.starts_with("-XX:MaxPermSize=") ||
         flag.starts_with("-XX:CompressedClassSpaceSize=");
}

}  // namespace

CapabilitySet find_metadata_limits(Vm& vm, CapabilitySet known) {
  using enum Capability;
  CapabilitySet found;
  if (known.has(class_loading) && std::ranges::none_of(vm.launcher.command(), limits_metadata)) {
    const op::FillMetadata large_pools{{own_metadata_bytes * 5 / 2 / (8 * 8192)}, {8192}, {0}, {16}};
    if (takes_effect(vm, Setting::max_metaspace, 2 * own_metadata_bytes, large_pools, was_refused)) {
      found.add({metadata_limit, metaspace_limit});
      const op::FillMetadata large_tables{{1024}, {0}, {4096}, {1024}};
      if (takes_effect(vm, Setting::class_space, own_metadata_bytes / 2, large_tables, was_refused)) {
        found.add(class_space_limit);
      }
    } else if (takes_effect(vm, Setting::max_permanent, 2 * own_metadata_bytes, large_pools, was_refused)) {
      found.add({metadata_limit, permanent_generation});
    }
  }
  if (known.has(class_loading) &&
      takes_effect(vm, Setting::code_cache, least_code_cache_bytes, op::HeatCode{{0}, {0}}, reports_code)) {
    found.add(code_cache_limit);
  }
  for (const Capability limit : {metaspace_limit, class_space_limit, permanent_generation, code_cache_limit}) {
    if (!found.has(limit)) {
      vm.launcher.ignore_settings_of(limit);
    }
  }
  return found;
}

}  // namespace jmemcheck::jvm
