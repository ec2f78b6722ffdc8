// What no planted fault reaches, and the legal behaviour that only real JVMs show.
#include <gtest/gtest.h>

#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

// A trace and its replies, written step by step.
class ReferenceScript {
 public:
  static Word foreign(int slot = ReferenceView::no_slot) { return ReferenceView{foreign_type, 0, slot}.encode(); }
  static Word boxed(int slot = ReferenceView::no_slot) { return array(Kind::reference, 1, slot); }

  ReferenceScript& then(const std::string& statement, Reply reply = ok()) {
    text_ += statement + "\n";
    replies_.push_back(std::move(reply));
    return *this;
  }
  ReferenceScript& box(const std::string& slot) { return then("new_array " + slot + " Object[] 1", ok(boxed())); }
  ReferenceScript& make(const std::string& statement) { return then(statement, ok(foreign())); }

  Judged judged(CapabilitySet lacking = {}, std::int64_t stale_pointers = 0) const {
    TargetTraits traits = traits_with_every_capability();
    traits.stale_pointers = stale_pointers;
    traits.capabilities = traits.capabilities.without(lacking);
    return judge_script(text_, replies_, Ending::completed, traits);
  }
  std::string findings(CapabilitySet lacking = {}) const { return judged(lacking).signatures(); }

 private:
  std::string text_;
  std::vector<Reply> replies_;
};

using Steps = ReferenceScript;

// s1 and s2 refer to one object, which nothing else holds.
Steps two_references(const std::string& first, const std::string& second) {
  return Steps().box("s0").make(first + " s1 s0 0").make(second + " s2 s0 0").then("drop s0");
}

TEST(ReferenceRules, WeakReferencesToOneObjectAreClearedTogether) {
  const Steps start = two_references("new_weak", "new_weak");
  const Reply there = ok(Steps::boxed());
  EXPECT_EQ(Steps(start).then("get_referent s3 s1", ok(0)).then("get_referent s3 s2", there).findings(),
            "REF-02 outlasted-death");
  EXPECT_EQ(Steps(start).then("get_referent s3 s1", there).then("get_referent s4 s2", ok(0)).findings(),
            "REF-02 outlasted-death");
  // Here the object lapses again between the two reads.
  EXPECT_EQ(Steps(start)
                .then("get_referent s3 s1", there)
                .then("get_referent s3 s1", ok(Steps::boxed(3)))
                .then("drop s3")
                .then("get_referent s4 s2", ok(0))
                .findings(),
            "");
}

TEST(ReferenceRules, WeakReferencesToWhatLeadsToAnObjectGoWithItsOwn) {
  Steps start;
  start.box("s0").box("s3").then("put_element_ref s3 0 s0").make("new_weak s1 s0 0").make("new_weak s2 s3 0");
  start.then("drop s0").then("drop s3");
  EXPECT_EQ(Steps(start).then("get_referent s3 s1", ok(0)).then("get_referent s3 s2", ok(Steps::boxed())).findings(),
            "REF-02 outlasted-death");
  EXPECT_EQ(Steps(start).then("get_referent s3 s2", ok(0)).then("get_referent s3 s1", ok(Steps::boxed())).findings(),
            "");
}

TEST(ReferenceRules, BeforeJava9APhantomsReferentMayComeBackThroughItsOwnQueue) {
  const CapabilitySet java_9{Capability::clearing_enqueue};
  const auto arrival = [](Word serial, int slot = ReferenceView::no_slot) {
    return ok(serial, Steps::foreign(slot), 0, 0);
  };
  Steps held;
  held.box("s0").make("new_weak s1 s0 2").make("new_phantom s2 s1 1").then("drop s0");
  EXPECT_EQ(Steps(held).then("poll_queue s3 1", arrival(2, 2)).findings(java_9), "REF-04 still-reachable");

  Steps back(held);
  back.then("drop s1").then("poll_queue s1 2", arrival(1)).then("poll_queue s3 1", arrival(2, 2));
  EXPECT_EQ(back.findings(java_9), "");
  EXPECT_EQ(back.findings(), "REF-04 still-reachable");

  Steps later(held);
  later.then("drop s1").then("poll_queue s3 1", arrival(2, 2)).then("poll_queue s1 2", arrival(1));
  later.make("new_weak s4 s1 0").then("drop s1").then("get_referent s1 s4", ok(Steps::foreign()));
  EXPECT_EQ(later.findings(java_9), "");
  EXPECT_EQ(later.findings(), "REF-04 outlasted-death");
}

