#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ci/cli/exit_status.hpp"

namespace jmemcheck::cli {

struct LayoutOptions {
  std::vector<std::string> inputs;  // class files and folders
  std::optional<int> release;
  std::vector<std::string> vm_flags;
  std::vector<std::string> class_path;
  std::optional<std::string> java_home;
  bool json = false;
};

// Prints the layout of every class that can be laid out, and an error for each of the others.
ExitStatus layout_command(const LayoutOptions& options);

}  // namespace jmemcheck::cli
