// Reads target files. docs/validating-your-vm.md is their reference.
#include "sut/targets/registry/target_config.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cmath>

#include "model/contract/text/nearest.hpp"
#include "model/contract/text/values.hpp"
#include "sut/targets/jvm/driver/absolute_paths.hpp"
#include "sut/targets/registry/target_spec.hpp"

namespace jmemcheck {
namespace {

namespace fs = std::filesystem;

constexpr int most_nested_files = 8;
constexpr std::uintmax_t most_file_bytes = 64 * kib;
constexpr double most_seconds = 86400;

[[noreturn]] void refuse(const toml::source_region& place, std::string_view problem) {
  throw TargetError(fmt::format("{}:{}: {}", *place.path, place.begin.line, problem));
}

auto refuse_at(const toml::source_region& place) {
  return [&place](std::string_view problem) { refuse(place, problem); };
}

// One value of a file, under its key.
struct Value {
  [[noreturn]] void must_be(std::string_view wanted) const {
    refuse(node.source(), fmt::format("'{}' must be {}", key, wanted));
  }

  // A zero byte would end the string early wherever it is passed on.
  std::string any_text(std::string_view wanted) const {
    if (!node.is_string() || node.as_string()->get().find('\0') != std::string::npos) {
      must_be(wanted);
    }
    return node.as_string()->get();
  }
  std::string text() const {
    constexpr std::string_view wanted = "a string that is not empty";
    if (any_text(wanted).empty()) {
      must_be(wanted);
    }
    return any_text(wanted);
  }
  const toml::table& table() const {
    if (!node.is_table()) {
      must_be(fmt::format("a table, which starts with the line [{}]", key));
    }
    return *node.as_table();
  }
  bool is_false() const { return node.value_exact<bool>() == false; }
  fs::path folder() const { return fs::path(*node.source().path).parent_path(); }

