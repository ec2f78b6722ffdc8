#include <gmock/gmock.h>

#include <algorithm>

#include "model/contract/operations/initialisation.hpp"
#include "model/contract/text/trace_text.hpp"
#include "model/oracle/oracle.hpp"
#include "properties/shrinking/shrinkable_trace.hpp"
#include "sut/targets/registry/open_target.hpp"

namespace jmemcheck::scripts_test {
namespace {

Trace family_trace() {
  return parse_trace(R"(jmemcheck-trace 1
set max_heap 16m
scripted Face interface default_method
scripted Base abstract
scripted Middle no_initialiser extends Base
scripted Leaf overrides serializable extends Middle implements Face
scripted Doomed
static Base get_constant(Leaf) try:new_abstract(Face) assign
static Leaf get(Base,via=Leaf) new(Leaf) assign
static Doomed array(Face) throw(plain)
constructor Base call assign
constructor Leaf assign collect

new_array s0 int[] 3
use literal(Leaf)
construct s1 s0 Leaf
race 3 get(Doomed) new(Doomed) put(Base)
deserialise Leaf
construct_until_full 3000
)",
                     "family");
}

TEST(Scripts, ReachEveryRequirementOnTheNativeRuntimeAndOnAJvm) {
  const Trace trace = family_trace();
  for (const std::string name : {"native", "jvm"}) {
    const auto target = open_target(name);
    Tally tally;
    target->execute({&trace, 1}, [&](std::size_t, const Execution& execution) {
      for (const Violation& violation :
           model::judge(trace, target->description().traits, execution, tally).violations) {
        ADD_FAILURE() << name << ": expected " << violation.expected << ", observed " << violation.observed;
      }
    });
    for (const std::string_view id : {"INIT-01", "INIT-02", "INIT-03", "INIT-04", "INIT-05", "INIT-06", "OBJ-03",
                                      "OBJ-04", "OBJ-05", "OBJ-06", "OBJ-07", "OBJ-11"}) {
      EXPECT_GT(tally.checks_of(Requirement::named(id)), 0) << id << " on " << name;
    }
  }
}

TEST(Scripts, ShrinkToTheClassesAndStepsThatAFailureNeeds) {
  const Trace shrunk = shrink(family_trace(), default_shrink_budget, [](const Trace& candidate) {
    EXPECT_EQ(parse_trace(format_trace(candidate), "candidate"), candidate);
    const auto calls = [](const ScriptedClass& type) { return std::ranges::count(type.constructor, Step{Verb::call}); };
    return std::ranges::any_of(candidate.operations, [&](const Operation& operation) {
      if (!operation.is<op::Deserialise>()) {
        return false;
      }
      std::optional<int> type = operation.as<op::Deserialise>().type.index;
      while (type && calls(candidate.scripted[*type]) == 0) {
        type = candidate.scripted[*type].superclass;
      }
      return type.has_value();
    });
  });
  EXPECT_THAT(format_trace(shrunk),
              ::testing::EndsWith("16m\nscripted K0\nscripted K1 extends K0\nconstructor K0 call\n\ndeserialise K1\n"));
}

}  // namespace
}  // namespace jmemcheck::scripts_test
