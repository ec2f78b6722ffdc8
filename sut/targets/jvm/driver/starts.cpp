#include "sut/targets/jvm/driver/starts.hpp"

#include <set>

#include "model/contract/operations/frames.hpp"
#include "sut/targets/jvm/bytecode/constant_pool.hpp"

namespace jmemcheck::jvm {
namespace {

op::StartVm::Result result_of(const ProbeRun& run) {
  if (run.reply.used_heap_bytes) {
    return op::StartVm::ran;
  }
  return !run.reply.version && run.process.cause.starts_with("exited") ? op::StartVm::refused : op::StartVm::died;
}

}  // namespace

std::vector<Attachment> attempt_starts(const Launcher& launcher, const Trace& trace) {
  std::set<std::int64_t> sizes_kib;
  for (const Operation& operation : trace.operations) {
    if (operation.is<op::StartVm>()) {
      sizes_kib.insert(operation.as<op::StartVm>().stack_kib.value);
    }
  }
  if (sizes_kib.empty()) {
    return {};
  }
  Bytes table;
  for (const std::int64_t size_kib : sizes_kib) {
    Settings settings = trace.settings;
    settings.set(Setting::stack_size, size_kib * kib);
    const ProbeRun run = launcher.attempt(settings);
    const op::StartVm::Result result = result_of(run);
    std::string text = result == op::StartVm::died ? run.process.cause + "; " + run.output : run.output;
    text.resize(std::min(text.size(), RecordHeader::max_text_bytes));
    put(table, size_kib, 3);
    put(table, result, 1);
    put(table, text.size(), 2);
    table += text;
  }
  return {{"starts", table, false}};
}

}  // namespace jmemcheck::jvm
