#include "ci/cli/selftest_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "ci/cli/text.hpp"
#include "model/contract/text/with_commas.hpp"
#include "properties/runner/fault_hunt.hpp"
#include "sut/targets/process/interruption.hpp"
#include "sut/targets/registry/native_targets.hpp"

namespace jmemcheck::cli {
namespace {

using Record = nlohmann::ordered_json;

constexpr std::string_view hunt_row = "{:<33}{:<12}{:>12}{:>9}{:>7}{:>8}{}\n";

Record record_of(const PlantedFault& fault, const Hunt& found) {
  std::vector<std::string> broken;
  std::ranges::transform(found.broken, std::back_inserter(broken), &Requirement::id);
  const std::optional<Counterexample>& example = found.counterexample;
  return {{"fault", fault.name},
          {"requirement", fault.requirement},
          {"caught", example.has_value()},
          {"symptom", example ? Record(example->violation.symptom) : Record()},
          {"cases", found.cases},
          {"operations", found.operations},
          {"seconds", found.seconds},
          {"cpu_seconds", found.cpu_seconds},
          {"length", example ? Record(example->trace.operations.size()) : Record()},
          {"broken", broken}};
}

// Over the faults that were caught; null if none was.
Record median_of(const Record& records, const char* key) {
  std::vector<double> values;
  for (const Record& record : records) {
    if (record["caught"]) {
      values.push_back(record[key]);
    }
  }
  std::ranges::sort(values);
  return values.empty() ? Record() : Record((values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2);
}

void print_figures(std::string_view name, std::string_view requirement, const Record& figures, std::string_view note) {
  const auto seconds = [&](const char* key) { return fmt::format("{:.2f}", figures[key].get<double>()); };
  const Record& length = figures["length"];
  fmt::print(hunt_row, name, requirement, with_commas(figures["operations"]), seconds("seconds"),
             seconds("cpu_seconds"), length.is_null() ? "-" : fmt::format("{:g}", length.get<double>()), note);
  std::fflush(stdout);
}

void print_record(const Record& record) {
  std::string note;
  if (!record["caught"]) {
    note = record["broken"].empty() ? "  ESCAPED" : "  ESCAPED, but cases broke";
    for (const Record& id : record["broken"]) {
      note += ' ' + id.get<std::string>();
    }
  }
  print_figures(record["fault"].get<std::string>(), record["requirement"].get<std::string>(), record, note);
}

}  // namespace

ExitStatus selftest_command(const SelftestOptions& options) {
  std::vector<PlantedFault> faults;
  std::ranges::transform(options.faults, std::back_inserter(faults), planted_fault_named);
  if (faults.empty()) {
    faults.assign(planted_faults().begin(), planted_faults().end());
  }
  const std::uint64_t seed = options.seed ? *options.seed : std::random_device()();
  if (!options.json) {
    fmt::print("Seed {}\n\n", seed);
    fmt::print(hunt_row, "Fault", "Requirement", "Operations", "Seconds", "CPU", "Length", "");
    std::fflush(stdout);
  }

  catch_interruptions();
  Record records = Record::array();
  std::size_t caught = 0;
  for (const PlantedFault& fault : faults) {
    const Hunt found =
        hunt(*open_faulty_target(fault.name, hunt_deadlines), Requirement::named(fault.requirement), seed);
    caught += found.counterexample ? 1 : 0;
    records.push_back(record_of(fault, found));
    if (!options.json) {
      print_record(records.back());
    }
  }

  Record medians;
  for (const char* key : {"operations", "seconds", "cpu_seconds", "length"}) {
    medians[key] = median_of(records, key);
  }
  if (options.json) {
    const Record all{
        {"seed", seed}, {"planted", faults.size()}, {"caught", caught}, {"medians", medians}, {"faults", records}};
    fmt::print("{}\n", all.dump(1));
  } else {
    fmt::print("\n");
    if (caught > 0) {
      print_figures("Median of those caught", "", medians, "");
    }
    fmt::print("Caught {} of {} ({:.1f}%)\n", caught, faults.size(),
               100.0 * static_cast<double>(caught) / static_cast<double>(faults.size()));
  }
  return caught == faults.size() ? ExitStatus::success : ExitStatus::failure;
}

}  // namespace jmemcheck::cli
