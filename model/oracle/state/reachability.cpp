#include "model/oracle/state/reachability.hpp"

namespace jmemcheck::model {
namespace {

// The credit, in visits to an object or a reference: enough that a short trace is always judged exactly.
constexpr std::int64_t free_visits = 1 << 15;
constexpr std::int64_t visits_per_operation = 64;
constexpr std::int64_t visits_per_object = 8;

}  // namespace

Moment Reachability::advance() {
  earned_visits_ += visits_per_operation;
  return ++now_;
}

bool Reachability::has_credit() const {
  return free_visits + earned_visits_ + visits_per_object * static_cast<std::int64_t>(state_.graph.size()) > 0;
}

Reachability::Note& Reachability::note(ObjectId id) {
  if (to_word(id) >= notes_.size()) {
    notes_.resize(state_.graph.size());
  }
  return notes_[to_word(id)];
}

const Reachability::Note& Reachability::peek(ObjectId id) const {
  static constexpr Note blank;
  return to_word(id) < notes_.size() ? notes_[to_word(id)] : blank;
}

void Reachability::add_finalisable(ObjectId id, ObjectId payload) {
  watch(id);
  note(id).payload = payload;
  note(id).awaits_finaliser = true;
  finalisable_.push_back(id);
}

Holder Reachability::last_known_holder(ObjectId id) const {
  if (to_word(id) >= surveyed_objects_) {
    return Holder::program;
  }
  return peek(id).seen_at >= surveyed_at_ ? peek(id).holder : Holder::nobody;
}

Holder Reachability::holder_of(ObjectId id, Holder enough) {
  if (state_.graph[id].holders != 0) {
    return Holder::program;
  }
  if (last_known_holder(id) < enough) {
    if (!has_credit()) {
      return Holder::unknown;
    }
    survey();
  }
  return last_known_holder(id);
}

void Reachability::survey() {
  surveyed_at_ = ++now_;
  surveyed_objects_ = state_.graph.size();
  std::vector<ObjectId> roots(state_.graph.slots().begin(), state_.graph.slots().end());
  for (const auto& area : state_.areas.all()) {
    if (area->has_certain_roots()) {
      area->add_roots(roots);
    }
  }
  spread(std::move(roots), Holder::program);
  std::erase_if(finalisable_, [this](ObjectId id) { return !peek(id).awaits_finaliser; });
  spread(finalisable_, Holder::finaliser);
}

void Reachability::spread(std::vector<ObjectId> pending, Holder holder) {
  while (!pending.empty()) {
    const ObjectId id = pending.back();
    pending.pop_back();
    --earned_visits_;
    if (Note& reached = note(id); id != ObjectId::null && reached.seen_at != surveyed_at_) {
      reached.seen_at = surveyed_at_;
      reached.holder = holder;
      for_each_held(id, [&](ObjectId target) { pending.push_back(target); });
    }
  }
}

bool Reachability::may_have_lapsed(ObjectId id, Moment since, Strength strength) const {
  return std::max(amnesty_at_, strength == Strength::soft ? peek(id).returned_at : peek(id).unvouched_at) > since;
}

std::optional<Strength> Reachability::voucher_since(ObjectId id, Moment since) const {
  const Note& known = peek(id);
  return known.returned_at > std::max(since, known.unvouched_at) ? std::optional(known.voucher) : std::nullopt;
}

std::uint64_t Reachability::gather(ObjectId id) {
  std::uint64_t watchers = 0;
  const auto add = [&](ObjectId found) {
    --earned_visits_;
    if (Note& known = note(found); state_.graph[found].holders == 0 && known.gathered_at != now_) {
      known.gathered_at = now_;
      watchers += known.watchers;
      returning_.push_back(found);
    }
  };
  add(id);
  for (std::size_t done = 0; done < returning_.size();) {
    for_each_held(returning_[done++], add);
  }
  return watchers;
}

Reachability::Return Reachability::bring_back(ObjectId id, std::optional<Strength> voucher) {
  returning_.clear();
  ++now_;
  if (state_.graph[id].holders != 0) {
    return {};
  }
  if (!has_credit()) {
    amnesty_at_ = now_;
    surveyed_objects_ = 0;
    return {};
  }
  // One watcher is that through which the object came. Without another, nobody minds if more than it return.
  if (gather(id) > 1) {
    if (std::ranges::any_of(returning_, [this](ObjectId each) { return last_known_holder(each) == Holder::program; })) {
      survey();
    }
    std::erase_if(returning_, [this](ObjectId each) { return last_known_holder(each) == Holder::program; });
  }

  Return result{returning_};
  ++now_;
  for (const ObjectId each : returning_) {
    Note& known = note(each);
    const bool died_in_this_lapse = known.death.at > std::max(known.returned_at, amnesty_at_);
    if (known.death.sign == Death::Sign::phantom_enqueued || (voucher && died_in_this_lapse)) {
      result.impossible = std::max(result.impossible, known.death.sign);
    }
    known.returned_at = known.seen_at = now_;
    known.unvouched_at = voucher ? known.unvouched_at : now_;
    known.voucher = voucher.value_or(Strength::soft);
    known.holder = Holder::program;
  }
  return result;
}

}  // namespace jmemcheck::model
