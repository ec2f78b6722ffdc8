// What a person sees: a summary on standard output, and while the run lasts a progress line on a terminal.
#pragma once

#include <string>

#include "ci/cli/results/output_folder.hpp"

namespace jmemcheck::cli {

// One line of standard error that rewrites itself and goes with this object. It shows nothing in a log.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show(""); }

  void show(std::string_view text) const;

 private:
  bool on_terminal_;
};

// With a folder, says where the counterexamples are and how to replay them.
void print_summary(const TargetResult& target, const OutputFolder* folder);

// Prints nothing if it has none.
void print_error_of(const TargetResult& target);

}  // namespace jmemcheck::cli
