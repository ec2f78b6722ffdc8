#include "lifecycle_vm.hpp"

namespace jmem {
namespace {

// Its constructor (Object) passes the reference up, if `has_superclass`, and then stores it. () passes null to that.
ClassBehavior logging_behavior(LifecycleVm& vm, const std::string& name, bool has_superclass,
                               Error ending = Error::kNone) {
  const auto initializer = [&vm, name, ending](Thread& thread, const Local&) {
    vm.note(name + ".fields");
    thread.collect(CollectionKind::kYoung);
    return ending;
  };
  const auto with_reference = [&vm, name, has_superclass](Construction& call) {
    if (const Thrown thrown = has_superclass ? call.call_super({call[0]}) : call.call_super()) return thrown;
    vm.note(name + ".body");
    const Class& type = call.thread().class_of(call.self());
    const std::size_t first = has_superclass ? 3 : 0;
    call.thread().set<std::int32_t>(call.self(), type.field(first), 1);
    call.thread().set<Ref>(call.self(), type.field(first + 2), call[0].reference());
    return Thrown{};
  };
  return {.instance_initializer = initializer,
          .constructors = {{1, with_reference}, {0, [](Construction& call) { return call.call_this({0}); }}}};
}

TEST(Creation, InitialisesAllocatesEvaluatesAndConstructsInThatOrder) {
  LifecycleVm vm;
  const Class& base = vm.declare("Base", {.behavior = logging_behavior(vm, "Base", false)});
  const Class& leaf = vm.declare("Leaf", {.superclass = &base, .behavior = logging_behavior(vm, "Leaf", true)});
  const Local passed(vm.thread, vm.new_node(7));
  Local made(vm.thread);
  const Thrown thrown = create(vm.thread, leaf, made, [&] {
    vm.note(made == kNull ? "early" : "argument");
    return std::array{Argument(passed)};
  });
  ASSERT_FALSE(thrown);
  EXPECT_EQ(vm.log, "Base Leaf argument Base.fields Base.body Leaf.fields Leaf.body");
  EXPECT_EQ(vm.value_of(vm.thread.get<Ref>(made, leaf.field(5))), 7);
}

TEST(Creation, SkipsTheRestAfterAThrowAndRunsInitialisersOnceThroughThis) {
  LifecycleVm vm;
  const Class& base = vm.declare("Base", {.behavior = logging_behavior(vm, "Base", false, Error::kArrayStore)});
  const Class& leaf = vm.declare("Leaf", {.superclass = &base, .behavior = logging_behavior(vm, "Leaf", true)});
  Local made(vm.thread);
  ASSERT_FALSE(new_object(vm.thread, leaf, made));
  EXPECT_EQ(run_constructor(vm.thread, made).error, Error::kArrayStore);
  EXPECT_EQ(vm.log, "Base Leaf Base.fields");
  EXPECT_EQ(run_constructor(vm.thread, made, std::array<Argument, 2>{1, 2}).error, Error::kNoSuchMethod);
}

TEST(Creation, RefusesAbstractTypesUninitialisedAndAFullHeapBeforeTheArguments) {
  LifecycleVm vm;
  Local made(vm.thread);
  EXPECT_EQ(new_object(vm.thread, vm.declare_interface("Face", true), made).error, Error::kInstantiation);
  EXPECT_EQ(new_object(vm.thread, vm.declare("Part", {.flags = {.is_abstract = true}}), made).error,
            Error::kInstantiation);
  const Class& whole = vm.declare("Whole", {});
  Local ballast(vm.thread);
  ASSERT_EQ(vm.fill(vm.thread, ballast), Error::kHeapSpace);
  const Thrown thrown = create(vm.thread, whole, made, [&] {
    vm.note("argument");
    return std::array<Argument, 0>{};
  });
  EXPECT_EQ(thrown.error, Error::kHeapSpace);
  EXPECT_EQ(vm.log, "Whole");
}

TEST(Creation, EndsEndlessDelegationWithAStackOverflow) {
  LifecycleVm vm;
  const Class& loop =
      vm.declare("Loop", {.behavior = {.constructors = {{0, [](Construction& call) { return call.call_this({}); }}}}});
  Local made(vm.thread);
  ASSERT_FALSE(new_object(vm.thread, loop, made));
  EXPECT_EQ(run_constructor(vm.thread, made).error, Error::kStackOverflow);
}

struct SerializationVm : LifecycleVm {
  explicit SerializationVm(Error base_ending = Error::kNone)
      : base(declare("Base", {.behavior = logging_behavior(*this, "Base", false, base_ending)})) {}

