#include "sut/targets/native/native_runner.hpp"

#include "sut/targets/in_process/arrays.hpp"
#include "sut/targets/in_process/control.hpp"
#include "sut/targets/in_process/heap.hpp"
#include "sut/targets/in_process/objects.hpp"
#include "sut/targets/native/class_area.hpp"
#include "sut/targets/native/frames.hpp"
#include "sut/targets/native/initialisation.hpp"
#include "sut/targets/native/measures.hpp"
#include "sut/targets/native/native_memory.hpp"
#include "sut/targets/native/off_heap.hpp"
#include "sut/targets/native/reference_area.hpp"
#include "sut/targets/native/threads.hpp"

namespace jmemcheck::native {

void run_trace(const Trace& trace, const jmem::Config& preset, in_process::ObservationWriter& writer) {
  static const std::vector<NativeMachine::Handler> handlers = [] {
    std::vector<NativeMachine::Handler> all;
    in_process::add_handlers<NativeMemory>(all, op::ControlOperations{});
    in_process::add_handlers<NativeMemory>(all, op::ObjectOperations{});
    in_process::add_handlers<NativeMemory>(all, op::ArrayOperations{});
    in_process::add_handlers<NativeMemory>(all, op::HeapOperations{});
    in_process::add_handlers<NativeMemory>(all, op::DirectOperations{});
    in_process::add_handlers<NativeMemory>(all, op::StringOperations{});
    in_process::add_handlers<NativeMemory>(all, op::MeasureOperations{});
    in_process::add_handlers<NativeMemory>(all, op::WhiteBoxOperations{});
    in_process::add_handlers<NativeMemory>(all, op::FrameOperations{});
    in_process::add_handlers<NativeMemory>(all, op::EscapeOperations{});
    add_reference_handlers(all);
    add_initialisation_handlers(all);
    in_process::add_handlers<NativeMemory>(all, op::ThreadOperations{});
    in_process::add_handlers<NativeMemory>(all, op::MonitorOperations{});
    add_class_handlers(all);
    add_metadata_handlers(all);
    return all;
  }();
  jmem::Config config = preset;
  const CapabilitySet needs = trace.needs();
  const Descriptor dump_file = needs.has(Capability::heap_dumps) ? prepare_heap_dump(config) : Descriptor();
  NativeMemory memory(trace, std::move(config));
  NativeMachine machine(trace, memory, writer, handlers);
  machine.area<HeapAtStart>();
  if (needs.has(Capability::references)) {
    machine.area<ReferenceArea>();
  }
  machine.run(trace.operations);
}

}  // namespace jmemcheck::native
