#include "sut/targets/jvm/driver/handshake.hpp"

#include "model/contract/operations/heap.hpp"
#include "sut/targets/jvm/driver/hotspot_report.hpp"
#include "sut/targets/jvm/driver/limits.hpp"
#include "sut/targets/jvm/driver/metadata_limits.hpp"
#include "sut/targets/jvm/driver/rehearsal.hpp"
#include "sut/targets/jvm/driver/user_flags.hpp"
#include "sut/targets/jvm/wire/request.hpp"

namespace jmemcheck::jvm {
namespace {

constexpr std::int64_t least_heap_bytes = 16 * mib;
// For a VM that holds far more than is usual, as for an agent or a large class library.
constexpr std::int64_t roomy_heap_bytes = 5 * least_heap_bytes;
// G1's humongous regions and ZGC's pages.
constexpr std::int64_t heap_granule_bytes = 2 * mib;
// Enough for HotSpot's start-up, the probe and the classes of the largest trace.
constexpr std::int64_t usual_own_heap_bytes = 3 * mib;
constexpr int cases_per_configuration = 8;
// A process and the scenarios of its cases cost as much as a million ordinary steps. Long cases are also the ones in
// which every kind of access gets compiled, and in which objects age through collections that nobody asked for.
constexpr int longest_case_steps = 1 << 18;
// Where many cases die, or the VM may be an interpreter, short ones reach more and shrink faster.
constexpr int longest_short_case_steps = 4096;
// Twice what makes HotSpot queue a method for its second compiler, which then needs time.
constexpr std::int64_t hot_rounds = 30'000;

bool starts(const Launcher& launcher, const Settings& settings) {
  return launcher.attempt(settings).reply.version.has_value();
}

// After a first start has failed: whether the VM does start without an initial size, or in a larger heap.
bool find_other_start(Vm& vm) {
  for (const std::int64_t heap_bytes : {least_heap_bytes, roomy_heap_bytes}) {
    Vm other = vm;
    other.least.set(Setting::max_heap, heap_bytes);
    if (heap_bytes == least_heap_bytes || !starts(other.launcher, other.least)) {
      other.launcher.ignore_setting(Setting::initial_heap);
    }
    if (starts(other.launcher, other.least)) {
      vm = std::move(other);
      return true;
    }
  }
  return false;
}

// The run, and whether it noticed a collection.
std::pair<ProbeRun, bool> try_to_collect(const Vm& vm, const Operation& collection) {
  Request request;
  request.add_case({.operations = std::vector(3, collection)});
  bool collected = false;
  ProbeRun run = vm.launcher.run(vm.least, std::move(request).finish(), 1, [&](std::size_t, auto observations) {
    while (const std::optional<Observation> seen = take_observation(observations)) {
      collected |= seen->collected;
    }
  });
  return {std::move(run), collected};
}

// Gives the first run of the probe, and finds out how the VM starts and whether it collects.
ProbeRun meet(Vm& vm) {
  vm.least.set(Setting::max_heap, least_heap_bytes);
  std::pair<ProbeRun, bool> first;
  try {
    first = try_to_collect(vm, Operation::of(op::CollectFull{}));
  } catch (const StartError& error) {
    if (error.hung || !find_other_start(vm)) {
      throw;
    }
    first = try_to_collect(vm, Operation::of(op::CollectFull{}));
  }
  if (first.first.reply.gave_up) {
    throw TargetError("the JVM cannot set up a case; it printed:\n" + first.first.output);
  }
  vm.collects = first.second || try_to_collect(vm, Operation::of(op::CollectYoung{})).second;
  return std::move(first.first);
}

bool takes_tuning(const Vm& vm) {
  Settings settings = vm.least;
  bool has_flag = false;
  for (const SettingInfo& info : setting_table()) {
    if (info.needs == Capability::heap_tuning) {
      settings.set(info.setting, info.min);
      has_flag |= vm.launcher.has_flag_for(info.setting);
    }
  }
  return has_flag && starts(vm.launcher, settings);
}

bool runs_with_limited_stacks(const Vm& vm) {
  Settings settings = vm.least;
  settings.set(Setting::max_thread_stacks, Launcher::stack_granule_bytes);
  return starts(vm.launcher, settings);
}

TargetTraits traits_for(const Vm& vm, bool is_compiling_hotspot, std::int64_t used_bytes) {
  // The figure counts partly used pages, which vary from run to run. They must not change the traces of a seed, so it
  // matters only where it is far more than is usual.
  const bool is_usual =
      used_bytes <= usual_own_heap_bytes + 2 * heap_granule_bytes && vm.least.max_heap_bytes() == least_heap_bytes;
  const std::int64_t least_bytes = is_usual ? least_heap_bytes : roomy_heap_bytes;
  const bool is_frail = !vm.is_hotspot || !vm.collects;
  return {.least_heap_bytes = least_bytes,
          .greatest_heap_bytes = 4 * least_bytes,
          .own_heap_bytes = is_usual ? usual_own_heap_bytes : least_heap_bytes,
          .heap_granule_bytes = heap_granule_bytes,
          .stack_granule_bytes = Launcher::stack_granule_bytes,
          .own_metadata_bytes = own_metadata_bytes,
          .least_code_cache_bytes = least_code_cache_bytes,
          .cases_per_configuration = cases_per_configuration,
          .longest_case_steps = !is_frail && is_compiling_hotspot ? longest_case_steps : longest_short_case_steps,
          .hot_rounds = hot_rounds,
          .isolates_moves = is_frail};
}

std::string trimmed_version(const std::string& version) {
  const std::size_t start = version.find_first_not_of(' ');
  return start == std::string::npos ? "a VM that gives no name or version"
                                    : version.substr(start, version.find_last_not_of(' ') + 1 - start);
}

}  // namespace

TargetDescription shake_hands(Vm& vm) {
  using enum Capability;
  const ProbeRun first = meet(vm);
  const std::optional<HotSpotReport> report = ask_hotspot(vm.launcher, vm.least);
  vm.is_hotspot = report.has_value();
  TargetDescription description{
      .version = trimmed_version(*first.reply.version),
      .traits = traits_for(vm, report && !report->only_interprets, first.reply.used_heap_bytes.value_or(0)),
      // Where nothing is collected, each case costs a process.
      .default_cases = vm.collects ? 160 : 72,
      .cases_per_batch = cases_per_configuration};
  CapabilitySet& capabilities = description.traits.capabilities;
  if (vm.is_hotspot) {
    capabilities.add({hotspot, hotspot_conventions, heap_sizing, fixed_stacks, merged_stacks});
    capabilities.add(vm.collects ? CapabilitySet{heap_dumps} : CapabilitySet{});
    // A killed VM would leave its file of counters in /tmp.
    vm.launcher.add_flag("-XX:-UsePerfData");
  }
  capabilities.add(explicit_collection);
  if (takes_tuning(vm)) {
    capabilities.add(heap_tuning);
  } else {
    vm.launcher.ignore_settings_of(heap_tuning);
  }
  run_trials(vm, description);
  const CapabilitySet ruled_out = ruled_out_by(report ? report->flags : vm.launcher.command(), description);
  capabilities = capabilities.without(ruled_out);
  // Java 9 brought both.
  if (capabilities.has(reachability_fence)) {
    capabilities.add(clearing_enqueue);
  }
  if (!vm.launcher.has_flag_for(Setting::max_heap)) {
    capabilities = capabilities.without({heap_limit});
  }
  if (capabilities.has(threads) && runs_with_limited_stacks(vm)) {
    capabilities.add(thread_limit);
  }
  measure_heap_limit(vm, description);
  measure_stack_limit(vm, description);
  measure_direct_limit(vm, description);
  measure_metadata_limits(vm, description, ruled_out);
  return description;
}

}  // namespace jmemcheck::jvm