TEST(ReferenceRules, AWeakReferenceOutlastsASoftOne) {
  const Steps start = two_references("new_soft", "new_weak");
  EXPECT_EQ(Steps(start).then("get_referent s3 s2", ok(0)).then("get_referent s3 s1", ok(Steps::boxed())).findings(),
            "REF-01 outlasted-death");
  // The soft one was cleared in a lapse that is over.
  EXPECT_EQ(Steps(start).then("get_referent s3 s2", ok(Steps::boxed())).then("get_referent s4 s1", ok(0)).findings(),
            "");
}

TEST(ReferenceRules, AReferenceThatOnlyAFinaliserHeldMayOutlastTheOthers) {
  Steps steps = two_references("new_weak", "new_weak");
  steps.make("new_finalisable s2 s2 1 0").then("drop s2");
  steps.then("take_resurrected s2", ok(1, Steps::foreign(), 1, 1, Steps::foreign(), 0, 0));
  steps.then("get_payload s2 s2", ok(Steps::foreign())).then("get_referent s3 s2", ok(Steps::boxed()));
  EXPECT_EQ(steps.then("get_referent s4 s1", ok(0)).findings(), "");
}

TEST(ReferenceRules, AFinaliserMayRunAfterAnotherHasResurrectedItsObject) {
  Steps steps;
  steps.make("new_finalisable s0 s9 0 0").make("new_finalisable s0 s0 1 0").then("drop s0");
  steps.then("take_resurrected s0", ok(2, Steps::foreign(), 2, 1, Steps::foreign(), 0, 0));
  EXPECT_EQ(steps.then("await_finalisers", ok(1, 1, 1, 1, 0, 0, 0)).findings(), "");
}

TEST(ReferenceRules, ClearingComesTooLateOnlyIfTheReferentHadLapsed) {
  const auto findings = [](const std::string& dropped) {
    Steps steps;
    steps.box("s0").make("new_weak s1 s0 1").then("drop " + dropped).then("clear_reference s1");
    return steps.then("poll_queue s2 1", ok(1, Steps::foreign(1), 0, 0)).findings();
  };
  EXPECT_EQ(findings("s0"), "");
  EXPECT_EQ(findings("s9"), "REF-06 enqueued-after-clear");
}

TEST(ReferenceRules, EnqueueClearsFromJava9On) {
  Steps steps;
  steps.box("s0").make("new_weak s1 s0 1").then("enqueue_reference s1", ok(1));
  steps.then("get_referent s2 s1", ok(Steps::boxed(0)));
  EXPECT_EQ(steps.findings(), "REF-06 not-cleared");
  EXPECT_EQ(steps.findings({Capability::clearing_enqueue}), "");
}

TEST(ReferenceRules, QueuesGiveOnlyTheirOwnAndOnlyOnce) {
  Steps start;
  start.box("s0").make("new_weak s1 s0 1").then("drop s0");
  const Reply arrival = ok(1, Steps::foreign(1), 0, 0);
  EXPECT_EQ(Steps(start).then("poll_queue s2 2", arrival).findings(), "REF-05 wrong-queue");
  EXPECT_EQ(Steps(start).then("poll_queue s2 1", arrival).then("poll_queue s2 1", arrival).findings(),
            "REF-05 enqueued-twice");
  EXPECT_EQ(Steps(start).then("poll_queue s2 1", ok(0, 0, 0, 1)).findings(), "REF-06 called-by-collector");
}

TEST(ReferenceRules, AFenceIsCheckedWhereAnObjectWithoutOneDies) {
  EXPECT_EQ(Steps().then("fence_in_hot_code 9", ok(0, 0)).judged().checks("REF-07"), 0);
  EXPECT_EQ(Steps().then("fence_in_hot_code 9", ok(0, 1)).judged().checks("REF-07"), 1);
  EXPECT_EQ(Steps().then("fence_in_hot_code 9", ok(1, 1)).findings(), "REF-07 fence-ignored");
}

