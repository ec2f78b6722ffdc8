// Targets that the handshake has found wanting: one fault must not be charged to every requirement that meets it.

#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

TargetTraits other_vm(Exhaustion exhaustion) {
  TargetTraits traits = traits_with_every_capability();
  traits.capabilities =
      traits.capabilities.without({Capability::hotspot, Capability::hotspot_conventions, Capability::direct_limit});
  traits.exhaustion = exhaustion;
  return traits;
}

Judged judge_on(Exhaustion exhaustion, const std::string& statements, const std::vector<Reply>& replies) {
  return judge_script("set max_heap 16m\n" + statements, replies, Ending::completed, other_vm(exhaustion));
}

TEST(DeficientTargets, AnOverflowingArrayIsNotTheFaultOfALimitThatHolds) {
  const std::string request = "new_array s0 long[] 536870913";
  const Reply granted = ok(array(Kind::long_int, 536870913));
  EXPECT_EQ(judge_on(Exhaustion::thrown, request, {granted}).signatures(), "ARR-03 granted");
  EXPECT_EQ(judge_on(Exhaustion::absent, request, {granted}).signatures(), "HEAP-14 limit-exceeded");
}

TEST(DeficientTargets, GarbageProvesNoReuseWhereTheLimitIsIgnored) {
  const std::string churn = "churn byte[] 1000 40000";
  EXPECT_EQ(judge_on(Exhaustion::thrown, churn, {ok(40000, 0)}).checks("HEAP-07"), 1);
  EXPECT_EQ(judge_on(Exhaustion::absent, churn, {ok(40000, 0)}).checks("HEAP-07"), 0);
}

TEST(DeficientTargets, ADeathByExhaustionIsChargedOnlyToExhaustion) {
  const auto death = [](Exhaustion exhaustion, const std::string& statement, std::string_view output) {
    return judge_script("set max_heap 16m\n" + statement, {}, Ending::crashed, other_vm(exhaustion), output)
        .signatures();
  };
  constexpr std::string_view last_words = "Terminating due to java.lang.OutOfMemoryError";
  EXPECT_EQ(death(Exhaustion::fatal, "fill_heap 1000 40000", last_words), "HEAP-06 crash");
  EXPECT_EQ(death(Exhaustion::fatal, "churn byte[] 1000 40000", last_words), "HEAP-07 crash");
  EXPECT_EQ(death(Exhaustion::fatal, "grow_soft_cache 1000 40000", last_words), "");
  EXPECT_EQ(death(Exhaustion::fatal, "grow_soft_cache 1000 40000", "assertion failed"), "REF-03 crash");
  EXPECT_EQ(death(Exhaustion::thrown, "grow_soft_cache 1000 40000", last_words), "REF-03 crash");
}

TEST(DeficientTargets, AGapInTheClassLibraryEndsTheCaseWithoutAFinding) {
  const Judged gap =
      judge_on(Exhaustion::thrown, "allocate_direct s0 1", {{Outcome::no_such_method, {}, "java/nio/Buffer.limit"}});
  EXPECT_EQ(gap.signatures(), "");
  EXPECT_TRUE(gap.judgement.abandoned_because);
  EXPECT_EQ(
      judge_on(Exhaustion::thrown, "allocate_direct s0 1", {{Outcome::no_such_method, {}, "L0.own"}}).signatures(),
      "DIR-01 wrong-outcome");
}

TEST(DeficientTargets, ANegativeCapacityIsNoMatterOfLimits) {
  for (const Reply& reply : {thrown(Outcome::out_of_memory), ok(foreign_in(), -1, 0, -1, 1, 1)}) {
    EXPECT_EQ(judge_on(Exhaustion::thrown, "allocate_direct s0 -1", {reply}).signatures(), "DIR-01 negative-capacity");
  }
}

TEST(DeficientTargets, DeadBuffersMustPassAnyLimitThatTheVmMayHaveOfItsOwn) {
  EXPECT_EQ(judge_on(Exhaustion::thrown, "churn_direct 100000 400", {ok(400, 0)}).checks("DIR-04"), 0);
  EXPECT_EQ(judge_on(Exhaustion::thrown, "churn_direct 100000 3000", {ok(3000, 0)}).checks("DIR-04"), 1);
  EXPECT_EQ(judge_on(Exhaustion::thrown, "churn_direct 100000 3000", {{Outcome::out_of_memory, {671, 0}}}).signatures(),
            "DIR-04 needless-exhaustion");
}

}  // namespace
}  // namespace jmemcheck::testing
