#include <gmock/gmock.h>

#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

constexpr Outcome refused = Outcome::out_of_memory;

// Seed 5 has the site 0, and the value after it is 1022226848, whose site is 0 too.
constexpr Word locals_of_two_frames = (1022226848ULL * 31 + 5) & 0xffffffff;

Judged descend_around_another(const Reply& own_descent) {
  return judge_script("descend 5 2 {\n on_thread 0 {\n descend_to_overflow 0\n }\n}\n",
                      {ok(), ok(), ok(0, 0, 0), ok(), own_descent});
}

TEST(ThreadRules, FramesOutlastAnotherThreadsOverflow) {
  const Judged right = descend_around_another(ok(2, 0, locals_of_two_frames));
  EXPECT_EQ(right.signatures(), "");
  EXPECT_EQ(right.checks("STK-01"), 1);
  EXPECT_EQ(descend_around_another(ok(2, 0, locals_of_two_frames + 1)).signatures(), "STK-01 wrong-local");
  EXPECT_EQ(descend_around_another(ok(2, 3, locals_of_two_frames)).signatures(), "PC-01 wrong-path");
}

TEST(ThreadRules, ADescentAloneSaysNothingOfThreads) {
  const Judged judged = judge_script("descend 5 2 {\n}\n", {ok(), ok(2, 0, locals_of_two_frames)});
  EXPECT_EQ(judged.signatures(), "");
  EXPECT_EQ(judged.checks("PC-01") + judged.checks("STK-01"), 0);
}

TEST(ThreadRules, AForkHasSlotsOfItsOwnAndHandsItsResultOver) {
  const std::string trace =
      "new_array s1 int[] 1\nconcurrently {\n fork s0 s1 {\n inspect s1 1\n new_array s1 int[] 2\n"
      " put_element s1 int 1 7\n }\n}\nget_element s0 int 1\n";
  const auto reading = [&](int value) {
    const Word made = array(Kind::integer, 2);
    return judge_script(trace, {ok(array(Kind::integer, 1)), ok(), ok(), thrown(Outcome::inapplicable), ok(made), ok(),
                                ok(made), ok(value)});
  };
  EXPECT_EQ(reading(7).signatures(), "");
  EXPECT_EQ(reading(0).signatures(), "HEAP-01 wrong-value");
}

TEST(ThreadRules, AThreadThatIsRefusedLeavesItsBodyOut) {
  EXPECT_EQ(judge_script("on_thread 0 {\n drop s0\n}\n", {thrown(refused)}).signatures(), "");
  EXPECT_EQ(judge_script("concurrently {\n fork s0 s0 {\n drop s0\n }\n}\n", {thrown(refused), ok()}).signatures(), "");
  EXPECT_EQ(judge_script("fork s0 s0 {\n drop s0\n}\n", {thrown(Outcome::inapplicable)}).signatures(), "");
}

TEST(ThreadRules, TheHeapMayBeFullOnlyWhileOthersRun) {
  const std::string request = "new_array s0 int[] 1\n";
  EXPECT_EQ(judge_script("with_company 1 1 1 {\n" + request + "}\n", {thrown(refused), ok(1, 0, 0)}).signatures(), "");
  EXPECT_EQ(judge_script("with_company 1 1 1 {\n}\n" + request, {ok(1, 0, 0), thrown(refused)}).signatures(),
            "HEAP-07 needless-exhaustion");
}

TEST(ThreadRules, CompanyFindsOverlapAndDirt) {
  const std::string trace = "with_company 2 4 10 {\n}\n";
  EXPECT_EQ(judge_script(trace, {ok(20, 0, 1)}).signatures(), "HEAP-05 overlap");
  EXPECT_EQ(judge_script(trace, {ok(20, 1, 0)}).signatures(), "OBJ-01 wrong-value");
  EXPECT_EQ(judge_script(trace, {ok(0, 0, 0)}).checks("HEAP-05"), 0);
}

