// The command line. This is the only file that includes the argument parser, which is slow to compile:
// each command has a plain options struct and a function in a file of its own.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <exception>

#include "ci/cli/dump_command.hpp"
#include "ci/cli/exit_status.hpp"
#include "ci/cli/layout_command.hpp"

int main(int argc, char** argv) {
  using jmemcheck::cli::ExitStatus;
  CLI::App app{"Checks the memory areas of a JVM or a memory manager against a reference model.", "jmemcheck"};
  app.set_version_flag("--version", "jmemcheck " JMEMCHECK_VERSION);
  app.require_subcommand(1);
  ExitStatus status = ExitStatus::impossible;

  jmemcheck::cli::LayoutOptions layout;
  CLI::App* layout_app = app.add_subcommand("layout", "Show how HotSpot lays out the instances of classes");
  layout_app->add_option("CLASS_FILE_OR_FOLDER", layout.inputs)->required();
  layout_app->add_option("--jdk", layout.release, "The release, 7 to 25 (default: that of --java-home)");
  layout_app->add_option("--vm-flag", layout.vm_flags, "A flag as given to java")->allow_extra_args(false);
  layout_app->add_option("--class-path", layout.class_path, "Folders that hold superclasses")
      ->allow_extra_args(false)
      ->delimiter(':')
      ->check(CLI::ExistingDirectory);
  layout_app->add_option("--java-home", layout.java_home,
                         "The JDK that holds superclasses (default: that of java on PATH)");
  layout_app->add_flag("--json", layout.json, "Print JSON");
  layout_app->callback([&] { status = layout_command(layout); });

  jmemcheck::cli::DumpOptions dump;
  CLI::App* dump_app = app.add_subcommand("dump", "Explain what holds the memory in a heap dump");
  dump_app->add_option("FILE", dump.file, "An HPROF file, plain or gzip")->required();
  dump_app->add_flag("--json", dump.json, "Print JSON");
  dump_app->add_option("--out", dump.out, "Also write heap-dump.json to this folder");
  dump_app->callback([&] { status = dump_command(dump); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    status = app.exit(error) == 0 ? ExitStatus::success : ExitStatus::impossible;
  } catch (const std::exception& error) {
    fmt::print(stderr, "jmemcheck: {}\n", error.what());
  }
  return static_cast<int>(status);
}
