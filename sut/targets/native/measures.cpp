#include "sut/targets/native/measures.hpp"

#include <sys/mman.h>

#include <filesystem>
#include <fstream>

#include "sut/targets/target.hpp"

namespace jmemcheck::native {

Descriptor prepare_heap_dump(jmem::Config& config) {
  Descriptor file(memfd_create("heap dump", MFD_CLOEXEC));
  config.dump_heap_on_exhaustion = true;
  config.heap_dump_path = "/proc/self/fd/" + std::to_string(file.number());
  if (!std::filesystem::exists(config.heap_dump_path)) {
    throw TargetError("cannot make a file in memory for a heap dump; is /proc mounted?");
  }
  return file;
}

}  // namespace jmemcheck::native

namespace jmemcheck::in_process {

using native::NativeMemory;

void execute(const op::ReadHeapUsage& /*op*/, Machine<NativeMemory>& machine) {
  const jmem::HeapUsage usage = machine.memory.runtime().heap_usage();
  machine.out.value(usage.used_bytes());
  machine.out.value(usage.committed_bytes);
  machine.out.value(usage.max_bytes);
  machine.out.value(machine.area<native::HeapAtStart>().usage.committed_bytes);
  machine.out.finish();
}

void execute(const op::Measure& op, Machine<NativeMemory>& machine) {
  const Type type = op.type.type();
  const NativeMemory::Created created = machine.create(type, op.length.value);
  if (created.ok()) {
    const jmem::Thread& thread = machine.memory.thread();
    const jmem::Class& measured = thread.class_of(created.object);
    machine.out.value(0);
    machine.out.value(sizeof(jmem::Ref));
    machine.out.value(thread.object_size_bytes(created.object));
    for (std::size_t i = 0; i < measured.field_count(); ++i) {
      machine.out.value(measured.field(i).offset_bytes);
    }
    if (type.is_array()) {
      machine.out.value(measured.layout().base_bytes);
      machine.out.value(Word{1} << measured.layout().log2_element_bytes);
    }
  }
  machine.finish_allocating(created);
}

void execute(const op::ExhaustAndDump& op, Machine<NativeMemory>& machine) {
  using Op = op::ExhaustAndDump;
  const std::string& path = machine.memory.runtime().config().heap_dump_path;
  if (std::filesystem::file_size(path) > 0) {
    machine.out.value(Op::dumped_before);
  } else if (const auto created = machine.create(Type::array_of(Kind::long_int), op.length.value); created.ok()) {
    machine.out.value(Op::granted);
  } else if (const std::uintmax_t bytes = std::filesystem::file_size(path); bytes == 0 || bytes > Op::most_bytes) {
    machine.out.value(bytes == 0 ? Op::not_dumped : Op::too_large);
  } else {
    std::vector<Word> words(jmem::words_for(bytes));
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(bytes));
    machine.out.value(Op::dumped);
    machine.out.value(bytes);
    for (const Word word : words) {
      machine.out.value(word);
    }
  }
  machine.finish_allocating();
}

}  // namespace jmemcheck::in_process
