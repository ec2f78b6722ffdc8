#include <gmock/gmock.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <deque>
#include <fstream>
#include <thread>

#include "sut/targets/process/interruption.hpp"
#include "sut/targets/process/shared_memory.hpp"
#include "sut/targets/process/temporary_directory.hpp"
#include "sut/targets/process/watch.hpp"

namespace jmemcheck {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::ThrowsMessage;

std::vector<std::string> shell(const std::string& script) { return {"sh", "-c", script}; }

int sleep_for_good() {
  for (;;) {
    pause();
  }
}

pid_t printed_id(ChildProcess& child) {
  while (!child.output().ends_with('\n') && !child.wait_for(5ms)) {
  }
  return std::stoi(child.output());
}

// A zombie counts as ended: reaping an orphan is up to init.
bool ends_soon(pid_t id) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), status);
    if (status.empty() || status.find(") Z") != std::string::npos) {
      return true;
    }
    std::this_thread::sleep_for(5ms);
  }
  return false;
}

TEST(ChildProcess, ReportsStatusAndBothStreams) {
  ChildProcess child(shell("echo out; echo err >&2; exit 3"));
  EXPECT_EQ(child.wait().describe(), "exited with status 3");
  EXPECT_EQ(child.output(), "out\nerr\n");
  EXPECT_EQ(ChildProcess(shell("kill -SEGV $$")).wait().describe(), "was killed by SIGSEGV");
}

TEST(ChildProcess, RunsAFunction) {
  EXPECT_EQ(ChildProcess([] { return 7; }).wait().code, 7);
  ChildProcess thrower([]() -> int { throw std::runtime_error("broken"); });
  EXPECT_EQ(thrower.wait().code, ChildProcess::uncaught_exception_status);
  EXPECT_EQ(thrower.output(), "broken\n");
}

TEST(ChildProcess, KeepsOnlyTheTailOfItsOutput) {
  ChildProcess child(shell("head -c 1000000 /dev/zero; echo last"));
  child.wait();
  EXPECT_EQ(child.output().size(), ChildProcess::output_tail_bytes);
  EXPECT_THAT(child.output(), EndsWith("last\n"));
  EXPECT_FALSE(ChildProcess(shell("yes")).wait_for(20ms));
}

TEST(ChildProcess, FindsMarkedLinesAnywhereInItsOutput) {
  MarkedLines lines({"early", "late", "never"});
  ChildProcess(shell("printf 'an ear'; sleep 0.02; echo ly line; head -c 1000000 /dev/zero; printf '\\ntoo late'"),
               {.marked_lines = &lines})
      .wait();
  EXPECT_EQ(lines.with("early"), "an early line");
  EXPECT_EQ(lines.with("late"), "too late");
  EXPECT_EQ(lines.with("never"), std::nullopt);
}

TEST(ChildProcess, DoesNotInheritThatSigpipeIsIgnored) {
  const auto before = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_EQ(ChildProcess(shell("kill -PIPE $$")).wait().signal, SIGPIPE);
  std::signal(SIGPIPE, before);
}

TEST(ChildProcess, AppliesItsOptions) {
  ChildProcess child(
      shell("echo $ADDED ${HOME-unset} $(pwd) $(ulimit -n) $(ulimit -c)"),
      {.environment = {{"ADDED", "yes"}, {"HOME", {}}}, .working_directory = "/", .limits = {{RLIMIT_NOFILE, 50}}});
  child.wait();
  EXPECT_EQ(child.output(), "yes unset / 50 0\n");
}

TEST(ChildProcess, SaysWhyAProgramCannotBeExecuted) {
  const auto launch = [](const std::string& program) { return [=] { ChildProcess child(std::vector{program}); }; };
  EXPECT_THAT(launch("no-such-launcher"),
              ThrowsMessage<LaunchError>("cannot execute 'no-such-launcher': no such program on PATH"));
  EXPECT_THAT(launch("/dev/null"), ThrowsMessage<LaunchError>("cannot execute '/dev/null': Permission denied"));
}

TEST(ChildProcess, TakesGrandchildrenAlongWhenItEnds) {
  ChildProcess child(shell("sleep 60 & echo $!"));
  child.wait();
  EXPECT_TRUE(ends_soon(printed_id(child)));
}

TEST(ChildProcess, TakesGrandchildrenAlongWhenItsParentIsKilled) {
  ChildProcess parent(
      [] { return ChildProcess(shell("sleep 60 & echo $!; wait"), {.capture_output = false}).wait().code; });
  const pid_t grandchild = printed_id(parent);
  kill(parent.id(), SIGKILL);
  EXPECT_TRUE(ends_soon(grandchild));
}

TEST(ChildProcess, WorksInAParentWithoutStandardStreamsThatIgnoresItsChildren) {
  ChildProcess parent([] {
    std::signal(SIGCHLD, SIG_IGN);
    close_range(STDIN_FILENO, STDERR_FILENO, 0);
    ChildProcess child(shell("echo 4; exit 3"));
    const int code = child.wait().code;
    return 10 * std::stoi(child.output()) + code;
  });
  EXPECT_EQ(parent.wait().code, 43);
}

