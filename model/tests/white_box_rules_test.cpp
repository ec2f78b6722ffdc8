// The rules on usage, layout and the inside of a heap, each with a target that does right and one that does not.

#include <gtest/gtest.h>

#include "model/contract/operations/measures.hpp"
#include "model/contract/operations/white_box.hpp"
#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

using op::Space;

TEST(HeapUsageRule, OrdersTheFiguresAndKnowsTheStart) {
  const auto reading = [](Reply reply) {
    return judge_script("set max_heap 64m\nset initial_heap 16m\nread_heap_usage", {std::move(reply)}).signatures();
  };
  EXPECT_EQ(reading(ok(mib, 20 * mib, 62 * mib, 15 * mib)), "");
  EXPECT_EQ(reading(ok(21 * mib, 20 * mib, 62 * mib, 15 * mib)), "HEAP-08 out-of-order");
  EXPECT_EQ(reading(ok(mib, 20 * mib, 80 * mib, 15 * mib)), "HEAP-08 out-of-order");
  EXPECT_EQ(reading(ok(mib, 20 * mib, 62 * mib, 62 * mib)), "HEAP-08 wrong-start");
  EXPECT_EQ(judge_script("fill_heap 1000 1000\nread_heap_usage", {ok(1000), ok(1, 2, mib, 2)}).signatures(),
            "HEAP-08 not-grown");
}

TEST(ExhaustionMessages, AreHotSpots) {
  const auto filling = [](const std::string& message) {
    return judge_script("fill_heap 1000000 100", {{Outcome::out_of_memory, {60}, message}}).signatures();
  };
  EXPECT_EQ(filling("Java heap space: failed reallocation of scalar replaced objects"), "");
  EXPECT_EQ(filling("GC overhead limit exceeded"), "");
  EXPECT_EQ(filling("no memory"), "HEAP-09 wrong-message");
}

TEST(MeasureRule, HoldsAVmToItsReleaseAndFlags) {
  const auto measuring = [](Reply reply, const std::string& flags = "") {
    reply.text = flags;
    return judge_script("class A fields long\nclass B extends A fields int\nmeasure B 0", {reply});
  };
  EXPECT_EQ(measuring(ok(17, 4, 24, 16, 12)).signatures(), "");
  EXPECT_EQ(measuring(ok(11, 4, 32, 16, 24)).signatures(), "");
  EXPECT_EQ(measuring(ok(11, 4, 24, 16, 12)).signatures(), "LAY-05 wrong-layout");
  EXPECT_EQ(measuring(ok(0, 4, 24, 16, 12), "-XX:ObjectAlignmentInBytes=16").signatures(), "LAY-02 unaligned-size");
  EXPECT_EQ(measuring(ok(0, 4, 24, 16, 20)).signatures(), "LAY-01 overlapping-parts");
  EXPECT_EQ(measuring(ok(0, 4, 16, 16, 12)).signatures(), "LAY-01 overlapping-parts");
  EXPECT_EQ(measuring(ok(99, 4, 24, 16, 12)).checks("LAY-05"), 0);
}

// Of an instance of the first class, which has no references.
struct Sight {
  operator Reply() const {
    return ok(young, 0, address, 16, space, handle == 0 ? address : handle, age, hash, type, 0);
  }

  Word young = 0;
  Word address = 800;
  Space space = Space::eden;
  Word age = 0;
  Word handle = 0;
  Word hash = 0;
  Word type = Type::of_class(0).code();
};

std::string seeing_twice(Sight before, Sight after) {
  return judge_script("set tenuring_age 1\nclass A fields int\nnew s0 A\nlocate s0\ncollect_young\nlocate s0",
                      {ok(instance(0)), before, ok().collected(), after})
      .signatures();
}

TEST(LocateRule, ReadsTheHeader) {
  const Sight promoted{1, 80, Space::old};
  EXPECT_EQ(seeing_twice({}, promoted), "");
  EXPECT_EQ(seeing_twice({.address = 804}, promoted), "LAY-02 unaligned-address");
  EXPECT_EQ(seeing_twice({.hash = 5}, promoted), "OBJ-13 early-hash");
  EXPECT_EQ(seeing_twice({.type = 7}, promoted), "LAY-01 wrong-header");
}

TEST(LocateRule, FollowsASurvivorThroughTheSpaces) {
  const Sight survivor{0, 400, Space::first_survivor, 1};
  EXPECT_EQ(seeing_twice({}, {1, 400, Space::first_survivor, 1}), "");
  EXPECT_EQ(seeing_twice({}, {1, 400, Space::first_survivor, 0}), "HEAP-11 wrong-ageing");
  EXPECT_EQ(seeing_twice({}, {.young = 1}), "HEAP-11 wrong-ageing");
  EXPECT_EQ(seeing_twice(survivor, {1, 1600, Space::second_survivor, 2}), "HEAP-11 wrong-ageing");
  EXPECT_EQ(seeing_twice({0, 80, Space::old}, {1, 96, Space::old}), "HEAP-11 old-object-moved");
}

TEST(LocateRule, WantsAHandleToStay) {
  EXPECT_EQ(seeing_twice({.handle = 9000}, {1, 80, Space::old, 0, 9000}), "");
  EXPECT_EQ(seeing_twice({.handle = 9000}, {1, 80, Space::old, 0, 9008}), "LAY-04 wrong-reference");
}

TEST(FreeListRule, WantsBlocksApartAndPromotionsInsideThem) {
  EXPECT_EQ(judge_script("read_free_lists", {ok(0, 1, 0, 64, 32, 2, 0, 16, 32, 48)}).signatures(), "");
  EXPECT_EQ(judge_script("read_free_lists", {ok(0, 1, 0, 64, 32, 2, 0, 16, 8, 24)}).signatures(), "ALLOC-02 overlap");
  const auto promoting_to = [](Word address) {
    return judge_script("class A fields int\nnew s0 A\nlocate s0\nread_free_lists\ncollect_young\nlocate s0",
                        {ok(instance(0)), Sight{}, ok(0, 0, 0, 64, 48, 1, 16, 32), ok(), Sight{1, address, Space::old}})
        .signatures();
  };
  EXPECT_EQ(promoting_to(16), "");
  EXPECT_EQ(promoting_to(64), "");
  EXPECT_EQ(promoting_to(24), "ALLOC-02 not-free");
}

TEST(RaceRule, WantsBuffersApart) {
  const auto racing = [](Word second_start) {
    return judge_script("race_allocations 2 0 0", {ok(0, 0, 0, 0, 0, 64, second_start, 128, 1, 0, 0, 0, 0, 0)})
        .signatures();
  };
  EXPECT_EQ(racing(64), "");
  EXPECT_EQ(racing(56), "ALLOC-03 shared-memory");
}

}  // namespace
}  // namespace jmemcheck::testing
