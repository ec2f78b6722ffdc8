// Every kind of operation under every kind of pressure, with the capacity of each area measured before and afterwards.

#include "stress/scenarios/tour.hpp"

#include <array>

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

// Each needs one set of capabilities. Results have slots of their own, so that where creating one fails, the next
// operation finds that of the tour before.
constexpr std::array stops{
    "new s0 Node\nmove s1 s0\nput_field s0 Node.f1 5\nget_field s0 Node.f1\ngrow_list s1 Node.f0 3\n"
    "follow s2 s1 Node.f0 2\nput_field_ref s0 Node.f0 s2\nget_field_ref s1 s0 Node.f0\ninspect s0 4\ndrop s1\n",
    "new_array s3 int[] 40\nfill_array s3 int 0 20 7\nput_element s3 int 3 9\narray_copy s3 0 s3 10 20\n"
    "get_element s3 int 13\nnew_array s4 Object[] 6\npopulate s4 0 3 Node\nput_element_ref s4 5 s3\n"
    "get_element_ref s5 s4 1\ninspect s4 8\nchurn long[] 50 20\ncollect_young\ncollect_full\n",
    "new_multi_array s6 char[][] 3 4\ninspect s6 4\n",
    "clone s7 s0\nclone s8 s4\ninspect s8 2\n",
    "identity_hash s0\nidentity_hash s3\n",
    "allocate_direct s9 64\nfill_buffer s9 0 32 3\nput_buffer_int s9 8 77\nslice_buffer s10 s9 4 16\nread_buffer s10\n"
    "churn_direct 100 3\n",
    "new_string s11 1 0 20\nintern s12 s11\nconcatenate s13 s11 s12\nread_string s13\nload_literal s14 0 1 0 20\n"
    "reload_literal s14 0\nflood_interned 20 5 1\nreintern_flood\nrelease_flood\n",
    "race_to_intern 2 5\n",
    "read_heap_usage\n",
    "call s0 3 6 4 2 1 {\n}\nrecurse 5 2 0 2 1 0 {\n}\nescape s15 Node 0 1 3 1 {\n}\ndiscard_array int[] 9 3 {\n}\n",
    "call s0 2 1 1 0 2 {\nstack_trace\n}\n",
    "call_native s3 1 {\n}\n",
    "new_soft s16 s0 1\nnew_phantom s17 s5 2\nnew_weak s18 s7 3\nget_referent s19 s16\nenqueue_reference s18\n"
    "await_reference s18\nclear_reference s16\npoll_queue s19 2\nabandon_weakly 4 8 0\n",
    "grow_soft_cache 100 4\nrelease_soft_cache\n",
    "fence_in_hot_code 0\n",
    "new_finalisable s20 s3 1 0\nget_payload s21 s20\nawait_finalisers\ntake_resurrected s21\n",
    "use get(K0)\nconstruct s22 s0 K0\nrace 2 new(K0) get(K0) invoke(K0)\nconstruct_until_full 2\n",
    "deserialise K0\n",
    "on_thread 0 {\nnew s23 Node\n}\nconcurrently {\nfork s24 s0 {\nnew s0 Node\n}\n}\nwith_company 1 4 8 {\n}\n"
    "race_final_fields 1 4\nhold_threads 2 0\ncycle_threads 2 0\ndescend 1 4 {\n}\ndescend_to_overflow 2\n",
    "with_loading_company 1 4 2 {\n}\n",
    "with_interning_company 1 4 2 {\n}\n",
    "with_native_company 1 64 2 {\n}\n",
    "synchronized s0 1 {\nwait s0\nnotify s0\n}\n",
    "push_locked 2 3\npush_atomically 2 3\ndrain_chain\n",
    "new_loader s25 s63\ndefine_damaged s25 1 2 0\ndefine_class s26 s25 0 1\nnew_of_class s27 s26 1\nclass_of s28 s27\n"
    "loader_of s28 s27\ninstance_of s27 s26\nput_static s26 long 6\nget_static s26 long\nput_static_ref s26 s0\n"
    "get_static_ref s28 s26\nload_constant s26 int\nresolve s28 s26 0 2\nwatch_class 0 s26\nis_loaded 0\n"
    "churn_loaders 2 4\nreject_definitions 2 4 0\n",
    "locate s0\nwatch_allocation s29 int[] 3\nrace_allocations 2 4 8\nread_lock_and_age s0\nlocate_buffer s9\n"
    "pass_through_file s9 s10\n",
    "read_free_lists\n",
};

