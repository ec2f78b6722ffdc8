#pragma once

#include <string>
#include <vector>

#include "ci/cli/exit_status.hpp"

namespace jmemcheck::cli {

// Runs a module of the Python package in reports/, such as "jmemcheck_reports". It prints its own errors.
// Throws LaunchError if there is no interpreter.
ExitStatus run_python_module(const std::string& module, const std::vector<std::string>& arguments);

}  // namespace jmemcheck::cli
