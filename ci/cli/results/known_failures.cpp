#include "ci/cli/results/known_failures.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <functional>
#include <sstream>
#include <utility>

#include "model/contract/text/nearest.hpp"
#include "model/contract/text/trace_text.hpp"
#include "model/contract/text/values.hpp"
#include "sut/targets/process/files.hpp"

namespace jmemcheck::cli {
namespace {

struct Key {
  std::string_view name;
};
constexpr std::array<Key, 8> keys{
    {{"requirement"}, {"symptom"}, {"operation"}, {"reason"}, {"intermittent"}, {"target"}, {"mode"}, {"trace"}}};

[[noreturn]] void refuse(const std::filesystem::path& file, const toml::source_region& where, std::string_view cause) {
  throw std::runtime_error(fmt::format("{}:{}: {}", file.string(), where.begin.line, cause));
}

// Reads one [[failure]] table.
class EntryReader {
 public:
  EntryReader(const std::filesystem::path& file, const toml::table& table) : file_(file), table_(table) {
    for (const auto& [key, value] : table) {
      known_entry("key", key.str(), keys, refuse_at(key.source()));
      if (key == "intermittent" ? !value.is_boolean() : !value.is_string()) {
        refuse(file, key.source(),
               fmt::format("'{}' must be {}", key.str(), key == "intermittent" ? "true or false" : "text in quotes"));
      }
    }
  }

  std::string optional(std::string_view key) const { return table_[key].value_or(""); }

  std::string required(std::string_view key) const {
    if (optional(key).empty()) {
      refuse(file_, table_.source(), fmt::format("this entry has no '{}'", key));
    }
    return optional(key);
  }

  Requirement requirement() const {
    const std::string id = required("requirement");
    for (const CatalogueEntry& entry : catalogue()) {
      if (lower_case(entry.requirement.id()) == lower_case(id)) {
        return entry.requirement;
      }
    }
    refuse(file_, table_.get("requirement")->source(), fmt::format("there is no requirement '{}'", id));
  }

  std::optional<Trace> trace() const {
    try {
      return table_.contains("trace") ? std::optional(parse_trace(optional("trace"), "trace")) : std::nullopt;
    } catch (const TraceError& error) {
      refuse(file_, table_.get("trace")->source(), error.what());
    }
  }

  std::string operation() const {
    std::string name = lower_case(optional("operation"));
    if (!name.empty()) {
      known_entry("operation", name, operation_table(), refuse_at(table_.get("operation")->source()));
    }
    return name;
  }

  std::string mode() const {
    std::string mode = lower_case(optional("mode"));
    if (!mode.empty() && mode != "run" && mode != "stress") {
      refuse(file_, table_.get("mode")->source(), R"('mode' must be "run" or "stress")");
    }
    return mode;
  }

  std::size_t last_line() const {
    std::size_t last = table_.source().begin.line;
    for (const auto& [key, value] : table_) {
      last = std::max<std::size_t>(last, value.source().end.line);
    }
    return last;
  }

 private:
  std::function<void(std::string_view)> refuse_at(const toml::source_region& where) const {
    return [this, &where](std::string_view cause) { refuse(file_, where, cause); };
  }

