// The command line. This is the only file that includes the argument parser, which is slow to compile:
// each command has a plain options struct and a function in a file of its own.

#include <CLI/CLI.hpp>
#include <exception>
#include <memory>

#include "ci/cli/dump_command.hpp"
#include "ci/cli/exit_status.hpp"
#include "ci/cli/layout_command.hpp"
#include "ci/cli/list_command.hpp"
#include "ci/cli/replay_command.hpp"
#include "ci/cli/report_command.hpp"
#include "ci/cli/run_command.hpp"
#include "ci/cli/selftest_command.hpp"
#include "ci/cli/text.hpp"
#include "model/contract/text/nearest.hpp"
#include "model/contract/text/values.hpp"

namespace jmemcheck::cli {
namespace {

constexpr double most_seconds = 366.0 * 24 * 3600;

std::string examples(std::initializer_list<std::string_view> arguments) {
  std::string text = "Examples:";
  for (const std::string_view each : arguments) {
    text.append("\n  jmemcheck ").append(each);
  }
  return text;
}

class CommandLine {
 public:
  CommandLine(int argc, char** argv) : words_(argv, argv + argc) {
    app_.set_version_flag("--version", "jmemcheck " JMEMCHECK_VERSION);
    app_.require_subcommand(1);
    app_.failure_message([this](const CLI::App* app, const CLI::Error& error) {
      return misspelling().value_or(CLI::FailureMessage::simple(app, error));
    });
    app_.footer(examples({"run --target native --target jvm", "run --target plugin:my_collector.so",
                          "dump java_pid1234.hprof", "run --help"}) +
                "\n\nExit status: 0, no failure; 1, a requirement failed; 2, the command could not be carried out.");
    add_search("run", "Check targets with random traces", run_command)
        ->footer(examples({"run --target native --target jvm",
                           "run --target 'jvm:java -XX:+UseSerialGC' --only 'HEAP-*' --time 60",
                           "run --target my-vm.toml --known-failures known.toml --seed 7 --shard 1/4 --out shard-1"}));
    add_search("stress", "Drive each memory area of the targets to failure", stress_command)
        ->footer(examples({"stress --target jvm", "stress --target native --only 'STK-*' --out stacks"}));
    add_replay();
    add_report();
    add_list();
    add_selftest();
    add_layout();
    add_dump();
  }

  ExitStatus execute() {
    try {
      app_.parse(std::vector<std::string>(words_.rbegin(), words_.rend() - 1));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? ExitStatus::success : ExitStatus::impossible;
    } catch (const std::exception& error) {
      print_error(error.what());
    }
    return status_;
  }

 private:
  // Says what an unknown command or option was meant to be, if that is why the words were refused.
  std::optional<std::string> misspelling() const {
    struct Word {
      std::string name;
    };
    std::vector<Word> known;
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    if (chosen.empty()) {
      for (const CLI::App* command : app_.get_subcommands({})) {
        known.push_back({command->get_name()});
      }
    } else {
      for (const CLI::Option* option : chosen.front()->get_options()) {
        known.push_back({option->get_name()});
      }
    }
    for (const std::string& word : app_.remaining(true)) {
      if (word.starts_with("--") != chosen.empty()) {
        return "jmemcheck: there is no " + std::string(chosen.empty() ? "command" : "option") + " '" + one_line(word) +
               "'; did you mean '" + nearest_named(word.substr(0, word.find('=')), known).name + "'?\n";
      }
    }
    return words_.size() == 1 ? std::optional(app_.help()) : std::nullopt;
  }

  // Gives the options that the parser is to fill and `function` then gets.
  template <class Options>
  Options* on_parsed(CLI::App* command, ExitStatus (*function)(const Options&)) {
    const auto options = std::make_shared<Options>();
    command->callback([this, options, function] { status_ = function(*options); });
    return options.get();
  }

