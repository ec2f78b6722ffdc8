#include <stdexcept>
#include <thread>

#include "jmem/stack/global_handles.hpp"
#include "jmem/stack/removed_objects.hpp"
#include "stack_vm.hpp"

namespace jmem {
namespace {

TEST(Frames, RecursionKeepsLocalsAndPendingOperands) {
  StackVm vm;
  Method fibonacci{.name = "fibonacci", .argument_slots = 1, .max_locals = 1, .max_stack = 4};
  fibonacci.body = [&](JvmStack& stack, Frame& frame) -> Step {
    const std::int32_t n = frame.local(0).as_int();
    if (n < 2) return Completion::returning(Value::of(std::int64_t{n}));
    if (stack.pc() == 2) return Completion::returning(Value::of(frame.pop().as_long() + frame.pop().as_long()));
    frame.push(Value::of(n - 1 - stack.pc()));
    return Step::calling(fibonacci);
  };
  EXPECT_EQ(vm.invoke(fibonacci, {Value::of(20)}).value.as_long(), 6765);
  EXPECT_EQ(vm.stack->pc(), kUndefinedPc);
  EXPECT_EQ(vm.stack->java_memory().used_bytes(), 0);
}

TEST(Frames, LocalsOperandsAndHandlesAreRootsAndIntsAreNot) {
  StackVm vm;
  Method native{.name = "native", .argument_slots = 1, .max_locals = 1, .max_stack = 1};
  native.native_body = [&](JvmStack& stack, NativeFrame& frame) {
    EXPECT_EQ(stack.pc(), kUndefinedPc);
    const LocalHandle handle = frame.new_local(vm.new_node(4)).value();
    EXPECT_EQ(frame.new_local(kNull).error(), Error::kLocalHandles);
    vm.collect_young();
    vm.collect_full();
    EXPECT_EQ(vm.value_of(frame.argument(0).as_ref()), 3);
    const Ref kept = frame.get(handle);
    frame.delete_local(handle);
    EXPECT_EQ(frame.new_local(kNull).value(), handle);
    return Completion::returning(Value::of(kept));
  };
  Value look_alike;
  Method java{.name = "java", .max_locals = 3, .max_stack = 2};
  java.body = [&](JvmStack& stack, Frame& frame) -> Step {
    if (stack.pc() == 0) {
      frame.set_local(0, Value::of(vm.new_node(1)));
      look_alike = {frame.local(0).bits * 0x100000001, ValueType::kLong};
      frame.set_local(1, look_alike);
      frame.push(Value::of(vm.new_node(2)));
      frame.push(Value::of(vm.new_node(3)));
      return Step::calling(native);
    }
    EXPECT_EQ(vm.value_of(frame.pop().as_ref()), 4);
    EXPECT_EQ(vm.value_of(frame.pop().as_ref()), 2);
    EXPECT_EQ(vm.value_of(frame.local(0).as_ref()), 1);
    EXPECT_EQ(frame.local(1), look_alike);
    return Completion::returning(Value::of(7));
  };
  EXPECT_EQ(vm.invoke(java).value, Value::of(7));
}

TEST(Frames, TheFirstHandlerThatCoversThePcAndFitsTheClassIsTaken) {
  StackVm vm;
  Method thrower{.name = "thrower"};
  thrower.body = [&](JvmStack&, Frame&) { return Completion::throwing(vm.new_node(5)); };
  Method catcher{.name = "catcher", .argument_slots = 1, .max_locals = 1, .max_stack = 2};
  catcher.handlers = {{1, 9, 100, &vm.bytes}, {2, 4, 101, &vm.node}, {3, 6, 102, &vm.object}, {5, 7, 103}};
  catcher.body = [&](JvmStack& stack, Frame& frame) -> Step {
    if (stack.pc() == 0) {
      frame.push(Value::of(0));
      stack.jump(frame.local(0).as_int());
      return Step::calling(thrower);
    }
    EXPECT_EQ(frame.operand_depth(), 1);
    EXPECT_EQ(vm.value_of(frame.pop().as_ref()), 5);
    return Completion::returning(Value::of(stack.pc()));
  };
  std::vector<int> taken;
  for (std::int32_t pc = 1; pc < 8; ++pc) {
    const Completion end = vm.invoke(catcher, {Value::of(pc)});
    taken.push_back(end.ok() ? end.value.as_int() : -vm.value_of(end.value.as_ref()));
  }
  EXPECT_THAT(taken, testing::ElementsAre(-5, 101, 101, 102, 102, 103, -5));
}

TEST(Frames, AStackTraceHasLinesAndMarksNativeFrames) {
  StackVm vm;
  std::vector<int> lines;
  Method inner{.name = "inner"};
  inner.body = [&](JvmStack& stack, Frame&) {
    for (const StackTraceElement& element : stack.stack_trace()) lines.push_back(element.line);
    return Completion::returning();
  };
  Method native{.name = "native"};
  native.native_body = [&](JvmStack& stack, NativeFrame&) { return stack.invoke(vm.thread, inner); };
  Method outer{.name = "outer", .lines = {{0, 10}, {5, 11}, {6, 12}}};
  outer.body = [&](JvmStack& stack, Frame&) -> Step {
    if (stack.pc() != 0) return Completion::returning();
    stack.jump(5);
    return Step::calling(native);
  };
  EXPECT_TRUE(vm.invoke(outer).ok());
  EXPECT_THAT(lines, testing::ElementsAre(StackTraceElement::kUnknownLine, StackTraceElement::kNativeLine, 11));
}

TEST(Frames, ACppExceptionDropsTheFramesAndTheirMonitors) {
  StackVm vm;
  const Local lock(vm.thread, vm.new_node(0));
  Method method{.name = "method", .max_monitors = 1};
  method.body = [&](JvmStack& stack, Frame&) -> Step {
    EXPECT_EQ(stack.exit_monitor(lock), Error::kIllegalMonitorState);
    EXPECT_EQ(stack.enter_monitor(lock), Error::kNone);
    throw std::runtime_error("from a body");
  };
  EXPECT_THROW((void)vm.invoke(method), std::runtime_error);
  EXPECT_EQ(vm.stack->current_frame(), nullptr);
  EXPECT_FALSE(holds_lock(vm.thread, lock));
}

TEST(Frames, KeepTheirClassLoaded) {
  StackVm vm;
  Method method{.name = "method"};
  method.owner = define_class(vm.thread, {.name = "Owner", .loader = new_loader(vm.thread).value()}).value();
  const std::size_t loaded = vm.runtime->classes().loaded_classes().size();
  method.body = [&](JvmStack& stack, Frame&) {
    vm.collect_full();
    EXPECT_EQ(vm.runtime->classes().loaded_classes().size(), loaded);
    EXPECT_EQ(&stack.current_class(), method.owner);
    return Completion::returning();
  };
  EXPECT_TRUE(vm.invoke(method).ok());
  vm.collect_full();
  EXPECT_EQ(vm.runtime->classes().loaded_classes().size(), loaded - 1);
}

TEST(RemovedObjects, AreMaterialisedFromLocalsThatACollectionHasUpdated) {
  StackVm vm;
  Method method{.name = "method", .max_locals = 2, .max_monitors = 1};
  method.body = [&](JvmStack& stack, Frame& frame) {
    frame.set_local(0, Value::of(vm.new_node(1)));
    frame.set_local(1, Value::of(2));
    const RemovedObject removed{&vm.node, 0, {{0, 0}, {2, 1}}, true};
    Local ballast(vm.thread);
    EXPECT_EQ(vm.fill(vm.thread, ballast), Error::kHeapSpace);
    EXPECT_EQ(materialise(stack, removed).error(), Error::kHeapSpace);
    ballast = kNull;
    const Ref object = materialise(stack, removed).value();
    EXPECT_EQ(vm.value_of(vm.thread.get<Ref>(object, vm.left)), 1);
    EXPECT_EQ(vm.value_of(object), 2);
    return Completion{{}, stack.exit_monitor(object)};
  };
  EXPECT_TRUE(vm.invoke(method).ok());
}

TEST(Overflow, ComesExactlyAtTheLimitAndAgainAtTheSameDepth) {
  for (const bool growable : {false, true}) {
    StackVm vm(with_stacks({.limit_bytes = 100'000, .growable = growable}));
    for (const std::uint16_t locals : {0, 0, 7, 1000, 65535}) {
      EndlessRecursion recursion(locals);
      EXPECT_EQ(recursion.run(vm), Error::kStackOverflow);
      EXPECT_EQ(recursion.depth, 100'000 / (40 + 8 * locals));
    }
  }
}

TEST(Overflow, IsCaughtByNameAndReleasesTheDroppedFramesMonitors) {
  StackVm vm(with_stacks({.limit_bytes = 16 * kKiB}));
  const Class& overflow = *vm.runtime->classes().define({"java.lang.StackOverflowError"}).value();
  const Local lock(vm.thread, vm.new_node(0));
  Method locker{.name = "locker", .max_monitors = 1};
  locker.body = [&](JvmStack& stack, Frame&) {
    EXPECT_EQ(stack.enter_monitor(lock), Error::kNone);
    vm.collect_young();
    return Step::calling(locker);
  };
  Method catcher{.name = "catcher", .max_stack = 1, .handlers = {{0, 1, 8, &vm.node}, {0, 1, 9, &overflow}}};
  catcher.body = [&](JvmStack& stack, Frame& frame) -> Step {
    if (stack.pc() == 0) return Step::calling(locker);
    EXPECT_EQ(frame.caught(), Error::kStackOverflow);
    EXPECT_FALSE(holds_lock(vm.thread, lock));
    return Completion::returning(Value::of(stack.pc()));
  };
  EXPECT_EQ(vm.invoke(catcher).value, Value::of(9));
}

TEST(Overflow, NativeFramesCountAgainstTheirOwnLimitUnlessMerged) {
  for (const bool merged : {false, true}) {
    StackVm vm(with_stacks({.limit_bytes = 128 * kKiB, .native_limit_bytes = 33 * kKiB, .merged = merged}));
    EndlessRecursion recursion(0, true);
    EXPECT_EQ(recursion.run(vm), Error::kStackOverflow);
    EXPECT_EQ(recursion.depth, 1 + (merged ? (128 * kKiB - 40) / (40 + 1056) : 32));
  }
}

TEST(Overflow, NativeRecursionStopsBeforeTheCppStackEnds) {
  StackVm vm(with_stacks({.limit_bytes = 256 * kMiB, .merged = true}));
  EndlessRecursion recursion(0, true);
  recursion.native.native_frame_bytes = 0;
  // A new thread's stack is bounded even where the main thread's is not.
  std::thread([&] { EXPECT_EQ(recursion.run(vm), Error::kStackOverflow); }).join();
  EXPECT_GT(recursion.depth, 100);
}

TEST(StackBudget, FixedStacksPayAtCreationAndAFailureLeaksNothing) {
  StackVm vm(with_stacks({.limit_bytes = 64 * kKiB, .native_limit_bytes = 32 * kKiB}, 176 * kKiB));
  EXPECT_EQ(JvmStack::create(*vm.runtime).error(), Error::kThreadStack);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(JvmStack::create(*vm.runtime, 48 * kKiB).ok());
}

TEST(StackBudget, AGrowableStackRunsOutOfMemoryAndGivesBackWhatItTook) {
  StackVm vm(with_stacks({.growable = true, .merged = true}, 200 * kKiB));
  EndlessRecursion recursion(0);
  EXPECT_EQ(recursion.run(vm), Error::kStackGrowth);
  EXPECT_EQ(recursion.depth, 200 * kKiB / 40);
  EXPECT_EQ(vm.stack->java_memory().charged_bytes(), StackMemory::kGrowthBytes);
}

TEST(StackConfig, ASizeBelowTheMinimumIsRefusedWithAMessage) {
  EXPECT_THAT(Runtime::create(with_stacks({.limit_bytes = kKiB})).error(), testing::HasSubstr("from 16 KiB"));
}

TEST(GlobalHandles, KeepTheirObjectsAndReuseTheirSlots) {
  StackVm vm;
  GlobalHandles handles(*vm.runtime);
  const GlobalHandle first = handles.create(vm.new_node(1));
  handles.destroy(handles.create(vm.new_node(2)));
  vm.collect_young();
  const GlobalHandle third = handles.create(vm.new_node(3));
  vm.collect_full();
  EXPECT_EQ(vm.value_of(first.get()), 1);
  EXPECT_EQ(vm.value_of(third.get()), 3);
  EXPECT_EQ(handles.size(), 2);
}

}  // namespace
}  // namespace jmem
