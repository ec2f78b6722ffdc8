#include "model/contract/operations/references.hpp"

#include <fmt/core.h>

#include <utility>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/rules/lapses.hpp"

namespace jmemcheck::model {
namespace {

using Cleared = Reference::Cleared;
using Delivery = Reference::Delivery;

template <Strength Which>
struct NewReferenceRule : WatcherCreationRule<op::NewReference<Which>> {
  using Op = op::NewReference<Which>;
  static void apply(const Op& op, State& state) {
    const ObjectId self = WatcherCreationRule<Op>::create(state);
    state.area<ReferenceState>().add_reference(self, state.graph.id_in(op.referent), Which, op.queue.value);
    state.graph.hold(op.to, self);
  }
};

template <class ReferenceOp>
struct ReferenceRule {
  using Op = ReferenceOp;
  static const Reference* find(const Op& op, const State& state) {
    return state.area<ReferenceState>().find_reference(state.graph.id_in(op.reference));
  }
  static bool applies(const Op& op, const State& state) { return find(op, state) != nullptr; }
  static Reference& subject(const Op& op, State& state) {
    return state.area<ReferenceState>().reference(state.graph.id_in(op.reference));
  }
};

struct GetReferentRule : ReferenceRule<op::GetReferent> {
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "REF-01"; }

  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const ObjectGraph& graph = judge.state().graph;
    Reference& reference = subject(op, judge.state());
    const auto result = [&] { return fmt::format("the referent of s{}", op.reference.index); };
    if (reference.strength == Strength::phantom && reference.cleared == Cleared::no) {
      judge.expect_value("REF-04", Kind::reference, 0, result);
      return true;
    }
    const Word seen = judge.take_value();
    judge_referent(judge, reference, seen != 0);
    if (const Word expected = graph.view(reference.referent); seen != 0 && seen != expected) {
      judge.note_expected(Kind::reference, expected, result());
      judge.fail({graph[reference.referent].doubt.value_or(Requirement("REF-01")), "wrong-value",
                  result() + " is wrong", describe_value(Kind::reference, expected),
                  describe_value(Kind::reference, seen)});
    }
    return true;
  }

  static void apply(const Op& op, State& state) {
    const Reference& reference = subject(op, state);
    const bool yields = reference.strength != Strength::phantom && reference.cleared <= Cleared::perhaps;
    state.graph.hold(op.to, yields ? reference.referent : ObjectId::null);
  }
};

struct ClearReferenceRule : ReferenceRule<op::ClearReference> {
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "REF-06"; }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    auto& known = judge.state().area<ReferenceState>();
    Reference& reference = subject(op, judge.state());
    known.reachability.advance();
    if (reference.is_awaited()) {
      reference.may_arrive = collector_may_have_cleared(known, reference);
      known.silenced[reference.queue] += reference.cleared == Cleared::no && !reference.may_arrive ? 1 : 0;
    }
    return true;
  }
  static void apply(const Op& op, State& state) { subject(op, state).cleared = Cleared::by_program; }
};

struct EnqueueReferenceRule : ReferenceRule<op::EnqueueReference> {
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "REF-06"; }

  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    auto& known = judge.state().area<ReferenceState>();
    Reference& reference = subject(op, judge.state());
    known.reachability.advance();
    const auto result = [&] { return fmt::format("the result of enqueue() on s{}", op.reference.index); };
    if (!reference.is_awaited() || !collector_may_have_cleared(known, reference)) {
      judge.expect_value("REF-06", Kind::boolean, reference.is_awaited() ? 1 : 0, result);
    } else if (judge.take_value() == 0) {
      reference.delivery = Delivery::by_collector;
      reference.may_arrive = true;
    }
    return true;
  }

  static void apply(const Op& op, State& state) {
    auto& known = state.area<ReferenceState>();
    Reference& reference = subject(op, state);
    if (reference.is_awaited()) {
      reference.delivery = Delivery::in_queue;
      ++known.in_queue[reference.queue];
    }
    if (reference.cleared == Cleared::no) {
      reference.cleared = known.clears_on_enqueue() ? Cleared::by_program : Cleared::perhaps;
    }
  }
};

