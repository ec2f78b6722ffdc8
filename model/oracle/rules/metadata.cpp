#include "model/oracle/rules/metadata.hpp"

#include <fmt/core.h>

#include "model/contract/operations/metadata.hpp"
#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"

namespace jmemcheck::model {
namespace {

bool has(const State& state, Capability capability) { return state.traits.capabilities.has(capability); }

// The requirement that describes the limit of this trace.
Requirement limit_requirement(const State& state) {
  const auto& area = state.area<MethodArea>();
  if (has(state, Capability::permanent_generation)) {
    return "META-10";
  }
  return area.limit(Setting::class_space) && !area.total_limit() ? Requirement("META-11") : Requirement("META-08");
}

// HotSpot fits the class space into a limited metaspace, so classes that are heavy on it may fill that first.
void judge_message(Judge& judge, const Metadata& needed) {
  const State& state = judge.state();
  const auto& area = state.area<MethodArea>();
  constexpr std::string_view class_space = "Compressed class space";
  std::string_view usual = area.total_limit() ? "Metaspace" : class_space;
  bool may_be_class_space =
      area.limit(Setting::class_space) || needed.class_space.most_bytes > area.total_limit().value_or(0) / 4;
  if (has(state, Capability::permanent_generation)) {
    usual = "PermGen space";
    may_be_class_space = false;
  }
  judge.check(limit_requirement(state));
  if (judge.seen().text != usual && !(may_be_class_space && judge.seen().text == class_space)) {
    judge.report({limit_requirement(state), "wrong-message", "the error does not name the limit that was met",
                  fmt::format("OutOfMemoryError: {}", usual), judge.describe_outcome()});
  }
}

// More has passed through the method area than it holds, and an OutOfMemoryError would have been wrong.
void count_reuse(Judge& judge, const Metadata& at_once, const Metadata& in_all) {
  const auto& area = judge.state().area<MethodArea>();
  if (in_all.total.least_bytes > area.total_limit().value_or(Footprint::ceiling_bytes) / 2 &&
      area.fits(area.live() + at_once)) {
    judge.check("META-07");
  }
}

struct FillMetadataRule {
  using Op = op::FillMetadata;
  static Metadata of_classes(const Op& op, const State& state, std::int64_t count) {
    const auto& area = state.area<MethodArea>();
    const std::int64_t methods = op.inherited_methods.value;
    const Metadata superclass = area.of_loader() + area.of_class(0, methods) + Metadata{{0, 256 * methods}, {}, {}};
    return superclass + area.of_class(op.constants.value, methods) * count +
           area.of_loader() * ((count + op.per_loader.value - 1) / op.per_loader.value);
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_metadata(state, of_classes(op, state, op.count.value), "META-07");
  }

  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    auto& area = state.area<MethodArea>();
    const Metadata before = area.live();
    const std::int64_t done = take_progress(judge, op.count.value);
    const bool was_refused = judge.seen().outcome == Outcome::out_of_memory;
    if (was_refused) {
      judge_metadata_exhaustion(judge, of_classes(op, state, done + 1));
      if (area.total_limit() && area.fits(before * 2) && state.has_room_for({})) {
        judge_capacity(op, judge, done);
      }
    }
    judge_limits(judge, before + of_classes(op, state, op.count.value), before + of_classes(op, state, done));
    Op kept = op;
    kept.count.value = done;
    apply(kept, state);
    area.is_crowded |= was_refused;
    return false;
  }

  // Capacity is repeatable on most VMs. The worst that was measured is 77% of the first fill, on HotSpot 7 with G1.
  static void judge_capacity(const Op& op, Judge& judge, std::int64_t done) {
    std::int64_t& best = judge.state()
                             .area<MethodArea>()
                             .capacities[{op.constants.value, op.inherited_methods.value, op.per_loader.value}];
    if (best > 0) {
      judge.check("META-07");
    }
    if (done < best / 2) {
      judge.report({"META-07", "shrunken-capacity", "released metadata did not come back",
                    fmt::format("about {} classes, as before", best), fmt::format("{} classes", done)});
    }
    best = std::max(best, done);
  }

