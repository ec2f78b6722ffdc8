// The rules of the method area: what they leave to the target, and the faults that no planted one stands for.

#include <gtest/gtest.h>

#include "model/contract/operations/classes.hpp"
#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

Reply refused_after(std::string message, Word done) { return {Outcome::out_of_memory, {done}, std::move(message)}; }

// s0 is the parent of s1, which has defined s2. Then s0 defines the class that s2 is going to use, as s3.
const std::string late_class = "new_loader s0 s0\nnew_loader s1 s0\ndefine_class s2 s1 0 1\ndefine_class s3 s0 1 2\n";

std::string after_late_class(const std::string& statements, std::vector<Reply> replies) {
  replies.insert(replies.begin(), 4, ok(foreign_in()));
  return judge_script(late_class + statements, replies).signatures();
}

TargetTraits with_metadata_in(Capability form) {
  return {.capabilities = {Capability::objects, Capability::class_loading, Capability::metadata_limit, form,
                           Capability::hotspot_conventions},
          .own_metadata_bytes = 8 * mib};
}

TEST(ClassRules, ResolutionMayBeEagerOrLazyButIsFinal) {
  const std::string twice = "resolve s4 s2 1 0\nresolve s4 s2 1 0";
  const Reply found = ok(1, 0, foreign_in(3));
  const Reply missing = thrown(Outcome::no_class_def_found);
  EXPECT_EQ(after_late_class(twice, {found, found}), "");
  EXPECT_EQ(after_late_class(twice, {missing, missing}), "");
  EXPECT_EQ(after_late_class(twice, {missing, found}), "CP-03 wrong-outcome");
  EXPECT_EQ(after_late_class(twice, {found, missing}), "CP-02 wrong-outcome");
}

TEST(ClassRules, ALoaderMayHaveRecordedItsParentsClass) {
  EXPECT_EQ(after_late_class("define_class s4 s1 1 0", {thrown(Outcome::linkage)}), "");
  EXPECT_EQ(after_late_class("define_class s4 s1 2 0", {thrown(Outcome::linkage)}), "META-02 wrong-outcome");
}

TEST(ClassRules, ACalleeUsesItsOwnPool) {
  const Word caller = op::class_constant(0, 1, Kind::long_int);
  const Word callee = op::class_constant(1, 2, Kind::long_int);
  EXPECT_EQ(after_late_class("resolve s4 s2 1 2", {ok(1, callee + 2 * caller, foreign_in(3))}), "");
  EXPECT_EQ(after_late_class("resolve s4 s2 1 2", {ok(1, 3 * caller, foreign_in(3))}), "STK-10 wrong-value");
}

TEST(ClassRules, ThreadsShareStatics) {
  const std::string statements = "put_static s2 int 7\non_thread 0 {\nget_static s2 int\n}";
  EXPECT_EQ(after_late_class(statements, {ok(), ok(), ok(7), ok()}), "");
  EXPECT_EQ(after_late_class(statements, {ok(), ok(), ok(0), ok()}), "META-01 wrong-value");
}

TEST(ClassRules, AClassMayGoOnlyWhenNothingLeadsToIt) {
  const std::string watched = "watch_class 0 s3\ndrop s3\ndrop s0\ndrop s1\n";
  EXPECT_EQ(after_late_class(watched + "is_loaded 0", {ok(), ok(), ok(), ok(), ok(0)}), "META-06 unloaded");
  for (const int loaded : {0, 1}) {
    EXPECT_EQ(after_late_class(watched + "drop s2\nis_loaded 0", {ok(), ok(), ok(), ok(), ok(), ok(loaded)}), "");
  }
}

TEST(MetadataRules, TheErrorNamesTheLimit) {
  const auto judged = [](const char* message) {
    return judge_script("set max_permanent 16m\nfill_metadata 1000 4096 0 16", {refused_after(message, 200)},
                        Ending::completed, with_metadata_in(Capability::permanent_generation));
  };
  EXPECT_EQ(judged("PermGen space").signatures(), "");
  EXPECT_EQ(judged("PermGen space").checks("META-05"), 1);
  EXPECT_EQ(judged("Metaspace").signatures(), "META-10 wrong-message");
  EXPECT_EQ(judged("Java heap space").signatures(), "META-10 wrong-message");
}

TEST(MetadataRules, ReleasedRoomComesBack) {
  const auto refill = [](Word classes) {
    const std::string fill = "fill_metadata 1000 4096 0 16\n";
    return judge_script("set max_metaspace 16m\n" + fill + "release_metadata\n" + fill,
                        {refused_after("Metaspace", 200), ok(), refused_after("Metaspace", classes)}, Ending::completed,
                        with_metadata_in(Capability::metaspace_limit))
        .signatures();
  };
  EXPECT_EQ(refill(154), "");
  EXPECT_EQ(refill(80), "META-07 shrunken-capacity");
}

TEST(MetadataRules, ALoaderMayKeepTheRoomOfRefusedClassesButMustReuseIt) {
  const auto runs_out_at_last = [](const std::string& statements) {
    std::vector<Reply> replies(1001, thrown(Outcome::class_format));
    replies.front() = ok(foreign_in());
    replies.back() = {Outcome::out_of_memory, {}, "Metaspace"};
    return judge_script("set max_metaspace 16m\nnew_loader s0 s0\n" + statements, replies, Ending::completed,
                        with_metadata_in(Capability::metaspace_limit))
        .signatures();
  };
  EXPECT_EQ(runs_out_at_last("repeat 1000 {\ndefine_damaged s0 0 2 0\n}"), "META-07 needless-exhaustion");
  EXPECT_EQ(runs_out_at_last("repeat 500 {\ndefine_damaged s0 0 2 0\ndefine_damaged s0 0 8 0\n}"), "");
  EXPECT_EQ(runs_out_at_last("repeat 999 {\ndefine_damaged s0 0 2 0\n}\nnew_loader s1 s1"), "");
}

TEST(MetadataRules, MetaspaceIsUnlimitedAndOutsideTheHeap) {
  for (const char* message : {"Metaspace", "Java heap space"}) {
    EXPECT_EQ(judge_script("fill_metadata 1100 8192 0 16", {refused_after(message, 900)}, Ending::completed,
                           with_metadata_in(Capability::metaspace_limit))
                  .signatures(),
              "META-08 needless-exhaustion");
  }
}

}  // namespace
}  // namespace jmemcheck::testing
