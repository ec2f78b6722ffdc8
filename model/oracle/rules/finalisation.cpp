#include "model/contract/operations/finalisation.hpp"

#include <fmt/core.h>

#include <utility>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/lapses.hpp"

namespace jmemcheck::model {
namespace {

struct NewFinalisableRule : WatcherCreationRule<op::NewFinalisable> {
  static void apply(const Op& op, State& state) {
    const ObjectId self = create(state);
    state.area<ReferenceState>().add_finalisable(self, state.graph.id_in(op.payload), op.resurrects.value != 0,
                                                 op.throws.value != 0);
    state.graph.hold(op.to, self);
  }
};

struct GetPayloadRule {
  using Op = op::GetPayload;
  static const Finalisable* find(const Op& op, const State& state) {
    return state.area<ReferenceState>().find_finalisable(state.graph.id_in(op.object));
  }
  static bool applies(const Op& op, const State& state) { return find(op, state) != nullptr; }
  static Requirement at_stake(const Op& op, const State& state) {
    return state.graph[op.object].doubt.value_or(graph_integrity);
  }
  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    judge.require(Outcome::ok);
    judge.expect_value(at_stake(op, state), Kind::reference, state.graph.view(find(op, state)->payload),
                       [&] { return fmt::format("the payload of s{}", op.object.index); });
    return true;
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, find(op, state)->payload); }
};

// Finalisers have no deadline. But a VM that has run one, and has found the sentinel dead, has no reason to leave it.
struct AwaitFinalisersRule {
  using Op = op::AwaitFinalisers;
  static Requirement at_stake(const Op& /*op*/, const State& state) {
    const auto may_throw = [](const Finalisable& each) { return each.throws; };
    return std::ranges::any_of(state.area<ReferenceState>().finalisables, may_throw) ? Requirement("FIN-03")
                                                                                     : Requirement("FIN-02");
  }

  static bool judge(const Op& /*op*/, Judge& judge) {
    judge.require(Outcome::ok);
    auto& known = judge.state().area<ReferenceState>();
    const bool sentinel_died = judge.take_value() != 0;
    const bool sentinel_finalised = judge.take_value() != 0;
    if (sentinel_finalised) {
      // Those that had begun before a whole collection and another finaliser have returned.
      for (const std::size_t index : std::exchange(known.running, {})) {
        known.finalisables[index].stage = Finalisable::Stage::over;
      }
    }
    if (sentinel_died && known.a_finaliser_threw) {
      judge.check("FIN-03");
    }
    judge_news(judge);
    if (sentinel_died && !sentinel_finalised && known.a_finaliser_threw) {
      judge.fail({"FIN-03", "finalisation-ended", "no further finaliser ran after one had thrown",
                  "the sentinel finalised", "not within the target's patience", Verdict::timeout});
    }
    return false;
  }
};

struct TakeResurrectedRule {
  using Op = op::TakeResurrected;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "FIN-02"; }

  // A finaliser may run between the taking and the news, so any of the resurrected will do, and so will none if all
  // are new.
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    State& state = judge.state();
    auto& known = state.area<ReferenceState>();
    const Word serial = judge.take_value();
    const Word seen = judge.take_value();
    const bool was_empty = known.resurrected.empty();
    judge_news(judge);
    const ObjectId taken =
        serial - 1 < known.finalisables.size() ? known.finalisables[serial - 1].self : ObjectId::null;
    const auto found = std::find(known.resurrected.rbegin(), known.resurrected.rend(), taken);
    const bool is_resurrected = found != known.resurrected.rend();
    if (serial != 0 || !was_empty) {
      judge.check("FIN-02");
      if (!is_resurrected || seen != state.graph.view(taken)) {
        judge.fail({"FIN-02", "wrong-value", "what a finaliser made reachable again did not stay so",
                    "one of the resurrected objects",
                    fmt::format("{} with the serial number {}", describe_value(Kind::reference, seen), serial)});
      }
      known.resurrected.erase(std::next(found).base());
    }
    state.graph.hold(op.to, taken);
    return false;
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, ObjectId::null); }
};

}  // namespace

void add_finalisation_rules(std::vector<RuleEntry>& table) {
  add_rules<NewFinalisableRule, GetPayloadRule, AwaitFinalisersRule, TakeResurrectedRule>(table);
}

}  // namespace jmemcheck::model
