#include "sut/targets/jvm/tests/running.hpp"

namespace jmemcheck {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::ThrowsMessage;

void expect_refusal(const JvmOptions& options, const testing::Matcher<std::string>& message) {
  EXPECT_THAT([&] { open_jvm_target(options); }, ThrowsMessage<TargetError>(message));
}

// With a flag that makes an OutOfMemoryError fatal, the middle case dies in its third operation.
std::vector<Trace> batch_with_exhaustion() {
  const Trace harmless = trace_of("new_array s0 int[] 1");
  return {harmless, trace_of("new_array s0 int[] 2\ndrop s0\nnew_array s0 int[] 100000000\ndrop s0"), harmless};
}

void expect_middle_case_lost(const std::vector<Result>& results, Ending ending, const std::string& cause) {
  for (const std::size_t index : {0, 2}) {
    EXPECT_EQ(results.at(index).ending, Ending::completed);
    EXPECT_THAT(results[index].records, ElementsAre("int[]:1"));
  }
  EXPECT_EQ(results[1].ending, ending);
  EXPECT_EQ(results[1].cause, cause);
  EXPECT_THAT(results[1].records, ElementsAre("int[]:2", ""));
}

TEST(JvmHandshake, DescribesTheJavaOnPathHoweverMuchItPrints) {
  const TargetDescription description = open_jvm_target({.launcher = {"java", "-verbose:class"}})->description();
  EXPECT_THAT(description.version, testing::MatchesRegex(".* VM [0-9][^ ]*"));
  EXPECT_THAT(
      description.traits.capabilities.names(),
      IsSupersetOf({"objects", "multi_arrays", "cloning", "identity_hashes", "heap_limit", "heap_tuning", "hotspot"}));
  EXPECT_THAT(description.traits.own_heap_bytes,
              AllOf(testing::Gt(mib), testing::Le(description.traits.least_heap_bytes / 4)));
}

TEST(JvmHandshake, NamesWhatIsWrongWithALauncher) {
  expect_refusal({.launcher = {"no-such-java"}}, "cannot execute 'no-such-java': no such program on PATH");
  expect_refusal({.launcher = {}}, "the JVM's command line is empty");
  expect_refusal({.launcher = {"true", "a b"}},
                 "`true 'a b' -Xmx16m -Xms16m` exited with status 0 without running the probe, and printed nothing");
  expect_refusal(MockLauncher("echo no licence >&2; exit 3").options(),
                 HasSubstr("exited with status 3 without running the probe; it printed:\nno licence"));
  expect_refusal(MockLauncher("sleep 60").options({.start = 100ms}), HasSubstr("did not start within 0.1 s"));
  expect_refusal(MockLauncher("for last; do :; done; echo nonsense >\"$last\"").options(),
                 HasSubstr("wrote a garbled reply"));
  expect_refusal({.launcher = {"java", "-Xnonsense"}}, HasSubstr("Unrecognized option: -Xnonsense"));
}

TEST(JvmHandshake, UsesOnlyTheFlagsThatAVmTakes) {
  const MockLauncher mock(R"(case "$*" in *-XX:*|*-Xm*) exit 1;; esac
      echo "$1 ${JAVA_TOOL_OPTIONS-unset} $GIVEN" >"$here/seen"; limit=${1#--heap=}; shift; exec java -Xmx$limit "$@")");
  JvmOptions options = mock.options();
  options.flags = {{Setting::max_heap, "--heap={}"}, {Setting::young_size, "-Xmn{}"}};
  options.environment["GIVEN"] = "given";
  setenv("JAVA_TOOL_OPTIONS", "-Xnonsense", 1);
  const std::unique_ptr<Target> target = open_jvm_target(options);
  Trace trace = trace_of("set young_size 4m\ndrop s0");
  trace.settings.set(Setting::max_heap, 20 * mib + 512 * kib);
  run_all(*target, {trace});
  unsetenv("JAVA_TOOL_OPTIONS");

  std::string seen;
  std::getline(std::ifstream(mock.folder() / "seen"), seen);
  EXPECT_EQ(seen, "--heap=20992k unset given");
  EXPECT_TRUE(target->description().traits.capabilities.has(Capability::heap_limit));
  EXPECT_FALSE(target->description().traits.capabilities.has(Capability::hotspot));
  EXPECT_FALSE(target->description().traits.capabilities.has(Capability::heap_tuning));
}

TEST(JvmBatches, ShareAProcessWhileSettingsAreEqual) {
  const MockLauncher mock(R"(echo >>"$here/starts"; exec java "$@")");
  const std::unique_ptr<Target> target = open_jvm_target(mock.options());
  std::filesystem::remove(mock.folder() / "starts");
  std::vector<Trace> traces(4, trace_of("inspect s0 1\nnew_array s0 byte[] 20000000"));
  traces[2].settings.set(Setting::max_heap, 64 * mib);
  traces[3].settings = traces[2].settings;
  const std::vector<Result> results = run_all(*target, traces);
  EXPECT_THAT(results.at(1).records, ElementsAre("inapplicable", "OutOfMemoryError"));
  EXPECT_THAT(results.at(3).records, ElementsAre("inapplicable", "byte[]:20000000"));
  EXPECT_EQ(std::filesystem::file_size(mock.folder() / "starts"), 2);
}

TEST(JvmBatches, LoseOneCaseToACrashAndLeaveNoFiles) {
  const MockLauncher mock(R"(exec java -XX:+CrashOnOutOfMemoryError "$@")");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(mock.folder());
  const std::vector<Result> results =
      run_all(*open_jvm_target({.launcher = {"sh", "./launcher"}}), batch_with_exhaustion());
  std::filesystem::current_path(before);
  expect_middle_case_lost(results, Ending::crashed, "was killed by SIGABRT");
  EXPECT_THAT(results.at(1).output, HasSubstr("hs_err_pid"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(mock.folder()), {}), 1);
}

TEST(JvmBatches, SpareAVmThatNeverCollects) {
  const Trace trace = trace_of("collect_young\nnew_array s0 byte[] 9000000");
  const JvmOptions epsilon{.launcher = {"java", "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC"}};
  for (const Result& result : run_all(*open_jvm_target(epsilon), {trace, trace})) {
    EXPECT_THAT(result.records, ElementsAre("", "byte[]:9000000")) << result.cause;
  }
  EXPECT_THAT(run_one(*open_jvm_target({.launcher = {"java", "-XX:+DisableExplicitGC"}}), "collect_young").collected,
              ElementsAre(true));
}

TEST(JvmBatches, LoseOneCaseToAHang) {
  const JvmOptions options{.launcher = {"java", "-XX:OnOutOfMemoryError=sleep 60"}, .deadlines = {.silence = 2s}};
  expect_middle_case_lost(run_all(*open_jvm_target(options), batch_with_exhaustion()), Ending::hung,
                          "showed no progress for 2 s");
}

TEST(JvmBatches, KeepACrashThatDoesNotRepeat) {
  const MockLauncher mock(R"(rm "$here/fragile" 2>/dev/null && exec java -XX:+ExitOnOutOfMemoryError "$@"
      exec java "$@")");
  const std::unique_ptr<Target> target = open_jvm_target(mock.options());
  std::ofstream(mock.folder() / "fragile") << "once";
  const std::vector<Result> results = run_all(*target, batch_with_exhaustion());
  EXPECT_EQ(results.at(1).ending, Ending::crashed);
  EXPECT_THAT(results.at(1).cause, AllOf(HasSubstr("exited with status 3"), HasSubstr("repeated")));
  EXPECT_EQ(results.at(2).ending, Ending::completed);
}

TEST(JvmBatches, TellASlowCaseFromAHang) {
  const Result result = run_one(*open_jvm_target({.deadlines = {.silence = 2s, .whole_case = 2500ms}}),
                                "drop s0\nchurn byte[] 10000 2000000000");
  EXPECT_EQ(result.ending, Ending::too_slow);
  EXPECT_EQ(result.records.size(), 1);
}

}  // namespace
}  // namespace jmemcheck
