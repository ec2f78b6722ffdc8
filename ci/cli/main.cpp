// The command line. This is the only file that includes the argument parser, which is slow to compile:
// each command has a plain options struct and a function in a file of its own.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <exception>

#include "ci/cli/exit_status.hpp"

int main(int argc, char** argv) {
  using jmemcheck::cli::ExitStatus;
  CLI::App app{"Checks the memory areas of a JVM or a memory manager against a reference model.", "jmemcheck"};
  app.set_version_flag("--version", "jmemcheck " JMEMCHECK_VERSION);
  app.require_subcommand(1);
  ExitStatus status = ExitStatus::impossible;

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    status = app.exit(error) == 0 ? ExitStatus::success : ExitStatus::impossible;
  } catch (const std::exception& error) {
    fmt::print(stderr, "jmemcheck: {}\n", error.what());
  }
  return static_cast<int>(status);
}
