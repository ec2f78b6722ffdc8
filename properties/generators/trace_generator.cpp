#include "properties/generators/trace_generator.hpp"

#include <rapidcheck.h>

#include <algorithm>

#include "properties/generators/recipe.hpp"
#include "properties/generators/trace_builder.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"

namespace jmemcheck {
namespace {

using generators::Move;
using generators::Recipe;

// Draws values one after another from one RapidCheck generator state. Whole traces are shrunk, so these need not be.
class Draw {
 public:
  explicit Draw(const rc::Random& random) : random_(random) {}

  std::int64_t between(std::int64_t least, std::int64_t greatest) {
    return rc::gen::inRange(least, greatest + 1)(random_.split(), rc::kNominalSize).value();
  }
  bool one_in(std::int64_t n) { return between(1, n) == 1; }
  int one_of(std::initializer_list<int> choices) { return choices.begin()[between(0, std::ssize(choices) - 1)]; }

  // Each doubling of `least` that stays within `greatest` is as likely as any other.
  std::int64_t doubling(std::int64_t least, std::int64_t greatest) {
    return least << between(
               0, static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(greatest / least))) - 1);
  }

 private:
  rc::Random random_;
};

Settings draw_settings(Draw draw, const TargetTraits& traits) {
  Settings settings;
  std::int64_t heap = draw.doubling(traits.least_heap_bytes, traits.greatest_heap_bytes);
  // Small heaps collect and run out most often for the time spent.
  heap = std::min(heap, draw.doubling(traits.least_heap_bytes, traits.greatest_heap_bytes));
  if (heap < traits.greatest_heap_bytes && draw.one_in(3)) {
    heap += heap / 2;
  }
  settings.set(Setting::max_heap, heap);
  if (traits.capabilities.has(Capability::heap_limit)) {
    settings.set(Setting::initial_heap, draw.one_in(2) ? heap : std::max(traits.least_heap_bytes, heap / 4));
  }
  if (traits.capabilities.has(Capability::heap_tuning)) {
    if (draw.one_in(2)) {
      settings.set(Setting::young_size, draw.doubling(16 * kib, heap / 2));
    }
    if (draw.one_in(2)) {
      settings.set(Setting::tenuring_age, draw.one_of({0, 0, 1, 1, 2, 3, 15}));
    }
    if (draw.one_in(2)) {
      settings.set(Setting::tlab_size, draw.doubling(256, 4 * kib));
    }
    if (draw.one_in(3)) {
      settings.set(Setting::large_object_size, draw.doubling(64, 64 * kib));
    }
  }
  if (traits.capabilities.has(Capability::direct_limit) && !draw.one_in(4)) {
    const std::int64_t round_bytes = draw.doubling(traits.least_heap_bytes / 16, 2 * traits.least_heap_bytes);
    settings.set(Setting::max_direct_memory, round_bytes + (draw.one_in(2) ? draw.between(1, 4095) : 0));
  }
  if (traits.capabilities.has(Capability::stack_limit)) {
    settings.set(Setting::stack_size, draw.doubling(traits.least_stack_bytes, traits.greatest_stack_bytes));
  }
  if (traits.capabilities.has(Capability::thread_limit)) {
    const std::int64_t granule = traits.stack_granule_bytes;
    settings.set(Setting::max_thread_stacks, (draw.between(64 * mib, 128 * mib) / granule + 3) * granule);
  }
  return settings;
}

// The limits take turns, so that a short run meets each, and most cases have none.
void limit_method_area(Settings& settings, Draw draw, const TargetTraits& traits, std::uint64_t configuration) {
  constexpr std::uint64_t period = 32;
  const std::uint64_t turn = configuration % period;
  const auto has = [&](Capability capability) { return traits.capabilities.has(capability); };
  if (turn == 1 && has(Capability::metadata_limit)) {
    const std::int64_t least_bytes = traits.own_metadata_bytes + std::max(traits.own_metadata_bytes, 768 * kib);
    settings.set(has(Capability::permanent_generation) ? Setting::max_permanent : Setting::max_metaspace,
                 least_bytes / 4 * draw.between(4, 6));
  } else if (turn == 2 && has(Capability::class_space_limit)) {
    settings.set(Setting::class_space, traits.own_metadata_bytes / 2);
  } else if (turn == 3 && has(Capability::code_cache_limit)) {
    settings.set(Setting::code_cache, traits.least_code_cache_bytes);
  }
}

