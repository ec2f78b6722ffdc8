// How a port of a workload of Yardstick.java becomes a benchmark. An iteration is one round, all rounds share one
// heap, and the label is the checksum.
//
// The environment may set YARDSTICK_SCALE (1), YARDSTICK_HEAP_MIB (256) and YARDSTICK_WARM_UP (2 rounds).
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "jmem/heap/statistics.hpp"

namespace jmemcheck::yardstick {

// xorshift64.
class Rng {
 public:
  std::int32_t below(std::int32_t bound) {
    state_ ^= state_ << 13;
    state_ ^= state_ >> 7;
    state_ ^= state_ << 17;
    return static_cast<std::int32_t>(((state_ >> 32) * bound) >> 32);
  }

 private:
  std::uint64_t state_ = 0x9E3779B97F4A7C15;
};

struct Round {
  double scale;
  benchmark::State* state;  // null while warming up

  std::int32_t scaled(std::int32_t count) const { return static_cast<std::int32_t>(count * scale); }
  // For a workload that times only a part of its round. A round begins and ends with the clock running.
  void stop_clock() const;
  void start_clock() const;

  // With the clock stopped before and after.
  template <typename Mutator>
  void collect_timed(Mutator& mutator) const {
    start_clock();
    mutator.collect_fully();
    stop_clock();
  }
};

template <typename Mutator>
[[gnu::always_inline]] inline typename Mutator::Ref new_node(Mutator& mutator, std::int32_t value) {
  const typename Mutator::Ref node = mutator.new_node();
  mutator.set_value(node, value);
  return node;
}

// One heap, with the workload that runs on it.
class Session {
 public:
  virtual ~Session() = default;
  // Returns the checksum.
  virtual std::int64_t run(const Round& round) = 0;
  virtual jmem::CollectionCounts collection_counts() const = 0;
};

using OpenSession = std::function<std::unique_ptr<Session>(std::size_t heap_bytes)>;

// Adds the benchmark FAMILY/WORKLOAD. At scale 1, a round whose checksum is not Java's is an error.
void add_benchmark(std::string_view family, std::string_view workload, const OpenSession& open);

// The same for a collector's `Vm`, which is made from a heap size and the options, and its `Mutator`, which is made
// from that.
template <typename Vm, typename Mutator, typename... Options>
void add_workload(std::string_view family, std::string_view name, std::int64_t (*workload)(Mutator&, const Round&),
                  const Options&... options) {
  struct Running final : Session {
    Running(std::size_t heap_bytes, decltype(workload) given, const Options&... chosen)
        : vm(heap_bytes, chosen...), body(given) {}
    std::int64_t run(const Round& round) override { return body(mutator, round); }
    jmem::CollectionCounts collection_counts() const override { return vm.collection_counts(); }

    Vm vm;
    Mutator mutator{vm};
    decltype(workload) body;
  };
  add_benchmark(family, name,
                [=](std::size_t heap_bytes) { return std::make_unique<Running>(heap_bytes, workload, options...); });
}

}  // namespace jmemcheck::yardstick
