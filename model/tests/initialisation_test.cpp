#include "model/contract/operations/initialisation.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing::initialisation {
namespace {

Word began(int type, int thread = 0) { return Event{EventKind::initialiser_began, type, 0, thread}.encode(); }
Word ended(int type, int thread = 0) { return Event{EventKind::initialiser_ended, type, 0, thread}.encode(); }
Word gave(int type, int value, int thread = 0) { return Event{EventKind::use_completed, type, value, thread}.encode(); }
Word arrived(int thread) { return Event{EventKind::arrived, 0, 0, thread}.encode(); }
Word throwing(ThrowableKind kind, int thread = 0) {
  return Event{EventKind::throwing, 0, static_cast<int>(kind), thread}.encode();
}
Word caught(Caught throwable, int thread = 0) {
  return Event{EventKind::caught, 0, throwable.encode(), thread}.encode();
}

TEST(Initialisation, ARecursiveRequestSeesDefaultsAndConstants) {
  const std::string trace =
      "scripted A\n scripted B extends A\n static A get(B) get_constant(B)\n static B assign\n use get(B)";
  const auto with = [&](int variable, int constant) {
    return judge_script(
        trace, {ok(began(0), gave(1, variable), gave(1, constant), ended(0), began(1), ended(1), gave(1, 1001))});
  };
  EXPECT_EQ(with(0, 2001).signatures(), "");
  EXPECT_EQ(with(0, 2001).checks("INIT-01"), 2);
  EXPECT_EQ(with(1001, 2001).signatures(), "INIT-01 wrong-value");
  EXPECT_EQ(with(0, 0).signatures(), "INIT-01 wrong-value");
  EXPECT_EQ(judge_script(trace, {}, Ending::hung).signatures(), "INIT-04 hang");
}

TEST(Initialisation, OnlyAnActiveUseOfTheDeclaringClassInitialises) {
  const std::string classes = "scripted A\n scripted B extends A\n";
  EXPECT_EQ(judge_script(classes + "use array(A)", {ok(gave(0, 0))}).checks("INIT-02"), 1);
  EXPECT_EQ(judge_script(classes + "use array(A)", {ok(began(0), ended(0), gave(0, 0))}).signatures(),
            "INIT-02 wrong-event");
  EXPECT_EQ(judge_script(classes + "use invoke(A)", {ok(gave(0, 0))}).signatures(), "INIT-02 wrong-event");
  EXPECT_EQ(
      judge_script(classes + "use get(A,via=B)", {ok(began(0), ended(0), began(1), ended(1), gave(0, 0))}).signatures(),
      "INIT-02 wrong-event");
  EXPECT_EQ(judge_script(classes + "use get(A)\n use get(A)",
                         {ok(began(0), ended(0), gave(0, 0)), ok(began(0), ended(0), gave(0, 0))})
                .signatures(),
            "INIT-04 wrong-event");
}

TEST(Initialisation, AnErroneousInterfaceWithoutDefaultMethodsLeavesItsImplementersUsable) {
  const std::string trace =
      "scripted A interface\n scripted B implements A\n static A throw(error)\n use get(A)\n use get(B)";
  const Reply failure = ok(began(0), throwing(ThrowableKind::error), caught({ThrowableKind::error}));
  EXPECT_EQ(judge_script(trace, {failure, ok(began(1), ended(1), gave(1, 0))}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {failure, ok(caught({ThrowableKind::no_class_def_found}))}).signatures(),
            "INIT-02 failure-spreads");
}

TEST(Initialisation, NewOnAnAbstractClassMayInitialiseItOrNot) {
  const std::string trace = "scripted A abstract\n use new_abstract(A)\n use get(A)";
  const Word refusal = caught({ThrowableKind::instantiation});
  EXPECT_EQ(judge_script(trace, {ok(refusal), ok(began(0), ended(0), gave(0, 0))}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {ok(began(0), ended(0), refusal), ok(gave(0, 0))}).signatures(), "");
  EXPECT_EQ(judge_script(trace, {ok(began(0), ended(0), gave(0, 0))}).signatures(), "OBJ-04 wrong-event");
}

TEST(Initialisation, AnUnscriptedOutOfMemoryErrorEndsTheJudgingOfEvents) {
  const Word exhaustion = caught({ThrowableKind::out_of_memory});
  const Judged lost = judge_script("scripted A\n use get(A)\n use get(A)",
                                   {ok(exhaustion), ok(caught({ThrowableKind::no_class_def_found}))});
  EXPECT_EQ(lost.signatures(), "");
  EXPECT_EQ(lost.checks("INIT-02") + lost.checks("INIT-06"), 0);
  EXPECT_EQ(judge_script("scripted A\n static A throw(out_of_memory)\n use get(A)\n use get(A)",
                         {ok(began(0), throwing(ThrowableKind::out_of_memory), exhaustion), ok(gave(0, 0))})
                .signatures(),
            "INIT-06 wrong-event");
}

TEST(Initialisation, EitherThreadMayWinARaceAndTheOtherWaits) {
  const std::string trace = "scripted A\n static A assign\n race 2 get(A) get(A) get(A)";
  for (const int winner : {1, 2}) {
    const int loser = 3 - winner;
    const auto with = [&](auto... rest) {
      return judge_script(trace, {ok(arrived(1), arrived(2), began(0, winner), rest...)});
    };
    const Judged right = with(ended(0, winner), gave(0, 1000, loser), gave(0, 1000, winner));
    EXPECT_EQ(right.signatures(), "");
    EXPECT_EQ(right.checks("INIT-04"), 2);
    EXPECT_EQ(with(gave(0, 1000, loser), ended(0, winner), gave(0, 1000, winner)).signatures(), "INIT-04 no-wait");
    EXPECT_EQ(with(ended(0, winner), gave(0, 0, loser), gave(0, 1000, winner)).signatures(), "INIT-04 wrong-value");
    EXPECT_EQ(with(began(0, loser)).signatures(), "INIT-04 wrong-event");
  }
}

TEST(Initialisation, AThreadThatWaitsForAFailureWakesToNoClassDefFoundError) {
  const std::string trace = "scripted A\n scripted B extends A\n static A throw(checked)\n race 2 get(B) get(B) get(B)";
  const Caught wrapped{ThrowableKind::checked, true};
  const auto with = [&](Caught winners, Caught waiters) {
    return judge_script(trace, {ok(arrived(2), began(0, 2), arrived(1), throwing(ThrowableKind::checked, 2),
                                   caught(waiters, 1), caught(winners, 2))})
        .signatures();
  };
  EXPECT_EQ(with(wrapped, {ThrowableKind::no_class_def_found}), "");
  EXPECT_EQ(with(wrapped, wrapped), "INIT-06 wrong-value");
  EXPECT_EQ(with({ThrowableKind::checked}, {ThrowableKind::no_class_def_found}), "INIT-05 wrong-value");
  EXPECT_EQ(judge_script(trace, {}, Ending::hung).signatures(), "INIT-06 hang");
}

TEST(Initialisation, ScriptsSurviveTheirTextForm) {
  const std::string text = R"(jmemcheck-trace 1
set max_heap 64m
scripted K0 interface default_method serializable
scripted K1 abstract no_initialiser
scripted K2 overrides extends K1 implements K0
static K0 try:new(K2) assign throw(plain)
constructor K1 call collect get_constant(K0,via=K2)

race 3 get(K2) invoke(K1,via=K2) new_abstract(K0)
construct s1 s0 K2
)";
  const Trace trace = parse_trace(text, "text");
  EXPECT_EQ(parse_trace(format_trace(trace), "copy"), trace);
  EXPECT_THAT(format_trace(trace), ::testing::EndsWith(text.substr(text.find("scripted"))));
  EXPECT_TRUE(trace.needs().has(Capability::default_methods));
}

