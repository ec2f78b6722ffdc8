#include "ci/cli/results/known_failures.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "ci/cli/results/output_folder.hpp"
#include "model/contract/text/nearest.hpp"
#include "model/contract/text/values.hpp"

namespace jmemcheck::cli {
namespace {

struct Key {
  std::string_view name;
};
constexpr std::array<Key, 6> keys{{{"requirement"}, {"symptom"}, {"reason"}, {"intermittent"}, {"target"}, {"mode"}}};

[[noreturn]] void refuse(const std::filesystem::path& file, const toml::source_region& where, std::string_view cause) {
  throw std::runtime_error(fmt::format("{}:{}: {}", file.string(), where.begin.line, cause));
}

// Reads one [[failure]] table.
class EntryReader {
 public:
  EntryReader(const std::filesystem::path& file, const toml::table& table) : file_(file), table_(table) {
    for (const auto& [key, value] : table) {
      if (const Key& closest = nearest_named(key.str(), keys); closest.name != key.str()) {
        refuse(file, key.source(), fmt::format("unknown key '{}'; did you mean '{}'?", key.str(), closest.name));
      }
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
                          reader.optional("target"),
                          reader.mode(),
                          table.source().begin.line,
                          reader.last_line()});
    }
  }
}

void KnownFailures::mark(TargetResult& target, const std::string& mode, bool whole) {
  for (Entry& entry : entries_) {
    entry.stale = false;
    const auto result = std::ranges::find(target.requirements, entry.requirement, &RequirementResult::requirement);
    const char* const pattern = entry.target_pattern.empty() ? "*" : entry.target_pattern.c_str();
    if (result == target.requirements.end() || fnmatch(pattern, target.name.c_str(), 0) != 0) {
      continue;
    }
    for (const Counterexample& example : result->counterexamples) {
      if (example.violation.symptom == entry.symptom) {
        target.known.emplace(example.violation.signature(), entry.known);
      }
    }
    const bool was_due = whole && !entry.known.intermittent && (entry.mode.empty() || entry.mode == mode);
    if (was_due && result->verdict == Verdict::pass) {
      entry.stale = true;
      target.stale.emplace(entry.requirement, entry.known.reason);
    }
  }
}

std::string KnownFailures::update(const TargetResult& target, const std::string& mode, bool name_target) {
  // An entry for every target may still be needed by another.
  const auto goes = [&](const Entry& entry) {
    return entry.stale && (!name_target || entry.target_pattern == pattern_for(target.name));
  };
  std::string updated;
  std::istringstream lines(text_);
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const auto is_deleted = [&](const Entry& e) { return goes(e) && e.first_line <= number && number <= e.last_line; };
    updated += std::ranges::any_of(entries_, is_deleted) ? "" : line + '\n';
  }
  const auto removed = std::ranges::count_if(entries_, goes);

  int added = 0;
  for (const RequirementResult& result : target.requirements) {
    for (const Counterexample& example : result.counterexamples) {
      if (!target.counts(result) || target.is_known(example)) {
        continue;
      }
      updated += fmt::format("{}[[failure]]\nrequirement = \"{}\"\nsymptom = \"{}\"\nreason = {}\n",
                             updated.empty() ? "" : "\n", result.requirement.id(), example.violation.symptom,
                             toml_string("Not yet explained: " + example.violation.summary));
      updated += name_target ? "target = " + toml_string(pattern_for(target.name)) + '\n' : "";
      updated += mode == "stress" ? "mode = \"stress\"\n" : "";
      updated += example.failed_reruns < example.reruns ? "intermittent = true\n" : "";
      ++added;
    }
  }
  if (added + removed > 0 || !std::filesystem::exists(file_)) {
    text_ = std::move(updated);
    parse();
    write_atomically(std::filesystem::weakly_canonical(file_), text_);
  }
  return fmt::format("Known failures in {}: {} added, {} removed.", file_.string(), added, removed);
}

}  // namespace jmemcheck::cli
