#pragma once

#include <string>

#include "ci/cli/results/output_folder.hpp"

namespace jmemcheck::cli {

// The text of results.json, as reports/jmemcheck_reports/results.schema.json defines it. Saves in `folder` the traces
// that it names.
std::string results_json(const Results& results, const OutputFolder& folder);

}  // namespace jmemcheck::cli
