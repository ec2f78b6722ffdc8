// The intern table in a heap that is too small for it.

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

void flood_the_intern_table(Programme& programme) {
  constexpr std::int64_t length = 200;
  const std::int64_t least = programme.small_heap_bytes();
  for (const std::int64_t heap : {least, 3 * least / 2, 2 * least}) {
    const std::int64_t count = 2 * (heap + 4 * programme.traits.heap_granule_bytes) / length;
    const auto reading = [&](const char* title, std::size_t record) {
      return Reading{{"Run-time constant pool and interned strings", title, "heap limit (bytes)",
                      static_cast<double>(heap), "strings", heap},
                     record};
    };
    programme.add(fmt::format("{0}repeat 2 {{\nflood_interned {1} {2} 1\nrelease_flood\n}}\nflood_interned {1} {2} 0\n",
                              Programme::heap_of(heap), length, count),
                  {reading("Retained interned strings of 200 characters", 0),
                   reading("Retained interned strings of 200 characters, after release", 2)});
  }
  const std::int64_t count = least / 8 / length;
  programme.add_in_company(
      Programme::heap_of(least),
      fmt::format("flood_interned {0} {1} 1\nflood_interned {0} {2} 0\nreintern_flood\nrelease_flood\n", length, count,
                  8 * count));
}

}  // namespace

std::vector<Scenario> interning_scenarios() {
  return {
      {flood_the_intern_table, {"CP-05", "CP-06", "CP-08"}},
  };
}

}  // namespace jmemcheck::stress
