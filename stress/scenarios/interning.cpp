// The intern table in a heap that is too small for it.

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

constexpr std::int64_t flood_length = 200;

std::int64_t strings_to_outgrow(const TargetTraits& traits, std::int64_t heap_bytes) {
  return 2 * (heap_bytes + 4 * traits.heap_granule_bytes) / flood_length;
}

void flood_the_intern_table(Programme& programme) {
  const std::int64_t least = programme.small_heap_bytes();
  for (const std::int64_t heap : {least, 3 * least / 2, 2 * least}) {
    const std::int64_t count = strings_to_outgrow(programme.traits, heap);
    const auto reading = [&](const char* title, std::size_t record) {
      return Reading{{"Run-time constant pool and interned strings", title, "heap limit (bytes)",
                      static_cast<double>(heap), "strings", heap},
                     record};
    };
    programme.add(fmt::format("{0}repeat 2 {{\nflood_interned {1} {2} 1\nrelease_flood\n}}\nflood_interned {1} {2} 0\n",
                              Programme::heap_of(heap), flood_length, count),
                  {reading("Retained interned strings of 200 characters", 0),
                   reading("Retained interned strings of 200 characters, after release", 2)});
  }
  const std::int64_t count = least / 8 / flood_length;
  programme.add_in_company(
      Programme::heap_of(least),
      fmt::format("flood_interned {0} {1} 1\nflood_interned {0} {2} 0\nreintern_flood\nrelease_flood\n", flood_length,
                  count, 8 * count));
}

// Compiled code interns new and known strings: until the heap is full, in the full heap, and afterwards.
void intern_from_hot_code(Programme& programme) {
  constexpr std::int64_t strings = 100;
  const std::int64_t heap = programme.small_heap_bytes();
  const std::string known = "new_string s1 1 0 20\nintern s2 s1\n";
  const std::string valid =
      fmt::format("repeat {0} {{\n{1}}}\nflood_interned 20 {0} 1\nreintern_flood\nrelease_flood\n", strings, known);
  programme.add(fmt::format("{0}{1}flood_interned {2} {3} 1\n{4}release_flood\n{5}", Programme::heap_of(heap),
                            warm_up(programme.traits, valid, strings), flood_length,
                            strings_to_outgrow(programme.traits, heap), known, valid));
}

}  // namespace

std::vector<Scenario> interning_scenarios() {
  return {
      {flood_the_intern_table, {"CP-05", "CP-06", "CP-08"}},
      {intern_from_hot_code, {"CP-05", "CP-06", "CP-08"}},
  };
}

}  // namespace jmemcheck::stress
