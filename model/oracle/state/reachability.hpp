// Which objects are strongly reachable, and which may not have been at some earlier moment.
//
// A collector may act on an object at any moment at which it is not strongly reachable. Such a *lapse* can end only by
// a *return*: Reference.get, a queue or a finaliser hands the program this object or one that leads to it. So the model
// need not notice when a lapse begins. It stamps the objects of each return, and an object has lapsed since some moment
// exactly if it has a later stamp or is not strongly reachable now.
//
// Soft and weak reachability depend on which references are still uncleared, which only the target knows. They are
// learnt afterwards: a reference that was strongly reachable all along and still yields its referent *vouches* that
// whatever returns with it was at least softly, or weakly, reachable throughout the lapse.
//
// Between returns reachability only falls, so one survey of the graph answers many questions. Surveys are paid from a
// credit that grows with the trace, which keeps judging linear. Without credit, every doubt favours the target.
#pragma once

#include <optional>
#include <vector>

#include "model/contract/operations/references.hpp"
#include "model/oracle/state/state.hpp"

namespace jmemcheck::model {

// Later moments are greater. 0 is before the trace.
using Moment = std::uint32_t;

// What an object is reached from by strong references alone, in falling order.
enum class Holder : std::uint8_t { program, finaliser, nobody, unknown };

// Proof that the collector found an object dead during one lapse.
struct Death {
  enum class Sign : std::uint8_t { none, weak_cleared, finalised, phantom_enqueued };
  Sign sign = Sign::none;
  Moment at = 0;
};

class Reachability {
 public:
  explicit Reachability(const State& state) : state_(state) {}

  // Each operation on references takes a new moment, and earns credit with it.
  Moment advance();

  // Something depends on the lapses of this object.
  void watch(ObjectId id) { ++note(id).watchers; }
  // The object is finaliser-reachable, with its payload, until its finaliser has run.
  void add_finalisable(ObjectId id, ObjectId payload);
  void note_finalised(ObjectId id) { note(id).awaits_finaliser = false; }

  // Any answer from `enough` down may be stale, and then errs towards the stronger.
  Holder holder_of(ObjectId id, Holder enough = Holder::finaliser);

  // Whether a lapse has ended since that moment in which the collector was free to clear a reference of this strength.
  bool may_have_lapsed(ObjectId id, Moment since, Strength strength = Strength::soft) const;
  // The strength of the reference that vouched for the object's last lapse, if that ended after the moment.
  std::optional<Strength> voucher_since(ObjectId id, Moment since) const;

  void note_death(ObjectId id, Death::Sign sign) { note(id).death = {sign, now_}; }
  Death death_of(ObjectId id) const { return peek(id).death; }

  struct Return {
    // Not strongly reachable until now. Valid until the next return.
    std::span<const ObjectId> objects;
    // Among them, the sign of one that could not have come back this way.
    Death::Sign impossible = Death::Sign::none;
  };
  // Call it before a root takes the object.
  Return bring_back(ObjectId id, std::optional<Strength> voucher);

  // Calls `visit` on each object to which this one has a strong reference.
  template <class Visit>
  void for_each_held(ObjectId id, Visit visit) const {
    state_.graph.for_each_target(state_.graph[id], visit);
    if (const ObjectId payload = peek(id).payload; payload != ObjectId::null) {
      visit(payload);
    }
  }

 private:
  struct Note {
    ObjectId payload = ObjectId::null;
    std::uint32_t watchers = 0;
    Moment returned_at = 0;
    Moment unvouched_at = 0;  // the last return for which no reference vouched
    Moment seen_at = 0;       // when `holder` was last set
    Moment gathered_at = 0;
    Death death;
    Holder holder = Holder::program;
    Strength voucher = Strength::soft;
    bool awaits_finaliser = false;
  };

  Note& note(ObjectId id);
  const Note& peek(ObjectId id) const;
  bool has_credit() const;
  Holder last_known_holder(ObjectId id) const;
  void survey();
  void spread(std::vector<ObjectId> pending, Holder holder);
  // Fills `returning_` with all that the object leads to short of the slots, and gives their number of watchers.
  std::uint64_t gather(ObjectId id);

  const State& state_;
  std::vector<Note> notes_;
  std::vector<ObjectId> finalisable_;
  std::vector<ObjectId> returning_;
  Moment now_ = 0;
  Moment surveyed_at_ = 0;
  // The objects that existed then.
  std::size_t surveyed_objects_ = 0;
  // The last return that could not be traced: anything may have been part of it.
  Moment amnesty_at_ = 0;
  std::int64_t earned_visits_ = 0;
};

}  // namespace jmemcheck::model
