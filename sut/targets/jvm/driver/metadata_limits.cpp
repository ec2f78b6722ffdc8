#include "sut/targets/jvm/driver/metadata_limits.hpp"

#include <algorithm>

#include "model/contract/operations/metadata.hpp"
#include "sut/targets/jvm/driver/limits.hpp"

namespace jmemcheck::jvm {
namespace {

template <class Op>
Measured run_under(const Vm& vm, Setting setting, std::int64_t bytes, const Op& op) {
  Settings settings;
  settings.set(Setting::max_heap, std::max(settings.max_heap_bytes(), vm.least.max_heap_bytes()));
  settings.set(setting, bytes);
  return vm.launcher.has_flag_for(setting) ? measure(vm, settings, {Operation::of(op)}) : Measured{};
}

// A VM may keep its classes on the heap, or die of their size, so it must also get further without the limit. One that
// dies only under the limit has it, and the cases will report that death.
bool stops_classes(const Vm& vm, Setting setting, std::int64_t bytes, const op::FillMetadata& fill,
                   bool& was_accepted) {
  const Measured limited = run_under(vm, setting, bytes, fill);
  was_accepted = limited.started;
  if (!limited.started || (!limited.records.empty() && !limited.was_refused(0))) {
    return false;
  }
  return vm.is_hotspot || run_under(vm, setting, 8 * bytes, fill).count(0) > limited.count(0) / 4 * 5;
}

bool reports_code(const Measured& measured) {
  return !measured.records.empty() && measured.records[0].outcome == Outcome::ok &&
         measured.records[0].values.size() == 3 && measured.records[0].values[2] > 0;
}

}  // namespace

void measure_metadata_limits(Vm& vm, TargetDescription& description, CapabilitySet ruled_out) {
  using enum Capability;
  CapabilitySet& found = description.traits.capabilities;
  if (found.has(class_loading) && !ruled_out.has(metadata_limit)) {
    const op::FillMetadata large_pools{{own_metadata_bytes * 5 / 2 / (8 * 8192)}, {8192}, {0}, {16}};
    const op::FillMetadata large_tables{{1024}, {0}, {4096}, {1024}};
    bool takes_metaspace = false;
    bool takes_other = false;
    if (stops_classes(vm, Setting::max_metaspace, 2 * own_metadata_bytes, large_pools, takes_metaspace)) {
      found.add({metadata_limit, metaspace_limit});
      if (stops_classes(vm, Setting::class_space, own_metadata_bytes / 2, large_tables, takes_other)) {
        found.add(class_space_limit);
      }
    } else if (stops_classes(vm, Setting::max_permanent, 2 * own_metadata_bytes, large_pools, takes_other)) {
      found.add({metadata_limit, permanent_generation});
    } else {
      give_up_on_limit(vm, Setting::max_metaspace, takes_metaspace, description, {metadata_limit});
    }
  }
  if (found.has(class_loading) &&
      reports_code(run_under(vm, Setting::code_cache, least_code_cache_bytes, op::HeatCode{{0}, {0}}))) {
    found.add(code_cache_limit);
  }
  for (const Capability limit : {metaspace_limit, class_space_limit, permanent_generation, code_cache_limit}) {
    if (!found.has(limit)) {
      vm.launcher.ignore_settings_of(limit);
    }
  }
}

}  // namespace jmemcheck::jvm
