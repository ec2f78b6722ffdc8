#include "sut/targets/registry/open_target.hpp"

#include <fmt/core.h>
#include <wordexp.h>

#include "sut/targets/jvm/jvm_target.hpp"
#include "sut/targets/registry/native_targets.hpp"

namespace jmemcheck {
namespace {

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

std::unique_ptr<Target> open_target(const std::string& spec, const Deadlines& deadlines) {
  const std::size_t colon = spec.find(':');
  const std::string kind = spec.substr(0, colon);
  const auto argument_or = [&](const char* absent) {
    return colon == std::string::npos ? std::string(absent) : spec.substr(colon + 1);
  };
  if (kind == "native") {
    return open_native_target(argument_or("default"), deadlines);
  }
  if (kind == "faulty") {
    return open_faulty_target(argument_or(""), deadlines);
  }
  if (kind == "jvm") {
    JvmOptions options;
    options.launcher = split_command_line(argument_or("java"));
    options.deadlines = deadlines;
    return open_jvm_target(std::move(options));
  }
  throw TargetError("it names no kind of target; 'jmemcheck list targets' shows them, such as 'jvm:/path/to/java'");
}

}  // namespace jmemcheck
