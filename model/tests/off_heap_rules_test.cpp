// What the rules for direct buffers and strings allow, and what no planted fault shows them to forbid.
#include <gtest/gtest.h>

#include "model/contract/operations/strings.hpp"
#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

Reply new_buffer(int capacity) { return ok(foreign_in(), capacity, 0, capacity, 1, 1); }

template <class... Values>
Reply refused_with(const char* message, Values... values) {
  Reply reply = thrown(Outcome::out_of_memory, values...);
  reply.text = message;
  return reply;
}

TargetTraits all_but(Capability missing) {
  TargetTraits traits = traits_with_every_capability();
  traits.capabilities = traits.capabilities.without({missing});
  return traits;
}

constexpr const char* direct_message = "Direct buffer memory";

TEST(DirectRules, ANewBufferIsBigEndianAndWhole) {
  const std::string trace = "allocate_direct s0 6\nput_buffer_int s0 1 258\nread_buffer s0";
  EXPECT_EQ(judge_script(trace, {new_buffer(6), ok(), ok(3, 0, 1, 1, 1, 2, 1, 0)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {new_buffer(6), ok(), ok(1, 0, 1, 2, 1, 1, 3, 0)}).signatures(), "DIR-02 wrong-value");
  EXPECT_EQ(judge_script(trace, {ok(foreign_in(), 6, 0, 6, 0, 1)}).signatures(), "DIR-01 wrong-value");
  EXPECT_EQ(judge_script(trace, {ok(foreign_in(), 6, 6, 6, 1, 1)}).signatures(), "DIR-01 wrong-value");
}

TEST(DirectRules, TheLimitIsExactOnlyUnderHotSpotsConventions) {
  const std::string trace = "set max_direct_memory 1000\nfill_direct 100 11 1";
  EXPECT_EQ(judge_script(trace, {refused_with(direct_message, 10)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {refused_with("", 10)}).signatures(), "DIR-03 wrong-message");
  EXPECT_EQ(judge_script(trace, {refused_with(direct_message, 9)}).signatures(), "DIR-03 needless-exhaustion");
  EXPECT_EQ(judge_script(trace, {ok(11)}).signatures(), "DIR-03 limit-exceeded");
  for (const Reply& reply : {ok(11), refused_with("", 9)}) {
    EXPECT_EQ(judge_script(trace, {reply}, Ending::completed, all_but(Capability::hotspot_conventions)).signatures(),
              "");
  }
}

TEST(DirectRules, OnlyABufferThatNothingMayHoldMustBeReleased) {
  const auto after = [](const std::string& step, const Reply& reply, const TargetTraits& traits) {
    return judge_script(
               "set max_direct_memory 1000\nallocate_direct s0 600\n" + step + "\ndrop s0\nallocate_direct s2 600",
               {new_buffer(600), reply, ok(), refused_with(direct_message)}, Ending::completed, traits)
        .signatures();
  };
  EXPECT_EQ(after("drop s1", ok(), traits_with_every_capability()), "DIR-04 needless-exhaustion");
  EXPECT_EQ(after("drop s1", ok(), all_but(Capability::explicit_collection)), "");
  EXPECT_EQ(after("slice_buffer s1 s0 0 0", ok(foreign_in(), 0), traits_with_every_capability()), "");
  EXPECT_EQ(after("new_soft s1 s0 0", ok(foreign_in()), traits_with_every_capability()), "");
}

TEST(DirectRules, ContentsNeverMove) {
  const std::string trace = "allocate_direct s0 8\nlocate_buffer s0\nslice_buffer s0 s0 3 1\nlocate_buffer s0";
  const Reply view = ok(foreign_in(), 1).collected();
  EXPECT_EQ(judge_script(trace, {new_buffer(8), ok(4096), view, ok(4099)}).checks("DIR-05"), 1);
  EXPECT_EQ(judge_script(trace, {new_buffer(8), ok(4096), view, ok(8195)}).signatures(), "DIR-05 moved");
}

// The first letters of epoch 0.
Reply letters_in(int length, int slot = ReferenceView::no_slot) {
  const std::u16string text = op::Text::of(op::NewString{.length{length}}, 0);
  return ok(foreign_in(slot), length, op::Text::checksum(text));
}

Reply new_letters(int length) {
  Reply reply = letters_in(length);
  reply.values.insert(reply.values.begin(), 0);
  return reply;
}

TEST(StringRules, OnlyALongTextMustBeNewToThePool) {
  EXPECT_EQ(judge_script("new_string s0 0 0 2\nintern s1 s0", {new_letters(2), letters_in(2)}).signatures(), "");
  EXPECT_EQ(judge_script("new_string s0 0 0 16\nintern s1 s0", {new_letters(16), letters_in(16)}).signatures(),
            "CP-06 copy");
}

TEST(StringRules, ThePoolMayKeepOrLoseOnlyADeadString) {
  const auto second_lookup = [](const std::string& step, int result_slot) {
    return judge_script("new_string s0 0 0 16\nintern s0 s0\n" + step + "\nnew_string s1 0 0 16\nintern s2 s1",
                        {new_letters(16), letters_in(16, 0), ok(), new_letters(16), letters_in(16, result_slot)})
        .signatures();
  };
  EXPECT_EQ(second_lookup("drop s0", 1), "");
  EXPECT_EQ(second_lookup("drop s0", ReferenceView::no_slot), "");
  EXPECT_EQ(second_lookup("drop s9", 0), "");
  EXPECT_EQ(second_lookup("drop s9", 1), "CP-05 second-string");
}

TEST(StringRules, AClassKeepsItsLiteralInThePool) {
  EXPECT_EQ(judge_script("load_literal s0 0 0 0 16\nnew_string s0 0 0 16\nintern s1 s0",
                         {new_letters(16), new_letters(16), letters_in(16, 0)})
                .signatures(),
            "CP-04 second-string");
}

TEST(StringRules, RacingThreadsAgree) {
  EXPECT_EQ(judge_script("race_to_intern 2 100", {ok(1)}).signatures(), "CP-05 second-string");
}

TEST(StringRules, RetainedStringsExhaustTheHeapAndNothingElse) {
  const std::string trace = "set max_heap 1m\nflood_interned 1000 2000 1";
  EXPECT_EQ(judge_script(trace, {refused_with("Java heap space", 900, 0)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {refused_with("PermGen space", 900, 0)}).signatures(), "CP-08 wrong-message");
  EXPECT_EQ(judge_script(trace, {ok(2000, 0)}).signatures(), "CP-08 off-heap");
}

}  // namespace
}  // namespace jmemcheck::testing