  std::string_view key;
  const toml::node& node;
};

void read_launcher(const Value& value, TargetConfig& config) {
  constexpr std::string_view wanted = R"(an array of strings with the program first, such as ["bin/java", "-Xint"])";
  if (!value.node.is_array() || value.node.as_array()->empty()) {
    value.must_be(wanted);
  }
  config.kind = TargetKind::jvm;
  config.folder = value.folder();
  for (const toml::node& word : *value.node.as_array()) {
    config.launcher.push_back(Value{value.key, word}.any_text(wanted));
  }
}

void read_flags(const Value& value, TargetConfig& config) {
  constexpr std::string_view wanted = R"(a string with {} for the value, such as "-Xmx{}", or false to pass no flag)";
  if (config.kind != TargetKind::jvm) {
    refuse(value.node.source(), "'flags' is only for a JVM");
  }
  for (const auto& [key, node] : value.table()) {
    const Setting setting = known_entry("flag", key.str(), setting_table(), refuse_at(key.source())).setting;
    const Value flag{key.str(), node};
    if (flag.is_false()) {
      config.flags.erase(setting);
    } else if (flag.any_text(wanted).find("{}") != std::string::npos) {
      config.flags[setting] = flag.any_text(wanted);
    } else {
      flag.must_be(wanted);
    }
  }
}

void read_environment(const Value& value, TargetConfig& config) {
  if (config.kind != TargetKind::jvm && config.kind != TargetKind::plugin) {
    refuse(value.node.source(), "'environment' is only for a JVM or a plug-in");
  }
  for (const auto& [key, node] : value.table()) {
    const std::string name(key.str());
    if (name.empty() || name.find('=') != std::string::npos || name.find('\0') != std::string::npos) {
      refuse(key.source(), "the name of a variable must not be empty or contain '='");
    }
    if (config.kind == TargetKind::plugin && name.starts_with("LD_")) {
      refuse(key.source(), fmt::format("{} is read when a program starts, so set it for jmemcheck itself", name));
    }
    const Value variable{name, node};
    std::optional<std::string>& text = config.environment[name];
    text = variable.is_false() ? std::nullopt : std::optional(variable.any_text("a string, or false to remove it"));
    // In a chain of files, config.folder is that of the one with the launcher.
    if (text && config.kind == TargetKind::jvm) {
      text = jvm::with_absolute_paths(*text, value.folder());
    }
  }
}

void read_deadlines(const Value& value, TargetConfig& config) {
  struct Deadline {
    std::string_view name;
    std::chrono::milliseconds Deadlines::* member;
  };
  static constexpr Deadline deadlines[] = {
      {"start", &Deadlines::start}, {"silence", &Deadlines::silence}, {"case", &Deadlines::whole_case}};
  for (const auto& [key, node] : value.table()) {
    const Deadline& deadline = known_entry("deadline", key.str(), deadlines, refuse_at(key.source()));
    const double seconds = node.is_number() ? node.value_or(0.0) : 0;
    if (std::isnan(seconds) || seconds < 0.001 || seconds > most_seconds) {
      Value{key.str(), node}.must_be(fmt::format("a number of seconds from 0.001 to {}", most_seconds));
    }
    config.deadlines.*deadline.member = std::chrono::milliseconds(std::llround(seconds * 1000));
  }
  // A case that runs out of time is merely slow, which fails nothing, so a hang must be found well before that.
  Deadlines& set = config.deadlines;
  if (const toml::node* const given = value.table().get("case"); given == nullptr) {
    set.whole_case = std::max(set.whole_case, 3 * set.silence);
  } else if (set.whole_case < 2 * set.silence) {
    Value{"case", *given}.must_be(
        fmt::format("at least twice 'silence', which is {:g}", std::chrono::duration<double>(set.silence).count()));
  }
}

struct Key {
  std::string_view name;
  void (*read)(const Value&, TargetConfig&);
};

constexpr Key keys[] = {
    {"name", [](const Value& value, TargetConfig& config) { config.name = value.text(); }},
    // These two are read first, because the others depend on them.
    {"target", [](const Value&, TargetConfig&) {}},
    {"launcher", [](const Value&, TargetConfig&) {}},
    {"flags", read_flags},
    {"environment", read_environment},
    {"deadlines", read_deadlines},
    {"profile",
     [](const Value& value, TargetConfig& config) {
       config.profile =
           known_entry("profile", lower_case(value.text()), named_profiles, refuse_at(value.node.source())).profile;
     }},
    {"known_failures",
     [](const Value& value, TargetConfig& config) { config.known_failures = value.folder() / value.text(); }},
};

toml::table parse(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(file, error);
  if (error || bytes > most_file_bytes) {
    throw TargetError(
        fmt::format("cannot read {}: {}", file.string(), error ? error.message() : "a target file has at most 64 KiB"));
  }
  try {
    return toml::parse_file(file.string());
  } catch (const toml::parse_error& mistake) {
    refuse(mistake.source(), mistake.description());
  }
}

TargetConfig read_file(const fs::path& file, int depth);

TargetConfig read_target(const Value& value, int depth) {
  const std::string spec = value.text();
  if (names_target_file(spec)) {
    if (depth == most_nested_files) {
      refuse(value.node.source(), fmt::format("target files form a cycle, or a chain of more than {}", depth));
    }
    return read_file(value.folder() / spec, depth + 1);
  }
  try {
    TargetConfig config = parse_target_spec(spec);
    config.folder = value.folder();
    return config;
  } catch (const TargetError& error) {
    refuse(value.node.source(), fmt::format("target '{}': {}", spec, error.what()));
  }
}

TargetConfig read_file(const fs::path& file, int depth) {
  const toml::table table = parse(file);
  // A misspelt 'launcher' is to be reported as that, and not as a missing one.
  for (const auto& [key, node] : table) {
    known_entry("key", key.str(), keys, refuse_at(key.source()));
  }
  const toml::node* const target = table.get("target");
  const toml::node* const launcher = table.get("launcher");
  TargetConfig config;
  if (target != nullptr && launcher != nullptr) {
    refuse(launcher->source(), "give either 'target' or 'launcher', not both");
  } else if (target != nullptr) {
    config = read_target({"target", *target}, depth);
  } else if (launcher != nullptr) {
    read_launcher({"launcher", *launcher}, config);
  } else {
    refuse(table.source(), R"(it needs target = "plugin:gc.so" or launcher = ["bin/java"], above any [table])");
  }
  config.name = file.stem();
  for (const auto& [key, node] : table) {
    nearest_named(key.str(), keys).read({key.str(), node}, config);
  }
  return config;
}

}  // namespace

TargetConfig configure_target(const std::string& spec) {
  return names_target_file(spec) ? read_file(spec, 1) : parse_target_spec(spec);
}

}  // namespace jmemcheck