  static void judge_limits(Judge& judge, const Metadata& wanted, const Metadata& held) {
    const State& state = judge.state();
    if (!has(state, Capability::hotspot_conventions)) {
      return;
    }
    const std::optional<std::int64_t> limit = state.area<MethodArea>().total_limit();
    if (!limit) {
      if (has(state, Capability::metaspace_limit) && held.total.least_bytes > state.heap_ceiling_bytes()) {
        judge.check("META-08");
      }
      return;
    }
    const std::int64_t ceiling_bytes = *limit + 2 * state.traits.heap_granule_bytes;
    if (wanted.total.least_bytes > ceiling_bytes) {
      judge.check(limit_requirement(state));
    }
    if (held.total.least_bytes > ceiling_bytes) {
      judge.report({limit_requirement(state), "limit-exceeded", "the method area holds more than its limit",
                    fmt::format("OutOfMemoryError by {} bytes", *limit),
                    fmt::format("at least {} bytes of constants", held.total.least_bytes)});
    }
  }

  static void apply(const Op& op, State& state) {
    auto& area = state.area<MethodArea>();
    area.ballast += of_classes(op, state, op.count.value);
    area.is_crowded |= !area.fits(area.ballast);
  }
};

struct ReleaseMetadataRule {
  using Op = op::ReleaseMetadata;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "META-07"; }
  static void apply(const Op& /*op*/, State& state) {
    auto& area = state.area<MethodArea>();
    area.ballast = {};
    area.is_crowded = false;
  }
};

struct ChurnLoadersRule {
  using Op = op::ChurnLoaders;
  static Metadata each(const Op& op, const State& state) {
    const auto& area = state.area<MethodArea>();
    return area.of_loader() + area.of_loaded_class(op.constants.value);
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_metadata(state, each(op, state), "META-07");
  }
  static bool judge(const Op& op, Judge& judge) {
    const Metadata one = each(op, judge.state());
    const std::int64_t done = take_progress(judge, op.count.value);
    if (judge.seen().outcome == Outcome::out_of_memory) {
      judge_metadata_exhaustion(judge, one);
    } else {
      count_reuse(judge, one, one * done);
    }
    return false;
  }
};

struct RejectDefinitionsRule {
  using Op = op::RejectDefinitions;
  // The loader, the superclass, a first definition and the rejected one.
  static Metadata at_once(const Op& op, const State& state) {
    const auto& area = state.area<MethodArea>();
    return area.of_loader() + area.of_class() + area.of_class(op.constants.value) * 2;
  }
  static Requirement requirement(const Op& op) {
    return op.reason.value == Op::defined_already     ? Requirement("META-03")
           : op.reason.value == Op::last_byte_missing ? Requirement("META-09")
           : op.reason.value == Op::wrong_name        ? Requirement("META-02")
                                                      : Requirement("CP-03");
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_metadata(state, at_once(op, state), requirement(op));
  }

  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    const std::int64_t done = take_progress(judge, op.count.value);
    const Word first = std::min(judge.take_value(), static_cast<Word>(Outcome::other_throwable));
    const Word others = judge.take_value();
    const Outcome expected = op.reason.value == Op::defined_already     ? Outcome::linkage
                             : op.reason.value == Op::last_byte_missing ? Outcome::class_format
                                                                        : Outcome::no_class_def_found;
    if (done > 0) {
      judge.check(requirement(op));
      if (static_cast<Outcome>(first) != expected || others != 0) {
        judge.fail({requirement(op), "wrong-outcome", "an unacceptable class was not refused as it must be",
                    fmt::format("{} each time", name_of(expected)),
                    fmt::format("{} at first, and {} of {} rounds ended otherwise",
                                name_of(static_cast<Outcome>(first)), others, done)});
      }
    }
    if (judge.seen().outcome == Outcome::out_of_memory) {
      judge_metadata_exhaustion(judge, at_once(op, state));
    } else {
      count_reuse(judge, at_once(op, state), state.area<MethodArea>().of_class(op.constants.value) * done);
    }
    return false;
  }
};

