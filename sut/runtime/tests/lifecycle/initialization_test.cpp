#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

#include <latch>

#include "lifecycle_vm.hpp"

namespace jmem {
namespace {

LifecycleVm::Code raising(Error error) {
  return [error](Thread&, const Class&) { return error; };
}

TEST(Initialization, TakesTheSuperclassThenDefaultInterfacesDepthFirstAndEachOnce) {
  LifecycleVm vm;
  const Class& top = vm.declare_interface("Top", true);
  const Class& plain = vm.declare_interface("Plain", false, {&top});
  const Class& side = vm.declare_interface("Side", true, {&top});
  const Class& base = vm.declare("Base", {});
  const Class& leaf = vm.declare("Leaf", {.superclass = &base, .interfaces = {&plain, &side}});
  EXPECT_EQ(vm.initialization_error(leaf), Error::kNone);
  EXPECT_EQ(vm.initialization_error(leaf), Error::kNone);
  EXPECT_EQ(vm.log, "Base Top Side Leaf");
  EXPECT_EQ(plain.init().state, InitState::kLinked);
}

TEST(Initialization, OfAnInterfaceLeavesItsSuperinterfacesAlone) {
  LifecycleVm vm;
  const Class& top = vm.declare_interface("Top", true);
  EXPECT_EQ(vm.initialization_error(vm.declare_interface("Sub", true, {&top})), Error::kNone);
  EXPECT_EQ(vm.log, "Sub");
}

TEST(Initialization, WalksALatticeOfInterfacesInLinearTime) {
  LifecycleVm vm;
  std::vector<const Class*> level{&vm.declare_interface("Top", true)};
  for (int depth = 0; depth < 100; ++depth) {
    level = {&vm.declare_interface("Left", false, level), &vm.declare_interface("Right", false, level)};
  }
  EXPECT_EQ(vm.initialization_error(vm.declare("Leaf", {.interfaces = level})), Error::kNone);
  EXPECT_EQ(vm.log, "Top Leaf");
}

TEST(Initialization, SetsConstantsBeforeTheSuperclassWhoseRequestReturnsAtOnce) {
  LifecycleVm vm;
  const Class* leaf = nullptr;
  const Class& base = vm.declare("Base", {.initializer = [&](Thread& thread, const Class&) {
                                   const Thrown thrown = initialize(thread, *leaf);
                                   vm.note(std::to_string(get_static<std::int64_t>(leaf->statics()[0])));
                                   vm.note(std::to_string(get_static<std::int32_t>(leaf->statics()[1])));
                                   return thrown;
                                 }});
  ConstantPoolBuilder pool;
  const std::uint16_t text = pool.string("text");
  const StaticDefinition statics[] = {
      {.kind = Kind::kLong, .constant_index = pool.number(ClassFile::Tag::long_value, 1ULL << 40)},
      {Kind::kInt},
      {.kind = Kind::kReference, .constant_index = text}};
  leaf = vm.runtime->classes()
             .define({.name = "Leaf", .superclass = &base, .statics = statics, .constants = pool.constants()})
             .value();
  EXPECT_EQ(vm.initialization_error(*leaf), Error::kNone);
  EXPECT_EQ(vm.log, "Base 1099511627776 0");
  const Ref interned = RuntimePool(*leaf).resolve_string(vm.thread, text).value();
  EXPECT_EQ(get_static<Ref>(leaf->statics()[2]), interned);
}

TEST(Initialization, WrapsAllButErrorsAndFailsForGood) {
  LifecycleVm vm;
  const Class& base = vm.declare("Base", {.initializer = raising(Error::kNullPointer)});
  const Class& leaf = vm.declare("Leaf", {.superclass = &base});
  const Thrown first = initialize(vm.thread, leaf);
  EXPECT_EQ(first.error, Error::kExceptionInInitializer);
  EXPECT_EQ(first.cause, Error::kNullPointer);
  EXPECT_EQ(vm.initialization_error(leaf), Error::kNoClassDefFound);
  EXPECT_EQ(vm.initialization_error(base), Error::kNoClassDefFound);
  EXPECT_EQ(vm.initialization_error(vm.declare("Full", {.initializer = raising(Error::kHeapSpace)})),
            Error::kHeapSpace);
  EXPECT_EQ(vm.log, "Base Full");
}

TEST(Initialization, TellsAThrownErrorFromOtherObjectsByItsSuperclasses) {
  LifecycleVm vm;
  const Class& error = vm.declare("java.lang.Error", {});
  for (const Class* superclass : {&error, &vm.object}) {
    const Local throwable(vm.thread, vm.thread.new_instance(vm.define({}, superclass)).value());
    const auto throw_it = [&](Thread&, const Class&) { return Thrown::object_of_program(throwable); };
    const Thrown thrown = initialize(vm.thread, vm.declare("Thrower", {.initializer = throw_it}));
    EXPECT_EQ(thrown.error, superclass == &error ? Error::kThrown : Error::kExceptionInInitializer);
    EXPECT_EQ(thrown.object, throwable.get());
  }
}

TEST(Initialization, RunsNothingUntilTheVerifierAccepts) {
  LifecycleVm vm;
  Error verdict = Error::kClassFormat;
  const Class& base = vm.declare("Base", {.behavior = {.verifier = [&](Thread&, const Class&) { return verdict; }}});
  const Class& leaf = vm.declare("Leaf", {.superclass = &base});
  EXPECT_EQ(vm.initialization_error(leaf), Error::kClassFormat);
  EXPECT_EQ(leaf.init().state, InitState::kLoaded);
  verdict = Error::kNone;
  EXPECT_EQ(vm.initialization_error(leaf), Error::kNone);
  EXPECT_EQ(vm.log, "Base Leaf");
}

TEST(Initialization, KeepsItsLoaderAlive) {
  LifecycleVm vm;
  const auto collect = [&](Thread&, const Class& type) {
    vm.collect_full();
    EXPECT_THAT(vm.runtime->classes().loaded_classes(), testing::Contains(&type));
    return Thrown{};
  };
  const Class& type = vm.declare("Loose", {.initializer = collect, .loader = new_loader(vm.thread).value()});
  EXPECT_EQ(vm.initialization_error(type), Error::kNone);
}

TEST(Initialization, HoldsOtherThreadsWhileItCollectsAndThenWakesThem) {
  for (const Error ending : {Error::kNone, Error::kStackOverflow}) {
    LifecycleVm vm;
    std::latch arrived(kMutators);
    const Class& slow = vm.declare("Slow", {.initializer = [&](Thread& thread, const Class& type) {
                                     arrived.wait();
                                     thread.collect(CollectionKind::kFull);
                                     set_static<std::int32_t>(type.statics()[0], 7);
                                     return ending;
                                   }});
    std::array<Error, kMutators> errors{};
    run_mutators(vm, [&](Thread& thread, int index) {
      arrived.count_down();
      errors.at(index) = initialize(thread, slow).error;
      EXPECT_EQ(get_static<std::int32_t>(slow.statics()[0]), 7);
    });
    EXPECT_EQ(vm.log, "Slow");
    const Error others = ending == Error::kNone ? ending : Error::kNoClassDefFound;
    EXPECT_THAT(errors, testing::UnorderedElementsAre(ending, others, others, others));
    verify_initialization(vm.thread);
  }
}

// Trees of classes, some of which fail, initialised in any order.
struct Forest {
  struct Node {
    int parent;  // -1 for none
    bool fails;
    InitState state = InitState::kLoaded;
  };

