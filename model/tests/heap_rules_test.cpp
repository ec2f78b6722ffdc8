// Each rule of the heap, with a target that does right and one that does wrong.

#include <gtest/gtest.h>

#include "model/oracle/rule_table.hpp"
#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

const std::string node_class = "class C0 cloneable fields int Object\n";
const Word new_node = instance(0);

TEST(Rules, ExistForEveryOperation) {
  for (OpCode code = 0; code < operation_table().size(); ++code) {
    EXPECT_NE(model::rule_table()[code].judge, nullptr) << operation_table()[code].name;
  }
}

TEST(ObjectRules, ANewFieldIsZero) {
  const std::string trace = node_class + "new s0 C0\nget_field s0 C0.f0";
  const Judged right = judge_script(trace, {ok(new_node), ok(0)});
  EXPECT_EQ(right.signatures(), "");
  EXPECT_EQ(right.checks("OBJ-01"), 1);
  EXPECT_EQ(right.tally.operations, 2);
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(7)}).signatures(), "OBJ-01 wrong-value");
}

TEST(ObjectRules, AHiddenFieldHasItsOwnStorage) {
  const std::string trace =
      "class A fields int\nclass B extends A fields int\nnew s0 B\nput_field s0 B.f0 5\nget_field s0 A.f0";
  EXPECT_EQ(judge_script(trace, {ok(instance(1)), ok(), ok(0)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {ok(instance(1)), ok(), ok(5)}).signatures(), "OBJ-02 wrong-value");
}

TEST(ObjectRules, ANewObjectIsNotOneThatASlotHolds) {
  EXPECT_EQ(judge_script(node_class + "new s0 C0\nnew s1 C0", {ok(new_node), ok(instance(0, 0))}).signatures(),
            "HEAP-05 wrong-value");
}

TEST(ObjectRules, OnlyACollectionThatWasSeenCountsAsACheckOfCollection) {
  const std::string trace = node_class + "new s0 C0\nput_field s0 C0.f0 5\ncollect_full\nget_field s0 C0.f0";
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(), ok(), ok(5)}).checks("HEAP-02"), 0);
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(), ok().collected(), ok(5)}).checks("HEAP-02"), 1);
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(), ok().collected(), ok(6)}).signatures(), "HEAP-02 wrong-value");
}

TEST(ObjectRules, AStoredReferenceOutlivesAYoungCollection) {
  const std::string trace = node_class + "new s0 C0\nnew s1 C0\nput_field_ref s0 C0.f1 s1\ncollect_young\ninspect s0 1";
  const auto seeing = [&](Word reference) {
    return judge_script(trace, {ok(new_node), ok(new_node), ok(), ok().collected(), ok(0, reference)});
  };
  EXPECT_EQ(seeing(instance(0, 1)).signatures(), "");
  const Judged stale = seeing(instance(0));
  ASSERT_EQ(stale.signatures(), "HEAP-04 wrong-value");
  const Violation& violation = stale.judgement.violations.front();
  EXPECT_EQ(violation.summary, "s0.C0.f1 is wrong");
  EXPECT_EQ(violation.expected, "C0 that s1 holds");
  EXPECT_EQ(violation.observed, "C0 that no slot holds");
  EXPECT_EQ(violation.step, 4);
}

TEST(ObjectRules, AHashMayBeAnythingButMustStay) {
  const std::string trace = node_class + "new s0 C0\nnew s1 C0\nidentity_hash s0\nidentity_hash s1\nidentity_hash s0";
  const Judged same_for_all = judge_script(trace, {ok(new_node), ok(new_node), ok(-1), ok(-1), ok(-1)});
  EXPECT_EQ(same_for_all.signatures(), "");
  EXPECT_EQ(same_for_all.checks("OBJ-12"), 1);
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(new_node), ok(1), ok(2), ok(2)}).signatures(), "OBJ-12 changed-hash");
}