// The queue was found empty.
void judge_empty_queue(Judge& judge, std::int64_t queue) {
  auto& known = judge.state().area<ReferenceState>();
  if (std::exchange(known.silenced[queue], 0) > 0) {
    judge.check("REF-06");
  }
  if (known.in_queue[queue] > 0) {
    judge.fail({"REF-05", "lost", fmt::format("queue {} lost what enqueue() had added", queue),
                fmt::format("{} more references", known.in_queue[queue]), "an empty queue"});
  }
}

// The news comes last and is judged first, because a phantom reference may arrive only after the finalisers in it.
struct PollQueueRule {
  using Op = op::PollQueue;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "REF-05"; }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const Word serial = judge.take_value();
    const Word seen = judge.take_value();
    judge_news(judge);
    ObjectId polled = ObjectId::null;
    if (serial == 0) {
      judge_empty_queue(judge, op.queue.value);
    } else {
      polled = judge_arrival(judge, serial, op.queue.value).self;
    }
    if (const Word expected = judge.state().graph.view(polled); seen != expected) {
      judge.fail({"REF-05", "wrong-value", "the queue gave another object than the reference",
                  describe_value(Kind::reference, expected), describe_value(Kind::reference, seen)});
    }
    judge.state().graph.hold(op.to, polled);
    return false;
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, ObjectId::null); }
};

struct AwaitReferenceRule : ReferenceRule<op::AwaitReference> {
  static bool applies(const Op& op, const State& state) {
    const Reference* reference = find(op, state);
    return reference != nullptr && reference->strength != Strength::phantom && reference->queue != 0;
  }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "REF-05"; }

  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    Reference& reference = subject(op, judge.state());
    judge_referent(judge, reference, judge.take_value() == 0);
    const bool is_due =
        reference.cleared == Cleared::by_collector && was_always_held(judge.state().area<ReferenceState>(), reference);
    std::vector<Word> arrivals;
    for (Word serial = judge.take_value(); serial != 0; serial = judge.take_value()) {
      arrivals.push_back(serial);
    }
    judge_news(judge);
    for (const Word serial : arrivals) {
      judge_arrival(judge, serial, reference.queue);
    }
    judge_empty_queue(judge, reference.queue);
    if (is_due && reference.delivery != Delivery::polled) {
      judge.fail({"REF-05", "never-enqueued",
                  fmt::format("the collector cleared s{} and did not enqueue it", op.reference.index),
                  fmt::format("its arrival on queue {}", reference.queue), "none within the target's patience",
                  Verdict::timeout});
    }
    return false;
  }
};

struct FenceRule {
  using Op = op::FenceInHotCode;
  static constexpr Footprint request = {0, 4 * ReferenceState::object_footprint.most_bytes};
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "REF-07"; }
  static bool judge(const Op& /*op*/, Judge& judge) {
    if (!judge_request(judge, request)) {
      return false;
    }
    const bool fenced_died = judge.take_value() != 0;
    // Only where the VM lets go of an object without a fence does the fence have work to do.
    if (judge.take_value() != 0) {
      judge.check("REF-07");
    }
    if (fenced_died) {
      judge.report({"REF-07", "fence-ignored", "an object was collected before the reachabilityFence on it",
                    "its weak reference not cleared", "cleared"});
    }
    return false;
  }
};

}  // namespace

void add_reference_rules(std::vector<RuleEntry>& table) {
  add_rules<NewReferenceRule<Strength::soft>, NewReferenceRule<Strength::weak>, NewReferenceRule<Strength::phantom>,
            GetReferentRule, ClearReferenceRule, EnqueueReferenceRule, PollQueueRule, AwaitReferenceRule, FenceRule>(
      table);
}

}  // namespace jmemcheck::model
