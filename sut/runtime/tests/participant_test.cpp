#include "test_vm.hpp"

namespace jmem {
namespace {

// One reference of each strength, and a loader that lives while its class has instances.
struct Referents final : CollectionParticipant {
  explicit Referents(TestVm& owner) : vm(owner) { vm.runtime->add_participant(*this); }
  ~Referents() { vm.runtime->remove_participant(*this); }

  bool holds_softly() const override { return soft != kNull; }
  void release_soft(ObjectAccess& /*objects*/) override { soft = kNull; }
  void visit_roots(SlotVisitor& visitor) override { visitor.visit(soft); }
  bool trace_dependents(Tracer& tracer) override {
    if (tracer.is_reached(loader) || !tracer.has_reached_instance(loaded)) return false;
    tracer.keep_alive(loader);
    return true;
  }
  void clear_weak(const Tracer& tracer) override {
    if (!tracer.is_reached(weak)) weak = kNull;
  }
  void resurrect(Tracer& tracer) override { tracer.keep_alive(finalizable); }
  void sweep(const Tracer& tracer) override { phantoms_enqueued += tracer.is_reached(phantom) ? 0 : 1; }
  void visit_weak_roots(SlotVisitor& visitor) override {
    for (Ref* slot : {&weak, &finalizable, &phantom, &loader}) visitor.visit(*slot);
  }

  TestVm& vm;
  const Class& loaded = vm.define({});
  Ref soft{}, weak{}, finalizable{}, phantom{}, loader{};
  int phantoms_enqueued = 0;
};

TEST(Participants, WeakSlotsFollowLiveObjectsAndAreClearedBeforeResurrection) {
  for (const CollectionKind kind : {CollectionKind::kYoung, CollectionKind::kFull}) {
    TestVm vm;
    Referents referents(vm);
    Local strong(vm.thread, vm.new_node(1));
    referents.weak = referents.finalizable = referents.phantom = strong;
    vm.thread.collect(kind);
    EXPECT_EQ(referents.weak, strong.get());

    strong = kNull;
    vm.thread.collect(kind);
    EXPECT_EQ(referents.weak, kNull);
    EXPECT_EQ(vm.value_of(referents.finalizable), 1);
    EXPECT_EQ(referents.phantom, referents.finalizable);

    referents.finalizable = kNull;
    vm.thread.collect(kind);
    EXPECT_EQ(referents.phantom, kNull);
    EXPECT_EQ(referents.phantoms_enqueued, 1);
  }
}

TEST(Participants, SoftReferentsGoOnlyWhenTheRequestNeedsTheirRoom) {
  TestVm vm;
  Referents referents(vm);
  referents.soft = vm.new_array(vm.bytes, 600 * kKiB);
  for (int i = 0; i < 5; ++i) vm.new_array(vm.bytes, 300 * kKiB);
  EXPECT_NE(referents.soft, kNull);
  EXPECT_TRUE(vm.thread.new_array(vm.bytes, 600 * kKiB).ok());
  EXPECT_EQ(referents.soft, kNull);
}

TEST(Participants, SoftReferentsGoBeforeEveryOtherOutOfMemoryError) {
  TestVm vm;
  Referents referents(vm);
  EXPECT_FALSE(vm.thread.clear_soft_references());
  EXPECT_EQ(vm.runtime->collection_counts().full, 0);
  referents.soft = vm.new_node(1);
  EXPECT_EQ(vm.thread.new_array(vm.bytes, kMaxArrayLength + 1).error(), Error::kArraySizeLimit);
  EXPECT_EQ(referents.soft, kNull);
}

TEST(Participants, AFullCollectionTellsWhichClassesHaveInstances) {
  TestVm vm;
  Referents referents(vm);
  referents.loader = vm.new_node(4);
  Local instance(vm.thread, vm.thread.new_instance(referents.loaded).value());
  vm.collect_full();
  EXPECT_EQ(vm.value_of(referents.loader), 4);
  instance = kNull;
  vm.collect_full();
  EXPECT_EQ(referents.loader, kNull);
}

}  // namespace
}  // namespace jmem
