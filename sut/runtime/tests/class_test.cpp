#include <random>

#include "test_vm.hpp"

namespace jmem {
namespace {

TEST(Classes, FieldsOfAHierarchyAreAlignedDisjointAndPacked) {
  TestVm vm;
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const Class* type = nullptr;
    std::vector<Kind> all_kinds;
    const std::size_t depth = 1 + random() % 4;
    for (std::size_t level = 0; level < depth; ++level) {
      std::vector<Kind> kinds(random() % 7);
      for (Kind& kind : kinds) kind = kAllKinds[random() % 9];
      all_kinds.insert(all_kinds.end(), kinds.begin(), kinds.end());
      type = &vm.define(kinds, type);
    }
    ASSERT_EQ(type->field_count(), all_kinds.size());
    std::vector<int> owners(type->instance_size_bytes());
    for (std::size_t i = 0; i < all_kinds.size(); ++i) {
      const Field field = type->field(i);
      ASSERT_EQ(field.kind, all_kinds[i]);
      ASSERT_GE(field.offset_bytes, sizeof(Header));
      ASSERT_EQ(field.offset_bytes % size_bytes(field.kind), 0);
      for (std::size_t at = 0; at < size_bytes(field.kind); ++at) ASSERT_EQ(owners.at(field.offset_bytes + at)++, 0);
    }
    EXPECT_LT(std::ranges::count(owners, 0), sizeof(Header) + depth * kWordBytes + 1);
  }
}

TEST(Classes, SmallFieldsFillTheGapBeforeALong) {
  TestVm vm;
  EXPECT_EQ(vm.define({Kind::kLong, Kind::kReference, Kind::kByte, Kind::kShort, Kind::kByte}).instance_size_bytes(),
            24);
}

TEST(Classes, ArraysAreCovariantAndMadeOnce) {
  TestVm vm;
  const Class& leaf = vm.define({}, &vm.node);
  const Class& ints = vm.array_of(Kind::kInt);
  EXPECT_TRUE(leaf.is_subclass_of(vm.node));
  EXPECT_FALSE(vm.node.is_subclass_of(leaf));
  EXPECT_TRUE(vm.array_of(leaf).is_subclass_of(vm.array_of(vm.node)));
  EXPECT_FALSE(vm.array_of(vm.node).is_subclass_of(vm.array_of(leaf)));
  EXPECT_TRUE(ints.is_subclass_of(vm.object));
  EXPECT_FALSE(ints.is_subclass_of(vm.objects));
  EXPECT_FALSE(ints.is_subclass_of(vm.bytes));
  EXPECT_TRUE(vm.array_of(ints).is_subclass_of(vm.objects));
  EXPECT_EQ(&vm.array_of(leaf), &vm.array_of(leaf));
  EXPECT_EQ(vm.array_of(ints).name(), "[[I");
  EXPECT_EQ(vm.objects.name(), "[Ljava.lang.Object;");
}

TEST(Classes, RefusesWhatPassesALimit) {
  TestVm vm;
  ClassTable& classes = vm.runtime->classes();
  const std::vector<Kind> too_many(65536, Kind::kByte);
  EXPECT_EQ(classes.define({.fields = too_many}).error(), Error::kTooManyFields);
  EXPECT_EQ(classes.define({.superclass = &vm.bytes}).error(), Error::kArraySuperclass);
  const Class* type = &vm.bytes;
  while (type->dimensions() < 255) type = &vm.array_of(*type);
  EXPECT_EQ(classes.array_of(*type).error(), Error::kTooManyDimensions);
}

TEST(MarkWord, ChangingOnePartPreservesTheOthers) {
  const MarkWord full = MarkWord().with_hash(~0U).with_age(15).with_lock_state(3);
  EXPECT_FALSE(full.is_forwarded());
  EXPECT_EQ(full.with_age(0).with_lock_state(0).hash(), (1U << 25) - 1);
  EXPECT_EQ(full.with_hash(0).with_lock_state(0).age(), 15);
  EXPECT_EQ(full.with_hash(0).with_age(0).lock_state(), 3);
}

}  // namespace
}  // namespace jmem