TEST(Initialisation, TheReaderNamesWhatNoClassFileCouldExpress) {
  const std::map<std::string, std::string> refusals{
      {"use get(C)", "'c': no such scripted class"},
      {"use get(A,via=I)", "inherits the member"},
      {"use put(I)", "not an interface"},
      {"use new(I)", "takes new_abstract"},
      {"use new_abstract(A)", "takes an abstract class"},
      {"use assign", "only in a script"},
      {"use get(", "in brackets"},
      {"use fetch(A)", "'fetch': expected a step"},
      {"static A call", "only a constructor"},
      {"static A throw(up)", "kind of throwable"},
      {"static A try:assign", "can be tried"},
      {"static", "should follow"},
      {"constructor A new(A)", "never end"},
      {"constructor I assign", "no constructor"},
      {"constructor A call call call call call call call call call", "at most 8 steps"},
      {"scripted A", "name of its own"},
      {"scripted B extends I", "superclass is an interface"},
      {"scripted B extends", "expected a flag"},
      {"scripted B implements I I", "each once"},
  };
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { parse_trace("jmemcheck-trace 1\nscripted A\nscripted I interface\n" + refusal.first, "t"); },
                ::testing::ThrowsMessage<TraceError>(
                    ::testing::AllOf(::testing::StartsWith("t:4: "), ::testing::HasSubstr(refusal.second))));
  }
}

}  // namespace
}  // namespace jmemcheck::testing::initialisation
