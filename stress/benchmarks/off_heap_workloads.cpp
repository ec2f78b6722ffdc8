// The yardstick's workloads of interned strings and direct buffers. Yardstick.java defines them.
#include <charconv>

#include "stress/benchmarks/yardstick.hpp"

namespace jmemcheck::yardstick {
namespace {

using jmem::DirectBuffer;
using jmem::Local;
using jmem::Ref;
using jmem::Thread;

Ref new_ring(const Vm& vm, Thread& thread, std::int32_t length) {
  jmem::ClassTable& classes = vm.runtime->classes();
  return thread.new_array(*classes.array_of(classes.object_class()).value(), length).value();
}

Round intern(const Vm& vm, Thread& thread) {
  constexpr std::int32_t kRingLength = 100'000;
  Rng rng;
  const Local ring(thread, new_ring(vm, thread, kRingLength));
  std::int64_t sum = 0;
  for (std::int32_t i = 0; i < 2'000'000; ++i) {
    // Compiled Java code also builds "key-" + n as one string, with no intermediate one.
    char key[16] = "key-";
    const char* const end = std::to_chars(key + 4, std::end(key), rng.below(500'000)).ptr;
    const Ref interned = jmem::intern(thread, jmem::new_latin1_string(thread, {key, end}).value());
    thread.set_element<Ref>(ring, i % kRingLength, interned);
    sum += jmem::StringView(thread, interned).length();
  }
  return {sum};
}

Round direct(const Vm& vm, Thread& thread) {
  const Local ring(thread, new_ring(vm, thread, 256));
  std::int64_t sum = 0;
  for (std::int32_t i = 0; i < 300'000; ++i) {
    if (const Ref evicted = thread.get_element<Ref>(ring, i & 255); evicted != jmem::kNull) {
      const DirectBuffer buffer(thread, evicted);
      sum += buffer.get<std::int32_t>(0).value() + buffer.get<std::int8_t>(4095).value();
    }
    const Ref fresh = jmem::allocate_direct(thread, 4096).value();
    const jmem::Error error = DirectBuffer(thread, fresh).put<std::int32_t>(0, i);
    if (error != jmem::Error::kNone) jmem::abort_on_unhandled(error);
    thread.set_element<Ref>(ring, i & 255, fresh);
  }
  return {sum};
}

[[maybe_unused]] const bool kOffHeapAdded[] = {add_workload("intern", intern, 19556203),
                                               add_workload("direct", direct, 44923082896)};

}  // namespace
}  // namespace jmemcheck::yardstick
