#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "sut/targets/in_process/inspector.hpp"
#include "sut/targets/native/off_heap.hpp"
#include "sut/targets/process/descriptor.hpp"

namespace jmemcheck::in_process {
namespace {

using jmem::DirectBuffer;
using jmem::Ref;
using native::NativeMemory;

struct KeptBuffers final : MachineArea, KeptChain {
  using KeptChain::KeptChain;
};

std::span<std::int8_t> bytes_of(NativeMachine& machine, Ref buffer) {
  const std::span<std::byte> bytes = DirectBuffer(machine.memory.thread(), buffer).bytes();
  return {reinterpret_cast<std::int8_t*>(bytes.data()), bytes.size()};
}

bool has_bytes(NativeMachine& machine, Slot slot, std::int64_t start = 0, std::int64_t count = 0) {
  return jmem::is_direct_buffer(machine.memory.thread(), machine[slot]) &&
         start + count <= std::ssize(bytes_of(machine, machine[slot]));
}

bool is_zeroed(std::span<const std::int8_t> bytes) {
  return bytes.empty() || (bytes.front() == 0 && leading_run(bytes) == std::ssize(bytes));
}

NativeMemory::Created allocate(NativeMachine& machine, std::int64_t capacity) {
  return NativeMemory::created(jmem::allocate_direct(machine.memory.thread(), static_cast<std::int32_t>(capacity)));
}

// Repeats a transfer until it moves nothing more, and then rewinds the file and the holder.
void transfer_all(NativeMachine& machine, int file, Slot holder, decltype(&jmem::channel_read) transfer) {
  jmem::Thread& thread = machine.memory.thread();
  for (std::int32_t offset = 0, count = 1; count > 0; offset += count) {
    const auto moved = transfer(thread, file, machine[holder], offset);
    if (!moved.ok()) {
      throw std::system_error(static_cast<int>(moved.error()), std::generic_category(), "cannot use a file in memory");
    }
    count = moved.value();
  }
  lseek(file, 0, SEEK_SET);
  if (jmem::is_direct_buffer(thread, machine[holder])) {
    DirectBuffer(thread, machine[holder]).clear();
  }
}

}  // namespace

void execute(const op::AllocateDirect& op, NativeMachine& machine) {
  const auto created = allocate(machine, op.capacity.value);
  if (created.ok()) {
    machine.observe(created.object);
    machine[op.to] = created.object;
    const DirectBuffer buffer(machine.memory.thread(), created.object);
    for (const std::int32_t value : {buffer.capacity(), buffer.position(), buffer.limit()}) {
      machine.out.value(value);
    }
    machine.out.value(buffer.order() == std::endian::big ? 1 : 0);
    machine.out.value(is_zeroed(bytes_of(machine, created.object)) ? 1 : 0);
  }
  machine.finish_allocating(created);
}

void execute(const op::SliceBuffer& op, NativeMachine& machine) {
  if (!machine.applicable(has_bytes(machine, op.buffer, op.start.value, op.count.value))) {
    return;
  }
  const auto created = NativeMemory::created(jmem::slice(machine.memory.thread(), machine[op.buffer],
                                                         static_cast<std::int32_t>(op.start.value),
                                                         static_cast<std::int32_t>(op.count.value)));
  if (created.ok()) {
    machine.observe(created.object);
    machine[op.to] = created.object;
    machine.out.value(bytes_of(machine, created.object).size());
  }
  machine.finish_allocating(created);
}

void execute(const op::FillBuffer& op, NativeMachine& machine) {
  if (machine.applicable(has_bytes(machine, op.buffer, op.start.value, op.count.value))) {
    std::ranges::fill(bytes_of(machine, machine[op.buffer]).subspan(op.start.value, op.count.value),
                      static_cast<std::int8_t>(op.byte.value));
    machine.out.finish();
  }
}

void execute(const op::PutBufferInt& op, NativeMachine& machine) {
  if (machine.applicable(has_bytes(machine, op.buffer, op.index.value, sizeof(std::int32_t)))) {
    const jmem::Error error =
        DirectBuffer(machine.memory.thread(), machine[op.buffer])
            .put<std::int32_t>(static_cast<std::int32_t>(op.index.value), static_cast<std::int32_t>(op.value.value));
    machine.finish_allocating(error == jmem::Error::kNone ? NativeMemory::Created{} : NativeMemory::thrown(error));
  }
}

void execute(const op::ReadBuffer& op, NativeMachine& machine) {
  if (machine.applicable(has_bytes(machine, op.buffer))) {
    observe_runs<std::int8_t>(machine.out, bytes_of(machine, machine[op.buffer]));
    machine.out.finish();
  }
}

void execute(const op::ChurnDirect& op, NativeMachine& machine) {
  Word dirty = 0;
  const auto last = machine.create_many(op.count.value, [&](std::int64_t /*n*/) {
    const auto created = allocate(machine, op.capacity.value);
    if (created.ok()) {
      dirty += is_zeroed(bytes_of(machine, created.object)) ? 0 : 1;
      std::ranges::fill(bytes_of(machine, created.object), std::int8_t{-1});
    }
    return created;
  });
  machine.out.value(dirty);
  machine.finish_allocating(last);
}

void execute(const op::FillDirect& op, NativeMachine& machine) {
  machine.finish_allocating(machine.create_many(op.count.value, [&](std::int64_t /*n*/) {
    const auto created = allocate(machine, op.capacity.value);
    if (!created.ok()) {
      return created;
    }
    const std::span<std::int8_t> bytes = bytes_of(machine, created.object);
    bytes.front() = bytes.back() = static_cast<std::int8_t>(op.stamp.value);
    return machine.area<KeptBuffers>().add(created.object);
  }));
}

void execute(const op::ReleaseDirect& /*op*/, NativeMachine& machine) {
  Word capacities = 0;
  Word stamps = 0;
  machine.area<KeptBuffers>().release([&](Ref buffer) {
    const std::span<std::int8_t> bytes = bytes_of(machine, buffer);
    capacities += bytes.size();
    stamps += widen(bytes.front()) + widen(bytes.back());
  });
  machine.out.value(capacities);
  machine.out.value(stamps);
  machine.out.finish();
}

void execute(const op::LocateBuffer& op, NativeMachine& machine) {
  if (machine.applicable(has_bytes(machine, op.buffer))) {
    machine.out.value(reinterpret_cast<std::uintptr_t>(bytes_of(machine, machine[op.buffer]).data()));
    machine.out.finish();
  }
}

void execute(const op::PassThroughFile& op, NativeMachine& machine) {
  const bool is_from_array =
      machine[op.from] != jmem::kNull && machine.memory.type_of(machine[op.from]) == Type::array_of(Kind::byte);
  if (!machine.applicable(has_bytes(machine, op.buffer) && (is_from_array || has_bytes(machine, op.from)))) {
    return;
  }
  const std::size_t staged_bytes = jmem::direct_usage(machine.memory.thread()).staged_bytes;
  const Descriptor file(checked(memfd_create("buffer", MFD_CLOEXEC), "cannot make a file in memory"));
  transfer_all(machine, file.number(), op.from, jmem::channel_write);
  transfer_all(machine, file.number(), op.buffer, jmem::channel_read);
  machine.out.value(jmem::direct_usage(machine.memory.thread()).staged_bytes - staged_bytes);
  machine.finish_allocating();
}

}  // namespace jmemcheck::in_process
