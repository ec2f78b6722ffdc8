#include "sut/targets/jvm/reproducer/attempt.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "sut/targets/jvm/reproducer/java_text.hpp"
#include "sut/targets/jvm/reproducer/program.hpp"
#include "sut/targets/process/files.hpp"
#include "sut/targets/process/shell.hpp"
#include "sut/targets/process/temporary_directory.hpp"

namespace jmemcheck::jvm::reproducer {
namespace {

using Words = std::vector<std::string>;

constexpr std::chrono::seconds compile_deadline(120);
// Some faults depend on timing.
constexpr int most_runs = 3;

bool is_executable(const std::filesystem::path& file) { return access(file.c_str(), X_OK) == 0; }

// ecj still writes the class files of Java 5, which every VM loads. A JDK's own javac writes those of its release.
Words compile_command(const std::filesystem::path& launcher, bool needs_java_8) {
  const std::string file(Reproducer::file_name);
  const std::filesystem::path own = std::filesystem::absolute(launcher).parent_path() / "javac";
  if (!find_on_path("ecj") && launcher.has_parent_path() && is_executable(own)) {
    return {own, "-nowarn", file};
  }
  if (!find_on_path("ecj") && find_on_path("javac")) {
    return {"javac", "-nowarn", "-source", "8", "-target", "8", file};
  }
  return {"ecj", needs_java_8 ? "-1.8" : "-1.5", "-nowarn", "-proc:none", file};
}

// What gives a shell's command the environment and the limits of the VM's process.
Words with_surroundings(const Words& command, const ChildOptions& options) {
  Words words;
  for (const auto& [resource, value] : options.limits) {
    if (resource == RLIMIT_DATA) {
      words.insert(words.end(), {"prlimit", fmt::format("--data={}", value)});
    }
  }
  for (const auto& [name, value] : options.environment) {
    if (value) {
      words.insert(words.end(), {"env", name + '=' + *value});
    } else if (std::getenv(name.c_str()) != nullptr) {
      words.insert(words.end(), {"env", "-u", name});
    }
  }
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

// The start of the text, on one line.
std::string gist_of(std::string_view output) {
  constexpr std::size_t most_bytes = 300;
  Words words;
  for (const std::string_view line : split(output, "\n")) {
    const std::size_t start = line.find_first_not_of("-^ \t\r");
    words.emplace_back(start == std::string_view::npos ? "" : line.substr(start));
  }
  return join(words, " ").substr(0, most_bytes);
}

// Gives the reason if that fails.
std::optional<std::string> compile(const Words& command, const std::filesystem::path& folder) {
  if (command.front() == "ecj" && !find_on_path("ecj")) {
    return "neither ecj nor javac is on PATH";
  }
  // Debian's ecj takes flags for its own VM from this variable, and these save a third of the time of so short a run.
  ChildProcess compiler(command, {.environment = {{"JAVA_ARGS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}},
                                  .working_directory = folder});
  const std::optional<ExitStatus> status = compiler.wait_for(compile_deadline);
  if (status && status->succeeded()) {
    return std::nullopt;
  }
  return fmt::format("{} {}: {}", command.front(), status ? status->describe() : "took too long",
                     gist_of(replace_all(compiler.output(), folder.string() + '/', "")));
}

struct Trial {
  bool reproduced;
  std::string outcome;
  bool may_differ = true;
};

// The lines decide, because not every VM has a reliable exit status.
Trial run_once(const Words& command, ChildOptions options, const Failure& failure, Deadlines deadlines,
               const Ceilings& ceilings) {
  // A program has no heartbeat, and one for a hang gives its verdict after one or two periods of silence.
  deadlines.silence = failure.symptom == "hang" ? 3 * deadlines.silence : deadlines.whole_case;
  MarkedLines lines({started_mark, failed_mark, passed_mark, diverged_mark});
  options.marked_lines = &lines;
  ChildProcess vm(command, options);
  const auto printed = [&](std::string_view mark) { return lines.with(mark).has_value(); };
  const auto has_started = [&] { return printed(started_mark); };
  const Watched end = watch(vm, deadlines, [&] { return Progress{.started = has_started()}; }, ceilings);
  if (printed(failed_mark)) {
    return {true, "reproduced"};
  }
  if (printed(passed_mark) || printed(diverged_mark)) {
    return {false, printed(passed_mark) ? "not reproduced" : "not reproduced: the steps went another way"};
  }
  if (!has_started()) {
    return {false, fmt::format("not reproduced: before the steps, the VM {}: {}", end.cause, gist_of(vm.output())),
            false};
  }
  const bool died = end.ending == Ending::crashed || end.ending == Ending::completed;
  const std::string_view symptom = died ? "crash" : end.ending == Ending::too_large ? "limit-ignored" : "hang";
  const bool is_same = symptom == failure.symptom;
  return {is_same, fmt::format("{}reproduced: the VM {}", is_same ? "" : "not ", end.cause), died};
}

}  // namespace

Reproducer attempt(const Vm& vm, std::string_view version, const Trace& trace, const Failure& failure) {
  const Launcher launcher = launcher_for(vm, trace);
  const Deadlines& deadlines = launcher.deadlines();
  const Program program =
      write_program(vm.collects ? trace : with_collections_on_request(trace), failure, deadlines.silence);

  const TemporaryDirectory folder;
  const ChildOptions options = launcher.child_options(trace.settings, folder.path());
  Words run = launcher.command_for(trace.settings);
  if (run.front().find('/') != std::string::npos) {
    run.front() = std::filesystem::absolute(run.front());
  }
  const Words build = compile_command(run.front(), program.needs_java_8);
  // Some VMs take only an absolute class path.
  const Words commands{shell_command(build), shell_command(with_surroundings(run, options)) + R"( -cp "$PWD" Repro)"};
  run.insert(run.end(), {"-cp", folder.path(), "Repro"});
  Reproducer result{write_header(failure, version, commands) + program.code, join(commands, " && ")};
  if (!program.has_check) {
    result.outcome = fmt::format("not run: it takes the steps, but has no check for {}", failure.symptom);
    return result;
  }

  write_file(folder.path() / Reproducer::file_name, result.source);
  try {
    if (const std::optional<std::string> reason = compile(build, folder.path())) {
      result.outcome = "not compiled: " + *reason;
      return result;
    }
    Trial trial{};
    int runs = 0;
    do {
      trial = run_once(run, options, failure, deadlines, Ceilings::of(trace.settings));
    } while (++runs < most_runs && !trial.reproduced && trial.may_differ);
    result.reproduced = trial.reproduced;
    result.outcome = trial.outcome + (trial.reproduced && runs > 1 ? fmt::format(" (in 1 of {} runs)", runs) : "");
  } catch (const LaunchError& error) {
    result.outcome = fmt::format("not run: {}", error.what());
  }
  return result;
}

}  // namespace jmemcheck::jvm::reproducer
