#include "sut/targets/jvm/driver/handshake.hpp"

#include <algorithm>
#include <array>

#include "model/contract/operations/heap.hpp"
#include "sut/targets/jvm/driver/metadata_limits.hpp"
#include "sut/targets/jvm/driver/trials.hpp"
#include "sut/targets/jvm/wire/request.hpp"

namespace jmemcheck::jvm {
namespace {

constexpr std::int64_t least_heap_bytes = 16 * mib;
// G1's humongous regions and ZGC's pages.
constexpr std::int64_t heap_granule_bytes = 2 * mib;
// Enough for HotSpot's start-up, the probe and the classes of the largest trace.
constexpr std::int64_t usual_own_heap_bytes = 3 * mib;
constexpr int cases_per_configuration = 8;
// A process and the scenarios of its cases cost as much as a million ordinary steps. Long cases are also the ones in
// which every kind of access gets compiled, and in which objects age through collections that nobody asked for.
constexpr int longest_case_steps = 1 << 18;
// Twice what makes HotSpot queue a method for its second compiler, which then needs time.
constexpr std::int64_t hot_rounds = 30'000;

Settings least_settings() {
  Settings settings;
  settings.set(Setting::max_heap, least_heap_bytes);
  return settings;
}

// Nothing if the VM does not run the probe so.
std::optional<ProbeRun> try_to_start(const Launcher& launcher, const Settings& settings) {
  try {
    return launcher.run(settings, Request().finish(), 0, {});
  } catch (const TargetError&) {
    return std::nullopt;
  }
}

// The run, and whether it noticed a collection.
std::pair<ProbeRun, bool> try_to_collect(const Launcher& launcher, const Operation& collection) {
  Request request;
  request.add_case({.operations = std::vector(3, collection)});
  bool collected = false;
  ProbeRun run = launcher.run(least_settings(), std::move(request).finish(), 1, [&](std::size_t, auto observations) {
    while (const std::optional<Observation> seen = take_observation(observations)) {
      collected |= seen->collected;
    }
  });
  return {std::move(run), collected};
}

// Names and versions can be anything. Only HotSpot answers this flag with the limit under its internal name.
bool is_hotspot(Launcher launcher) {
  launcher.add_flag("-XX:+PrintCommandLineFlags");
  const std::optional<ProbeRun> run = try_to_start(launcher, least_settings());
  return run && run->output.find("-XX:MaxHeapSize=") != std::string::npos;
}

// Trying would not tell a VM that was asked to ignore System.gc from one that fails to collect.
bool weakens_explicit_collection(std::string_view flag) {
  return (flag.starts_with("-XX:+") && flag.find("ExplicitGC") != std::string_view::npos) ||
         flag == "-XX:+UseEpsilonGC" || flag == "-Xdisableexplicitgc" || flag == "-Xgcpolicy:nogc";
}

bool takes_direct_limit(const Launcher& launcher) {
  Settings settings = least_settings();
  settings.set(Setting::max_direct_memory, mib);
  return launcher.has_flag_for(Setting::max_direct_memory) && try_to_start(launcher, settings);
}

bool takes_tuning(const Launcher& launcher) {
  Settings settings = least_settings();
  bool has_flag = false;
  for (const SettingInfo& info : setting_table()) {
    if (info.needs == Capability::heap_tuning) {
      settings.set(info.setting, info.min);
      has_flag |= launcher.has_flag_for(info.setting);
    }
  }
  return has_flag && try_to_start(launcher, settings);
}

// The first of a few sizes with which the VM starts, or 0. HotSpot's minimum depends on the size of a page.
std::int64_t find_least_stack_bytes(const Launcher& launcher) {
  Settings settings = least_settings();
  for (const std::int64_t bytes : {512 * kib, 2 * mib}) {
    settings.set(Setting::stack_size, bytes);
    if (launcher.has_flag_for(Setting::stack_size) && try_to_start(launcher, settings)) {
      return bytes;
    }
  }
  return 0;
}

bool runs_with_limited_stacks(const Launcher& launcher) {
  Settings settings = least_settings();
  settings.set(Setting::max_thread_stacks, Launcher::stack_granule_bytes);
  return try_to_start(launcher, settings).has_value();
}

// The throwable that shows a part of the platform to be missing. Anything else that goes wrong in a trial is a fault,
// and the capability stays so that the cases report it.
std::optional<std::string> missing_part(const Trace& trial, std::span<const Word> observations) {
  static constexpr std::array<std::string_view, 7> signs{"java.lang.NoClassDefFoundError",
                                                         "java.lang.ClassNotFoundException",
                                                         "java.lang.NoSuchMethodError",
                                                         "java.lang.NoSuchFieldError",
                                                         "java.lang.UnsatisfiedLinkError",
                                                         "java.lang.AbstractMethodError",
                                                         "java.lang.UnsupportedOperationException"};
  const bool provokes_linkage_errors =
      trial.needs().has(Capability::class_loading) || trial.needs().has(Capability::class_initialisation);
  constexpr std::array linkage_errors{Outcome::linkage, Outcome::no_class_def_found, Outcome::no_such_field,
                                      Outcome::no_such_method};
  while (const std::optional<Observation> seen = take_observation(observations)) {
    if (!provokes_linkage_errors && std::ranges::count(linkage_errors, seen->outcome) > 0) {
      return std::string(name_of(seen->outcome)).append(": ").append(seen->text);
    }
    if (seen->outcome == Outcome::other_throwable &&
        std::ranges::any_of(signs, [&](std::string_view sign) { return seen->text.starts_with(sign); })) {
      return std::string(seen->text);
    }
  }
  return std::nullopt;
}

// Gives the capabilities of operations. The trials that the VM survives become its rehearsal.
CapabilitySet run_trials(Vm& vm) {
  std::vector<Trace> traces = trials();
  for (Trace& trace : traces) {
    trace.settings = least_settings();
  }
  CapabilitySet found;
  Trace rehearsal{.classes = traces.front().classes};
  execute_cases(vm, traces, [&](std::size_t index, const Execution& execution) {
    const Trace& trial = traces[index];
    if (const std::optional<std::string> part = missing_part(trial, execution.observations)) {
      if (index == 0) {
        throw TargetError("the JVM cannot execute the basic operations on objects: " + *part);
      }
      return;
    }
    found.add(trial.needs());
    // Measuring loads many classes, which only the cases that measure should pay for.
    if (trial.needs().has(Capability::object_layout)) {
      return;
    }
    // Of the trials with scripted classes, only the first is rehearsed.
    if (rehearsal.scripted.empty()) {
      rehearsal.scripted = trial.scripted;
    }
    if (execution.ending == Ending::completed && (trial.scripted.empty() || trial.scripted == rehearsal.scripted)) {
      rehearsal.operations.insert(rehearsal.operations.end(), trial.operations.begin(), trial.operations.end());
    }
  });
  vm.rehearsal = std::move(rehearsal);
  return found;
}

TargetTraits traits_for(CapabilitySet capabilities, std::int64_t used_bytes, std::int64_t least_stack_bytes) {
  // The figure counts partly used pages, which vary from run to run. They must not change the traces of a seed, so it
  // matters only in a VM that holds far more than is usual, as for an agent or a large class library.
  const bool is_usual = used_bytes <= usual_own_heap_bytes + 2 * heap_granule_bytes;
  const std::int64_t own_bytes = is_usual ? usual_own_heap_bytes : least_heap_bytes;
  const std::int64_t least_bytes = is_usual ? least_heap_bytes : 5 * least_heap_bytes;
  return {.capabilities = capabilities,
          .least_heap_bytes = least_bytes,
          .greatest_heap_bytes = 4 * least_bytes,
          .own_heap_bytes = own_bytes,
          .heap_granule_bytes = heap_granule_bytes,
          .stack_granule_bytes = Launcher::stack_granule_bytes,
          .own_metadata_bytes = own_metadata_bytes,
          .least_code_cache_bytes = least_code_cache_bytes,
          .cases_per_configuration = cases_per_configuration,
          .longest_case_steps = longest_case_steps,
          .least_stack_bytes = least_stack_bytes,
          .greatest_stack_bytes = 2 * least_stack_bytes,
          .hot_rounds = hot_rounds};
}

}  // namespace

TargetDescription shake_hands(Vm& vm) {
  const auto [first, collects_on_request] = try_to_collect(vm.launcher, Operation::of(op::CollectFull{}));
  if (first.reply.gave_up) {
    throw TargetError("the JVM cannot set up a case; it printed:\n" + first.output);
  }
  vm.collects = collects_on_request || try_to_collect(vm.launcher, Operation::of(op::CollectYoung{})).second;

  CapabilitySet capabilities;
  if (is_hotspot(vm.launcher)) {
    capabilities.add(
        {Capability::hotspot, Capability::hotspot_conventions, Capability::fixed_stacks, Capability::merged_stacks});
    // A killed VM would leave its file of counters in /tmp.
    vm.launcher.add_flag("-XX:-UsePerfData");
  }
  if (std::ranges::none_of(vm.launcher.command(), weakens_explicit_collection)) {
    capabilities.add(Capability::explicit_collection);
  }
  if (takes_tuning(vm.launcher)) {
    capabilities.add(Capability::heap_tuning);
  } else {
    vm.launcher.ignore_settings_of(Capability::heap_tuning);
  }
  const std::int64_t least_stack_bytes = find_least_stack_bytes(vm.launcher);
  if (least_stack_bytes > 0) {
    capabilities.add(Capability::stack_limit);
  } else {
    vm.launcher.ignore_settings_of(Capability::stack_limit);
  }
  capabilities.add(run_trials(vm));
  if (capabilities.has(Capability::hotspot) && vm.collects) {
    capabilities.add(Capability::heap_dumps);
  }
  if (capabilities.has(Capability::threads) && runs_with_limited_stacks(vm.launcher)) {
    capabilities.add(Capability::thread_limit);
  }
  if (capabilities.has(Capability::direct_memory) && takes_direct_limit(vm.launcher)) {
    capabilities.add(Capability::direct_limit);
  } else {
    vm.launcher.ignore_settings_of(Capability::direct_limit);
  }
  capabilities.add(find_metadata_limits(vm, capabilities));
  // A VM that takes the flag and ignores it keeps the capability, and fails the requirements on the limit.
  if (!vm.launcher.has_flag_for(Setting::max_heap)) {
    capabilities = capabilities.without({Capability::heap_limit});
  }

  const std::string& version = *first.reply.version;
  const std::size_t name_start = std::min(version.find_first_not_of(' '), version.size());
  return {.version = version.substr(name_start, version.find_last_not_of(' ') + 1 - name_start),
          .traits = traits_for(capabilities, first.reply.used_heap_bytes.value_or(0), least_stack_bytes),
          .default_cases = 160,
          .cases_per_batch = cases_per_configuration};
}

}  // namespace jmemcheck::jvm
