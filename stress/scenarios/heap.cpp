// The heap at its limit.

#include <bit>

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

constexpr const char* heap_area = "Heap and collection";

// A link and its chunk, with the headers that HotSpot has by default.
double nominal_bytes(std::int64_t chunk_bytes) {
  const std::int64_t padded = (chunk_bytes + 7) / 8 * 8;
  return static_cast<double>(24 + (chunk_bytes == 0 ? 0 : 16 + padded));
}

// From bare links to objects of several regions. The middle sizes lie just above the thresholds of common collectors.
void sweep_object_size(Programme& programme) {
  // With fewer, the share would tell more about rounding than about the collector.
  constexpr std::int64_t least_objects = 48;
  for (const std::int64_t chunk : {4 * mib + 96, mib + 24, 530'000L, 270'000L, 64 * kib, 16 * kib, kib, 104L, 0L}) {
    const auto roomy = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(least_objects * chunk));
    const std::int64_t heap = programme.traits.heap_near(std::max(roomy, programme.usual_heap_bytes()));
    if (heap < least_objects * chunk) {
      continue;
    }
    const auto reading = [&](const char* title, std::size_t record) {
      const double bytes = nominal_bytes(chunk);
      return Reading{{heap_area, title, "object size (bytes)", bytes, "live share of the limit (%)", heap},
                     record,
                     100 * bytes / static_cast<double>(heap)};
    };
    // Some collectors take minutes to give up on a heap of tiny objects, so those fill it only once.
    const std::string round = fill_heap(programme.traits, heap, chunk) + "release_ballast\n";
    programme.add(Programme::heap_of(heap) + round + (chunk >= kib ? round : "") + turn_over(heap, 4 * kib),
                  chunk >= kib ? std::vector{reading("Usable heap", 0), reading("Usable heap after release", 2)}
                               : std::vector{reading("Usable heap", 0)});
  }
}

// The model follows each of these objects, so the heap is a small one.
void fill_with_the_smallest_objects(Programme& programme) {
  const std::int64_t heap = programme.small_heap_bytes();
  if (heap <= 32 * mib) {
    programme.add(fmt::format("{}class Node fields Object\ngrow_list s0 Node.f0 {}\ndrop s0\n{}",
                              Programme::heap_of(heap), heap / 8, turn_over(heap, kib)),
                  {{{heap_area, "Usable heap", "object size (bytes)", 16, "live share of the limit (%)", heap},
                    0,
                    100.0 * 16 / static_cast<double>(heap)}});
  }
}

void sweep_limit(Programme& programme) {
  constexpr std::int64_t chunk = 8 * kib;
  for (std::int64_t heap = programme.traits.least_heap_bytes; heap <= programme.traits.heap_near(256 * mib);
       heap *= 2) {
    const auto reading = [&](const char* title, std::size_t record) {
      return Reading{{heap_area, title, "limit (bytes)", static_cast<double>(heap), "live (bytes)", heap},
                     record,
                     nominal_bytes(chunk)};
    };
    programme.add(fmt::format("set max_heap {}\nset initial_heap {}\nrepeat 2 {{\n{}release_ballast\n}}\n", heap,
                              programme.traits.least_heap_bytes, fill_heap(programme.traits, heap, chunk)),
                  {reading("Heap capacity", 0), reading("Heap capacity after release", 2)});
  }
}

// Garbage of several sizes beside live data, from a level that must work to one that need not.
void churn_beside_live_data(Programme& programme) {
  const std::int64_t heap = programme.usual_heap_bytes();
  for (const std::int64_t percent : {20, 50, 80}) {
    const std::int64_t chunk = programme.dice.between(kib, 16 * kib);
    std::string steps = fmt::format("fill_heap {} {}\n", chunk, heap * percent / 100 / chunk);
    for (const std::int64_t garbage : {256L, 16 * kib, 2 * mib}) {
      steps += turn_over(heap / 2, garbage);
    }
    programme.add(Programme::heap_of(heap) + steps + "release_ballast\n");
  }
}

