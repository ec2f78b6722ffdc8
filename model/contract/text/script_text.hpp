// The text form of scripted classes and their steps, which docs/operations/initialisation.md describes.
#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/contract/scripts.hpp"

namespace jmemcheck {

// "get(K1,via=K3)", "try:new(K2)" or "throw(error)".
std::string format_step(Step step);

// All declarations, then all scripts, so that no line names a class that is declared below it.
std::string format_scripted_classes(ScriptedClasses classes);

// Takes words in lower case.
class ScriptReader {
 public:
  // Its message gives the cause, and `word` the part of the input at fault, if one is.
  struct Refusal : std::runtime_error {
    explicit Refusal(std::string_view cause, std::string_view at_fault = {})
        : std::runtime_error(std::string(cause)), word(at_fault) {}
    std::string_view word;
  };

  explicit ScriptReader(std::vector<ScriptedClass>& classes) : classes_(classes) {}

  static bool begins_line(std::string_view word) {
    return word == "scripted" || word == "static" || word == "constructor";
  }

  // All of these throw Refusal.
  void read_line(std::span<const std::string_view> words);
  int read_class(std::string_view word) const;
  Step read_use(std::string_view word) const;

 private:
  void read_declaration(std::span<const std::string_view> words);
  Step read_step(std::string_view word) const;

  std::vector<ScriptedClass>& classes_;
  std::map<std::string, int, std::less<>> indices_;
};

}  // namespace jmemcheck
