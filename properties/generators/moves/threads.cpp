// Ordinary steps on other threads and beside them, and threads started until there is no room for one.

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/monitors.hpp"
#include "model/contract/operations/objects.hpp"
#include "properties/generators/move.hpp"
#include "properties/generators/moves/collection.hpp"
#include "properties/generators/moves/mutation.hpp"

namespace jmemcheck::generators {
namespace {

void mutate_up_to(TraceBuilder& builder, std::int64_t most_steps) {
  for (std::int64_t steps = builder.dice.between(1, most_steps); steps > 0; --steps) {
    mutate(builder);
  }
}

// Mostly young, which is what finds a missed barrier.
Count any_seed(TraceBuilder& builder) { return {builder.dice.below(int_max)}; }

// Garbage of up to half the heap, in at most a few thousand objects.
void litter(TraceBuilder& builder) {
  const std::int64_t total_bytes = builder.dice.between(1, builder.heap_bytes() / 2);
  const std::int64_t each_bytes = 1 + total_bytes / builder.dice.between(32, 2048);
  builder.emit(op::Churn{Type::array_of(Kind::byte), {each_bytes}, {total_bytes / each_bytes}});
}

// What the thread leaves behind must be whole after its buffer has been reused and the heap collected.
void work_on_thread(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const auto [holder, made, later] = builder.distinct_slots<3>();
  const FieldId field = builder.any_reference_field();
  builder.emit(op::New{holder, Type::of_class(field.class_index)});
  if (dice.one_in(2)) {
    builder.emit(op::CollectFull{});
  }
  builder.emit(op::OnThread{{0}}, [&] {
    if (dice.one_in(2)) {
      mutate_up_to(builder, 24);
    }
    if (dice.one_in(4)) {
      collect(builder);
      audit(builder);
    }
    create_marked_object(builder, made);
    builder.emit(op::PutFieldRef{holder, field, made});
  });
  if (dice.one_in(2)) {
    builder.emit(op::CollectYoung{});
  }
  create_marked_object(builder, later);
  builder.emit(op::Inspect{made, {2}});
  builder.emit(op::Inspect{holder, {4}});
}

// Any move on frames, references or class initialisation, between the steps of the first thread.
void borrow_move_on_thread(TraceBuilder& builder) {
  using enum Capability;
  std::vector<const Move*> borrowed;
  for (const Move& move : all_moves()) {
    const bool suits = move.needs.has(frames) || move.needs.has(references) || move.needs.has(class_initialisation);
    if (suits && !move.needs.has(threads) && builder.state().traits.capabilities.has(move.needs)) {
      borrowed.push_back(&move);
    }
  }
  if (!borrowed.empty()) {
    builder.emit(op::OnThread{{0}}, [&] { borrowed[builder.dice.below(std::ssize(borrowed))]->emit(builder); });
  }
}

void descend_somehow(TraceBuilder& builder) {
  if (builder.dice.one_in(2)) {
    builder.emit(op::DescendToOverflow{any_seed(builder)});
  } else {
    builder.emit(op::Descend{any_seed(builder), {builder.dice.between(1, 64)}}, [&] { mutate_up_to(builder, 4); });
  }
}

// One thread's frames lie still while another fills its stack.
void descend_in_turn(TraceBuilder& builder) {
  builder.emit(op::Descend{any_seed(builder), {builder.dice.between(1, 64)}}, [&] {
    builder.emit(op::OnThread{{0}}, [&] {
      descend_somehow(builder);
      if (builder.dice.one_in(8)) {
        collect(builder);
      }
    });
  });
}

// Lasts long enough to overlap with the other threads, and ends by reading back what it has made.
void work_beside_others(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  mutate_up_to(builder, 16);
  for (std::int64_t parts = dice.between(1, 3); parts > 0; --parts) {
    switch (dice.below(6)) {
      case 0:
        descend_somehow(builder);
        break;
      case 1:
        builder.emit(op::Descend{any_seed(builder), {dice.between(1, 64)}}, [&] { litter(builder); });
        break;
      case 2:
        builder.emit(op::GrowList{builder.any_slot(), builder.any_reference_field(), {dice.size_up_to(100)}});
        break;
      case 3:
        dice.one_in(3) ? collect(builder) : litter(builder);
        break;
      default:
        builder.emit(op::Repeat{{dice.between(8, 64)}}, [&] { mutate_up_to(builder, 6); });
    }
  }
  audit(builder);
}

// One of the threads takes the whole heap, so that the others are refused at any point.
void exhaust_beside_others(TraceBuilder& builder) {
  const std::int64_t chunk_bytes = builder.heap_bytes() / builder.dice.between(16, 256);
  builder.emit(op::FillHeap{{chunk_bytes}, {builder.state().heap_ceiling_bytes() / chunk_bytes + 1}});
  builder.emit(op::ReleaseBallast{});
}

template <bool Exhaust>
void work_concurrently(TraceBuilder& builder) {
  const auto results = builder.distinct_slots<3>();
  const std::span used = std::span(results).first(builder.dice.between(1, results.size()));
  builder.emit(op::Concurrently{}, [&] {
    for (const Slot result : used) {
      builder.emit_apart(op::Fork{result, result}, [&](TraceBuilder& fork) {
        if (Exhaust && result.index == used.back().index) {
          exhaust_beside_others(fork);
        }
        create_marked_object(fork, result);
        work_beside_others(fork);
      });
    }
    work_beside_others(builder);
  });
  if (builder.dice.one_in(3)) {
    collect(builder);
  }
  // The builder does not follow a fork's objects, so they do not stay.
  for (const Slot result : used) {
    builder.emit(op::Inspect{result, {16}});
    builder.emit(op::Drop{result});
  }
}

void work_with_company(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const std::int64_t length = 1 + dice.size_up_to(builder.heap_bytes() / 2048);
  const std::int64_t count = std::min<std::int64_t>(builder.heap_bytes() / 8 / length, 20'000);
  builder.emit(op::WithCompany{{dice.between(1, 3)}, {length}, {count}}, [&] { work_beside_others(builder); });
}

template <class Op>
void work_beside_other_work(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  builder.emit(Op{{dice.between(1, 2)}, {1 + dice.size_up_to(200)}, {dice.between(1, 40)}},
               [&] { work_beside_others(builder); });
}

void race_final_fields(TraceBuilder& builder) {
  builder.emit(
      op::RaceFinalFields{{builder.dice.between(1, 2)}, {builder.heap_bytes() / builder.dice.between(256, 2048)}});
}

// The first push makes the holder, which the collection then ages, so that the next stores young links in an old one.
void contend_for_chain(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const op::Helpers threads{dice.between(1, 3)};
  const Count rounds{1 + dice.size_up_to(std::min<std::int64_t>(builder.spare_bytes() / 256, 10'000))};
  if (dice.one_in(2)) {
    builder.emit(op::PushAtomically{{0}, {0}});
    builder.emit(op::CollectFull{});
  }
  dice.one_in(2) ? builder.emit(op::PushAtomically{threads, rounds}) : builder.emit(op::PushLocked{threads, rounds});
  if (!dice.one_in(3)) {
    builder.emit(op::CollectYoung{});
    litter(builder);
  }
  builder.emit(op::DrainChain{});
}

// Asks for the hash at some of the points before, during and after locking, which the object may be moved between.
void lock_object(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  const Slot object = builder.any_slot();
  const auto look = [&] {
    if (builder.target_has(Capability::identity_hashes) && !dice.one_in(3)) {
      builder.emit(op::IdentityHash{object});
    }
    if (builder.target_has(Capability::white_box)) {
      builder.emit(op::ReadLockAndAge{object});
    }
  };
  const auto while_locked = [&] {
    look();
    switch (dice.below(8)) {
      case 0:
        builder.emit(op::Wait{object});
        break;
      case 1:
        builder.emit(op::OnThread{{0}}, [&] {
          builder.emit(op::Notify{object});
          look();
        });
        break;
      case 2:
      case 3:
        collect(builder);
        break;
      default:
        mutate_up_to(builder, 3);
    }
    builder.emit(op::Notify{object});
    look();
  };

  create_marked_object(builder, object);
  if (dice.one_in(4)) {
    builder.emit(op::CollectYoung{});
  }
  look();
  builder.emit(op::Synchronized{object, {dice.one_in(3) ? dice.between(1, 2) : 0}}, [&] {
    if (dice.one_in(3)) {
      builder.emit(op::Synchronized{object, {0}}, while_locked);
    }
    while_locked();
  });
  builder.emit(op::Notify{object});
  look();
}

// No system has this much address space.
void ask_for_huge_stack(TraceBuilder& builder) { builder.emit(op::HoldThreads{{1}, {op::StackBytes::info.max}}); }

// The count would pass the limit twice over, so that a target which ignores it stops there.
void exhaust_stacks_and_recover(TraceBuilder& builder) {
  const auto limit_bytes = builder.state().settings.get(Setting::max_thread_stacks);
  if (!limit_bytes) {
    return;
  }
  const std::int64_t granule_bytes = builder.state().traits.stack_granule_bytes;
  // Three nearly fill the limit, so that where a thread has several stacks, any may be the one that is refused.
  const std::int64_t granules = *limit_bytes / 3 / granule_bytes - builder.dice.below(64);
  const std::int64_t stack_bytes = std::max<std::int64_t>(granules, 1) * granule_bytes;
  // A stack that grows takes little at first.
  const bool is_fixed = builder.target_has(Capability::fixed_stacks);
  builder.emit(op::HoldThreads{{is_fixed ? 6 : 64}, {stack_bytes}});
  // Enough to find a leak of one of a thread's smaller stacks too.
  builder.emit(op::CycleThreads{{is_fixed ? 24 : 64}, {stack_bytes}});
}

}  // namespace

std::vector<Move> thread_moves() {
  using enum Capability;
  return {
      {.name = "work on a thread",
       .emit = work_on_thread,
       .per_case = 0.06,
       .needs = {threads},
       .serves = {"HEAP-01", "HEAP-04"}},
      {.name = "borrow a move on a thread",
       .emit = borrow_move_on_thread,
       .per_case = 0.02,
       .needs = {threads},
       .serves = {"HEAP-01"}},
      {.name = "descend in turn",
       .emit = descend_in_turn,
       .per_case = 0.06,
       .needs = {threads},
       .serves = {"PC-01", "STK-01"}},
      {.name = "work concurrently",
       .emit = work_concurrently<false>,
       .per_case = 0.03,
       .needs = {threads},
       .serves = {"PC-01", "STK-01", "HEAP-01", "HEAP-05"}},
      {.name = "exhaust concurrently",
       .emit = work_concurrently<true>,
       .per_case = 0.005,
       .needs = {threads, heap_limit},
       .serves = {"HEAP-01", "HEAP-06"}},
      {.name = "work with company",
       .emit = work_with_company,
       .per_case = 0.02,
       .needs = {threads},
       .serves = {"PC-01", "HEAP-05"}},
      {.name = "work beside class loading",
       .emit = work_beside_other_work<op::WithLoadingCompany>,
       .per_case = 0.005,
       .needs = op::WithLoadingCompany::needs,
       .serves = {"META-02", "META-06"}},
      {.name = "work beside interning",
       .emit = work_beside_other_work<op::WithInterningCompany>,
       .per_case = 0.005,
       .needs = op::WithInterningCompany::needs,
       .serves = {"CP-05", "CP-06"}},
      {.name = "work beside native calls",
       .emit = work_beside_other_work<op::WithNativeCompany>,
       .per_case = 0.005,
       .needs = op::WithNativeCompany::needs,
       .serves = {"HEAP-02"}},
      {.name = "race final fields",
       .emit = race_final_fields,
       .per_case = 0.06,
       .needs = {threads},
       .serves = {"OBJ-08"}},
      {.name = "contend for the chain",
       .emit = contend_for_chain,
       .per_case = 0.03,
       .needs = {monitors, atomics},
       .serves = {"HEAP-01", "HEAP-04"}},
      {.name = "lock an object",
       .emit = lock_object,
       .per_case = 0.08,
       .needs = {threads, monitors},
       .serves = {"OBJ-12", "LAY-03", "HEAP-01"}},
      {.name = "ask for a huge stack",
       .emit = ask_for_huge_stack,
       .per_case = 0.02,
       .needs = {threads},
       .serves = {"STK-06", "NAT-02"}},
      {.name = "exhaust stacks and recover",
       .emit = exhaust_stacks_and_recover,
       .per_case = 0.06,
       .needs = {threads, thread_limit},
       .serves = {"STK-06", "STK-11", "NAT-02"}},
  };
}

}  // namespace jmemcheck::generators