TEST(ChildProcess, WaitsForTheFirstOfSeveral) {
  ChildProcess slow(sleep_for_good);
  ChildProcess quick([] { return 0; });
  EXPECT_TRUE(ChildProcess::wait_for_any(std::array{&slow, &quick}, 60s));
  EXPECT_FALSE(slow.status());
  EXPECT_TRUE(quick.status());
}

TEST(Interruption, UnwindsAWaitSoThatFilesAreRemoved) {
  const TemporaryDirectory folder;
  ChildProcess worker(
      [] {
        catch_interruptions();
        const TemporaryDirectory inner;
        std::ofstream(inner.path() / "file") << "content";
        return ChildProcess(shell("echo $$; sleep 60"), {.capture_output = false}).wait().code;
      },
      {.environment = {{"TMPDIR", folder.path()}}});
  printed_id(worker);
  EXPECT_FALSE(std::filesystem::is_empty(folder.path()));
  worker.stop(30s);
  EXPECT_EQ(worker.status()->code, ChildProcess::uncaught_exception_status);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Interruption, TakesTwoSignalsInQuickSuccessionAsOne) {
  ChildProcess child([] {
    catch_interruptions();
    raise(SIGTERM);
    raise(SIGTERM);
    std::puts(interrupted() ? "interrupted" : "unaware");
    std::fflush(stdout);
    std::this_thread::sleep_for(1100ms);
    return raise(SIGTERM);
  });
  EXPECT_EQ(child.wait().signal, SIGTERM);
  EXPECT_EQ(child.output(), "interrupted\n");
}

TEST(Watch, TellsTheEndingsApart) {
  const auto watched = [](const std::function<int()>& body, const std::function<Progress()>& progress) {
    ChildProcess child(body);
    const Watched result = watch(child, {.start = 30ms, .silence = 40ms, .whole_case = 80ms}, progress);
    EXPECT_TRUE(child.status());
    return std::pair(result.ending, result.cause);
  };
  std::uint64_t count = 0;
  const auto next_case = [&] { return Progress{.cases = ++count}; };
  using testing::Pair;
  EXPECT_THAT(watched([] { return usleep(200'000); }, next_case), Pair(Ending::completed, "exited with status 0"));
  EXPECT_THAT(watched([] { return raise(SIGKILL); }, next_case), Pair(Ending::crashed, "was killed by SIGKILL"));
  EXPECT_THAT(watched(sleep_for_good, [] { return Progress{.started = false}; }),
              Pair(Ending::hung, "did not start within 0.03 s"));
  EXPECT_THAT(watched(sleep_for_good, [] { return Progress{}; }), Pair(Ending::hung, "showed no progress for 0.04 s"));
  EXPECT_THAT(watched(sleep_for_good, [&] { return Progress{.steps = ++count}; }),
              Pair(Ending::too_slow, "was still at work after 0.08 s"));
}

// Each child stops by itself, not far past the ceiling.
TEST(Watch, EndsAGroupThatGrowsPastItsCeiling) {
  const SharedMemory<std::atomic<int>> looks;
  const auto grow = [&] {
    while (*looks < 2) {
      std::this_thread::sleep_for(1ms);
    }
    const std::vector<char> held(32 * mib, 1);
    return sleep_for_good() + held[*looks];
  };
  ChildProcess launcher([&] { return fork() == 0 ? grow() : sleep_for_good(); });
  const auto progress = [&] {
    ++*looks;
    return Progress{};
  };
  const Watched result = watch(launcher, {}, progress, {.growth_bytes = 16 * mib});
  EXPECT_EQ(result.ending, Ending::too_large);
  EXPECT_EQ(result.cause, "grew by more than 16 MiB");
}

TEST(Watch, EndsAChildWithTooManyThreads) {
  ChildProcess child([] {
    for (unsigned i = 0; i < 20 + 4 * std::thread::hardware_concurrency(); ++i) {
      std::thread(sleep_for_good).detach();
    }
    return sleep_for_good();
  });
  const Watched result = watch(child, {}, [] { return Progress{}; }, {.threads = 10});
  EXPECT_EQ(result.ending, Ending::too_slow);
  EXPECT_THAT(result.cause, testing::StartsWith("started more than"));
}

// The child shares one processor with five others, so its 100 ms of silent work take about 600.
TEST(Watch, DoesNotTakeWaitingForAProcessorForAHang) {
  const auto work_for = [processor = sched_getcpu()](std::clock_t ticks) {
    return [=] {
      cpu_set_t one{};
      CPU_SET(processor, &one);
      sched_setaffinity(0, sizeof one, &one);
      while (std::clock() < ticks) {
      }
      return 0;
    };
  };
  const auto ending_of = [](ChildProcess child) {
    return watch(child, {.silence = 250ms}, [] { return Progress{}; }).ending;
  };
  std::deque<ChildProcess> others;
  while (others.size() < 5) {
    others.emplace_back(work_for(CLOCKS_PER_SEC / 10));
  }
  EXPECT_EQ(ending_of(ChildProcess(work_for(CLOCKS_PER_SEC / 10))), Ending::completed);
  EXPECT_EQ(ending_of(ChildProcess(work_for(60 * CLOCKS_PER_SEC))), Ending::hung);
}

}  // namespace
}  // namespace jmemcheck