// The limits of all areas, and statements that measure what each holds.
struct Limits {
  explicit Limits(const Programme& programme) : heap_bytes(programme.small_heap_bytes()) {
    const TargetTraits& traits = programme.traits;
    settings = Programme::heap_of(heap_bytes);
    measure = fmt::format("repeat 3 {{\n{}release_ballast\n}}\n", fill_heap(traits, heap_bytes, heap_bytes / 128));
    if (traits.capabilities.has(Capability::metadata_limit)) {
      settings += limit_metadata(traits, least_metadata_limit(traits));
      exhaust_metadata = fill_metadata(traits, least_metadata_limit(traits), 16);
      measure += exhaust_metadata + "release_metadata\n";
    }
    if (traits.capabilities.has(Capability::direct_limit)) {
      settings += "set max_direct_memory 1m\n";
      measure += "drop s9\ndrop s10\nfill_direct 65536 16 1\nrelease_direct\n";
    }
    if (traits.capabilities.has(Capability::stack_limit)) {
      settings += fmt::format("set stack_size {}\n", traits.least_stack_bytes);
      measure += fmt::format("recurse {} 0 0 0 0 0 {{\n}}\n", traits.least_stack_bytes / 8);
    }
  }

  std::int64_t heap_bytes;
  std::string settings;
  std::string measure;
  std::string exhaust_metadata;
};

// The tour once under each kind of pressure.
std::vector<std::string> tours_under_pressure(Programme& programme, const Limits& limits) {
  const TargetTraits& traits = programme.traits;
  const std::string steps = tour(traits);
  const std::int64_t heap = limits.heap_bytes;
  std::vector<std::string> all{
      fill_heap_to_the_brim(traits, heap) + steps + "release_ballast\n",
      fill_heap(traits, heap, programme.dice.between(kib, 16 * kib)) + steps + "release_ballast\n",
  };
  if (!limits.exhaust_metadata.empty()) {
    all.push_back(limits.exhaust_metadata + "fill_metadata 4096 0 0 1\n" + steps + "release_metadata\n");
  }
  if (traits.capabilities.has(Capability::direct_limit)) {
    all.push_back("drop s9\ndrop s10\nfill_direct 65536 16 1\n" + steps + "release_direct\n");
  }
  if (traits.capabilities.has(Capability::stack_limit)) {
    for (const std::int64_t distance : {programme.dice.below(8), programme.dice.between(8, 400)}) {
      all.push_back(fmt::format("recurse {} 4 0 0 1 {} {{\n{}}}\n", traits.least_stack_bytes / 8, distance, steps));
    }
  }
  std::string in_company;
  for (const std::string& company : companies(traits, programme.dice)) {
    in_company += fmt::format("{} {{\n{}}}\n", company, steps);
  }
  all.push_back(in_company);
  return all;
}

// The first tour gives the operations something to work on, and the last must work in full.
void cross_every_operation_with_every_pressure(Programme& programme) {
  const Limits limits(programme);
  const std::string steps = tour(programme.traits);
  for (const std::string& pressed : tours_under_pressure(programme, limits)) {
    programme.add(fmt::format("{0}{1}{2}{3}{4}{2}{3}", limits.settings, tour_declarations(programme.traits), steps,
                              limits.measure, pressed));
  }
}

// Whatever an operation leaves behind adds up in one process.
void tour_again_and_again(Programme& programme) {
  const Limits limits(programme);
  programme.add(fmt::format("{0}{1}{2}{3}repeat {4} {{\n{2}}}\n{3}", limits.settings,
                            tour_declarations(programme.traits), tour(programme.traits), limits.measure,
                            programme.traits.is_quick() ? 100 : 20));
}

void dump_after_a_tour(Programme& programme) {
  const std::int64_t heap = programme.small_heap_bytes();
  programme.add(fmt::format("{}{}{}exhaust_and_dump {}\n", Programme::heap_of(heap),
                            tour_declarations(programme.traits), tour(programme.traits), heap));
}

}  // namespace

std::string tour_declarations(const TargetTraits& traits) {
  const bool has_scripts = traits.capabilities.has(Capability::class_initialisation);
  return fmt::format("class Node cloneable fields Object long\n{}",
                     has_scripts ? "scripted K0 serializable\nstatic K0 assign\nconstructor K0 assign\n" : "");
}

std::string tour(const TargetTraits& traits) {
  TargetTraits with_scripts = traits;
  with_scripts.capabilities.add(Capability::class_initialisation);
  std::string steps;
  for (const char* stop : stops) {
    steps += trace_for(traits, tour_declarations(with_scripts) + stop) ? stop : "";
  }
  return steps;
}

std::vector<Scenario> tour_scenarios() {
  return {
      {cross_every_operation_with_every_pressure, {"HEAP-06", "HEAP-07", "META-05", "META-07", "DIR-04", "STK-04"}},
      {dump_after_a_tour, {"HEAP-10"}},
      {tour_again_and_again, {"HEAP-07", "META-07", "DIR-04", "STK-12"}},
  };
}

}  // namespace jmemcheck::stress
