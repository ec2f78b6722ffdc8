// The workloads of Shapes.java, under the rules that heap_workloads.hpp states.
#pragma once

#include <cstdint>

#include "stress/benchmarks/yardstick/harness.hpp"

namespace jmemcheck::yardstick {

template <typename Mutator>
class ShapeWorkloads {
 public:
  // Calls `add(name, workload)` for each.
  template <typename Add>
  static void for_each(Add add) {
    add("wide", wide);
    add("rows", rows);
    add("queue", queue);
    add("buffers", buffers);
    add("list", list);
  }

 private:
  using Ref = typename Mutator::Ref;
  using Local = typename Mutator::Local;
  static constexpr Ref kNull{};

  [[gnu::flatten]] static std::int64_t wide(Mutator& m, const Round& round) {
    const Local ring(m, m.new_objects(256));
    std::int64_t sum = 0;
    for (std::int32_t i = 0, count = round.scaled(30'000'000); i < count; ++i) {
      if (const Ref evicted = m.at(ring, i & 255); evicted != kNull) sum += m.last_number(evicted);
      const Ref fresh = m.new_wide();
      m.set_last_number(fresh, i);
      m.set_at(ring, i & 255, fresh);
    }
    return sum;
  }

  [[gnu::flatten]] static std::int64_t rows(Mutator& m, const Round& round) {
    Rng rng;
    const Local ring(m, m.new_objects(256));
    Local row(m, kNull);
    std::int64_t sum = 0;
    for (std::int32_t i = 0, count = round.scaled(2'000'000); i < count; ++i) {
      if (const Ref evicted = m.at(ring, i & 255); evicted != kNull) sum += m.value(m.at(evicted, 0));
      const std::int32_t length = 1 + rng.below(64);
      row = m.new_nodes(length);
      for (std::int32_t k = 0; k < length; ++k) {
        const Ref node = new_node(m, i);
        m.set_at(row, k, node);
      }
      m.set_at(ring, i & 255, row);
    }
    return sum;
  }

  [[gnu::flatten]] static std::int64_t queue(Mutator& m, const Round& round) {
    Local head(m, m.new_node());
    Local tail(m, Ref{head});
    std::int64_t sum = 0;
    for (std::int32_t i = 0, count = round.scaled(30'000'000); i < count; ++i) {
      const Ref node = new_node(m, i);
      m.set_left(tail, node);
      tail = node;
      if (i >= 200'000) {
        head = m.left(head);
        sum += m.value(head);
      }
    }
    return sum;
  }

  [[gnu::flatten]] static std::int64_t buffers(Mutator& m, const Round& round) {
    Rng rng;
    const Local ring(m, m.new_byte_arrays(4));
    std::int64_t sum = 0;
    for (std::int32_t i = 0, count = round.scaled(2'000); i < count; ++i) {
      if (const Ref evicted = m.at(ring, i & 3); evicted != kNull) sum += m.length(evicted) + m.byte_at(evicted, 0);
      const std::int32_t least = 16384 << rng.below(10);
      const std::int32_t length = least + rng.below(least);
      const Ref array = m.new_bytes(length);
      for (std::int32_t k = 0; k < length; k += 4096) m.set_byte_at(array, k, static_cast<std::int8_t>(i));
      m.set_at(ring, i & 3, array);
    }
    return sum;
  }

  static std::int64_t list(Mutator& m, const Round& round) {
    round.stop_clock();
    Local head(m, kNull);
    for (std::int32_t i = 0, nodes = round.scaled(3'000'000); i < nodes; ++i) {
      const Ref node = new_node(m, i);
      m.set_left(node, head);
      head = node;
    }
    const auto walk = [&](auto visit) {
      for (Local node(m, Ref{head}); Ref{node} != kNull; m.poll()) {
        visit(node);
        node = m.left(node);
      }
    };

    Rng rng;
    for (int collection = 0; collection < 3; ++collection) {
      walk([&](Ref node) {
        if (rng.below(9) == 0 && m.left(node) != kNull) m.set_left(node, m.left(m.left(node)));
      });
      round.collect_timed(m);
    }
    std::int64_t sum = 0;
    walk([&](Ref node) { sum += m.value(node); });
    round.start_clock();
    return sum;
  }
};

}  // namespace jmemcheck::yardstick
