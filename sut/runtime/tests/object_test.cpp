#include <array>
#include <limits>
#include <numeric>
#include <random>
#include <set>

#include "test_vm.hpp"

namespace jmem {
namespace {

TEST(Objects, EveryPrimitiveKindKeepsItsBitsAndLeavesItsNeighboursAlone) {
  TestVm vm;
  for (const Kind kind : std::span(kAllKinds).first(kPrimitiveKindCount)) {
    const Class& type = vm.define({kind, kind, kind});
    const Local instance(vm.thread, vm.thread.new_instance(type).value());
    const Local array(vm.thread, vm.new_array(vm.array_of(kind), 3));
    const std::uint64_t bits = 0xFFF1'F2F3'FF85'F6F7;
    vm.thread.set_bits(instance, type.field(1), bits);
    vm.thread.set_element_bits(array, 1, bits);
    vm.collect_young();
    for (int i = 0; i < 3; ++i) {
      const std::uint64_t expected = i == 1 ? bits & (~0ULL >> (64 - 8 * size_bytes(kind))) : 0;
      EXPECT_EQ(vm.thread.get_bits(instance, type.field(i)), expected);
      EXPECT_EQ(vm.thread.get_element_bits(array, i), expected);
    }
  }
}

TEST(Objects, TypedAndUntypedAccessAgree) {
  TestVm vm;
  const Ref doubles = vm.new_array(vm.array_of(Kind::kDouble), 2);
  vm.thread.set_element<double>(doubles, 1, -2.0);
  EXPECT_EQ(vm.thread.get_element_bits(doubles, 1), 0xC000'0000'0000'0000);
  EXPECT_EQ(vm.thread.get_bits(vm.new_node(-1), vm.value), 0xFFFF'FFFF);
}

template <Kind... kKinds>
void expect_same_as_defined(TestVm& vm) {
  using Fixed = FixedClass<kKinds...>;
  const Class& type = vm.define({kKinds...});
  EXPECT_EQ(Fixed::kSizeWords * kWordBytes, type.instance_size_bytes());
  for (std::size_t i = 0; i < type.field_count(); ++i) EXPECT_EQ(Fixed::field(i), type.field(i));
  EXPECT_EQ(&vm.thread.class_of(vm.thread.new_instance(Fixed(type)).value()), &type);
}

TEST(Objects, WhatIsKnownAtCompileTimeAgreesWithTheClass) {
  TestVm vm;
  expect_same_as_defined<Kind::kByte>(vm);
  expect_same_as_defined<Kind::kByte, Kind::kLong, Kind::kReference, Kind::kChar>(vm);
  expect_same_as_defined<Kind::kDouble, Kind::kReference, Kind::kLong, Kind::kLong, Kind::kReference, Kind::kInt>(vm);
  EXPECT_EQ(vm.thread.object_size_bytes(vm.thread.new_array<double>(vm.array_of(Kind::kDouble), 3).value()), 40);
  EXPECT_EQ(vm.thread.new_array<std::int8_t>(vm.bytes, -1).error(), Error::kNegativeArraySize);
}

// Small instances zero more than themselves, and all other objects rely on zeroing ahead. The second thread's buffers
// lie right behind the first one's.
TEST(Objects, EverySizeIsZeroedAndLeavesItsNeighboursAloneInEveryBuffer) {
  for (const std::size_t tlab_bytes : {8, 32, 40, 48, 104, 4096}) {
    TestVm vm({.max_heap_bytes = kMiB, .young_bytes = 16 * kKiB, .tlab_bytes = tlab_bytes});
    std::array<const Class*, 7> types{};
    for (std::size_t i = 0; i < types.size(); ++i) types[i] = &vm.define(std::vector(i, Kind::kLong));
    vm.thread.enter_safe_region();
    Thread other(*vm.runtime);
    other.enter_safe_region();
    RootBlock recent(*vm.runtime, 64);
    std::minstd_rand random;
    const auto expect_and_fill = [](Thread& thread, Ref object, std::int64_t expected) {
      for (const Field field : thread.class_of(object).declared_fields()) {
        ASSERT_EQ(thread.get<std::int64_t>(object, field), expected);
        thread.set<std::int64_t>(object, field, -1);
      }
    };
    for (int i = 0; i < 5000 && !HasFailure(); ++i) {
      Thread& thread = random() % 2 == 0 ? vm.thread : other;
      thread.leave_safe_region();
      if (recent[i % 64] != kNull) expect_and_fill(thread, recent[i % 64], -1);
      recent[i % 64] = thread.new_instance(*types[random() % types.size()]).value();
      expect_and_fill(thread, recent[i % 64], 0);
      thread.enter_safe_region();
    }
  }
}

TEST(Objects, ArrayLengthsPastALimitAreRefused) {
  TestVm vm;
  const Class& longs = vm.array_of(Kind::kLong);
  constexpr std::int32_t kMax = std::numeric_limits<std::int32_t>::max();
  EXPECT_EQ(vm.thread.new_array(longs, -1).error(), Error::kNegativeArraySize);
  EXPECT_EQ(vm.thread.new_array(longs, kMax).error(), Error::kArraySizeLimit);
  EXPECT_EQ(vm.thread.new_array(vm.bytes, kMax - 1).error(), Error::kArraySizeLimit);
  EXPECT_EQ(vm.thread.new_array(vm.bytes, kMax - 2).error(), Error::kHeapSpace);
  EXPECT_EQ(vm.thread.new_array(longs, (1 << 29) + 1).error(), Error::kHeapSpace);
  EXPECT_EQ(vm.thread.length(vm.new_array(longs, 0)), 0);
}

TEST(Objects, MultiArraysHaveDistinctRowsAndCheckEveryDimension) {
  TestVm vm({.max_heap_bytes = kMiB, .young_bytes = 4 * kKiB, .verify_after_collection = true});
  const Class& cube = vm.array_of(vm.array_of(vm.bytes));
  EXPECT_EQ(new_multi_array(vm.thread, cube, std::array{2, 0, -1}).error(), Error::kNegativeArraySize);
  EXPECT_EQ(new_multi_array(vm.thread, cube, std::array{200, 200, 200}).error(), Error::kHeapSpace);

  const Ref outer = new_multi_array(vm.thread, cube, std::array{500, 3}).value();
  std::set<Ref> rows;
  for (int i = 0; i < 500; ++i) {
    const Ref row = vm.thread.get_element<Ref>(outer, i);
    rows.insert(row);
    EXPECT_EQ(&vm.thread.class_of(row), cube.element_class());
    EXPECT_EQ(vm.thread.length(row), 3);
    EXPECT_EQ(vm.thread.get_element<Ref>(row, 2), kNull);
  }
  EXPECT_EQ(rows.size(), 500);
}

TEST(Objects, CloneIsShallowAndHasItsOwnMarkWord) {
  TestVm vm;
  const Local original(vm.thread, vm.new_node(7));
  vm.thread.set<Ref>(original, vm.right, original);
  vm.thread.identity_hash(original);
  const Ref copy = clone(vm.thread, original).value();
  EXPECT_NE(copy, original.get());
  EXPECT_EQ(vm.value_of(copy), 7);
  EXPECT_EQ(vm.thread.get<Ref>(copy, vm.right), original.get());
  EXPECT_EQ(vm.thread.mark_word(copy).load().hash(), 0);

  EXPECT_EQ(clone(vm.thread, kNull).error(), Error::kNullPointer);
  EXPECT_EQ(clone(vm.thread, vm.thread.new_instance(vm.object).value()).error(), Error::kCloneNotSupported);
  EXPECT_TRUE(vm.define({}, &vm.node, false).is_cloneable());
}

TEST(ArrayCopy, OverlapsInBothDirections) {
  TestVm vm;
  const Ref array = vm.new_array(vm.array_of(Kind::kShort), 6);
  const auto shorts = vm.thread.elements<std::int16_t>(array);
  std::iota(shorts.begin(), shorts.end(), 0);
  EXPECT_EQ(vm.thread.array_copy(array, 0, array, 1, 4), Error::kNone);
  EXPECT_THAT(shorts, testing::ElementsAre(0, 0, 1, 2, 3, 5));
  EXPECT_EQ(vm.thread.array_copy(array, 2, array, 0, 4), Error::kNone);
  EXPECT_THAT(shorts, testing::ElementsAre(1, 2, 3, 5, 3, 5));
}

TEST(ArrayCopy, ChecksAsSystemArraycopyDoes) {
  TestVm vm;
  const Local bytes(vm.thread, vm.new_array(vm.bytes, 4));
  const Local mixed(vm.thread, vm.new_array(vm.objects, 3));
  const Local nodes(vm.thread, vm.new_array(vm.array_of(vm.node), 3));
  const Local node(vm.thread, vm.new_node(1));
  EXPECT_EQ(vm.thread.array_copy(kNull, 0, bytes, 0, 0), Error::kNullPointer);
  EXPECT_EQ(vm.thread.array_copy(node, 0, node, 0, 0), Error::kArrayStore);
  EXPECT_EQ(vm.thread.array_copy(bytes, -1, mixed, 0, 0), Error::kArrayStore);
  EXPECT_EQ(vm.thread.array_copy(bytes, 4, bytes, 4, 0), Error::kNone);
  EXPECT_EQ(vm.thread.array_copy(bytes, 5, bytes, 0, 0), Error::kIndexOutOfBounds);
  EXPECT_EQ(vm.thread.array_copy(bytes, 0, bytes, 0, -1), Error::kIndexOutOfBounds);
  EXPECT_EQ(vm.thread.array_copy(bytes, 1, bytes, 1, std::numeric_limits<std::int32_t>::max()),
            Error::kIndexOutOfBounds);

  vm.thread.set_element<Ref>(mixed, 0, node);
  vm.thread.set_element<Ref>(mixed, 1, bytes);
  vm.thread.set_element<Ref>(mixed, 2, node);
  EXPECT_EQ(vm.thread.array_copy(mixed, 0, nodes, 0, 3), Error::kArrayStore);
  EXPECT_EQ(vm.thread.get_element<Ref>(nodes, 0), node.get());
  EXPECT_EQ(vm.thread.get_element<Ref>(nodes, 2), kNull);
}

}  // namespace
}  // namespace jmem
