// Softly and weakly held data, and interned strings, under a heap that is too small for them.

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

// Collectors treat objects of each size differently, so the cache grows in all of them, alone and in company.
void outgrow_the_heap_softly(Programme& programme) {
  const std::int64_t heap = std::max(32 * mib, programme.traits.least_heap_bytes);
  for (std::int64_t least = 256; least <= mib; least *= 4) {
    const std::int64_t chunk = programme.dice.between(least, 2 * least);
    const std::string steps =
        fmt::format("repeat 3 {{\ngrow_soft_cache {} {}\nrelease_soft_cache\n}}\n", chunk, 3 * heap / chunk);
    programme.add(Programme::heap_of(heap) + steps);
    programme.add_in_company(Programme::heap_of(heap), steps);
  }
}

void abandon_in_bulk(Programme& programme) {
  for (const int ageing : {0, 16}) {
    programme.add(
        fmt::format("{}abandon_weakly 50000 16 {}\n", Programme::heap_of(programme.usual_heap_bytes()), ageing));
  }
}

void flood_the_intern_table(Programme& programme) {
  constexpr std::int64_t length = 200;
  const std::int64_t least = std::max(4 * mib, programme.traits.least_heap_bytes);
  for (const std::int64_t heap : {least, 2 * least, 4 * least}) {
    const std::int64_t count = 2 * (heap + 4 * programme.traits.heap_granule_bytes) / length;
    programme.add(fmt::format("{0}repeat 2 {{\nflood_interned {1} {2} 1\nrelease_flood\n}}\nflood_interned {1} {2} 0\n",
                              Programme::heap_of(heap), length, count),
                  {{{"Run-time constant pool and interned strings", "Retained interned strings of 200 characters",
                     "heap limit (bytes)", static_cast<double>(heap), "strings", heap}}});
  }
}

}  // namespace

std::vector<Scenario> reference_scenarios() {
  return {
      {outgrow_the_heap_softly, {"REF-03"}},
      {abandon_in_bulk, {"REF-01", "REF-08"}},
      {flood_the_intern_table, {"CP-06", "CP-08"}},
  };
}

}  // namespace jmemcheck::stress
