#include "sut/targets/plugin/adapter/plugin_target.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "model/contract/operations/measures.hpp"
#include "sut/targets/in_process/arrays.hpp"
#include "sut/targets/in_process/control.hpp"
#include "sut/targets/in_process/finalisation.hpp"
#include "sut/targets/in_process/forked_target.hpp"
#include "sut/targets/in_process/heap.hpp"
#include "sut/targets/in_process/objects.hpp"
#include "sut/targets/in_process/references.hpp"
#include "sut/targets/plugin/adapter/handshake.hpp"
#include "sut/targets/plugin/adapter/loader.hpp"
#include "sut/targets/plugin/adapter/reference_support.hpp"

namespace jmemcheck {
namespace plugin {

void execute(const op::ReadHeapUsage& /*op*/, in_process::Machine<PluginMemory>& machine) {
  const jmc_usage usage = machine.memory.usage();
  for (const Word bytes :
       {usage.used_bytes, usage.committed_bytes, usage.max_bytes, machine.memory.usage_at_start().committed_bytes}) {
    machine.out.value(bytes);
  }
  machine.out.finish();
}

namespace {

// Cases ask for arrays of up to 16 GiB, and a plug-in that fails to keep its limit must not take the machine's memory.
// What start() has mapped is not held against it.
void bound_further_memory(std::int64_t heap_bytes) {
  std::ifstream sizes("/proc/self/statm");
  rlim_t data_pages = 0;
  for (int column = 1; column <= 6; ++column) {
    sizes >> data_pages;
  }
  rlimit limit{};
  if (sizes && getrlimit(RLIMIT_DATA, &limit) == 0) {
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, data_pages * getpagesize() + 4 * heap_bytes + gib);
    setrlimit(RLIMIT_DATA, &limit);
  }
}

void run_trace(const std::filesystem::path& file, const Trace& trace, in_process::ObservationWriter& writer) {
  using Machine = in_process::Machine<PluginMemory>;
  std::vector<Machine::Handler> handlers;
  in_process::add_handlers<PluginMemory>(handlers, op::ControlOperations{});
  in_process::add_handlers<PluginMemory>(handlers, op::ObjectOperations{});
  in_process::add_handlers<PluginMemory>(handlers, op::ArrayOperations{});
  in_process::add_handlers<PluginMemory>(handlers, op::HeapOperations{});
  in_process::add_handlers<PluginMemory>(handlers, in_process::CollectorReferenceOperations{});
  in_process::add_handlers<PluginMemory>(handlers, op::FinalisationOperations{});
  in_process::add_handlers<PluginMemory>(handlers, OperationList<op::ReadHeapUsage>{});
  PluginMemory& memory = PluginMemory::start(read_interface(load(file)), trace.settings);
  bound_further_memory(trace.settings.max_heap_bytes());
  memory.define_classes(trace.classes);
  Machine machine(trace, memory, writer, handlers);
  if (trace.needs().has(Capability::references)) {
    in_process::references_of(machine);
  }
  machine.run(trace.operations);
}

}  // namespace
}  // namespace plugin

std::unique_ptr<Target> open_plugin_target(PluginOptions options) {
  // Given a bare name, dlopen would search the system's folders.
  options.file = std::filesystem::absolute(options.file);
  if (std::error_code unreadable; !std::filesystem::is_regular_file(options.file, unreadable)) {
    throw TargetError(options.file.string() + " is not a file; give the path of a shared object, as in plugin:gc.so");
  }
  const auto run = [file = options.file](const Trace& trace, in_process::ObservationWriter& writer) {
    plugin::run_trace(file, trace, writer);
  };
  return std::make_unique<in_process::ForkedTarget>(
      plugin::shake_hands(options), run, options.deadlines,
      in_process::Isolation{.process_per_case = true, .environment = options.environment});
}

}  // namespace jmemcheck