  Error request(int index, std::string& log) {
    if (index < 0 || nodes[index].state == InitState::kInitialized) return Error::kNone;
    if (nodes[index].state == InitState::kErroneous) return Error::kNoClassDefFound;
    Error error = request(nodes[index].parent, log);
    if (error == Error::kNone) {
      log += (log.empty() ? "" : " ") + std::to_string(index);
      if (nodes[index].fails) error = Error::kExceptionInInitializer;
    }
    nodes[index].state = error == Error::kNone ? InitState::kInitialized : InitState::kErroneous;
    return error;
  }

  std::vector<Node> nodes;
};

struct PlantedForest {
  LifecycleVm vm;
  std::vector<const Class*> classes;
};

struct AddClass : rc::state::Command<Forest, PlantedForest> {
  explicit AddClass(const Forest& forest)
      : node{*rc::gen::inRange(-1, static_cast<int>(forest.nodes.size())), *rc::gen::inRange(0, 5) == 0} {}
  void checkPreconditions(const Forest& forest) const override { RC_PRE(node.parent < std::ssize(forest.nodes)); }
  void apply(Forest& forest) const override { forest.nodes.push_back(node); }
  void run(const Forest& forest, PlantedForest& planted) const override {
    planted.classes.push_back(&planted.vm.declare(
        std::to_string(forest.nodes.size()), {.superclass = node.parent < 0 ? nullptr : planted.classes[node.parent],
                                              .initializer = raising(node.fails ? Error::kArrayStore : Error::kNone)}));
  }
  Forest::Node node;
};

struct Request : rc::state::Command<Forest, PlantedForest> {
  explicit Request(const Forest& forest) : index(*rc::gen::inRange(0, static_cast<int>(forest.nodes.size()) + 1)) {}
  void checkPreconditions(const Forest& forest) const override { RC_PRE(index < std::ssize(forest.nodes)); }
  void apply(Forest& forest) const override {
    std::string log;
    static_cast<void>(forest.request(index, log));
  }
  void run(const Forest& forest, PlantedForest& planted) const override {
    std::string log;
    const Error expected = Forest(forest).request(index, log);
    planted.vm.log.clear();
    RC_ASSERT(planted.vm.initialization_error(*planted.classes[index]) == expected);
    RC_ASSERT(planted.vm.log == log);
    verify_initialization(planted.vm.thread);
  }
  int index;
};

RC_GTEST_PROP(Initialization, FollowsItsStateMachine, ()) {
  PlantedForest planted;
  rc::state::check(Forest{}, planted, rc::state::gen::execOneOfWithArgs<AddClass, Request>());
}

}  // namespace
}  // namespace jmem