  void add_check_options(CLI::App* command, CheckOptions& options) {
    options.command = words_;
    command->add_option("--target", options.targets, "What to check; may be repeated. See 'jmemcheck list targets'")
        ->allow_extra_args(false)
        ->type_name("TARGET")
        ->default_str("native");
    command->add_option("--only", options.only, "The requirements to check, such as 'HEAP-*,ARR-01'")->type_name("IDS");
    std::map<std::string, Profile> profiles;
    for (const auto& [name, profile] : named_profiles) {
      profiles.emplace(name, profile);
    }
    command
        ->add_option_function<std::string>(
            "--profile", [&options, profiles](const std::string& name) { options.profile = profiles.at(name); },
            "The levels that count (default: hotspot on HotSpot, else production)")
        ->transform(CLI::IsMember(profiles, CLI::ignore_case));
    add_seconds(command, "--timeout", options.timeout, "Seconds that a target may go without progress (default: 20)");
    command->add_option("--known-failures", options.known_failures, "A list of failures that do not fail the run")
        ->type_name("FILE");
    command->add_flag("--update-known-failures", options.update_known_failures,
                      "Add new failures to that list, and remove those that pass");
    command->add_option("--out", options.out, "The folder for results.json, reports and counterexamples")
        ->type_name("DIR")
        ->capture_default_str();
  }

  static CLI::Option* add_seconds(CLI::App* command, const std::string& name, std::optional<double>& seconds,
                                  const std::string& description) {
    const auto take = [name, &seconds](double value) {
      if (!(value >= 0.001 && value <= most_seconds)) {
        throw CLI::ValidationError(name, "takes a number of seconds from 0.001 up to a year");
      }
      seconds = value;
    };
    return command->add_option_function<double>(name, take, description)->type_name("SECONDS");
  }

  // Decimal only: the parser's own conversion would read 010 as 8.
  template <class Number>
  static CLI::Option* add_count(CLI::App* command, const std::string& name, std::optional<Number>& count,
                                std::int64_t least, std::int64_t greatest, const std::string& description) {
    const auto take = [=, &count](const std::string& text) {
      const auto value = parse_integer(text);
      if (!value || *value < least || *value > greatest) {
        throw CLI::ValidationError(name, "takes a whole number from " + std::to_string(least) + " to " +
                                             std::to_string(greatest) + ", not '" + text + "'");
      }
      count = static_cast<Number>(*value);
    };
    return command->add_option_function<std::string>(name, take, description)->type_name("N");
  }

  static void add_seed(CLI::App* command, std::optional<std::uint64_t>& seed) {
    add_count(command, "--seed", seed, 0, RunOptions::max_seed, "Gives the same traces again (default: random)");
  }

  CLI::App* add_search(const std::string& name, const std::string& description,
                       ExitStatus (*function)(const RunOptions&)) {
    CLI::App* command = app_.add_subcommand(name, description);
    RunOptions* options = on_parsed(command, function);
    add_check_options(command, options->check);
    add_seed(command, options->seed);
    add_count(command, "--cases", options->cases, 1, RunOptions::max_seed, "How many cases each target gets")
        ->excludes(add_seconds(command, "--time", options->seconds, "How long each target gets new cases"));
    add_count(command, "--jobs", options->jobs, 1, 1024, "How many cases run at once (default: one for each core)");
    command
        ->add_option_function<std::string>(
            "--shard", [options](const std::string& text) { options->shard = parse_shard(text); },
            "Run only part I of N of the cases")
        ->type_name("I/N");
    command->add_option("--corpus", options->corpus, "A folder of stored traces to run first")->type_name("DIR");
    return command;
  }

  void add_replay() {
    CLI::App* command = app_.add_subcommand("replay", "Run one stored trace and judge it");
    command->footer(examples({"replay counterexample.trace --target jvm",
                              "replay counterexample.trace --target native --target jvm --out replayed"}));
    ReplayOptions* options = on_parsed(command, replay_command);
    command->add_option("TRACE", options->trace_file, "The trace file")->required();
    add_check_options(command, options->check);
  }

