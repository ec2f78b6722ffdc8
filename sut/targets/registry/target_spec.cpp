#include "sut/targets/registry/target_spec.hpp"

#include <fmt/core.h>
#include <wordexp.h>

#include <algorithm>

#include "model/contract/text/values.hpp"

namespace jmemcheck {
namespace {

struct KindInfo {
  std::string_view name;
  TargetKind kind;
  std::string_view default_argument;
};

constexpr KindInfo kinds[] = {{"native", TargetKind::native, "default"},
                              {"faulty", TargetKind::faulty, ""},
                              {"plugin", TargetKind::plugin, ""},
                              {"jvm", TargetKind::jvm, "java"}};

const KindInfo* kind_of(std::string_view spec) {
  const KindInfo* const found = std::ranges::find(kinds, lower_case(spec.substr(0, spec.find(':'))), &KindInfo::name);
  return found == std::end(kinds) ? nullptr : found;
}

// Splits as a shell does, with quotes, ~ and variables, but runs no command.
std::vector<std::string> split_command_line(const std::string& line) {
  wordexp_t words{};
  const int error = wordexp(line.c_str(), &words, WRDE_NOCMD | WRDE_UNDEF);
  std::vector<std::string> argv;
  if (error == 0) {
    argv.assign(words.we_wordv, words.we_wordv + words.we_wordc);
    wordfree(&words);
  }
  if (argv.empty()) {
    throw TargetError(fmt::format(
        "'{}' is no command line: it needs a launcher, closed quotes, defined variables, and quotes around any of "
        "| & ; < > ( ) {{ }} and `",
        line));
  }
  return argv;
}

}  // namespace

bool names_target_file(const std::string& spec) {
  return kind_of(spec) == nullptr && lower_case(std::filesystem::path(spec).extension().native()) == ".toml";
}

TargetConfig parse_target_spec(const std::string& spec) {
  const KindInfo* const kind = kind_of(spec);
  if (kind == nullptr) {
    throw TargetError(
        "it names no kind of target; 'jmemcheck list targets' shows them, such as 'jvm:/path/to/java' and "
        "'plugin:FILE.so'");
  }
  TargetConfig config{.name = spec, .kind = kind->kind};
  config.argument =
      spec.size() == kind->name.size() ? std::string(kind->default_argument) : spec.substr(kind->name.size() + 1);
  if (config.kind == TargetKind::jvm) {
    config.launcher = split_command_line(config.argument);
  }
  return config;
}

}  // namespace jmemcheck
