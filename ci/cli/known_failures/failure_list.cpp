#include "ci/cli/known_failures/failure_list.hpp"

#include <fmt/core.h>
#include <fnmatch.h>
#include <toml++/toml.h>
#include <unistd.h>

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

std::string entry_text(const ListedFailure& entry) {
  const auto line = [](std::string_view key, const std::string& value) {
    return value.empty() ? "" : fmt::format("{} = {}\n", key, toml_string(value));
  };
  return "[[failure]]\n" + line("requirement", entry.requirement.id()) + line("symptom", entry.symptom) +
         line("reason", entry.known.reason) + line("target", entry.target_pattern) + line("mode", entry.mode) +
         (entry.known.intermittent ? "intermittent = true\n" : "") + line("operation", entry.operation) +
         (entry.trace ? fmt::format("trace = '''\n{}'''\n", format_trace(*entry.trace)) : "");
}

}  // namespace

bool ListedFailure::concerns(const std::string& target_name) const {
  return target_pattern.empty() || fnmatch(target_pattern.c_str(), target_name.c_str(), 0) == 0;
}

std::string pattern_for(const std::string& target_name) {
  std::string pattern;
  for (const char c : target_name) {
    pattern += std::strchr("*?[\\", c) == nullptr ? std::string{c} : std::string{'\\', c};
  }
  return pattern;
}

FailureList::FailureList(std::filesystem::path file, bool may_be_new) : file_(std::move(file)) {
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

void FailureList::parse() {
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

bool FailureList::covers_all(const std::string& signature, const std::string& target_name) const {
  return std::ranges::any_of(entries_, [&](const ListedFailure& entry) {
    return entry.signature() == signature && entry.concerns(target_name) && entry.operation.empty() && !entry.trace;
  });
}

std::string FailureList::place_of(const ListedFailure& entry) const {
  return fmt::format("{}:{}", file_.string(), entry.first_line);
}

void FailureList::append(const ListedFailure& entry) {
  text_ += (text_.empty() ? "" : "\n") + entry_text(entry);
  parse();
}

void FailureList::remove(const std::vector<const ListedFailure*>& entries) {
  std::istringstream lines(std::exchange(text_, ""));
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const auto has_line = [&](const ListedFailure* entry) {
      return entry->first_line <= number && number <= entry->last_line;
    };
    text_ += std::ranges::any_of(entries, has_line) ? "" : line + '\n';
  }
  parse();
}

void FailureList::require_writable() const {
  const std::filesystem::path folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(file_)).parent_path();
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    throw std::runtime_error(
        fmt::format("{}: cannot write the known failures: {}", file_.string(), std::strerror(errno)));
  }
}

void FailureList::save() const { write_atomically(file_, text_); }

}  // namespace jmemcheck::cli
