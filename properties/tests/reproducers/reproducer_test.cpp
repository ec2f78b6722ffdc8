// Reproducers against the `java` on PATH, which is taken to be right in all that these traces do.
#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include "model/contract/text/trace_text.hpp"
#include "model/oracle/explanation.hpp"
#include "model/oracle/oracle.hpp"
#include "properties/generators/trace_generator.hpp"
#include "properties/runner/selection.hpp"
#include "sut/targets/jvm/jvm_target.hpp"
#include "sut/targets/jvm/reproducer/program.hpp"
#include "sut/targets/jvm/reproducer/steps.hpp"
#include "sut/targets/process/shell.hpp"
#include "sut/targets/process/temporary_directory.hpp"

namespace jmemcheck {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

const Target& java() {
  static const std::unique_ptr<Target> target = open_jvm_target({});
  return *target;
}

const TargetTraits& traits() { return java().description().traits; }

bool runs_on_a_jvm(const OperationInfo& operation) { return !operation.needs.has(Capability::white_box); }

Trace trace_of(const std::string& text) { return parse_trace("jmemcheck-trace 1\nset max_heap 32m\n" + text, "test"); }

std::vector<Word> observe(const Trace& trace) {
  std::vector<Word> observations;
  java().execute({&trace, 1}, [&](std::size_t /*index*/, const Execution& execution) {
    observations.assign(execution.observations.begin(), execution.observations.end());
  });
  return observations;
}

// Has the program check every value that the model fixes.
Failure whole_course(const Trace& trace, std::span<const Word> observations) {
  return {.requirement = "HEAP-02",
          .step = trace.operations.size(),
          .transcript = model::transcribe(trace, traits(), observations)};
}

Reproducer reproduce(const Trace& trace, const Failure& failure) {
  return java().reproduce(trace, [&] { return failure; }).value();
}

// As the model finds it in the observations.
Failure failure_in(const Trace& trace, std::span<const Word> observations) {
  Tally uncounted;
  return model::explain(trace, traits(), observations,
                        model::judge(trace, traits(), {observations}, uncounted).violations.at(0));
}

TEST(Reproducer, EveryOperationOfAJvmHasAJavaForm) {
  for (const OperationInfo& operation : operation_table()) {
    EXPECT_EQ(jvm::reproducer::has_java_form(operation), runs_on_a_jvm(operation)) << operation.name;
  }
}

TEST(Reproducer, EveryFormCompilesAndSeesWhatTheModelExpects) {
  const Trace trace = read_trace(std::filesystem::path(SOURCE_FOLDER) / "every_operation.trace");
  const std::vector<Word> observations = observe(trace);
  const Failure course = whole_course(trace, observations);
  std::set<std::string_view> missing;
  for (const OperationInfo& operation : operation_table()) {
    missing.insert(runs_on_a_jvm(operation) ? operation.name : "repeat");
  }
  missing.erase("repeat");
  for (const TranscribedRecord& record : course.transcript) {
    if (record.seen.outcome != Outcome::inapplicable) {
      missing.erase(trace.operations[record.step].info().name);
    }
  }
  EXPECT_THAT(missing, IsEmpty()) << "every_operation.trace must use these";
  EXPECT_EQ(reproduce(trace, course).outcome, "not reproduced");
}

TEST(Reproducer, OfGeneratedTracesFindsNoFault) {
  const TraceGenerator generator(traits(), select_requirements());
  for (std::uint64_t number = 0, tried = 0; tried < 2; ++number) {
    const Trace trace = generator.generate(1, number);
    if (trace.operations.size() > 100 && trace.operations.size() < 400) {
      ++tried;
      const std::vector<Word> observations = observe(trace);
      const Reproducer reproducer = reproduce(trace, whole_course(trace, observations));
      EXPECT_EQ(reproducer.reproduced, false) << "case " << number << ": " << reproducer.outcome;
    }
  }
}

const std::string lost_element = R"(class Node fields Object
new s0 Node
new_array s1 int[] 5
put_element s1 int 3 42
put_field_ref s0 Node.f0 s1
drop s1
repeat 3 {
  collect_full
}
inspect s0 2
)";