struct HeatCodeRule {
  using Op = op::HeatCode;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "META-12"; }

  // The steps are one affine map, which is raised to a power by squaring.
  static Word after_steps(Word steps) {
    Word value = 0;
    Word factor = Op::multiplier;
    for (Word term = Op::increment; steps != 0; steps >>= 1, term += term * factor, factor *= factor) {
      value = (steps & 1) != 0 ? value * factor + term : value;
    }
    return value;
  }

  static bool judge(const Op& op, Judge& judge) {
    const auto& area = judge.state().area<MethodArea>();
    if (judge.seen().outcome == Outcome::out_of_memory) {
      judge_metadata_exhaustion(judge, (area.of_loader() + area.of_loaded_class()) * op.classes.value);
      return false;
    }
    judge.require(Outcome::ok);
    const Word rounds = judge.take_value();
    const Word value = judge.take_value();
    const Word peak_bytes = judge.take_value();
    if (rounds < static_cast<Word>(op.rounds.value)) {
      judge.fail_malformed(fmt::format("{} of {} rounds", rounds, op.rounds.value));
    }
    if (const Word expected = after_steps(rounds * op.classes.value * Op::steps); value != expected) {
      judge.report({"META-12", "wrong-value", "hot code gave a wrong result", describe_value(Kind::long_int, expected),
                    describe_value(Kind::long_int, value)});
    }
    // HotSpot stops compiling when up to 500 KiB are still free.
    const auto limit_bytes = static_cast<Word>(area.limit(Setting::code_cache).value_or(Footprint::ceiling_bytes));
    if (peak_bytes > limit_bytes / 4 * 3) {
      judge.check("META-12");
    }
    if (peak_bytes > limit_bytes + judge.state().traits.heap_granule_bytes) {
      judge.report({"META-12", "limit-exceeded", "the code cache holds more than its limit",
                    fmt::format("at most {} bytes", limit_bytes), fmt::format("{} bytes", peak_bytes)});
    }
    return false;
  }
};

}  // namespace

void judge_metadata_exhaustion(Judge& judge, const Metadata& request) {
  const State& state = judge.state();
  const auto& area = state.area<MethodArea>();
  const Metadata needed = area.live() + request;
  const bool heap_has_room = state.has_room_for(area.on_heap(request));
  const std::string_view text = judge.seen().text;
  const bool names_heap = text.starts_with("Java heap space") || text.starts_with("GC overhead");
  const bool has_conventions = has(state, Capability::hotspot_conventions);

  if (!area.fits(needed) || area.is_crowded) {
    judge.check("META-05");
    if (has_conventions && has(state, Capability::metadata_limit) && (heap_has_room || !names_heap)) {
      judge_message(judge, needed);
    }
    return;
  }
  const bool is_unlimited = has_conventions && has(state, Capability::metaspace_limit) && !area.total_limit() &&
                            !area.limit(Setting::class_space);
  if (!heap_has_room || !has(state, Capability::metadata_limit) ||
      (names_heap && !(is_unlimited && state.has_room_for({}) && !state.has_room_for(request.total)))) {
    judge_exhaustion(judge, area.on_heap(request));
  } else if (is_unlimited) {
    judge.report({"META-08", "needless-exhaustion", "metadata ran out although it has no limit and is not on the heap",
                  "ok", judge.describe_outcome()});
  } else {
    judge.report({"META-07", "needless-exhaustion", "metadata ran out although little of it is live",
                  fmt::format("ok: the live classes and the request take at most {} bytes", needed.total.most_bytes),
                  judge.describe_outcome()});
  }
}

Requirement at_stake_in_metadata(const State& state, const Metadata& request, Requirement usual) {
  const auto& area = state.area<MethodArea>();
  if (!area.fits(area.live() + request)) {
    return "META-05";
  }
  return state.has_room_for(area.on_heap(request)) ? usual : Requirement("HEAP-06");
}

void add_metadata_rules(std::vector<RuleEntry>& table) {
  add_rules<FillMetadataRule, ReleaseMetadataRule, ChurnLoadersRule, RejectDefinitionsRule, HeatCodeRule>(table);
}

}  // namespace jmemcheck::model