  void add_report() {
    CLI::App* command = app_.add_subcommand("report", "Merge and compare results, and render them");
    command->footer(examples({"report --check --out merged shard-1/results.json shard-2/results.json",
                              "report new/results.json --against old/results.json"}));
    ReportOptions* options = on_parsed(command, report_command);
    command->add_option("RESULTS", options->results, "The results.json of each run or shard, or its folder")
        ->required();
    command
        ->add_option("--out", options->out, "The folder to write to (default: that of one input, else jmemcheck-out)")
        ->type_name("DIR");
    command->add_option("--against", options->against, "An earlier results.json: show what broke and what was fixed")
        ->type_name("FILE");
    command->add_flag("--check", options->check, "Exit as one run with all these results would");
  }

  void add_list() {
    CLI::App* command = app_.add_subcommand("list", "List requirements, operations, targets or planted faults");
    command->footer(examples({"list targets", "list requirements --json"}));
    ListOptions* options = on_parsed(command, list_command);
    command->add_option("WHAT", options->what, "What to list")
        ->required()
        ->transform(CLI::IsMember({"requirements", "operations", "targets", "faults"}, CLI::ignore_case));
    command->add_flag("--json", options->json, "Print JSON");
  }

  void add_selftest() {
    CLI::App* command = app_.add_subcommand("selftest", "Show how soon the suite catches each planted fault");
    command->footer(examples({"selftest", "selftest --seed 7 --json missed-field-barrier shared-pc"}));
    SelftestOptions* options = on_parsed(command, selftest_command);
    command->add_option("FAULT", options->faults, "See 'jmemcheck list faults' (default: all)");
    add_seed(command, options->seed);
    command->add_flag("--json", options->json, "Print JSON");
  }

  void add_layout() {
    CLI::App* command = app_.add_subcommand("layout", "Show how HotSpot lays out the instances of classes");
    command->footer(
        examples({"layout classes/", "layout --jdk 25 --vm-flag=-XX:+UseCompactObjectHeaders --json Point.class"}));
    LayoutOptions* options = on_parsed(command, layout_command);
    command->add_option("CLASS_FILE_OR_FOLDER", options->inputs, "Folders are searched for class files")->required();
    command->add_option("--jdk", options->release, "The release, 7 to 25 (default: that of --java-home)");
    command->add_option("--vm-flag", options->vm_flags, "A flag as given to java")->allow_extra_args(false);
    command->add_option("--class-path", options->class_path, "Folders that hold superclasses")
        ->allow_extra_args(false)
        ->delimiter(':')
        ->check(CLI::ExistingDirectory);
    command->add_option("--java-home", options->java_home,
                        "The JDK that holds superclasses (default: that of java on PATH)");
    command->add_flag("--json", options->json, "Print JSON");
  }

  void add_dump() {
    CLI::App* command = app_.add_subcommand("dump", "Explain what holds the memory in a heap dump");
    command->footer(examples({"dump java_pid1234.hprof", "dump heap.hprof.gz --out explained"}));
    DumpOptions* options = on_parsed(command, dump_command);
    command->add_option("FILE", options->file, "An HPROF file, plain or gzip")->required();
    command->add_flag("--json", options->json, "Print JSON");
    command->add_option("--out", options->out, "Also write heap-dump.json and heap-dump.html to this folder")
        ->type_name("DIR");
  }

  std::vector<std::string> words_;
  CLI::App app_{"Checks the memory areas of a JVM or a memory manager against a reference model.", "jmemcheck"};
  ExitStatus status_ = ExitStatus::impossible;
};

// Output that was lost is no success.
ExitStatus after_flushing(ExitStatus status) {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) {
    return status;
  }
  print_error("cannot write to standard output");
  return status == ExitStatus::success ? ExitStatus::impossible : status;
}

}  // namespace
}  // namespace jmemcheck::cli

int main(int argc, char** argv) {
  using namespace jmemcheck::cli;
  return static_cast<int>(after_flushing(CommandLine(argc, argv).execute()));
}
