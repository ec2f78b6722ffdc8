#include "ci/cli/results/output_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "ci/cli/results/results_json.hpp"
#include "ci/cli/text.hpp"
#include "model/contract/text/trace_text.hpp"
#include "sut/targets/process/files.hpp"
#include "sut/targets/process/shell.hpp"

namespace jmemcheck::cli {

OutputFolder::OutputFolder(std::filesystem::path folder, std::string program, std::vector<std::string> replay_options)
    : folder_(std::move(folder)), program_(std::move(program)), replay_options_(std::move(replay_options)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error || access(folder_.c_str(), W_OK | X_OK) != 0) {
    throw std::runtime_error(fmt::format("cannot write to the folder '{}': {}", folder_.string(),
                                         error ? error.message() : std::strerror(errno)));
  }
}

void OutputFolder::discard_results() const {
  for (const char* name : {"results.json", "report.html", "junit.xml", "summary.md"}) {
    std::filesystem::remove(folder_ / name);
  }
}

SavedTrace OutputFolder::describe(const TargetResult& target, const Counterexample& example) const {
  const Violation& violation = example.violation;
  SavedTrace saved;
  saved.text = fmt::format("# {} on {}: {}\n{}", violation.requirement.id(), one_line(target.name),
                           one_line(violation.summary), format_trace(example.trace));
  const auto named_for = [&](const std::string& content) {
    return fmt::format("failures/{}-{:08x}", violation.requirement.id(),
                       static_cast<std::uint32_t>(std::hash<std::string>{}(content)));
  };
  saved.path = named_for(saved.text) + ".trace";
  std::vector<std::string> replay{program_, "replay", (folder_ / saved.path).string(), "--target", target.spec};
  replay.insert(replay.end(), replay_options_.begin(), replay_options_.end());
  saved.replay_command = shell_command(replay);
  if (const auto found = target.reproducers.find(violation.signature()); found != target.reproducers.end()) {
    saved.reproducer = &found->second;
  }
  if (saved.reproducer != nullptr && !saved.reproducer->source.empty()) {
    // One trace may show several faults.
    saved.reproducer_path = std::filesystem::path(named_for(saved.reproducer->source)) / Reproducer::file_name;
  }
  return saved;
}

void OutputFolder::save_failures(const TargetResult& target) const {
  const auto write = [&](const std::string& path, std::string_view content) {
    std::filesystem::create_directories((folder_ / path).parent_path());
    write_atomically(folder_ / path, content);
  };
  for (const RequirementResult& result : target.requirements) {
    for (const Counterexample& example : result.counterexamples) {
      const SavedTrace saved = describe(target, example);
      write(saved.path, saved.text);
      if (!saved.reproducer_path.empty()) {
        write(saved.reproducer_path, saved.reproducer->source);
      }
    }
  }
}

std::filesystem::path OutputFolder::save(const Results& results) const {
  std::filesystem::path file = folder_ / "results.json";
  write_atomically(file, results_json(results, *this));
  return file;
}

}  // namespace jmemcheck::cli
