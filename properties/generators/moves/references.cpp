// References, queues and finalisers: among the ordinary steps, and through the whole life of a few objects.

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/finalisation.hpp"
#include "model/contract/operations/frames.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/objects.hpp"
#include "model/oracle/state/reference_state.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

Queue any_queue(TraceBuilder& builder) { return {builder.dice.between(1, queue_count)}; }

void refer(TraceBuilder& builder, Slot to, Slot referent, OptionalQueue queue) {
  const std::int64_t choice = builder.dice.below(4);
  if (choice == 0 && builder.target_has(Capability::soft_references)) {
    builder.emit(op::NewSoft{to, referent, queue});
  } else if (choice == 1 && builder.target_has(Capability::phantom_references)) {
    builder.emit(op::NewPhantom{to, referent, queue});
  } else {
    builder.emit(op::NewWeak{to, referent, queue});
  }
}

void make_finalisable(TraceBuilder& builder, Slot to, Slot payload) {
  builder.emit(op::NewFinalisable{to, payload, {builder.dice.below(2)}, {builder.dice.one_in(3) ? 1 : 0}});
}

void retire(TraceBuilder& builder, Slot reference) {
  builder.dice.one_in(2) ? builder.emit(op::ClearReference{reference}) : builder.emit(op::EnqueueReference{reference});
}

void create_reference(TraceBuilder& builder) {
  refer(builder, builder.any_slot(), builder.any_slot(), {builder.dice.between(0, queue_count)});
}

void use_reference(TraceBuilder& builder) {
  const auto slot = builder.slot_with([](const model::Object& object) { return object.type == foreign_type; });
  const std::int64_t choice = builder.dice.below(8);
  if (!slot || choice == 0) {
    builder.emit(op::PollQueue{builder.any_slot(), any_queue(builder)});
  } else if (builder.state().area<model::ReferenceState>().find_finalisable(builder.graph().id_in(*slot)) != nullptr) {
    builder.emit(op::GetPayload{builder.any_slot(), *slot});
  } else if (choice <= 2) {
    retire(builder, *slot);
  } else if (choice == 3) {
    builder.emit(op::AwaitReference{*slot});
  } else {
    builder.emit(op::GetReferent{builder.any_slot(), *slot});
  }
}

void use_finalisers(TraceBuilder& builder) {
  if (builder.dice.one_in(2)) {
    builder.emit(op::TakeResurrected{builder.any_slot()});
  } else if (const auto payload =
                 builder.slot_with([](const model::Object& each) { return each.array_length() < 256; })) {
    make_finalisable(builder, builder.any_slot(), *payload);
  }
}

// A short chain of objects, each held by the next in any of the possible ways and watched by references of any
// strength, which a shelf keeps strongly reachable. The chain may grow old; then it is dropped, and followed to its
// end.
class Lifecycle {
 public:
  explicit Lifecycle(TraceBuilder& builder)
      : builder_(builder),
        dice_(builder.dice),
        slots_(builder.distinct_slots<4>()),
        queue_(any_queue(builder)),
        with_finalisers_(builder.target_has(Capability::finalisation) && dice_.one_in(2)) {}

  void play() {
    builder_.emit(op::NewArray{shelf(), object_array, {shelf_length}});
    create_marked_object(builder_, head());
    watch_head();
    for (std::int64_t links = dice_.between(with_finalisers_ ? 1 : 0, 2); links > 0; --links) {
      extend();
      watch_head();
    }
    if (dice_.one_in(2)) {
      age();
    }
    builder_.emit(op::Drop{head()});
    for (int round = 0; round < (with_finalisers_ ? 2 : 1); ++round) {
      collect(with_finalisers_);
      if (with_finalisers_) {
        look_for_resurrected();
      }
      read_references();
      for (std::int64_t polls = dice_.between(1, watchers_ + 1); polls > 0; --polls) {
        builder_.emit(op::PollQueue{reference(), queue_});
      }
    }
    builder_.emit(op::Drop{shelf()});
  }

 private:
  static constexpr std::int64_t most_watchers_of_one = 3;
  // The last place is for the head.
  static constexpr std::int64_t shelf_length = 3 * most_watchers_of_one + 1;

  Slot shelf() const { return slots_[0]; }
  Slot head() const { return slots_[1]; }
  Slot reference() const { return slots_[2]; }
  Slot spare() const { return slots_[3]; }

  void watch_head() {
    for (std::int64_t count = dice_.between(1, most_watchers_of_one); count > 0; --count) {
      refer(builder_, reference(), head(), {dice_.one_in(5) ? 0 : queue_.value});
      builder_.emit(op::PutElementRef{shelf(), {watchers_++}, reference()});
      if (dice_.one_in(8)) {
        retire(builder_, reference());
      }
    }
  }

  void extend() {
    if (with_finalisers_ && !dice_.one_in(4)) {
      make_finalisable(builder_, head(), head());
    } else if (dice_.one_in(2)) {
      refer(builder_, head(), head(), {dice_.one_in(2) ? 0 : queue_.value});
    } else {
      builder_.emit(op::GrowList{head(), builder_.any_reference_field(), {1 + dice_.size_up_to(3)}});
    }
  }

  void collect(bool with_finalisers) {
    if (!with_finalisers) {
      dice_.one_in(2) ? builder_.emit(op::CollectYoung{}) : builder_.emit(op::CollectFull{});
      return;
    }
    if (dice_.one_in(3)) {
      collect(false);
    }
    builder_.emit(op::AwaitFinalisers{});
  }