TEST(ThreadRules, EachKindOfCompanyAnswersForItsOwnArea) {
  const auto signatures = [](const std::string& company) {
    return judge_script(company + " 2 4 10 {\n}\n", {ok(20, 1, 0)}).signatures() + "; " +
           judge_script(company + " 2 4 10 {\n}\n", {ok(20, 0, 1)}).signatures();
  };
  EXPECT_EQ(signatures("with_loading_company"), "META-02 wrong-value; META-06 wrong-value");
  EXPECT_EQ(signatures("with_interning_company"), "CP-06 wrong-value; CP-05 wrong-value");
  EXPECT_EQ(signatures("with_native_company"), "HEAP-02 lost-native-write; HEAP-05 overlap");
}

TEST(ThreadRules, ThreadsInNativeCallsTakeNoMoreOfTheHeapThanTheirArrays) {
  const auto refused_beside = [](const std::string& company) {
    return judge_script(company + " 1 {\nnew_array s0 int[] 1\n}\n", {thrown(refused), ok(1, 0, 0)}).signatures();
  };
  EXPECT_THAT(refused_beside("with_native_company 2 100"), ::testing::StartsWith("HEAP-07 needless-exhaustion"));
  EXPECT_EQ(refused_beside("with_native_company 2 16000000"), "");
  EXPECT_EQ(refused_beside("with_loading_company 2 100"), "");
}

TEST(ThreadRules, FinalFieldsAreCheckedOnlyBySightings) {
  const std::string trace = "race_final_fields 1 100\n";
  EXPECT_EQ(judge_script(trace, {ok(9, 1)}).signatures(), "OBJ-08 incomplete-object");
  EXPECT_EQ(judge_script(trace, {ok(9, 0)}).checks("OBJ-08"), 1);
  EXPECT_EQ(judge_script(trace, {ok(0, 0)}).checks("OBJ-08"), 0);
}

TEST(ThreadRules, StacksComeBackWhereTheLimitWasSeenToBind) {
  const std::string trace = "set max_thread_stacks 3m\nhold_threads 6 1048576\ncycle_threads 6 1048576\n";
  EXPECT_EQ(judge_script(trace, {thrown(refused, 3), ok(6)}).checks("STK-11"), 1);
  EXPECT_EQ(judge_script(trace, {thrown(refused, 3), thrown(refused, 0)}).signatures(), "STK-11 stack-not-released");

  const Judged size_ignored = judge_script(trace, {ok(6), ok(6)});
  EXPECT_EQ(size_ignored.checks("STK-11") + size_ignored.checks("STK-06"), 0);
  EXPECT_EQ(judge_script(trace, {thrown(refused, 0), thrown(refused, 0)}).signatures(), "");
}

TEST(MonitorRules, OnlyAWaitLetsContendersIn) {
  const Reply made = ok(array(Kind::integer, 0));
  const std::string start = "new_array s0 int[] 0\nsynchronized s0 2 {\n";
  EXPECT_EQ(judge_script(start + "}\n", {made, ok(), ok(2, 1)}).signatures(), "HEAP-01 no-exclusion");
  EXPECT_EQ(judge_script(start + "wait s0\n}\n", {made, ok(), ok(), ok(2, 1)}).signatures(), "");
}

TEST(MonitorRules, ALostUpdateShortensTheChain) {
  EXPECT_EQ(judge_script("push_locked 2 5\ndrain_chain\n", {ok(10), ok(9)}).signatures(), "HEAP-01 wrong-value");
  EXPECT_EQ(judge_script("push_locked 2 5\ndrain_chain\n", {thrown(refused, 9), ok(9)}).signatures(), "");
}

TEST(ThreadNesting, RefusesWhatCouldRaceOrDeadlock) {
  const auto refusal_of = [](const std::string& statements) -> std::string {
    try {
      parse_trace("jmemcheck-trace 1\n" + statements, "script");
    } catch (const std::exception& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(refusal_of("fork s0 s0 {\n repeat 2 {\n drain_chain\n }\n}\n"), ::testing::HasSubstr("inside a fork"));
  EXPECT_THAT(refusal_of("synchronized s0 0 {\n on_thread 0 {\n synchronized s1 0 {\n }\n }\n}\n"),
              ::testing::HasSubstr("deadlock"));
  EXPECT_EQ(refusal_of("on_thread 0 {\n synchronized s0 0 {\n synchronized s1 0 {\n }\n }\n}\n"), "");
}

}  // namespace
}  // namespace jmemcheck::testing
