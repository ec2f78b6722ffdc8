#include "ci/cli/results/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>
#include <utility>

#include "ci/cli/text.hpp"
#include "model/contract/text/trace_text.hpp"
#include "model/contract/text/with_commas.hpp"

namespace jmemcheck::cli {
namespace {

bool is_capable_terminal(int descriptor) {
  const char* const type = std::getenv("TERM");
  return isatty(descriptor) == 1 && (type == nullptr || std::string_view(type) != "dumb");
}

enum class Colour : std::uint8_t { red = 31, green = 32, yellow = 33 };

std::string paint(std::string_view text, Colour colour) {
  const char* const no_color = std::getenv("NO_COLOR");
  const bool plain = !is_capable_terminal(STDOUT_FILENO) || (no_color != nullptr && *no_color != '\0');
  return plain ? std::string(text) : fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(colour), text);
}

void print_field(std::string_view label, std::string_view value) { print_out("  {:<9} {}\n", label, one_line(value)); }

void print_output_tail(const std::string& output) {
  constexpr std::size_t most_lines = 12;
  std::vector<std::string> lines;
  std::istringstream stream(output);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  for (std::size_t i = lines.size() - std::min(most_lines, lines.size()), first = i; i < lines.size(); ++i) {
    print_field(i == first ? "output" : "", lines[i]);
  }
}

void print_failure(const TargetResult& target, const RequirementResult& result, const Counterexample& example,
                   const OutputFolder* folder) {
  const Violation& violation = example.violation;
  if (const auto known = target.known.find(violation.signature()); known != target.known.end()) {
    print_out("\n{} {} on {}: {}\n", paint("KNOWN", Colour::yellow), result.requirement.id(), one_line(target.name),
              one_line(known->second.reason));
    return;
  }
  const CatalogueEntry& entry = catalogue_entry(result.requirement);
  const std::string_view label = violation.verdict == Verdict::crash     ? "CRASH"
                                 : violation.verdict == Verdict::timeout ? "TIMEOUT"
                                                                         : "FAIL";
  print_out("\n{} {} on {}: {}\n", paint(label, target.counts(result) ? Colour::red : Colour::yellow),
            result.requirement.id(), one_line(target.name), one_line(violation.summary));
  print_field(name_of(entry.level), entry.statement);
  if (!target.counts(result)) {
    print_field("", fmt::format("This level does not count under the profile {}.", name_of(target.profile)));
  }
  if (const auto& operations = example.trace.operations; !operations.empty()) {
    const bool reduced = operations.size() < example.original_steps;
    print_out("  step {} of {}{}: {}\n", with_commas(violation.step + 1), with_commas(operations.size()),
              reduced ? fmt::format(" (reduced from {})", with_commas(example.original_steps)) : "",
              format_operation(example.trace, operations[violation.step]));
  }
  print_field("symptom", violation.symptom);
  print_field("expected", violation.expected);
  print_field("observed", violation.observed);
  print_output_tail(example.output);
  if (example.failed_reruns < example.reruns) {
    print_field("repeats", fmt::format("in {} of {} further runs", example.failed_reruns, example.reruns));
  }
  if (folder != nullptr) {
    const SavedTrace saved = folder->describe(target, example);
    print_field("trace", (folder->path() / saved.path).string());
    print_field("replay", saved.replay_command);
    if (saved.reproducer != nullptr) {
      const std::string file =
          saved.reproducer_path.empty() ? "" : (folder->path() / saved.reproducer_path).string() + ", ";
      print_field("program", file + saved.reproducer->outcome);
    }
  }
}

// A label and as many lines of ids as it takes.
void print_ids(std::string_view label, const std::vector<Requirement>& requirements) {
  constexpr std::size_t width = 96;
  std::string heading = fmt::format("{} {}", requirements.size(), label);
  std::string line;
  for (const Requirement& requirement : requirements) {
    line += ' ' + requirement.id();
    if (line.size() > width - 28 || &requirement == &requirements.back()) {
      print_out("  {:<16}{}\n", std::exchange(heading, ""), std::exchange(line, ""));
    }
  }
}

}  // namespace

ProgressLine::ProgressLine() : on_terminal_(is_capable_terminal(STDERR_FILENO)) {}

void ProgressLine::show(std::string_view text) const {
  if (on_terminal_) {
    // A line that wraps could not be erased.
    winsize window{};
    const std::size_t columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
    std::fputs(("\r\x1b[K" + one_line(text).substr(0, columns - 1)).c_str(), stderr);
  }
}

void print_summary(const TargetResult& target, const OutputFolder* folder) {
  std::map<Verdict, std::vector<Requirement>> by_verdict;
  for (const RequirementResult& result : target.requirements) {
    by_verdict[result.verdict].push_back(result.requirement);
    for (const Counterexample& example : result.counterexamples) {
      print_failure(target, result, example, folder);
    }
  }
  for (const auto& [requirement, reason] : target.stale) {
    print_out("\n{} {} on {}: it passed, but is listed as a known failure ({})\n", paint("STALE", Colour::red),
              requirement.id(), one_line(target.name), one_line(reason));
  }
  const std::string outcome = target.has_new_failure() ? paint("does not conform", Colour::red)
                              : target.has_failure()   ? paint("known failures only", Colour::yellow)
                              : !target.error.empty()  ? paint("could not be run to the end", Colour::red)
                              : target.has_checks()    ? paint("no failure", Colour::green)
                                                       : paint("nothing that counts was checked", Colour::red);
  print_out("\n{}: {} (profile {})\n  {}\n  {} {}, {} operations, {:.1f} s\n", one_line(target.name), outcome,
            name_of(target.profile), one_line(target.description.version), with_commas(target.cases),
            target.cases == 1 ? "case" : "cases", with_commas(target.operations), target.seconds);
  for (const auto& [verdict, requirements] : by_verdict) {
    print_ids(name_of(verdict), requirements);
  }
  for (const std::string& remark : target.remarks) {
    print_out("  {}\n", one_line(remark));
  }
  std::fflush(stdout);
  print_error_of(target);
}

void print_error_of(const TargetResult& target) {
  if (!target.error.empty()) {
    print_error(fmt::format("target '{}': {}", target.spec, target.error));
  }
}

}  // namespace jmemcheck::cli
