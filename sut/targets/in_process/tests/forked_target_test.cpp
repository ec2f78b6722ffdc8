#include "sut/targets/in_process/forked_target.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "model/contract/operations/heap.hpp"
#include "sut/targets/in_process/packed_traces.hpp"

namespace jmemcheck::in_process {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

// A trace's number of classes says what the made-up implementation does with it.
enum Conduct : std::uint8_t { completes, crashes, exits, hangs, leaves_a_process };

Trace trace_that(Conduct conduct, std::size_t steps = 1) {
  return {.classes = std::vector<ClassShape>(conduct), .operations = {steps, Operation::of(op::CollectFull{})}};
}

struct Seen {
  Ending ending;
  std::string cause;
  Word cases_in_process;
  Word steps;
  pid_t left_behind;
};

void run_as_told(const Trace& trace, ObservationWriter& out) {
  static Word cases_in_process = 0;
  const auto conduct = static_cast<Conduct>(trace.classes.size());
  const pid_t left_behind = conduct == leaves_a_process ? fork() : -1;
  if (left_behind == 0) {
    pause();
    _exit(0);
  }
  for (const Word value : {++cases_in_process, Word{trace.operations.size()}, static_cast<Word>(left_behind)}) {
    out.value(value);
  }
  out.finish();
  std::fputs(conduct == completes ? "fine\n" : "dying\n", stderr);
  if (conduct == crashes) {
    std::abort();
  } else if (conduct == exits) {
    _exit(3);
  } else if (conduct == hangs) {
    pause();
  }
}

// As a worker takes it.
std::unique_ptr<Target> open_made_up(bool process_per_case = false) {
  auto plain = std::make_unique<ForkedTarget>(TargetDescription{}, run_as_told, Deadlines{.silence = 300ms},
                                              Isolation{process_per_case});
  std::unique_ptr<Target> resident = plain->resident();
  return resident ? std::move(resident) : std::move(plain);
}

std::vector<Seen> execute_all(const Target& target, const std::vector<Trace>& traces) {
  std::vector<Seen> all;
  target.execute(traces, [&](std::size_t index, const Execution& execution) {
    EXPECT_EQ(index, all.size());
    std::span<const Word> stream = execution.observations;
    const std::span<const Word> values = take_observation(stream).value().values;
    EXPECT_TRUE(stream.empty());
    EXPECT_EQ(execution.output, execution.ending == Ending::completed ? "" : "dying\n");
    all.push_back(
        {execution.ending, std::string(execution.cause), values[0], values[1], static_cast<pid_t>(values[2])});
  });
  return all;
}

auto is_case(Word in_process, Word steps = 1) {
  return testing::FieldsAre(Ending::completed, "", in_process, steps, -1);
}
auto ended(Ending ending, const char* cause) { return testing::FieldsAre(ending, HasSubstr(cause), testing::_, 1, -1); }

TEST(ForkedTarget, OnlyAResidentOneKeepsItsProcessBetweenCalls) {
  const ForkedTarget plain({}, run_as_told, {});
  const auto kept = plain.resident();
  for (const Word call : {1, 2}) {
    EXPECT_THAT(execute_all(plain, {trace_that(completes)}), ElementsAre(is_case(1)));
    EXPECT_THAT(execute_all(*kept, {trace_that(completes, 5), trace_that(completes, 2)}),
                ElementsAre(is_case(2 * call - 1, 5), is_case(2 * call, 2)));
  }
}

TEST(ForkedTarget, TracesTooLargeToBeSentGetANewProcess) {
  const auto target = open_made_up();
  execute_all(*target, {trace_that(completes)});
  EXPECT_THAT(execute_all(*target, {trace_that(completes, 700'000)}), ElementsAre(is_case(1, 700'000)));
  EXPECT_THAT(execute_all(*target, {trace_that(completes)}), ElementsAre(is_case(2)));
}

TEST(ForkedTarget, ABadEndingInALaterBatchCostsOneCase) {
  for (const bool process_per_case : {false, true}) {
    const auto target = open_made_up(process_per_case);
    for (const auto& [conduct, ending, cause] :
         {std::tuple{crashes, Ending::crashed, "SIGABRT"}, std::tuple{exits, Ending::crashed, "status 3"},
          std::tuple{hangs, Ending::hung, "no progress"}}) {
      execute_all(*target, {trace_that(completes)});
      EXPECT_THAT(execute_all(*target, {trace_that(conduct), trace_that(completes), trace_that(completes)}),
                  ElementsAre(ended(ending, cause), is_case(1), is_case(process_per_case ? 1 : 2)));
    }
  }
}

TEST(ForkedTarget, ACaseWithItsOwnProcessLeavesNoneBehind) {
  const auto target = open_made_up(true);
  const std::vector<Seen> seen = execute_all(*target, {trace_that(leaves_a_process), trace_that(completes)});
  ASSERT_THAT(seen, ElementsAre(testing::Field(&Seen::ending, Ending::completed), is_case(1)));
  // A process that has died has no program, reaped or not.
  const auto program = std::filesystem::path("/proc") / std::to_string(seen[0].left_behind) / "exe";
  std::error_code gone;
  for (int waits = 0; waits < 500 && std::filesystem::exists(program, gone); ++waits) {
    std::this_thread::sleep_for(10ms);
  }
  EXPECT_FALSE(std::filesystem::exists(program, gone));
}

TEST(PackedTraces, ArriveEqualWhateverWasUnpackedBefore) {
  Trace full{.classes = {{.fields = {Kind::byte}}, {0, true, {Kind::reference, Kind::double_}}},
             .scripted = {{.is_interface = true, .has_default_method = true, .initialiser = std::vector<Step>{}},
                          {false, false, true, true, true, 0, {0}, {{{Verb::put, 1, 1}}}, {{Verb::call}}}},
             .operations = {Operation::of(op::FillHeap{{3}, {4}})}};
  full.settings.set(Setting::young_size, 4096);
  const std::vector<Trace> traces{full, {.classes = {{}, {}}, .scripted = {{}, {}}}, {}, full};
  std::vector<std::byte> room(4096);
  ASSERT_TRUE(pack(traces, room));
  std::span<const std::byte> rest = room;
  Trace unpacked;
  for (const Trace& trace : traces) {
    unpack(rest, unpacked);
    EXPECT_TRUE(unpacked == trace);
  }
  EXPECT_TRUE(pack(traces, std::span(room).first(room.size() - rest.size())));
  EXPECT_FALSE(pack(traces, std::span(room).first(room.size() - rest.size() - 1)));
}

}  // namespace
}  // namespace jmemcheck::in_process
