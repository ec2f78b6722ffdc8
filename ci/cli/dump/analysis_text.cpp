#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "ci/cli/dump/analysis_output.hpp"
#include "model/contract/text/with_commas.hpp"
#include "stress/heap_dump/amount_text.hpp"

namespace jmemcheck::cli {
namespace {

using heap_dump::format_bytes;
using heap_dump::format_share;

constexpr std::size_t most_histogram_rows = 20;

void print_path(const heap_dump::Path& path, int indent) {
  for (const heap_dump::PathStep& step : path) {
    if (step.steps_left_out_before != 0)
      fmt::print("{:{}}  ... {} more steps ...\n", "", indent, with_commas(step.steps_left_out_before));
    fmt::print("{:{}}{}{}: {}\n", "", indent, &step == path.data() ? "" : "  -> ", step.via, step.object);
  }
}

}  // namespace

void print_analysis(const std::string& file, const heap_dump::Analysis& analysis) {
  fmt::print("{}: {} objects of {} classes take {}; {} objects and {} are live\n", file,
             with_commas(analysis.all.objects), with_commas(analysis.class_count), format_bytes(analysis.all.bytes),
             with_commas(analysis.live.objects), format_bytes(analysis.live.bytes));
  fmt::print("Sizes use {}-byte headers, {}-byte references and {}-byte alignment, {}\n", analysis.vm.header_bytes(),
             analysis.vm.reference_bytes, analysis.vm.alignment_bytes,
             analysis.vm_fits_addresses ? "as the objects' addresses show" : "which is assumed");

  for (const heap_dump::Diagnosis& diagnosis : analysis.diagnoses) {
    fmt::print("\n{}\n  {}\n", &diagnosis == analysis.diagnoses.data() ? "Diagnosis" : "Also", diagnosis.summary);
    for (const std::string& evidence : diagnosis.evidence) fmt::print("  - {}\n", evidence);
    print_path(diagnosis.path, 4);
    fmt::print("  {}\n", diagnosis.advice);
  }

  fmt::print("\nLargest holders, each with its shortest strong path\n");
  for (const heap_dump::Holder& holder : analysis.holders) {
    fmt::print("  {:>6} {:>10}  {} ({})\n", format_share(holder.retained.bytes, analysis.live.bytes),
               format_bytes(holder.retained.bytes), holder.held_by, holder.object);
    print_path(holder.path, 23);
    for (const std::string& other : holder.also_held_by) fmt::print("{:23}also held by {}\n", "", other);
  }

  const std::size_t rows = std::min(analysis.histogram.size(), most_histogram_rows);
  fmt::print("\nClass histogram, the largest {} of {}\n  {:>13} {:>11} {:>11}  class\n", rows,
             with_commas(analysis.histogram.size()), "objects", "shallow", "retained");
  for (const heap_dump::ClassAmount& row : std::span(analysis.histogram).first(rows)) {
    fmt::print("  {:>13} {:>11} {:>11}  {}\n", with_commas(row.amount.objects), format_bytes(row.amount.bytes),
               format_bytes(row.retained_bytes), row.class_name);
  }
}

}  // namespace jmemcheck::cli
