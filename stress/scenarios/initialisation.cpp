// The first use of a class, where threads race for it, or the stack or the heap runs out in its initialiser.

#include <array>

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

constexpr int pairs = 24;

// Most initialisers just assign. The others collect, or fail in one of three ways.
constexpr std::array scripts{"assign",           "assign",       "collect assign",
                             "throw(unchecked)", "throw(error)", "throw(out_of_memory)"};

// Class 2n + 1 extends class 2n.
std::string declare_pairs(generators::Dice& dice) {
  std::string classes;
  std::string initialisers;
  for (int index = 0; index < 2 * pairs; ++index) {
    classes += fmt::format("scripted K{}{}\n", index, index % 2 == 1 ? fmt::format(" extends K{}", index - 1) : "");
    initialisers += fmt::format("static K{} {}\n", index, scripts.at(dice.below(scripts.size())));
  }
  return classes + initialisers;
}

void race_on_first_use(Programme& programme) {
  std::string steps;
  for (int base = 0; base < 2 * pairs; base += 2) {
    steps += fmt::format("race {0} get(K{2}) new(K{2}) invoke(K{1})\nuse get(K{2})\n", programme.dice.between(2, 8),
                         base, base + 1);
  }
  programme.add(Programme::heap_of(programme.small_heap_bytes()) + declare_pairs(programme.dice) + steps);
}

// A supertype of each kind is used first, whatever comes of that, and then its subtype, again and again.
void use_subtypes_after_failures(Programme& programme) {
  for (const std::string flags : {"", " interface", " interface default_method"}) {
    std::string declarations = Programme::heap_of(programme.small_heap_bytes());
    std::string steps;
    for (std::size_t base = 0; base < 2 * scripts.size(); base += 2) {
      declarations += fmt::format("scripted K{0}{1}\nscripted K{2} {3} K{0}\nstatic K{0} {4}\n", base, flags, base + 1,
                                  flags.empty() ? "extends" : "implements", scripts.at(base / 2));
      steps += fmt::format("use get(K{})\nuse new(K{})\n", base, base + 1);
    }
    programme.add(fmt::format("{}repeat 100 {{\n{}}}\n", declarations, steps));
  }
}

// Whatever has become of a class then, other threads must not be left waiting for it.
void run_out_in_initialisers(Programme& programme) {
  const std::int64_t heap = programme.small_heap_bytes();
  const std::int64_t stack_bytes = programme.traits.least_stack_bytes;
  std::string near_the_end;
  std::string in_a_full_heap = fill_heap_to_the_brim(programme.traits, heap);
  std::string afterwards;
  for (int pair = 0; pair < pairs; ++pair) {
    const std::string use = fmt::format("use new(K{})\n", 2 * pair + 1);
    near_the_end += fmt::format("recurse {} 0 0 0 0 {} {{\n{}}}\n", stack_bytes / 8, pair * pair, use);
    in_a_full_heap += pair < 6 ? use : "";
    afterwards += fmt::format("race 2 get(K{0}) new(K{0}) get(K{0})\n", 2 * pair + 1);
  }
  const std::string declarations = Programme::heap_of(heap) + declare_pairs(programme.dice);
  programme.add(declarations + in_a_full_heap + "release_ballast\n" + afterwards);
  if (programme.traits.capabilities.has(Capability::stack_limit)) {
    programme.add(fmt::format("set stack_size {}\n{}{}{}", stack_bytes, declarations, near_the_end, afterwards));
  }
}

}  // namespace

std::vector<Scenario> initialisation_scenarios() {
  return {
      {race_on_first_use, {"INIT-04", "INIT-05", "INIT-06"}},
      {use_subtypes_after_failures, {"INIT-02", "INIT-03", "INIT-06"}},
      {run_out_in_initialisers, {"INIT-04", "INIT-06"}},
  };
}

}  // namespace jmemcheck::stress
