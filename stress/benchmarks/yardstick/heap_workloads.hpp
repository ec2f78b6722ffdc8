// The workloads of Yardstick.java that need only a heap, for the `Mutator` of native.cpp or of boehm.cpp.
//
// They keep the Java program's object shapes, so equal checksums show equal work. They root what they hold across an
// allocation, and poll wherever compiled Java code would: in each loop and each recursion that does not allocate.
// They are flattened, because GCC stops inlining even the shortest functions once a large file has grown by enough.
#pragma once

#include <cmath>
#include <cstdint>
#include <thread>

#include "stress/benchmarks/yardstick/harness.hpp"

namespace jmemcheck::yardstick {

template <typename Mutator>
class HeapWorkloads {
 public:
  // Calls `add(name, workload)` for each.
  template <typename Add>
  static void for_each(Add add) {
    add("churn", churn);
    add("churn2", churn_on_two_threads);
    add("trees", trees);
    add("arrays", arrays);
    add("cache", cache);
    add("fullgc", full_collections);
  }

 private:
  using Ref = typename Mutator::Ref;
  using Local = typename Mutator::Local;
  static constexpr Ref kNull{};
  static constexpr int kInlinedLevels = 2;

  [[gnu::flatten]] static std::int64_t churn(Mutator& m, const Round& round) {
    const Local ring(m, m.new_nodes(1024));
    std::int64_t sum = 0;
    for (std::int32_t i = 0, count = round.scaled(100'000'000); i < count; ++i) {
      if (const Ref evicted = m.at(ring, i & 1023); evicted != kNull) sum += m.value(evicted);
      const Ref node = new_node(m, i);
      m.set_at(ring, i & 1023, node);
    }
    return sum;
  }

  static std::int64_t churn_on_two_threads(Mutator& m, const Round& round) {
    std::int64_t other_sum = 0;
    std::thread other([&] {
      Mutator attached(m.vm());
      other_sum = churn(attached, round);
    });
    const std::int64_t sum = churn(m, round);
    m.join(other);
    return sum + other_sum;
  }

  // A JIT compiler inlines a recursive method into itself. These two do so for `kLevels` levels, and make no call for a
  // leaf.
  template <int kLevels = kInlinedLevels>
  [[gnu::always_inline]] static Ref tree(Mutator& m, int depth) {
    const Ref fresh = m.new_node();
    if (depth == 0) return fresh;
    if constexpr (kLevels > 0) return with_children<kLevels - 1>(m, fresh, depth - 1);
    return with_children_outlined(m, fresh, depth - 1);
  }
  template <int kLevels>
  [[gnu::always_inline]] static Ref with_children(Mutator& m, Ref fresh, int depth) {
    const Local node(m, fresh);
    const Ref left = tree<kLevels>(m, depth);
    m.set_left(node, left);
    const Ref right = tree<kLevels>(m, depth);
    m.set_right(node, right);
    return node;
  }
  [[gnu::noinline, gnu::flatten]] static Ref with_children_outlined(Mutator& m, Ref fresh, int depth) {
    return with_children<kInlinedLevels>(m, fresh, depth);
  }

  template <int kLevels = kInlinedLevels>
  [[gnu::always_inline]] static std::int32_t size(Mutator& m, Ref node) {
    if (m.left(node) == kNull) return 1;
    if constexpr (kLevels > 0) return 1 + size_below<kLevels - 1>(m, node);
    return 1 + size_below_outlined(m, node);
  }
  template <int kLevels>
  [[gnu::always_inline]] static std::int32_t size_below(Mutator& m, Ref parent) {
    const Local node(m, parent);
    m.poll();
    const std::int32_t left_size = size<kLevels>(m, m.left(node));
    return left_size + size<kLevels>(m, m.right(node));
  }
  [[gnu::noinline, gnu::flatten]] static std::int32_t size_below_outlined(Mutator& m, Ref node) {
    return size_below<kInlinedLevels>(m, node);
  }

  [[gnu::flatten]] static std::int64_t trees(Mutator& m, const Round& round) {
    const int max_depth = 18 + static_cast<int>(std::floor(std::log2(round.scale) + 0.5));
    const Local long_lived(m, tree(m, max_depth));
    std::int64_t sum = 0;
    for (int depth = 4; depth <= max_depth; depth += 2) {
      for (int i = 0; i < 1 << (max_depth - depth + 4); ++i) sum += size(m, tree(m, depth));
    }
    return sum + size(m, long_lived);
  }

  [[gnu::flatten]] static std::int64_t arrays(Mutator& m, const Round& round) {
    Rng rng;
    const Local ring(m, m.new_byte_arrays(64));
    std::int64_t sum = 0;
    for (std::int32_t i = 0, count = round.scaled(2'000'000); i < count; ++i) {
      if (const Ref evicted = m.at(ring, i & 63); evicted != kNull) {
        const std::int32_t length = m.length(evicted);
        sum += length + m.byte_at(evicted, 0) + m.byte_at(evicted, length - 1);
      }
      const Ref array = m.new_bytes(64 + rng.below(8128));
      m.set_byte_at(array, 0, static_cast<std::int8_t>(i));
      m.set_at(ring, i & 63, array);
    }
    return sum;
  }

  [[gnu::flatten]] static std::int64_t cache(Mutator& m, const Round& round) {
    constexpr std::int32_t kSlots = 600'000;
    Rng rng;
    const Local table(m, m.new_entries(kSlots));
    Local entry(m, kNull);
    std::int64_t sum = 0;
    for (std::int32_t i = 0, count = round.scaled(5'000'000); i < count; ++i) {
      const std::int32_t slot = rng.below(kSlots);
      if (const Ref evicted = m.at(table, slot); evicted != kNull) sum += m.key(evicted) + m.length(m.payload(evicted));
      entry = m.new_entry();
      m.set_key(entry, i);
      const Ref payload = m.new_bytes(32 + rng.below(128));
      m.set_payload(entry, payload);
      m.set_at(table, slot, entry);
    }
    return sum;
  }

  static std::int64_t full_collections(Mutator& m, const Round& round) {
    round.stop_clock();
    const std::int32_t nodes = round.scaled(3'000'000);
    Rng rng;
    const Local all(m, m.new_nodes(nodes));
    const auto random_node = [&] { return m.at(all, rng.below(nodes)); };
    for (std::int32_t i = 0; i < nodes; ++i) {
      const Ref node = new_node(m, i);
      m.set_at(all, i, node);
    }
    for (std::int32_t i = 0; i < nodes; ++i) {
      m.poll();
      const Ref node = m.at(all, i);
      m.set_left(node, random_node());
      m.set_right(node, random_node());
    }

    for (int collection = 0; collection < 3; ++collection) {
      for (std::int32_t i = 0; i < nodes / 10; ++i) {
        const Ref node = new_node(m, i);
        m.set_left(node, random_node());
        m.set_at(all, rng.below(nodes), node);
      }
      round.collect_timed(m);
    }

    std::int64_t sum = 0;
    for (std::int32_t i = 0; i < nodes; ++i) {
      m.poll();
      const Ref node = m.at(all, i);
      sum += m.value(node) + m.value(m.left(node));
    }
    round.start_clock();
    return sum;
  }
};

}  // namespace jmemcheck::yardstick