TEST(ObjectRules, ACloneIsDistinctEqualAndNeedsCloneable) {
  const std::string trace = node_class + "new s0 C0\nput_field s0 C0.f0 5\nclone s1 s0\nget_field s1 C0.f0";
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(), ok(new_node), ok(5)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(), ok(new_node), ok(0)}).signatures(), "OBJ-09 wrong-value");
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(), ok(instance(0, 0))}).signatures(), "OBJ-09 wrong-value");
  const Reply refused = thrown(Outcome::clone_not_supported);
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(), refused}).signatures(), "OBJ-10 wrong-outcome");
  const std::string plain = "class C0\nnew s0 C0\nclone s1 s0";
  EXPECT_EQ(judge_script(plain, {ok(new_node), refused}).signatures(), "");
  EXPECT_EQ(judge_script(plain, {ok(new_node), ok(new_node)}).signatures(), "OBJ-10 wrong-outcome");
}

TEST(ObjectRules, AnInapplicableOperationMustSaySo) {
  const std::string trace = node_class + "get_field s0 C0.f0";
  EXPECT_EQ(judge_script(trace, {thrown(Outcome::inapplicable)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {ok(0)}).signatures(), "HEAP-02 wrong-outcome");
}

TEST(ArrayRules, AWrongRunNamesTheFirstWrongElement) {
  const std::string trace = "new_array s0 int[] 10\nfill_array s0 int 0 4 0\ninspect s0 1";
  const Reply created = ok(array(Kind::integer, 10));
  EXPECT_EQ(judge_script(trace, {created, ok(), ok(10, 0)}).signatures(), "");
  const Judged dirty = judge_script(trace, {created, ok(), ok(7, 0, 3, 9)});
  ASSERT_EQ(dirty.signatures(), "OBJ-01 wrong-value");
  EXPECT_EQ(dirty.judgement.violations.front().summary, "s0[7] is wrong");
  EXPECT_EQ(dirty.judgement.violations.front().observed, "9");
  EXPECT_EQ(judge_script(trace, {created, ok(), ok(11, 0)}).signatures(), "HEAP-05 malformed-reply");
}

TEST(ArrayRules, ANegativeLengthIsRefusedEvenAfterAZero) {
  const std::string trace = "new_multi_array s0 int[][] 0 -1";
  EXPECT_EQ(judge_script(trace, {thrown(Outcome::negative_array_size)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {ok(array(Kind::integer, 0, -1, 2))}).signatures(), "ARR-01 accepted");
  EXPECT_EQ(judge_script(trace, {thrown(Outcome::out_of_memory)}).signatures(), "ARR-01 wrong-outcome");
}

TEST(ArrayRules, AnOuterArrayThatCannotFitMayRunOutBeforeTheNegativeLengthIsSeen) {
  const Judged judged = judge_script("new_multi_array s0 int[][] 2147483647 -1", {thrown(Outcome::out_of_memory)});
  EXPECT_EQ(judged.signatures(), "");
  EXPECT_EQ(judged.checks("ARR-01"), 0);
}

TEST(ArrayRules, RowsAreDistinct) {
  const std::string trace = "new_multi_array s0 int[][] 2 0\ninspect s0 1";
  const Reply created = ok(array(Kind::integer, 2, -1, 2));
  const Word row = array(Kind::integer, 0);
  EXPECT_EQ(judge_script(trace, {created, ok(1, row, 1, row)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {created, ok(2, row)}).signatures(), "ARR-02 wrong-value");
}

TEST(ArrayRules, AnOverflowingArrayIsRefusedOrWhole) {
  const std::string trace = "new_array s0 long[] 536870913\nget_element s0 long 536870912";
  const Judged refused = judge_script(trace, {thrown(Outcome::out_of_memory), thrown(Outcome::inapplicable)});
  EXPECT_EQ(refused.signatures(), "");
  EXPECT_EQ(refused.checks("ARR-03"), 1);
  const Reply granted = ok(array(Kind::long_int, 536870913));
  EXPECT_EQ(judge_script("set max_heap 8g\n" + trace, {granted, ok(0)}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {granted, ok(0)}).signatures(), "HEAP-14 limit-exceeded");
  EXPECT_EQ(judge_script(trace, {granted}, Ending::crashed).signatures(), "HEAP-14 limit-exceeded, ARR-03 crash");
  EXPECT_EQ(judge_script(trace, {ok(array(Kind::long_int, 1))}).signatures(),
            "HEAP-14 limit-exceeded, ARR-03 wrong-value");
}

TEST(HeapRules, ExhaustionIsLegalOnlyWhereTheHeapMayBeFull) {
  const std::string trace = "set max_heap 64m\nfill_heap 1000 100000";
  const Judged full = judge_script(trace, {thrown(Outcome::out_of_memory, 30000)});
  EXPECT_EQ(full.signatures(), "");
  EXPECT_EQ(full.checks("HEAP-06"), 1);
  EXPECT_EQ(full.checks("HEAP-14"), 1);
  EXPECT_EQ(judge_script(trace, {thrown(Outcome::out_of_memory, 100)}).signatures(), "HEAP-07 needless-exhaustion");
  EXPECT_EQ(judge_script(trace, {ok(100000)}).signatures(), "HEAP-14 limit-exceeded");
  EXPECT_EQ(judge_script(trace, {}, Ending::crashed).signatures(), "HEAP-06 crash");
  EXPECT_EQ(judge_script(trace, {}, Ending::hung).signatures(), "HEAP-06 hang");
}

TEST(HeapRules, BigObjectsMayCostWholeRegions) {
  TargetTraits regions = traits_with_every_capability();
  regions.heap_granule_bytes = 2 * mib;
  const std::string trace = "set max_heap 64m\nfill_heap 270000 1000";
  const std::vector<Reply> an_eighth{thrown(Outcome::out_of_memory, 31)};
  EXPECT_EQ(judge_script(trace, an_eighth, Ending::completed, regions).signatures(), "");
  EXPECT_EQ(judge_script(trace, an_eighth).signatures(), "HEAP-07 needless-exhaustion");
}

TEST(HeapRules, OnlyAConservativeCollectorMayKeepWhatAStalePointerLeadsTo) {
  TargetTraits conservative = traits_with_every_capability();
  conservative.stale_pointers = 4;
  const auto verdicts = [&](const std::string& garbage, std::vector<Reply> replies) {
    const std::string trace = "set max_heap 1m\n" + garbage + "\nnew_array s1 byte[] 1000";
    replies.push_back(thrown(Outcome::out_of_memory));
    EXPECT_EQ(judge_script(trace, replies).signatures(), "HEAP-07 needless-exhaustion") << garbage;
    return judge_script(trace, replies, Ending::completed, conservative).signatures();
  };
  EXPECT_EQ(verdicts("new_array s0 byte[] 400000\ndrop s0", {ok(array(Kind::byte, 400000)), ok()}), "");
  EXPECT_EQ(verdicts("churn byte[] 100000 9", {ok(9, 0)}), "");
  EXPECT_EQ(verdicts("fill_heap 100000 9\nrelease_ballast", {ok(9), ok(9, 900000, 90)}), "");
  EXPECT_EQ(verdicts("new_multi_array s0 byte[][] 1000 10000", {thrown(Outcome::out_of_memory)}), "");
  // Four pointers do not explain a heap full of small, separate objects.
  EXPECT_EQ(verdicts("churn byte[] 1000 900", {ok(900, 0)}), "HEAP-07 needless-exhaustion");
  EXPECT_EQ(verdicts("fill_heap 1000 9\nrelease_ballast", {ok(9), ok(9, 9000, 90)}), "HEAP-07 needless-exhaustion");
}

TEST(HeapRules, TheHeapWorksAgainOnceTheBallastIsReleased) {
  const std::string trace = "set max_heap 1m\nfill_heap 100000 20\nrelease_ballast\nchurn byte[] 1000 3000";
  const Reply filled = thrown(Outcome::out_of_memory, 9);
  const Reply released = ok(9, 900000, 90);
  const Judged right = judge_script(trace, {filled, released, ok(3000, 0)});
  EXPECT_EQ(right.signatures(), "");
  EXPECT_EQ(right.checks("HEAP-07"), 1);
  EXPECT_EQ(judge_script(trace, {filled, released, thrown(Outcome::out_of_memory, 5, 0)}).signatures(),
            "HEAP-07 needless-exhaustion");
  EXPECT_EQ(judge_script(trace, {filled, released, ok(3000, 1)}).signatures(), "OBJ-01 wrong-value");
  EXPECT_EQ(judge_script(trace, {filled, ok(9, 900000, 89)}).signatures(), "HEAP-05 wrong-value");
}

TEST(HeapRules, CapacityMayWaverButNotDwindle) {
  const auto filling = [](std::initializer_list<int> counts, std::int64_t stale_pointers = 0,
                          const std::string& garbage = "") {
    std::vector<Reply> replies;
    if (!garbage.empty()) {
      replies.push_back(thrown(Outcome::out_of_memory));
    }
    for (const int links : counts) {
      replies.push_back(thrown(Outcome::out_of_memory, links));
      replies.push_back(ok(links, links * 10'000, links * (links + 1)));
    }
    TargetTraits traits = traits_with_every_capability();
    traits.stale_pointers = stale_pointers;
    const std::string trace = "set max_heap 1m\n" + garbage + "\nrepeat 6 {\nfill_heap 10000 200\nrelease_ballast\n}";
    return judge_script(trace, replies, Ending::completed, traits).signatures();
  };
  EXPECT_EQ(filling({100, 100, 100, 60, 60, 76}), "");
  // One stale pointer may keep all of an unfinished array of arrays, but only one link of the ballast.
  const std::string unfinished = "new_multi_array s0 byte[][] 16 100000";
  EXPECT_EQ(filling({100, 100, 100, 40, 40, 40}, 4, unfinished), "");
  EXPECT_EQ(filling({100, 100, 100, 40, 40, 40}, 0, unfinished), "HEAP-07 shrinking-capacity");
  EXPECT_EQ(filling({100, 100, 100, 40, 40, 40}, 2), "HEAP-07 shrinking-capacity");
  EXPECT_EQ(filling({100, 100, 100, 60, 55, 50}), "HEAP-07 shrinking-capacity");
}

TEST(HeapRules, AHeapThatNeverCollectsAndDiesOfGarbageFailsToReuseIt) {
  EXPECT_EQ(judge_script("set max_heap 1m\nchurn byte[] 1000 3000", {}, Ending::crashed).signatures(), "HEAP-07 crash");
}

TEST(Judging, ASlowTargetIsNotFailed) {
  const Judged judged = judge_script("fill_heap 1000 100000", {}, Ending::too_slow);
  EXPECT_EQ(judged.signatures(), "");
  EXPECT_TRUE(judged.judgement.abandoned_because);
}

TEST(Judging, AProcessThatOutgrowsItsCeilingIgnoresTheHeapLimitUnlessOtherAreasMayExplainIt) {
  EXPECT_EQ(judge_script("new_array s0 long[] 2000000000", {}, Ending::too_large).signatures(),
            "HEAP-14 limit-ignored");
  const Judged judged = judge_script("fill_metadata 1000000 512 0 1", {}, Ending::too_large);
  EXPECT_EQ(judged.signatures(), "");
  EXPECT_TRUE(judged.judgement.abandoned_because);
}

TEST(Judging, AReplyOfTheWrongLengthIsNeverAPass) {
  for (const std::vector<Reply>& replies : {std::vector<Reply>{}, {ok(1)}, {ok(), ok()}}) {
    EXPECT_EQ(judge_script("drop s0", replies).signatures(), "HEAP-02 malformed-reply");
  }
}

TEST(Judging, EveryRoundOfALoopIsJudgedButCountsOnce) {
  const std::string trace = node_class + "repeat 3 {\nnew s0 C0\n}";
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(new_node), ok(new_node)}).tally.operations, 1);
  EXPECT_EQ(judge_script(trace, {ok(new_node), ok(new_node), ok(0)}).signatures(), "HEAP-05 wrong-value");
}

}  // namespace
}  // namespace jmemcheck::testing
