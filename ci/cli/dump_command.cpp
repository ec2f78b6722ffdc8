#include "ci/cli/dump_command.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "ci/cli/dump/analysis_output.hpp"
#include "ci/cli/python_reports.hpp"
#include "ci/cli/text.hpp"
#include "sut/targets/process/files.hpp"

namespace jmemcheck::cli {
namespace {

heap_dump::Analysis analyse_file(const std::string& file) {
  try {
    return heap_dump::analyse(heap_dump::read_heap_dump(file));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", file, error.what()));
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(file + ": out of memory; the analysis needs up to twice the dump's uncompressed size");
  }
}

ExitStatus write_files(const std::filesystem::path& folder, const std::string& json) {
  const std::filesystem::path json_file = folder / "heap-dump.json";
  write_atomically(json_file, json);
  return run_python_module("jmemcheck_reports.heap_dump", {json_file, folder / "heap-dump.html"});
}

}  // namespace

ExitStatus dump_command(const DumpOptions& options) {
  if (options.out) std::filesystem::create_directories(*options.out);  // a wrong folder should not cost an analysis
  const heap_dump::Analysis analysis = analyse_file(options.file);
  const std::string json = options.json || options.out ? analysis_json(options.file, analysis) : "";
  // The files come first, since a reader that leaves ends the process.
  const ExitStatus status =
      options.out ? write_files(std::filesystem::absolute(*options.out), json) : ExitStatus::success;
  if (options.json) {
    fmt::print("{}", json);
  } else {
    print_analysis(one_line(options.file), analysis);
  }
  return status;
}

}  // namespace jmemcheck::cli
