// Each planted fault must break a small program that works without it.
#include <array>
#include <cstdlib>
#include <map>

#include "../test_vm.hpp"

namespace jmem {
namespace {

// Says whether the runtime behaved.
using Program = bool (*)(TestVm&);

constexpr std::int32_t kLargeLength = 1000;

// The only path to a young node goes through the object that `store` returns, in its first reference.
template <typename Store>
bool stored_node_survives(TestVm& vm, Store store) {
  Local holder(vm.thread);
  {
    const Local old_node(vm.thread, vm.new_node(0));
    vm.collect_full();
    const Local large(vm.thread, vm.new_array(vm.objects, kLargeLength));
    const Local small(vm.thread, vm.new_array(vm.objects, 1));
    const Ref young = vm.new_node(7);
    vm.thread.set_element<Ref>(small, 0, young);
    holder = store(old_node.get(), large.get(), small.get(), young);
  }
  for (int i = 0; i < 4; ++i) vm.collect_young();
  const bool is_array = vm.thread.class_of(holder).is_array();
  const Ref found = is_array ? vm.thread.get_element<Ref>(holder, 0) : vm.thread.get<Ref>(holder, vm.left);
  return vm.thread.space_of(found) == SpaceKind::kOld && vm.value_of(found) == 7;
}

bool field_store(TestVm& vm) {
  return stored_node_survives(vm, [&](Ref old_node, Ref, Ref, Ref young) {
    vm.thread.set<Ref>(old_node, vm.left, young);
    return old_node;
  });
}

bool element_store(TestVm& vm) {
  return stored_node_survives(vm, [&](Ref, Ref large, Ref, Ref young) {
    vm.thread.set_element<Ref>(large, 0, young);
    return large;
  });
}

bool copied_store(TestVm& vm) {
  return stored_node_survives(vm, [&](Ref, Ref large, Ref small, Ref) {
    return vm.thread.array_copy(small, 0, large, 0, 1) == Error::kNone ? large : kNull;
  });
}

bool cloned_store(TestVm& vm) {
  return stored_node_survives(vm, [&](Ref, Ref large, Ref, Ref young) {
    vm.thread.set_element<Ref>(large, 0, young);
    return clone(vm.thread, large).value();
  });
}

template <std::int32_t kLength>
bool reused_memory_is_zero(TestVm& vm) {
  vm.thread.set_element<std::int8_t>(vm.new_array(vm.bytes, kLength), 0, 1);
  vm.collect_full();
  return vm.thread.get_element<std::int8_t>(vm.new_array(vm.bytes, kLength), 0) == 0;
}

template <CollectionKind kKind>
bool hash_is_stable(TestVm& vm) {
  const Local node(vm.thread, vm.new_node(0));
  const std::int32_t hash = vm.thread.identity_hash(node);
  vm.thread.collect(kKind);
  return vm.thread.identity_hash(node) == hash;
}

bool backward_reference_follows(TestVm& vm) {
  const Local first(vm.thread, vm.new_node(1));
  const Local second(vm.thread, vm.new_node(2));
  vm.thread.set<Ref>(second, vm.left, first);
  vm.collect_full();
  return vm.thread.get<Ref>(second, vm.left) == first;
}

bool huge_array_is_refused(TestVm& vm) { return !vm.thread.new_array(vm.array_of(Kind::kLong), 1 << 29).ok(); }

bool inner_length_is_checked(TestVm& vm) {
  return !new_multi_array(vm.thread, vm.array_of(vm.bytes), std::array{0, -1}).ok();
}

bool rows_differ(TestVm& vm) {
  const Ref rows = new_multi_array(vm.thread, vm.array_of(vm.bytes), std::array{2, 1}).value();
  return vm.thread.get_element<Ref>(rows, 0) != vm.thread.get_element<Ref>(rows, 1);
}

bool inherited_field_is_separate(TestVm& vm) {
  const Class& leaf = vm.define({Kind::kInt}, &vm.node);
  const Ref object = vm.thread.new_instance(leaf).value();
  vm.thread.set<std::int32_t>(object, leaf.field(3), 1);
  return vm.value_of(object) == 0;
}

bool clone_is_whole(TestVm& vm) { return vm.value_of(clone(vm.thread, vm.new_node(7)).value()) == 7; }

bool heap_recovers(TestVm& vm) {
  Local list(vm.thread);
  if (vm.fill(vm.thread, list) != Error::kHeapSpace) return false;
  list = kNull;
  return vm.thread.new_array(vm.bytes, 128 * kKiB).ok();
}

const std::map<Fault, Program> kPrograms = {
    {Fault::kFieldBarrier, field_store},
    {Fault::kElementBarrier, element_store},
    {Fault::kCopyBarrier, copied_store},
    {Fault::kCloneBarrier, cloned_store},
    {Fault::kForgottenSlot, field_store},
    {Fault::kDirtySmall, reused_memory_is_zero<1>},
    {Fault::kDirtyLarge, reused_memory_is_zero<4 * kLargeLength>},
    {Fault::kHashLostOnCopy, hash_is_stable<CollectionKind::kYoung>},
    {Fault::kHashLostOnSlide, hash_is_stable<CollectionKind::kFull>},
    {Fault::kStalePointer, backward_reference_follows},
    {Fault::kSizeOverflow, huge_array_is_refused},
    {Fault::kInnerDimension, inner_length_is_checked},
    {Fault::kSharedSubArrays, rows_differ},
    {Fault::kOverlappingFields, inherited_field_is_separate},
    {Fault::kShortClone, clone_is_whole},
    {Fault::kExhaustionCrash, heap_recovers},
    {Fault::kNoFullCollection, heap_recovers},
    {Fault::kImmortalOld, heap_recovers},
};

bool behaves(Program program, Fault fault) {
  TestVm vm({.max_heap_bytes = 256 * kKiB, .large_object_bytes = kLargeLength, .planted_fault = fault});
  return program(vm);
}

TEST(PlantedFaultsDeathTest, EachBreaksAProgramThatOtherwiseWorks) {
  for (const auto& [fault, program] : kPrograms) {
    SCOPED_TRACE(planted_faults()[static_cast<std::size_t>(fault) - 1].name);
    EXPECT_TRUE(behaves(program, Fault::kNone));
    if (fault == Fault::kExhaustionCrash) {
      EXPECT_DEATH(behaves(program, fault), "");
    } else {
      EXPECT_FALSE(behaves(program, fault));
    }
  }
}

TEST(PlantedFaults, AreFoundByTheirOwnNames) {
  for (const PlantedFault& fault : planted_faults()) EXPECT_EQ(find_planted_fault(fault.name), &fault);
  EXPECT_EQ(find_planted_fault("none"), nullptr);
}

}  // namespace
}  // namespace jmem
