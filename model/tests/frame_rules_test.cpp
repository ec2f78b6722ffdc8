#include <fmt/core.h>
#include <gmock/gmock.h>

#include <ranges>

#include "model/contract/frame_plan.hpp"
#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

// What one frame without handlers observes while all slots are null.
Reply unharmed(const FramePlan& plan) {
  Reply reply = ok(0);
  for (const PlannedValue& operand : plan.operands | std::views::reverse) {
    reply.values.push_back(operand.bits);
  }
  for (const PlannedValue& local : plan.locals) {
    reply.values.push_back(local.bits);
  }
  reply.values.push_back(plan.constant);
  if (plan.return_address_local) {
    reply.values.push_back(FramePlan::return_marker);
  }
  reply.values.push_back(0);
  return reply;
}

TEST(Calls, EveryValueOfAFrameIsChecked) {
  const std::string trace = "call s0 1 20 3 0 1 {\n}\n";
  const Reply right = unharmed(plan_call({{0}, {1}, {20}, {3}, {0}, {1}}).front());
  EXPECT_EQ(judge_script(trace, {ok(), right}).signatures(), "");
  std::vector<std::string> blamed;
  for (std::size_t i = 0; i < right.values.size(); ++i) {
    Reply wrong = right;
    wrong.values[i] ^= 1;
    blamed.push_back(judge_script(trace, {ok(), wrong}).signatures());
  }
  EXPECT_THAT(blamed, ::testing::Each(::testing::EndsWith(" wrong-value")));
  EXPECT_THAT(blamed, ::testing::IsSupersetOf({"PC-02 wrong-value", "STK-03 wrong-value", "STK-07 wrong-value",
                                               "STK-08 wrong-value", "STK-10 wrong-value"}));
}

TEST(Calls, MayOverflowOnlyAStackThatTheyCouldFill) {
  const std::vector<Reply> overflow{thrown(Outcome::stack_overflow)};
  EXPECT_EQ(judge_script("call s0 1 2 0 0 1 {\n}\n", overflow).signatures(), "PC-02 wrong-outcome");
  const Judged large = judge_script("call s0 16 300 0 0 1 {\n}\n", overflow);
  EXPECT_EQ(large.signatures(), "");
  EXPECT_TRUE(large.judgement.abandoned_because);
}

// The two records of a recursion without locking or distance that ends as it should.
std::vector<Reply> recursions(std::initializer_list<int> depths, Outcome ending = Outcome::stack_overflow) {
  std::vector<Reply> replies;
  for (const int depth : depths) {
    replies.push_back(ok(depth, ending, 0, depth, 0));
    replies.push_back(ok(depth, depth, 0));
  }
  return replies;
}

std::string endless(int locals, int native_trips = 0) {
  return fmt::format("recurse 1000000 {} {} 0 0 0 {{\n}}\n", locals, native_trips);
}

const std::string one_mib_stack = "set stack_size 1m\n";

