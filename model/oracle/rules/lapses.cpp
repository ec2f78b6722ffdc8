#include "model/oracle/rules/lapses.hpp"

#include <fmt/core.h>

namespace jmemcheck::model {
namespace {

using Cleared = Reference::Cleared;
using Delivery = Reference::Delivery;
using Sign = Death::Sign;

std::string describe(const ReferenceState& known, const Reference& reference) {
  static constexpr std::array names{"soft", "weak", "phantom"};
  return fmt::format("{} reference #{}", names[static_cast<int>(reference.strength)],
                     &reference - known.references.data() + 1);
}

// What it breaks that an object showed this sign of death while a reference of this strength still led to it.
Requirement broken_by(Sign sign, Strength survivor) {
  if (sign == Sign::phantom_enqueued) {
    return "REF-04";
  }
  if (survivor == Strength::weak) {
    return "REF-02";
  }
  return sign == Sign::finalised ? Requirement("FIN-01") : Requirement("REF-01");
}

[[noreturn]] void fail_return(Judge& judge, Sign sign, Strength survivor, const std::string& source) {
  static constexpr std::array deeds{"", "a weak reference to it had been cleared", "its finaliser had run",
                                    "a phantom reference to it had been enqueued"};
  judge.fail({broken_by(sign, survivor), "outlasted-death",
              fmt::format("{} still led to an object after {}", source, deeds[static_cast<int>(sign)]), "null",
              "an object"});
}

// The collector has cleared a weak or soft reference to the object, or finalised it.
void judge_death(Judge& judge, ObjectId id, Moment since, Strength strength, Sign sign, const std::string& deed) {
  Reachability& reachability = judge.state().area<ReferenceState>().reachability;
  if (reachability.may_have_lapsed(id, since, strength)) {
    return;
  }
  const Holder holder = reachability.holder_of(id);
  if (holder == Holder::program) {
    const std::optional<Strength> voucher = reachability.voucher_since(id, since);
    const char* how = !voucher ? "strongly" : voucher == Strength::soft ? "at least softly" : "at least weakly";
    judge.fail({broken_by(sign, voucher.value_or(Strength::soft)), voucher ? "outlasted-death" : "still-reachable",
                fmt::format("{} although the object was {} reachable all along", deed, how),
                voucher == Strength::weak ? "every weak reference to it cleared first" : "nothing", deed});
  }
  if (holder != Holder::unknown && strength == Strength::weak) {
    reachability.note_death(id, sign);
  }
}

void judge_phantom_arrival(Judge& judge, Reference& reference) {
  auto& known = judge.state().area<ReferenceState>();
  reference.cleared = known.clears_on_enqueue() ? Cleared::by_collector : Cleared::no;
  const Holder holder = known.can_follow(reference.referent)
                            ? known.reachability.holder_of(reference.referent, Holder::nobody)
                            : Holder::unknown;
  // A referent that is kept, and is itself a registered reference, may yet be enqueued and so come back.
  const Reference* const kept = known.clears_on_enqueue() ? nullptr : known.find_reference(reference.referent);
  const bool can_return = kept != nullptr && kept->queue != 0;
  if (holder == Holder::unknown || (can_return && known.reachability.may_have_lapsed(kept->self, reference.made_at))) {
    return;
  }
  judge.check("REF-04");
  if (holder != Holder::nobody) {
    judge.fail({"REF-04", holder == Holder::program ? "still-reachable" : "before-finaliser",
                describe(known, reference) + " was enqueued while its referent was reachable from " +
                    (holder == Holder::program ? "the program" : "an object whose finaliser had not run"),
                "not enqueued", "enqueued"});
  }
  if (!can_return) {
    known.reachability.note_death(reference.referent, Sign::phantom_enqueued);
  }
}

void judge_resurrection(Judge& judge, ObjectId id) {
  State& state = judge.state();
  auto& known = state.area<ReferenceState>();
  const Reachability::Return back = known.reachability.bring_back(id, std::nullopt);
  if (back.impossible != Sign::none) {
    fail_return(judge, back.impossible, Strength::weak, "a finaliser");
  }
  for (const ObjectId each : back.objects) {
    state.graph[each].doubt = state.graph[each].doubt.value_or(Requirement("FIN-02"));
  }
  known.resurrected.push_back(id);
}

void judge_finaliser_run(Judge& judge, Word serial) {
  State& state = judge.state();
  auto& known = state.area<ReferenceState>();
  judge.check("FIN-02");
  if (serial > known.finalisables.size()) {
    judge.fail({"FIN-02", "wrong-value", "a finaliser did not find its object intact",
                fmt::format("a serial number up to {}", known.finalisables.size()), std::to_string(serial)});
  }
  Finalisable& object = known.finalisables[serial - 1];
  const auto subject = [&] { return fmt::format("the finaliser of object #{}", serial); };
  judge.expect_value("FIN-02", Kind::boolean, 1, [&] { return "whether " + subject() + " found it intact"; });
  ReferenceView payload = ReferenceView::decode(state.graph.view(object.payload));
  payload.slot = ReferenceView::no_slot;
  judge.expect_value("FIN-02", Kind::reference, payload.encode(), [&] { return "the payload in " + subject(); });

  judge.check("FIN-01");
  if (object.stage != Finalisable::Stage::waiting) {
    judge.fail({"FIN-01", "ran-twice", subject() + " ran again", "one run at most", "a second run"});
  }
  judge_death(judge, object.self, object.made_at, Strength::weak, Sign::finalised, subject() + " ran");
  object.stage = Finalisable::Stage::running;
  known.running.push_back(serial - 1);
  known.reachability.note_finalised(object.self);
  known.a_finaliser_threw |= object.throws;
  if (object.resurrects) {
    judge_resurrection(judge, object.self);
  }
}

void judge_presence(Judge& judge, Reference& reference) {
  State& state = judge.state();
  auto& known = state.area<ReferenceState>();
  Reachability& reachability = known.reachability;
  if (reference.cleared >= Cleared::by_program) {
    const Requirement broken = reference.cleared == Cleared::by_program ? Requirement("REF-06")
                               : reference.delivery == Delivery::polled ? Requirement("REF-05")
                                                                        : Requirement("REF-02");
    judge.fail({broken, "not-cleared", describe(known, reference) + " gave a referent after it had to be cleared",
                "null", "an object"});
  }
  const ObjectId referent = reference.referent;
  const bool vouches =
      reference.cleared == Cleared::no && was_always_held(known, reference) && known.can_follow(referent);
  if (const Death death = reachability.death_of(referent); vouches && death.at > reference.made_at) {
    fail_return(judge, death.sign, reference.strength, describe(known, reference));
  }
  if (state.collections > reference.collections && state.graph[referent].holders != 0 &&
      !reachability.may_have_lapsed(referent, reference.intact_at, reference.strength)) {
    judge.check("REF-01");
  }
  const Sign impossible =
      reachability.bring_back(referent, vouches ? std::optional(reference.strength) : std::nullopt).impossible;
  if (impossible != Sign::none) {
    fail_return(judge, impossible, reference.strength, describe(known, reference));
  }
  reference.intact_at = reachability.advance();
  reference.collections = state.collections;
}

}  // namespace

bool was_always_held(const ReferenceState& known, const Reference& reference) {
  return !known.reachability.may_have_lapsed(reference.self, reference.made_at);
}

bool collector_may_have_cleared(ReferenceState& known, const Reference& reference) {
  if (reference.cleared != Cleared::no) {
    return reference.cleared == Cleared::by_collector || reference.may_arrive;
  }
  return !known.can_follow(reference.referent) ||
         known.reachability.may_have_lapsed(reference.referent, reference.intact_at, reference.strength) ||
         known.reachability.holder_of(reference.referent) != Holder::program;
}

void judge_clearing(Judge& judge, Reference& reference) {
  auto& known = judge.state().area<ReferenceState>();
  reference.cleared = Cleared::by_collector;
  if (known.can_follow(reference.referent)) {
    judge_death(judge, reference.referent, reference.intact_at, reference.strength, Sign::weak_cleared,
                describe(known, reference) + " was cleared");
  }
}

void judge_referent(Judge& judge, Reference& reference, bool is_present) {
  auto& known = judge.state().area<ReferenceState>();
  known.reachability.advance();
  if (is_present) {
    judge_presence(judge, reference);
  } else if (reference.cleared == Cleared::no) {
    const Death death = known.reachability.death_of(reference.referent);
    if (death.at > reference.made_at && was_always_held(known, reference)) {
      judge.check(broken_by(death.sign, reference.strength));
    }
    judge_clearing(judge, reference);
  } else if (reference.cleared != Cleared::by_collector && reference.referent != ObjectId::null) {
    if (reference.cleared == Cleared::by_program) {
      judge.check("REF-06");
    }
    reference.cleared = Cleared::by_program;
  }
}

Reference& judge_arrival(Judge& judge, Word serial, std::int64_t queue) {
  auto& known = judge.state().area<ReferenceState>();
  known.reachability.advance();
  judge.check("REF-05");
  if (serial > known.references.size() || known.references[serial - 1].queue != queue) {
    judge.fail({"REF-05", "wrong-queue", fmt::format("queue {} gave a reference that is not registered with it", queue),
                "one of its own", fmt::format("reference #{}", serial)});
  }
  Reference& reference = known.references[serial - 1];
  if (reference.delivery == Delivery::polled) {
    judge.fail({"REF-05", "enqueued-twice", describe(known, reference) + " came off its queue again", "once", "twice"});
  }
  if (reference.delivery == Delivery::in_queue) {
    --known.in_queue[queue];
  } else if (reference.cleared == Cleared::no) {
    reference.strength == Strength::phantom ? judge_phantom_arrival(judge, reference)
                                            : judge_clearing(judge, reference);
  } else if (!collector_may_have_cleared(known, reference)) {
    judge.fail({"REF-06", "enqueued-after-clear",
                describe(known, reference) + " was enqueued although the collector never had a referent to clear",
                "not enqueued", "enqueued"});
  }
  reference.delivery = Delivery::polled;
  known.reachability.bring_back(reference.self, std::nullopt);
  return reference;
}

void judge_news(Judge& judge) {
  for (Word serial = judge.take_value(); serial != 0; serial = judge.take_value()) {
    judge.state().area<ReferenceState>().reachability.advance();
    judge_finaliser_run(judge, serial);
  }
  if (const Word calls = judge.take_value(); calls != 0) {
    judge.report({"REF-06", "called-by-collector", "the VM itself called clear() or enqueue() on a reference",
                  "no call", fmt::format("{} calls", calls)});
  }
}

}  // namespace jmemcheck::model