// A leak on the way to failure shows as capacity that shrinks.
void exhaust_again_and_again(Programme& programme) {
  const std::int64_t heap = programme.small_heap_bytes();
  const std::size_t rounds = programme.traits.is_quick() ? 200 : 16;
  const std::int64_t small = heap / 1024;
  for (const std::int64_t chunk : {small, heap / 24}) {
    const std::string round = fill_heap(programme.traits, heap, chunk) + "release_ballast\n";
    std::vector<Reading> readings;
    for (std::size_t n = 0; chunk == small && n < 16; ++n) {
      readings.push_back({{heap_area, "Heap capacity over repeated exhaustion", "round", static_cast<double>(n + 1),
                           "live share of the limit (%)", heap},
                          2 * n,
                          100 * nominal_bytes(chunk) / static_cast<double>(heap)});
    }
    programme.add(fmt::format("{}repeat {} {{\n{}}}\n", Programme::heap_of(heap), rounds, round), std::move(readings));
    programme.add_in_company(Programme::heap_of(heap), round + turn_over(heap, chunk));
  }
}

// Each way in which a request can be refused or fail half way, many times, between two measures of capacity.
void repeat_refusals(Programme& programme) {
  const std::int64_t heap = programme.small_heap_bytes();
  const std::string measure =
      fmt::format("repeat 3 {{\n{}release_ballast\n}}\n", fill_heap(programme.traits, heap, heap / 512));
  const auto add = [&](std::int64_t times, const std::string& refused, const std::string& declarations = "") {
    programme.add(fmt::format("{}class Plain fields long Object\n{}new s0 Plain\n{}repeat {} {{\n{}\n}}\n{}",
                              Programme::heap_of(heap), declarations, measure, times, refused, measure));
  };
  const std::int64_t costly_times = programme.traits.is_quick() ? 500 : 12;
  add(50'000, "new_array s1 long[] -1\nnew_multi_array s1 int[][][] 40 3 -1");
  add(100'000, "clone s1 s0");
  add(20'000, "use get(K0)\nconstruct s1 s0 K1\nuse new_abstract(K2)",
      "scripted K0\nscripted K1\nscripted K2 abstract\nstatic K0 throw(unchecked)\nconstructor K1 assign "
      "throw(unchecked)\n");
  add(costly_times, fmt::format("new_array s1 byte[] {}\ndrop s1", 2 * heap + 8 * programme.traits.heap_granule_bytes));
  add(costly_times, fmt::format("new_multi_array s1 byte[][] 64 {}\ndrop s1", heap / 16));
}

// Each kind of removable allocation is warmed up, and then becomes real in a heap with no room at all.
void exhaust_under_hot_handlers(Programme& programme) {
  const std::int64_t heap = programme.traits.least_heap_bytes;
  const std::string fill = fill_heap_to_the_brim(programme.traits, heap);
  const std::int64_t rounds = 8 * programme.traits.hot_rounds;
  for (const std::string start : {"escape s0 Small 0 0 {} 1", "escape s0 Small 0 1 {} 2", "escape s0 long[] 4 0 {} 3",
                                  "discard_array int[] 100000 {}"}) {
    programme.add(fmt::format("{}class Small fields long Object int\n{} {{\n{}}}\nrelease_ballast\n",
                              Programme::heap_of(heap), fmt::format(fmt::runtime(start), rounds), fill));
  }
}

}  // namespace

std::vector<Scenario> heap_scenarios() {
  return {
      {sweep_limit, {"HEAP-06", "HEAP-14"}},
      {sweep_object_size, {"HEAP-06", "HEAP-07", "HEAP-14"}},
      {exhaust_again_and_again, {"HEAP-06", "HEAP-07"}},
      {repeat_refusals, {"HEAP-07", "ARR-01", "OBJ-10"}},
      {exhaust_under_hot_handlers, {"HEAP-13", "HEAP-15"}},
      {churn_beside_live_data, {"HEAP-07"}},
      {fill_with_the_smallest_objects, {"HEAP-06", "HEAP-07"}},
  };
}

}  // namespace jmemcheck::stress