  // The head is held by its slot, or only by the shelf, or only by a frame.
  void age() {
    const auto survive = [this] {
      for (std::int64_t rounds = dice_.between(1, 2); rounds > 0; --rounds) {
        collect(false);
      }
      read_references();
    };
    const std::int64_t holder = dice_.below(3);
    // A call empties the slots from the head on, which must not include the shelf.
    if (holder == 0 && builder_.target_has(Capability::frames) && shelf().index < head().index) {
      builder_.emit(op::Call{head(), {2}, {12}, {4}, {0}, {dice_.below(1 << 20)}}, survive);
    } else if (holder == 1) {
      builder_.emit(op::PutElementRef{shelf(), {shelf_length - 1}, head()});
      builder_.emit(op::Drop{head()});
      survive();
      builder_.emit(op::PutElementRef{shelf(), {shelf_length - 1}, head()});
    } else {
      survive();
    }
  }

  void look_for_resurrected() {
    builder_.emit(op::TakeResurrected{head()});
    builder_.emit(op::GetPayload{spare(), head()});
    builder_.emit(op::Inspect{spare(), {4}});
    builder_.emit(op::GetReferent{spare(), spare()});
    if (dice_.one_in(2)) {
      read_references();
    }
    builder_.emit(op::Drop{head()});
    builder_.emit(op::Drop{spare()});
  }

  // In either direction, because each answer limits the later ones.
  void read_references() {
    const bool backwards = dice_.one_in(2);
    for (std::int64_t i = 0; i < watchers_; ++i) {
      builder_.emit(op::GetElementRef{reference(), shelf(), {backwards ? watchers_ - 1 - i : i}});
      if (dice_.one_in(3)) {
        builder_.emit(op::AwaitReference{reference()});
      }
      builder_.emit(op::GetReferent{spare(), reference()});
      if (dice_.one_in(3)) {
        builder_.emit(op::Inspect{spare(), {2}});
      }
      if (dice_.one_in(12)) {
        retire(builder_, reference());
      }
    }
    builder_.emit(op::Drop{spare()});
  }

  TraceBuilder& builder_;
  Dice& dice_;
  const std::array<Slot, 4> slots_;
  const Queue queue_;
  const bool with_finalisers_;
  std::int64_t watchers_ = 0;
};

void play_lifecycle(TraceBuilder& builder) { Lifecycle(builder).play(); }

// The cache outgrows the heap by itself, or takes a part of it and must give way to ballast.
void outgrow_soft_cache(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t heap_bytes = builder.heap_bytes();
  const std::int64_t beyond_bytes = builder.state().heap_ceiling_bytes() * 5 / 4;
  const std::int64_t chunk_bytes = heap_bytes / 1024 + dice.size_up_to(heap_bytes / 32);
  if (dice.one_in(2)) {
    builder.emit(op::GrowSoftCache{{chunk_bytes}, {beyond_bytes / chunk_bytes + 1}});
    builder.emit(op::ReleaseSoftCache{});
  } else {
    builder.emit(op::GrowSoftCache{{chunk_bytes}, {heap_bytes / 4 / chunk_bytes + 1}});
    const std::int64_t link_bytes = heap_bytes / 256 + dice.size_up_to(heap_bytes / 8);
    builder.emit_without_effect(op::FillHeap{{link_bytes}, {beyond_bytes / link_bytes + 1}});
    builder.emit(op::ReleaseSoftCache{});
    builder.emit(op::ReleaseBallast{});
  }
}

void abandon_weakly(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t count = 16 + dice.size_up_to(100);
  builder.emit(op::AbandonWeakly{{count}, {dice.size_up_to(builder.heap_bytes() / 16 / count)}, {dice.below(2)}});
}

void fence_in_hot_code(TraceBuilder& builder) { builder.emit(op::FenceInHotCode{{builder.dice.between(2000, 20000)}}); }

}  // namespace

std::vector<Move> reference_moves() {
  using enum Capability;
  const std::vector<Requirement> lifecycle{"REF-01", "REF-02", "REF-04", "REF-05",
                                           "REF-06", "FIN-01", "FIN-02", "FIN-03"};
  return {
      {.name = "create reference", .emit = create_reference, .share = 2, .needs = {references}, .serves = lifecycle},
      {.name = "use reference", .emit = use_reference, .share = 3, .needs = {references}, .serves = lifecycle},
      {.name = "use finalisers",
       .emit = use_finalisers,
       .share = 1,
       .needs = {references, finalisation},
       .serves = lifecycle},
      {.name = "lifecycle", .emit = play_lifecycle, .per_case = 0.4, .needs = {references}, .serves = lifecycle},
      {.name = "outgrow soft cache",
       .emit = outgrow_soft_cache,
       .per_case = 0.07,
       .needs = {references, soft_references, heap_limit},
       .serves = {"REF-03"}},
      {.name = "abandon weakly",
       .emit = abandon_weakly,
       .per_case = 0.08,
       .needs = {references},
       .serves = {"REF-01", "REF-08"}},
      {.name = "fence in hot code",
       .emit = fence_in_hot_code,
       .per_case = 0.08,
       .needs = {references, reachability_fence},
       .serves = {"REF-07"}},
  };
}

}  // namespace jmemcheck::generators