  const std::filesystem::path& file_;
  const toml::table& table_;
};

std::string toml_string(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

// A pattern that matches this name alone.
std::string pattern_for(const std::string& name) {
  std::string pattern;
  for (const char c : name) {
    pattern += std::strchr("*?[\\", c) == nullptr ? std::string{c} : std::string{'\\', c};
  }
  return pattern;
}

std::string entry_text(const Counterexample& example, const std::string& operation, const TargetResult& target,
                       const Occasion& occasion) {
  const Violation& violation = example.violation;
  std::string text =
      fmt::format("[[failure]]\nrequirement = \"{}\"\nsymptom = \"{}\"\nreason = {}\n", violation.requirement.id(),
                  violation.symptom, toml_string("Not yet explained: " + violation.summary));
  text += occasion.has_other_targets ? "target = " + toml_string(pattern_for(target.name)) + '\n' : "";
  text += occasion.mode == "stress" ? "mode = \"stress\"\n" : "";
  text += example.failed_reruns < example.reruns ? "intermittent = true\n" : "";
  text += operation.empty() ? "" : "operation = " + toml_string(operation) + '\n';
  return text;
}

}  // namespace

KnownFailures::KnownFailures(std::filesystem::path file, bool may_be_new) : file_(std::move(file)) {
  std::ifstream stream(file_, std::ios::binary);
  if (std::filesystem::is_directory(file_)) {
    errno = EISDIR;
  } else if (stream || (may_be_new && errno == ENOENT)) {
    text_.assign(std::istreambuf_iterator<char>(stream), {});
    parse();
    return;
  }
  throw std::runtime_error(fmt::format("{}: cannot read the known failures: {}", file_.string(), std::strerror(errno)));
}

void KnownFailures::parse() {
  toml::table document;
  try {
    document = toml::parse(text_);
  } catch (const toml::parse_error& error) {
    refuse(file_, error.source(), error.description());
  }
  entries_.clear();
  for (const auto& [key, value] : document) {
    if (key != "failure" || !value.is_array_of_tables() || value.as_array()->front().as_table()->is_inline()) {
      refuse(file_, key.source(), fmt::format("unexpected '{}'; each entry starts with a line [[failure]]", key.str()));
    }
    for (const toml::node& node : *value.as_array()) {
      const toml::table& table = *node.as_table();
      const EntryReader reader(file_, table);
      entries_.push_back({reader.requirement(),
                          lower_case(reader.required("symptom")),
                          {reader.required("reason"), table["intermittent"].value_or(false)},
                          reader.trace(),
                          reader.operation(),
                          reader.optional("target"),
                          reader.mode(),
                          table.source().begin.line,
                          reader.last_line()});
    }
  }
}

bool KnownFailures::Entry::concerns(const TargetResult& target) const {
  return target_pattern.empty() || fnmatch(target_pattern.c_str(), target.name.c_str(), 0) == 0;
}

bool KnownFailures::Entry::is_stale(const TargetResult& target, const Occasion& occasion) const {
  const auto result = std::ranges::find(target.requirements, requirement, &RequirementResult::requirement);
  const bool was_due = occasion.is_finished && !known.intermittent && (mode.empty() || mode == occasion.mode);
  return was_due && concerns(target) && result != target.requirements.end() && result->verdict == Verdict::pass;
}

OperationNames KnownFailures::mark_failure(TargetResult& target, Counterexample& example, const Retrials& retrials,
                                           std::vector<std::string>& remarks) const {
  const std::string signature = example.violation.signature();
  const OperationNames used = operations_in(example.trace);
  OperationNames listed;
  const Entry* covering = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.requirement != example.violation.requirement || entry.symptom != example.violation.symptom ||
        !entry.concerns(target)) {
      continue;
    }
    if (entry.trace && !retrials.shows(*entry.trace, signature)) {
      remarks.push_back(fmt::format("{}:{} lists {}, but its trace does not fail, so it covers nothing.",
                                    file_.string(), entry.first_line, signature));
      continue;
    }
    listed.insert(entry.operation);
    if (covering == nullptr && (entry.operation.empty() || used.contains(entry.operation))) {
      covering = &entry;
    }
  }
  if (covering != nullptr && !listed.contains("")) {
    if (std::optional<Counterexample> other = retrials.failure_without(listed, example)) {
      example = std::move(*other);
      covering = nullptr;
    }
  }
  if (covering != nullptr) {
    target.known.emplace(signature, covering->known);
  } else if (!listed.empty()) {
    remarks.push_back(signature + " is listed, but also occurs without the operation that the list names.");
  }
  return listed;
}

void KnownFailures::mark(TargetResult& target, const Occasion& occasion, const Retrials& retrials) const {
  for (RequirementResult& result : target.requirements) {
    for (Counterexample& example : result.counterexamples) {
      if (!target.is_known(example)) {
        mark_failure(target, example, retrials, target.remarks);
      }
    }
  }
  for (const Entry& entry : entries_) {
    if (entry.is_stale(target, occasion)) {
      target.stale.emplace(entry.requirement, entry.known.reason);
    }
  }
}

std::ptrdiff_t KnownFailures::remove_stale(const TargetResult& target, const Occasion& occasion) {
  // The failure may lie in another shard, and an entry for every target may still be needed by another.
  const auto goes = [&](const Entry& entry) {
    return entry.is_stale(target, occasion) && !occasion.is_shard &&
           (!occasion.has_other_targets || entry.target_pattern == pattern_for(target.name));
  };
  const std::ptrdiff_t removed = std::ranges::count_if(entries_, goes);
  std::istringstream lines(std::exchange(text_, ""));
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const auto is_deleted = [&](const Entry& e) { return e.first_line <= number && number <= e.last_line && goes(e); };
    text_ += std::ranges::any_of(entries_, is_deleted) ? "" : line + '\n';
  }
  parse();
  return removed;
}

int KnownFailures::cover(TargetResult& target, Counterexample example, const Occasion& occasion,
                         const Retrials& retrials) {
  // A fault that shows in more ways than this gets an entry for its whole symptom.
  constexpr int most_narrow_entries = 6;
  constexpr std::size_t most_steps = 64;
  std::vector<std::string> unread;
  for (int added = 0;; ++added) {
    const OperationNames listed = mark_failure(target, example, retrials, unread);
    if (target.is_known(example)) {
      return added;
    }
    const bool is_narrow = added < most_narrow_entries && example.failed_reruns == example.reruns;
    const std::string operation = is_narrow ? retrials.operation_needed(listed, example) : "";
    text_ += (text_.empty() ? "" : "\n") + entry_text(example, operation, target, occasion);
    if (is_narrow && example.trace.operations.size() <= most_steps &&
        retrials.shows(example.trace, example.violation.signature())) {
      text_ += fmt::format("trace = '''\n{}'''\n", format_trace(example.trace));
    }
    parse();
  }
}

void KnownFailures::update(TargetResult& target, const Occasion& occasion, const Retrials& retrials) {
  const std::ptrdiff_t removed = remove_stale(target, occasion);
  int added = 0;
  for (const RequirementResult& result : target.requirements) {
    for (const Counterexample& example : result.counterexamples) {
      added += target.counts(result) ? cover(target, example, occasion, retrials) : 0;
    }
  }
  if (added + removed > 0 || !std::filesystem::exists(file_)) {
    write_atomically(file_, text_);
  }
  target.remarks.push_back(fmt::format("Known failures in {}: {} added, {} removed.", file_.string(), added, removed));
  mark(target, occasion, retrials);
}

}  // namespace jmemcheck::cli
