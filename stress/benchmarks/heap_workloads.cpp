// The yardstick's workloads that need only the heap. Yardstick.java defines them.
#include <thread>

#include "stress/benchmarks/yardstick.hpp"

namespace jmemcheck::yardstick {
namespace {

using jmem::kNull;
using jmem::Local;
using jmem::Ref;
using jmem::Thread;

Ref new_node(const Vm& vm, Thread& thread, std::int32_t value) {
  const Ref node = thread.new_instance(vm.node).value();
  thread.set<std::int32_t>(node, vm.value, value);
  return node;
}

Round churn(const Vm& vm, Thread& thread) {
  const Local ring(thread, thread.new_array(vm.nodes, 1024).value());
  std::int64_t sum = 0;
  for (std::int32_t i = 0; i < 100'000'000; ++i) {
    const Ref evicted = thread.get_element<Ref>(ring, i & 1023);
    if (evicted != kNull) sum += thread.get<std::int32_t>(evicted, vm.value);
    const Ref node = new_node(vm, thread, i);
    thread.set_element<Ref>(ring, i & 1023, node);
  }
  return {sum};
}

Round churn_on_two_threads(const Vm& vm, Thread& thread) {
  std::int64_t other_sum = 0;
  std::thread other([&] {
    Thread attached(*vm.runtime);
    other_sum = churn(vm, attached).checksum;
  });
  const std::int64_t sum = churn(vm, thread).checksum;
  const jmem::SafeRegion waiting(thread);
  other.join();
  return {sum + other_sum};
}

// `inline` lets the compiler unroll a recursion once or twice, as the JVM's does.
inline Ref tree(const Vm& vm, Thread& thread, int depth) {
  const Ref fresh = thread.new_instance(vm.node).value();
  if (depth == 0) return fresh;
  const Local node(thread, fresh);
  const Ref left = tree(vm, thread, depth - 1);
  thread.set<Ref>(node, vm.left, left);
  const Ref right = tree(vm, thread, depth - 1);
  thread.set<Ref>(node, vm.right, right);
  return node;
}

inline std::int32_t size(const Vm& vm, Thread& thread, Ref root) {
  if (thread.get<Ref>(root, vm.left) == kNull) return 1;
  const Local node(thread, root);
  thread.poll();
  const std::int32_t left_size = size(vm, thread, thread.get<Ref>(node, vm.left));
  return 1 + left_size + size(vm, thread, thread.get<Ref>(node, vm.right));
}

Round trees(const Vm& vm, Thread& thread) {
  constexpr int kMaxDepth = 18;
  const Local long_lived(thread, tree(vm, thread, kMaxDepth));
  std::int64_t sum = 0;
  for (int depth = 4; depth <= kMaxDepth; depth += 2) {
    for (int i = 0; i < 1 << (kMaxDepth - depth + 4); ++i) sum += size(vm, thread, tree(vm, thread, depth));
  }
  return {sum + size(vm, thread, long_lived)};
}

Round arrays(const Vm& vm, Thread& thread) {
  Rng rng;
  const Local ring(thread, thread.new_array(vm.byte_arrays, 64).value());
  std::int64_t sum = 0;
  for (std::int32_t i = 0; i < 2'000'000; ++i) {
    const Ref evicted = thread.get_element<Ref>(ring, i & 63);
    if (evicted != kNull) {
      const std::int32_t length = thread.length(evicted);
      sum +=
          length + thread.get_element<std::int8_t>(evicted, 0) + thread.get_element<std::int8_t>(evicted, length - 1);
    }
    const Ref array = thread.new_array(vm.bytes, 64 + rng.below(8128)).value();
    thread.set_element<std::int8_t>(array, 0, static_cast<std::int8_t>(i));
    thread.set_element<Ref>(ring, i & 63, array);
  }
  return {sum};
}

Round cache(const Vm& vm, Thread& thread) {
  constexpr std::int32_t kSlots = 600'000;
  Rng rng;
  const Local table(thread, thread.new_array(vm.entries, kSlots).value());
  std::int64_t sum = 0;
  for (std::int32_t i = 0; i < 5'000'000; ++i) {
    const std::int32_t slot = rng.below(kSlots);
    const Ref evicted = thread.get_element<Ref>(table, slot);
    if (evicted != kNull) {
      sum += thread.get<std::int64_t>(evicted, vm.key) + thread.length(thread.get<Ref>(evicted, vm.payload));
    }
    const Local entry(thread, thread.new_instance(vm.entry).value());
    thread.set<std::int64_t>(entry, vm.key, i);
    const Ref payload = thread.new_array(vm.bytes, 32 + rng.below(128)).value();
    thread.set<Ref>(entry, vm.payload, payload);
    thread.set_element<Ref>(table, slot, entry);
  }
  return {sum};
}

Round full_collections(const Vm& vm, Thread& thread) {
  constexpr std::int32_t kNodes = 3'000'000;
  Rng rng;
  const Local all(thread, thread.new_array(vm.nodes, kNodes).value());
  const auto random_node = [&] { return thread.get_element<Ref>(all, rng.below(kNodes)); };
  for (std::int32_t i = 0; i < kNodes; ++i) {
    const Ref node = new_node(vm, thread, i);
    thread.set_element<Ref>(all, i, node);
  }
  for (std::int32_t i = 0; i < kNodes; ++i) {
    thread.poll();
    const Ref node = thread.get_element<Ref>(all, i);
    thread.set<Ref>(node, vm.left, random_node());
    thread.set<Ref>(node, vm.right, random_node());
  }

  Round result{};
  for (int round = 0; round < 3; ++round) {
    for (std::int32_t i = 0; i < kNodes / 10; ++i) {
      const Ref node = new_node(vm, thread, i);
      thread.set<Ref>(node, vm.left, random_node());
      thread.set_element<Ref>(all, rng.below(kNodes), node);
    }
    const auto start = std::chrono::steady_clock::now();
    thread.collect(jmem::CollectionKind::kFull);
    result.measured += std::chrono::steady_clock::now() - start;
  }

  for (std::int32_t i = 0; i < kNodes; ++i) {
    thread.poll();
    const Ref node = thread.get_element<Ref>(all, i);
    const Ref left = thread.get<Ref>(node, vm.left);
    result.checksum += thread.get<std::int32_t>(node, vm.value) + thread.get<std::int32_t>(left, vm.value);
  }
  return result;
}

[[maybe_unused]] const bool kAdded[] = {
    add_workload("churn", churn, 4999897550524800), add_workload("churn2", churn_on_two_threads, 9999795101049600),
    add_workload("trees", trees, 67283631),         add_workload("arrays", arrays, 8257622499),
    add_workload("cache", cache, 9860091098763),    add_workload("fullgc", full_collections, 7801094371840),
};

}  // namespace
}  // namespace jmemcheck::yardstick