TEST(Recursion, FramesThatShareLocalsOrLeaveOutOfTurnAreCaught) {
  const std::string trace = "recurse 5 1 0 0 1 0 {\n}\n";
  const Reply bottom = ok(5, Outcome::ok, 0, 5, 0);
  EXPECT_EQ(judge_script(trace, {bottom, ok(5, 5, 0)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {bottom, ok(5, 1, 0)}).signatures(), "STK-02 wrong-value");
  EXPECT_EQ(judge_script(trace, {bottom, ok(4, 5, 0)}).signatures(), "STK-03 wrong-value");
}

TEST(Recursion, EndsInAnOverflowOrInAFailureToGrow) {
  EXPECT_EQ(judge_script(endless(10), recursions({900}, Outcome::linkage)).signatures(), "STK-04 wrong-outcome");
  EXPECT_EQ(judge_script(endless(10, 900), recursions({90}, Outcome::linkage)).signatures(), "NAT-01 wrong-outcome");
  const std::vector<Reply> exhausted = recursions({900}, Outcome::out_of_memory);
  EXPECT_EQ(judge_script(endless(10), exhausted).signatures(), "STK-12 wrong-outcome");
  const Judged growable = judge_script(endless(10), exhausted, Ending::completed, {{Capability::frames}});
  EXPECT_EQ(growable.signatures(), "");
  EXPECT_EQ(growable.checks("STK-06"), 1);
}

TEST(Recursion, TheDepthsOfHotSpotAndOfZeroPass) {
  const std::string trace = one_mib_stack + endless(10) + endless(100) + endless(1000) + endless(10);
  for (const auto& replies : {recursions({5611, 1061, 116, 5610}), recursions({2162, 527, 61, 2162})}) {
    const Judged judged = judge_script(trace, replies);
    EXPECT_EQ(judged.signatures(), "");
    EXPECT_GT(judged.checks("STK-12"), 4);
  }
}

TEST(Recursion, TheDepthMustFollowTheSizesOfStackAndFrame) {
  const auto judged = [](const std::string& operations, std::initializer_list<int> depths) {
    return judge_script(one_mib_stack + operations, recursions(depths)).signatures();
  };
  EXPECT_EQ(judged(endless(100), {8000}), "STK-12 depth-out-of-range");
  EXPECT_EQ(judged(endless(100), {100}), "STK-12 depth-out-of-range");
  EXPECT_EQ(judged(endless(10) + endless(100), {1000, 1000}), "STK-12 depth-out-of-order");
  EXPECT_EQ(judged(endless(100) + endless(100), {1061, 1000}), "STK-12 depth-out-of-order");
}

TEST(Recursion, NativeFramesMustTakeRoomFromJavaFrames) {
  const std::string trace = one_mib_stack + endless(100) + endless(100, 20);
  EXPECT_EQ(judge_script(trace, recursions({1061, 960})).signatures(), "");
  EXPECT_EQ(judge_script(trace, recursions({1061, 1045})).signatures(), "NAT-03 separate-limits");
}

TEST(Starting, ATinyStackMustBeRefusedWithAMessage) {
  const auto judged = [](int stack_kib, Word result, const std::string& text) {
    return judge_script(fmt::format("start_vm {}\n", stack_kib), {{Outcome::ok, {result}, text}}).signatures();
  };
  EXPECT_EQ(judged(1, op::StartVm::refused, "too small"), "");
  EXPECT_EQ(judged(64, op::StartVm::ran, ""), "");
  EXPECT_EQ(judged(1, op::StartVm::ran, ""), "STK-13 not-refused");
  EXPECT_EQ(judged(1, op::StartVm::refused, "\n"), "STK-13 not-refused");
  EXPECT_EQ(judged(64, op::StartVm::died, "was killed by SIGSEGV"), "STK-13 not-refused");
}

TEST(RemovableAllocations, ExhaustionMustPassThroughTheHandlersUnlessTheArrayIsNeverMade) {
  const auto judged = [](const Reply& edge) {
    return judge_script("discard_array long[] 2000000000 2 {\n}\n", {ok(2, 0, 2, 6), edge}).signatures();
  };
  EXPECT_EQ(judged(thrown(Outcome::out_of_memory, 1, 1, 1, 0)), "");
  EXPECT_EQ(judged(ok(1, 0, 1, 2'000'000'000)), "");
  EXPECT_EQ(judged(thrown(Outcome::out_of_memory, 1, 0, 0, 0)), "HEAP-15 handler-skipped");
  EXPECT_EQ(judged(thrown(Outcome::out_of_memory, 1, 0, 1, 0)), "HEAP-15 handler-skipped");
}

TEST(RemovableAllocations, ANegativeLengthMustBeRefusedWhenHotToo) {
  EXPECT_EQ(judge_script("discard_array int[] -1 2 {\n}\n", {ok(2, 0, 2, 6), ok(1, 0, 1, -1)}).signatures(),
            "HEAP-13 wrong-outcome");
}

}  // namespace
}  // namespace jmemcheck::testing
