#pragma once

#include <string>
#include <vector>

namespace jmemcheck::cli {

// Runs a module of the Python package in reports/, such as "jmemcheck_reports", and says whether it succeeded. It
// prints its own errors. Throws LaunchError if there is no interpreter.
bool run_python_module(const std::string& module, const std::vector<std::string>& arguments);

}  // namespace jmemcheck::cli
