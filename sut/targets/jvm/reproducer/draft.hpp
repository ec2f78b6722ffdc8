// A program while it is being written.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "model/contract/failure.hpp"
#include "model/contract/trace.hpp"

namespace jmemcheck::jvm::reproducer {

// Texts in the order of their arrival, each once.
class Distinct {
 public:
  void add(const std::string& text) {
    if (!text.empty() && known_.insert(text).second) {
      texts_.push_back(text);
    }
  }
  const std::vector<std::string>& texts() const { return texts_; }

 private:
  std::set<std::string> known_;
  std::vector<std::string> texts_;
};

struct Draft {
  template <class Op>
  bool has() const {
    return std::ranges::any_of(trace.operations, &Operation::is<Op>);
  }

  const Trace& trace;
  const Failure& failure;
  // For how long a hang must last.
  std::int64_t silence_millis;

  // Those that the trace names.
  std::set<std::int64_t> slots;
  // Of the uses of scripted classes so far.
  std::set<Verb> verbs;
  // Members that are written for this program, and those of them that are class files.
  Distinct members;
  Distinct files;
  // Statements before the first step: those that it needs, and those that it does only if memory gets full.
  Distinct setup;
  Distinct rehearsal;
  // Whether some statement tells the fault from right behaviour.
  bool has_check = false;
};

}  // namespace jmemcheck::jvm::reproducer
