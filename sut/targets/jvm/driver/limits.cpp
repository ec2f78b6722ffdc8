#include "sut/targets/jvm/driver/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/direct.hpp"
#include "model/contract/operations/frames.hpp"
#include "model/contract/operations/heap.hpp"
#include "sut/targets/jvm/driver/hotspot_report.hpp"

namespace jmemcheck::jvm {
namespace {

constexpr std::int64_t measuring_chunk_bytes = 64 * kib;

Settings with(Settings settings, Setting setting, std::int64_t value) {
  settings.set(setting, value);
  return settings;
}

Operation fill_heap_with(std::int64_t bytes) {
  return Operation::of(op::FillHeap{{measuring_chunk_bytes}, {bytes / measuring_chunk_bytes}});
}

std::string ignores(std::string_view flag) { return fmt::format("The VM accepts {} and ignores it.", flag); }

// More than the stack could hold, for each has 64 locals.
std::int64_t most_frames(std::int64_t stack_bytes) { return stack_bytes / 64; }

Measured overflow_stack(const Vm& vm, std::int64_t stack_bytes, bool has_frames) {
  const op::Recurse recursion{{most_frames(stack_bytes)}, {64}, {0}, {op::Recurse::unlocked}, {0}, {0}};
  return measure(vm, with(vm.least, Setting::stack_size, stack_bytes),
                 std::vector(has_frames ? 1 : 0, Operation::of(recursion)));
}

// HotSpot sleeps for half a second before it refuses a buffer, and it can tell at once whether it got the flag.
bool reports_direct_limit(const Launcher& launcher, const Settings& settings) {
  const std::optional<HotSpotReport> report = ask_hotspot(launcher, settings);
  const std::string flag = fmt::format("-XX:MaxDirectMemorySize={}", *settings.get(Setting::max_direct_memory));
  return report && std::ranges::count(report->flags, flag) > 0;
}

}  // namespace

std::int64_t Measured::count(std::size_t record) const {
  return record < records.size() && !records[record].values.empty()
             ? static_cast<std::int64_t>(records[record].values.front())
             : 0;
}

Measured measure(const Vm& vm, const Settings& settings, std::vector<Operation> operations) {
  const Trace trace{.settings = settings, .operations = std::move(operations)};
  Measured measured;
  try {
    execute_cases(vm, std::span(&trace, 1), [&](std::size_t /*index*/, const Execution& execution) {
      measured = {.started = true, .ending = execution.ending, .cause = std::string(execution.cause)};
      std::span<const Word> rest = execution.observations;
      while (const std::optional<Observation> seen = take_observation(rest)) {
        measured.records.push_back({seen->outcome, {seen->values.begin(), seen->values.end()}});
      }
    });
  } catch (const TargetError&) {
    return {};
  }
  return measured;
}

void give_up_on_limit(Vm& vm, Setting setting, bool was_accepted, TargetDescription& description,
                      CapabilitySet also_lost) {
  const Capability capability = setting_table()[static_cast<std::size_t>(setting)].needs;
  if (vm.launcher.has_flag_for(setting)) {
    const std::string flag = vm.launcher.flag_name(setting);
    also_lost.add(capability);
    description.limitations.push_back(
        {also_lost, was_accepted ? ignores(flag) : fmt::format("The VM does not start with {}.", flag)});
  }
  vm.launcher.ignore_settings_of(capability);
}

// The least size differs from VM to VM, and HotSpot's with the size of a page. A VM that dies of the overflow has a
// limit, and the cases will report that death.
void measure_stack_limit(Vm& vm, TargetDescription& description) {
  TargetTraits& traits = description.traits;
  const bool has_frames = traits.capabilities.has(Capability::frames);
  bool was_accepted = false;
  for (const std::int64_t bytes : {512 * kib, 2 * mib}) {
    const Measured small =
        vm.launcher.has_flag_for(Setting::stack_size) ? overflow_stack(vm, bytes, has_frames) : Measured{};
    was_accepted |= small.started;
    const std::int64_t depth = small.count(0);
    if (small.started &&
        (depth == 0 || (depth < most_frames(bytes) && overflow_stack(vm, 2 * bytes, true).count(0) > depth / 2 * 3))) {
      traits.capabilities.add(Capability::stack_limit);
      traits.least_stack_bytes = bytes;
      traits.greatest_stack_bytes = 2 * bytes;
      return;
    }
  }
  give_up_on_limit(vm, Setting::stack_size, was_accepted, description);
}

void measure_direct_limit(Vm& vm, TargetDescription& description) {
  CapabilitySet& capabilities = description.traits.capabilities;
  if (!capabilities.has(Capability::direct_memory) || !vm.launcher.has_flag_for(Setting::max_direct_memory)) {
    vm.launcher.ignore_settings_of(Capability::direct_limit);
    return;
  }
  const Settings settings = with(vm.least, Setting::max_direct_memory, mib);
  if (!capabilities.has(Capability::hotspot) || !reports_direct_limit(vm.launcher, settings)) {
    const op::FillDirect twice_the_limit{{measuring_chunk_bytes}, {2 * mib / measuring_chunk_bytes}, {1}};
    const Measured measured = measure(vm, settings, {Operation::of(twice_the_limit)});
    if (!measured.started || (!measured.records.empty() && !measured.was_refused(0))) {
      give_up_on_limit(vm, Setting::max_direct_memory, measured.started, description);
      return;
    }
  }
  capabilities.add(Capability::direct_limit);
}

// Large arrays often have a space of their own, so twice the limit is asked for both in one piece and in many.
void measure_heap_limit(const Vm& vm, TargetDescription& description) {
  TargetTraits& traits = description.traits;
  if (!traits.capabilities.has(Capability::heap_limit)) {
    return;
  }
  constexpr Slot slot{0};
  constexpr std::size_t in_one_piece = 0;
  constexpr std::size_t in_many = 2;
  const std::int64_t limit_bytes = vm.least.max_heap_bytes();
  const Measured small = measure(vm, vm.least,
                                 {Operation::of(op::NewArray{slot, Type::array_of(Kind::byte), {2 * limit_bytes}}),
                                  Operation::of(op::Drop{slot}), fill_heap_with(2 * limit_bytes)});
  const std::string flag = vm.launcher.flag_name(Setting::max_heap);
  const auto note = [&](std::string why) {
    description.limitations.push_back({{Capability::heap_limit}, std::move(why)});
  };
  if (small.records.size() <= in_many) {
    if (small.ending == Ending::crashed) {
      traits.exhaustion = Exhaustion::fatal;
      note(fmt::format("When its heap was exhausted, the VM {}.", small.cause));
    }
  } else if (small.records[in_many].outcome == Outcome::ok) {
    traits.exhaustion = Exhaustion::absent;
    // HotSpot's other defaults follow from this limit.
    constexpr CapabilitySet lost{Capability::hotspot_conventions, Capability::heap_sizing, Capability::heap_dumps};
    traits.capabilities = traits.capabilities.without(lost);
    note(ignores(flag));
    description.limitations.back().of.add(vm.is_hotspot ? lost : CapabilitySet{});
  } else if (small.was_refused(in_one_piece) && small.was_refused(in_many)) {
    traits.exhaustion = Exhaustion::thrown;
    const std::int64_t more_bytes = small.count(in_many) * measuring_chunk_bytes / 4 * 5;
    if (measure(vm, with(vm.least, Setting::max_heap, 4 * limit_bytes), {fill_heap_with(more_bytes)}).was_refused(0)) {
      traits.least_heap_bytes = traits.greatest_heap_bytes = traits.heap_ceiling_bytes = limit_bytes;
      note(fmt::format("The heap does not grow with {}, so all cases get {} MiB.", flag, limit_bytes / mib));
    }
  }
}

}  // namespace jmemcheck::jvm
