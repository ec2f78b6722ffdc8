#include "model/contract/text/script_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace jmemcheck {
namespace {

constexpr std::array<std::string_view, verb_count> verb_names{
    "get",     "get_constant", "put",  "invoke", "new",  "new_abstract", "for_name", "array",
    "literal", "instance_of",  "load", "assign", "call", "collect",      "throw"};
constexpr std::array<std::string_view, scripted_throwable_count> throwable_names{"unchecked", "checked", "plain",
                                                                                 "error", "out_of_memory"};
constexpr std::string_view try_prefix = "try:";
constexpr std::string_view via_infix = ",via=";

struct Flag {
  std::string_view name;
  bool ScriptedClass::* member;
};
constexpr std::array flags{Flag{"interface", &ScriptedClass::is_interface},
                           Flag{"default_method", &ScriptedClass::has_default_method},
                           Flag{"abstract", &ScriptedClass::is_abstract}, Flag{"overrides", &ScriptedClass::overrides},
                           Flag{"serializable", &ScriptedClass::serializable}};

template <class Enum, std::size_t N>
Enum named(const std::array<std::string_view, N>& names, std::string_view word, std::string_view what) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) {
    std::string choices;
    for (const std::string_view name : names) {
      choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name);
    }
    throw ScriptReader::Refusal(fmt::format("expected {} ({})", what, choices), word);
  }
  return static_cast<Enum>(found - names.begin());
}

std::string format_declaration(int index, const ScriptedClass& type) {
  std::string line = "scripted " + scripted_name(index);
  for (const Flag& flag : flags) {
    if (type.*flag.member) {
      line += fmt::format(" {}", flag.name);
    }
  }
  if (!type.initialiser) {
    line += " no_initialiser";
  }
  if (type.superclass) {
    line += " extends " + scripted_name(*type.superclass);
  }
  if (!type.interfaces.empty()) {
    line += " implements";
  }
  for (const int parent : type.interfaces) {
    line += ' ' + scripted_name(parent);
  }
  return line + '\n';
}

std::string format_script(std::string_view keyword, int index, std::span<const Step> script) {
  if (script.empty()) {
    return "";
  }
  std::string line = fmt::format("{} {}", keyword, scripted_name(index));
  for (const Step step : script) {
    line += ' ' + format_step(step);
  }
  return line + '\n';
}

void require_none(std::optional<std::string_view> flaw) {
  if (flaw) {
    throw ScriptReader::Refusal(*flaw);
  }
}

}  // namespace

std::string format_step(Step step) {
  std::string text = fmt::format("{}{}", step.caught ? try_prefix : "", verb_names[static_cast<int>(step.verb)]);
  if (step.is_use()) {
    const std::string via = step.via == step.target ? "" : std::string(via_infix) + scripted_name(step.via);
    text += fmt::format("({}{})", scripted_name(step.target), via);
  } else if (step.verb == Verb::throw_) {
    text += fmt::format("({})", throwable_names[static_cast<int>(step.thrown)]);
  }
  return text;
}

std::string format_scripted_classes(ScriptedClasses classes) {
  std::string declarations;
  std::string scripts;
  for (int index = 0; index < std::ssize(classes); ++index) {
    const ScriptedClass& type = classes[index];
    declarations += format_declaration(index, type);
    if (type.initialiser) {
      scripts += format_script("static", index, *type.initialiser);
    }
    scripts += format_script("constructor", index, type.constructor);
  }
  return declarations + scripts;
}

void ScriptReader::read_line(std::span<const std::string_view> words) {
  if (words.size() < 2) {
    throw Refusal("the line ends where the name of a scripted class should follow");
  }
  if (words[0] == "scripted") {
    read_declaration(words.subspan(1));
    return;
  }
  const int index = read_class(words[1]);
  ScriptedClass& type = classes_[index];
  if (words[0] == "static" && !type.initialiser) {
    throw Refusal("the class is declared with no_initialiser", words[1]);
  }
  std::vector<Step>& script = words[0] == "static" ? *type.initialiser : type.constructor;
  for (const std::string_view word : words.subspan(2)) {
    script.push_back(read_step(word));
  }
  require_none(flaw_in_class(classes_, index));
}

void ScriptReader::read_declaration(std::span<const std::string_view> words) {
  ScriptedClass type{.initialiser = std::vector<Step>{}};
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const bool has_more = at + 1 < words.size();
    if (const auto* flag = std::ranges::find(flags, word, &Flag::name); flag != flags.end()) {
      type.*flag->member = true;
    } else if (word == "no_initialiser") {
      type.initialiser.reset();
    } else if (word == "extends" && has_more && !type.superclass) {
      type.superclass = read_class(words[++at]);
    } else if (word == "implements" && has_more) {
      while (++at < words.size()) {
        type.interfaces.push_back(read_class(words[at]));
      }
    } else {
      throw Refusal("expected a flag, one 'extends CLASS', or lastly 'implements INTERFACE...'", word);
    }
  }
  if (classes_.size() == ScriptedClass::max_classes) {
    throw Refusal(fmt::format("a trace has at most {} scripted classes", ScriptedClass::max_classes));
  }
  const auto index = static_cast<int>(classes_.size());
  if (words[0].find_first_of("(),") != std::string_view::npos || !indices_.emplace(words[0], index).second) {
    throw Refusal("a scripted class needs a name of its own, without brackets and commas", words[0]);
  }
  classes_.push_back(std::move(type));
  require_none(flaw_in_class(classes_, index));
}

int ScriptReader::read_class(std::string_view word) const {
  const auto found = indices_.find(word);
  if (found == indices_.end()) {
    throw Refusal("no such scripted class is declared above this line", word);
  }
  return found->second;
}

Step ScriptReader::read_use(std::string_view word) const {
  Step use = read_step(word);
  use.caught = false;
  require_none(flaw_in_use(classes_, use));
  return use;
}

Step ScriptReader::read_step(std::string_view word) const {
  Step step{.caught = word.starts_with(try_prefix)};
  std::string_view rest = word.substr(step.caught ? try_prefix.size() : 0);
  const std::string_view verb = rest.substr(0, rest.find('('));
  step.verb = named<Verb>(verb_names, verb, "a step");
  rest.remove_prefix(verb.size());
  if (!step.is_use() && step.verb != Verb::throw_) {
    if (!rest.empty()) {
      throw Refusal("this step takes no argument", word);
    }
    return step;
  }
  if (!rest.ends_with(')')) {
    throw Refusal("this step takes an argument in brackets, without spaces", word);
  }
  const std::string_view argument = rest.substr(1, rest.size() - 2);
  if (step.verb == Verb::throw_) {
    step.thrown = named<ThrowableKind>(throwable_names, argument, "a kind of throwable");
    return step;
  }
  const std::size_t via = argument.find(via_infix);
  step.target = read_class(argument.substr(0, via));
  step.via = via == std::string_view::npos ? step.target : read_class(argument.substr(via + via_infix.size()));
  return step;
}

}  // namespace jmemcheck