Recipe draw_recipe(Draw draw, Settings settings, std::span<const Move* const> moves, const TargetTraits& traits) {
  Recipe recipe{settings};
  for (const Move* move : moves) {
    recipe.mix.push_back({move, draw.one_of({0, 0, 1, 4, 4, 4, 15})});
  }
  recipe.slots = draw.one_of({generators::TraceBuilder::min_slots, 6, 8, 16, 24, slot_count});
  recipe.classes = static_cast<int>(draw.between(1, 8));
  recipe.steps = static_cast<int>(draw.one_in(2) ? draw.doubling(8, traits.longest_case_steps)
                                                 : draw.between(8, traits.longest_case_steps));
  recipe.seed = draw.between(0, std::int64_t{1} << 62);
  return recipe;
}

// Each round deals the moves out anew among its short cases, and each move is sure to be made in its own.
void isolate_moves(Recipe& recipe, std::uint64_t seed, std::uint64_t number) {
  constexpr std::uint64_t cases_per_round = 12;
  constexpr int most_steps = 256;
  Draw deal(rc::Random({seed, 3, number / cases_per_round, 0}));
  for (auto& [move, quarters] : recipe.mix) {
    const bool is_dealt = deal.between(0, cases_per_round - 1) == static_cast<std::int64_t>(number % cases_per_round);
    const double times = std::clamp(20 * move->per_case, 1.0, 4.0);
    quarters = !is_dealt ? 0 : move->per_case == 0 ? 15 : static_cast<int>(4 * times / move->per_case) + 1;
  }
  recipe.steps = std::min(recipe.steps, most_steps);
}

}  // namespace

TraceGenerator::TraceGenerator(const TargetTraits& traits, std::span<const Requirement> selection) : traits_(traits) {
  for (const Move& move : generators::all_moves()) {
    const bool serves = move.serves.empty() || std::ranges::find_first_of(move.serves, selection) != move.serves.end();
    // Where the heap limit is ignored, all that counts on it would only show that again.
    const bool is_futile = traits.exhaustion == Exhaustion::absent && move.needs.has(Capability::heap_limit) &&
                           std::ranges::count(move.serves, Requirement("HEAP-14")) == 0;
    if (serves && !is_futile && traits.capabilities.has(move.needs)) {
      moves_.push_back(&move);
    }
  }
}

Trace TraceGenerator::generate(std::uint64_t seed, std::uint64_t case_number) const {
  const std::uint64_t configuration = case_number / traits_.cases_per_configuration;
  Settings settings = draw_settings(Draw(rc::Random({seed, 0, configuration, 0})), traits_);
  limit_method_area(settings, Draw(rc::Random({seed, 2, configuration, 0})), traits_, configuration);
  Recipe recipe = draw_recipe(Draw(rc::Random({seed, 1, case_number, 0})), settings, moves_, traits_);
  if (traits_.isolates_moves && case_number % 2 == 0) {
    isolate_moves(recipe, seed, case_number / 2);
  }
  for (auto& [move, quarters] : recipe.mix) {
    if (move->opens_configuration) {
      quarters = case_number % traits_.cases_per_configuration == 0 ? 4 : 0;
    } else if (move->period != 0) {
      quarters = case_number % move->period == move->period / 2 ? 4 : 0;
    }
  }
  return expand(recipe, traits_);
}

rc::Gen<Trace> TraceGenerator::gen() const {
  return [generator = *this](rc::Random random, int /*size*/) {
    return shrinkable_trace(generator.generate(random.next(), 0), default_shrink_budget);
  };
}

}  // namespace jmemcheck