TEST(ReferenceRules, AFewStalePointersAreNoFault) {
  EXPECT_EQ(Steps().then("abandon_weakly 32 8 0", ok(0, 28)).findings(), "");
  EXPECT_EQ(Steps().then("abandon_weakly 32 8 0", ok(0, 16)).findings(), "REF-08 not-cleared");
  EXPECT_EQ(Steps().then("abandon_weakly 32 8 0", ok(0, 0)).findings({Capability::explicit_collection}), "");
  const auto after_exhaustion = [](int uncleared) {
    Steps steps;
    steps.then("grow_soft_cache 1000 64", ok(64, 64, 0))
        .then("fill_heap 100000 999", thrown(Outcome::out_of_memory, 600));
    return steps.then("release_soft_cache", ok(uncleared, 0)).findings();
  };
  EXPECT_EQ(after_exhaustion(4), "");
  EXPECT_EQ(after_exhaustion(32), "REF-03 not-cleared");
}

TEST(ReferenceRules, WhatDeclaredStalePointersMayKeepNeitherPassesNorFails) {
  const auto clearing = [](int cleared) {
    return Steps().then("abandon_weakly 32 8 0", ok(0, cleared)).judged({}, 16);
  };
  EXPECT_EQ(clearing(28).checks("REF-08"), 1);
  EXPECT_EQ(clearing(16).checks("REF-08"), 0);
  EXPECT_EQ(clearing(16).signatures(), "");
  EXPECT_EQ(clearing(15).signatures(), "REF-08 not-cleared");
}

TEST(ReferenceRules, OnlyWhatOutlastsAnOutOfMemoryErrorExcusesOne) {
  const auto holding = [](const std::string& creation) {
    Steps steps;
    steps.then("new_array s0 byte[] 40000000", ok(array(Kind::byte, 40'000'000))).make(creation).then("drop s0");
    return steps;
  };
  const auto findings = [](Steps steps, CapabilitySet lacking = {}) {
    return steps.then("new_array s2 byte[] 9", thrown(Outcome::out_of_memory)).findings(lacking);
  };
  const std::string needless = "HEAP-07 needless-exhaustion";
  EXPECT_EQ(findings(holding("new_soft s1 s0 0")), needless);
  EXPECT_EQ(findings(holding("new_phantom s1 s0 1")), needless);
  EXPECT_EQ(findings(holding("new_phantom s1 s0 1"), {Capability::clearing_enqueue}), "");

  Steps finalisable = holding("new_finalisable s0 s0 0 0");
  EXPECT_EQ(findings(finalisable), "");
  EXPECT_EQ(findings(finalisable.then("await_finalisers", ok(1, 1, 1, 1, array(Kind::byte, 40'000'000), 0, 0))), "");
  EXPECT_EQ(findings(finalisable.then("await_finalisers", ok(1, 1, 0, 0))), needless);
}

// Judged exactly, each of these reads would walk the whole array.
TEST(ReferenceRules, ManyReturnsOfALargeGraphAreJudgedQuicklyAndLaterFaultsStillFound) {
  constexpr int rounds = 100'000;
  std::vector<Reply> replies{ok(array(Kind::reference, 100'000)), ok(100'000), ok(Steps::foreign())};
  for (int round = 0; round < rounds; ++round) {
    replies.insert(replies.end(), {ok(), ok(array(Kind::reference, 100'000))});
  }
  replies.insert(replies.end(), {ok(Steps::foreign()), ok(0)});
  const Judged judged = judge_script(
      "class C0\nnew_array s0 Object[] 100000\npopulate s0 0 100000 C0\nnew_weak s1 s0 0\n"
      "repeat 100000 {\ndrop s0\nget_referent s0 s1\n}\nnew_weak s1 s0 0\nget_referent s2 s1\n",
      replies);
  EXPECT_EQ(judged.signatures(), "REF-01 still-reachable");
}

}  // namespace
}  // namespace jmemcheck::testing