TEST(Reproducer, ChecksTheWrongCellAndOnlyFailsWhereItIsWrong) {
  const Trace trace = trace_of(lost_element);
  std::vector<Word> observations = observe(trace);
  std::ranges::replace(observations, 42, 7);
  Failure failure = failure_in(trace, observations);

  const Reproducer on_a_right_vm = reproduce(trace, failure);
  EXPECT_THAT(on_a_right_vm.source, HasSubstr(R"(
    s0 = new C0();
    s1 = new int[5];
    ((int[]) s1)[3] = 42;
    ((C0) s0).f0 = s1;
    s1 = null;
    for (int round6 = 0; round6 < 3; round6++) {
      System.gc();
    }
    // The fault: s0.C0.f0[3] is wrong.
    expect(((int[]) ((C0) s0).f0)[3], 42);
)"));
  EXPECT_THAT(on_a_right_vm.source, Not(HasSubstr("import ")));
  EXPECT_EQ(on_a_right_vm.outcome, "not reproduced");

  failure.transcript.back().expectations.back().value = 7;
  const Reproducer with_a_wrong_value = reproduce(trace, failure);
  EXPECT_EQ(with_a_wrong_value.outcome, "reproduced");

  const TemporaryDirectory folder;
  std::ofstream(folder.path() / Reproducer::file_name) << with_a_wrong_value.source;
  ChildProcess shell({"sh", "-c", with_a_wrong_value.command}, {.working_directory = folder.path()});
  EXPECT_EQ(shell.wait().code, 1);
  EXPECT_THAT(shell.output(), HasSubstr("FAILED HEAP-0"));
}

TEST(Reproducer, TakesTheBoundOfANeedlessExhaustionFromTheModel) {
  const Trace trace = trace_of("fill_heap 1000 1000000\n");
  std::vector<Word> observations = observe(trace);
  const auto capacity = static_cast<std::int64_t>(std::exchange(observations.at(1), 10));
  const Failure failure = failure_in(trace, observations);
  ASSERT_EQ(failure.symptom, "needless-exhaustion");
  const std::int64_t most = failure.failing_range(0).most;
  EXPECT_GT(most, capacity / 10);
  EXPECT_LT(most, capacity);

  const Reproducer reproducer = reproduce(trace, failure);
  EXPECT_THAT(reproducer.source, HasSubstr("failIf(done <= " + std::to_string(most) + ");"));
  EXPECT_EQ(reproducer.outcome, "not reproduced");
}

TEST(Reproducer, OfALeakInRefusedRoundsDoesNotInsistOnTheRound) {
  const auto defining = [](const std::string& rounds) {
    return trace_of("set max_metaspace 16m\nnew_loader s0 s1\nrepeat " + rounds + " {\ndefine_class s2 s0 0 0\n}\n");
  };
  std::vector<Word> observations = observe(defining("4"));
  observations.push_back(RecordHeader{Outcome::out_of_memory}.encode());
  const Trace trace = defining("9");
  const Failure failure = failure_in(trace, observations);
  ASSERT_EQ(failure.requirement, Requirement("META-07"));

  const Reproducer reproducer = reproduce(trace, failure);
  EXPECT_THAT(reproducer.source, HasSubstr("round2 < 4L * 9;"));
  EXPECT_EQ(reproducer.outcome, "not reproduced");
}

TEST(Reproducer, OfACrashOrAHangShowsItOnlyWhereTheVmDoesTheSame) {
  const TemporaryDirectory folder;
  // Starts a reproducer as java would, and then does as the file `act` says.
  std::ofstream(folder.path() / "launcher") << R"(case "$*" in
  *Repro) echo 'Repro: checking HEAP-02'; . "$(dirname "$0")/act";;
  *) exec java "$@";;
esac)";
  const std::unique_ptr<Target> faulty =
      open_jvm_target({.launcher = {"sh", folder.path() / "launcher"}})->impatient(std::chrono::milliseconds(100));
  const Trace trace = trace_of("new_array s0 int[] 1\n");
  const auto outcome = [&](const Target& target, const char* symptom, const char* act) {
    std::ofstream(folder.path() / "act") << act;
    return target.reproduce(trace, [&] { return Failure{"HEAP-02", symptom}; }).value().outcome;
  };
  EXPECT_EQ(outcome(*faulty, "crash", "kill -SEGV $$"), "reproduced: the VM was killed by SIGSEGV");
  EXPECT_EQ(outcome(*faulty, "hang", "kill -SEGV $$"), "not reproduced: the VM was killed by SIGSEGV");
  EXPECT_EQ(outcome(*faulty, "hang", "sleep 60"), "reproduced: the VM showed no progress for 0.3 s");
  EXPECT_EQ(outcome(java(), "hang", ""), "not reproduced");
}

TEST(Reproducer, OfAHangHasAWatchdog) {
  const Trace trace = trace_of("new_array s0 int[] 1\nsynchronized s0 0 {\nrepeat 60000 {\nwait s0\n}\n}\n");
  const auto hang = [] { return Failure{.requirement = "HEAP-01", .symptom = "hang", .step = 1}; };
  EXPECT_EQ(java().impatient(std::chrono::milliseconds(500))->reproduce(trace, hang).value().outcome, "reproduced");
}

TEST(Reproducer, KeepsTextTextInTheHeader) {
  const std::string hostile = "*/ \\u000a \\\\u class X {\r\n\xc3\xa9'$(exit)";
  const std::string header = jvm::reproducer::write_header({"HEAP-02", "crash", hostile, hostile, hostile}, hostile,
                                                           {shell_command({"printf", "%s", hostile})});
  EXPECT_THAT(header, Not(HasSubstr("\\u")));
  EXPECT_THAT(header, ::testing::MatchesRegex("(//[ -~]*\n)+\n"));

  const std::size_t start = header.find("printf %s");
  ChildProcess shell({"sh", "-c", header.substr(start, header.find('\n', start) - start)});
  shell.wait();
  EXPECT_THAT(shell.output(), HasSubstr(hostile));
}

}  // namespace
}  // namespace jmemcheck
