// Fills in the $placeholders of a form for one execution of one step.
#pragma once

#include <map>

#include "sut/targets/jvm/reproducer/draft.hpp"
#include "sut/targets/jvm/reproducer/library.hpp"

namespace jmemcheck::jvm::reproducer {

// Of placeholders, by name.
using Texts = std::map<std::string, std::string, std::less<>>;

struct Occasion {
  const Operation& operation() const { return draft.trace.operations[step]; }
  // 0 where the record has none.
  std::int64_t value(std::size_t position) const {
    return static_cast<std::int64_t>(position < values().size() ? values()[position] : 0);
  }
  std::span<const Word> values() const { return record == nullptr ? std::span<const Word>() : record->seen.values; }

  // A text of several lines is indented as the line that it starts on, and a line that comes out blank is left out.
  std::string expand(std::string_view text) const;
  // Adds the form's members to the draft.
  void declare(const Form& form) const;

  Draft& draft;
  std::size_t step;
  // Null if the execution never got so far.
  const TranscribedRecord* record;
  // Those that depend on other steps, such as "body".
  Texts given;
};

}  // namespace jmemcheck::jvm::reproducer