  ClassBehavior leaf_behavior() {
    ClassBehavior behavior = logging_behavior(*this, "Leaf", true);
    behavior.serializable = true;
    behavior.transient_fields = {1};
    return behavior;
  }

  const Class& base;
  const Class& leaf = declare("Leaf", {.superclass = &base, .behavior = leaf_behavior()});
  Local original{thread, thread.new_instance(leaf).value()};
  Local copy{thread};
  SerializedGraph graph;
};

TEST(Serialization, RunsOnlyTheAncestorsConstructorAndRestoresTheRest) {
  SerializationVm vm;
  for (const std::size_t index : {0, 1, 3, 4}) vm.thread.set<std::int32_t>(vm.original, vm.leaf.field(index), 9);
  {
    const Local array(vm.thread, vm.new_array(vm.objects, 3));
    const Ref bytes = vm.new_array(vm.bytes, 2);
    vm.thread.set_element<std::int8_t>(bytes, 1, -5);
    vm.thread.set_element<Ref>(array, 0, vm.original);
    vm.thread.set_element<Ref>(array, 2, bytes);
    vm.thread.set<Ref>(vm.original, vm.leaf.field(5), array);
  }
  ASSERT_EQ(vm.graph.write(vm.thread, vm.original), Error::kNone);
  ASSERT_FALSE(vm.graph.read(vm.thread, vm.copy));

  EXPECT_EQ(vm.log, "Base Leaf Base.fields Base.body");
  const auto field = [&](std::size_t index) { return vm.thread.get<std::int32_t>(vm.copy, vm.leaf.field(index)); };
  EXPECT_THAT((std::array{field(0), field(1), field(3), field(4)}), testing::ElementsAre(1, 0, 9, 0));
  const Ref array = vm.thread.get<Ref>(vm.copy, vm.leaf.field(5));
  EXPECT_NE(vm.copy.get(), vm.original.get());
  EXPECT_EQ(vm.thread.get_element<Ref>(array, 0), vm.copy.get());
  EXPECT_EQ(vm.thread.get_element<Ref>(array, 1), kNull);
  EXPECT_THAT(vm.thread.elements<std::int8_t>(vm.thread.get_element<Ref>(array, 2)), testing::ElementsAre(0, -5));
}

TEST(Serialization, ReportsAnUnserializableObjectAndAFailingConstructor) {
  SerializationVm vm(Error::kArrayStore);
  ASSERT_EQ(vm.graph.write(vm.thread, vm.original), Error::kNone);
  const Thrown thrown = vm.graph.read(vm.thread, vm.copy);
  EXPECT_EQ(thrown.error, Error::kInvalidClass);
  EXPECT_EQ(thrown.cause, Error::kArrayStore);

  const Ref node = vm.new_node(1);
  vm.thread.set<Ref>(vm.original, vm.leaf.field(5), node);
  EXPECT_EQ(vm.graph.write(vm.thread, vm.original), Error::kNotSerializable);
  vm.copy = node;
  ASSERT_FALSE(vm.graph.read(vm.thread, vm.copy));
  EXPECT_EQ(vm.copy.get(), kNull);
}

}  // namespace
}  // namespace jmem
