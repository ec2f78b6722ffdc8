// The marks of a full collection, kept beside the heap: one bit for each word of each live object.
//
// Each block of 64 words also records where its first live word will go. An object's new address is that plus the
// number of live words before it in the block, so compaction needs no forwarding pointers and only one pass.
// Invariant: between full collections no bit is set, except that null always counts as marked.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "jmem/heap/heap.hpp"

namespace jmem {

class LiveMap {
 public:
  explicit LiveMap(const Heap& heap) : blocks_(heap.table<Block>(heap.map().live_map)) { blocks_[0].bits = 1; }

  bool is_marked(Ref object) const { return (block(object).bits & bit(object)) != 0; }

  // Marks the first word only, without a branch. Returns whether it was unmarked.
  bool try_mark(Ref object) {
    const std::uint64_t before = block(object).bits;
    block(object).bits = before | bit(object);
    return (before & bit(object)) == 0;
  }

  void mark_words(Ref object, std::size_t size_words) {
    Block* current = &block(object);
    std::size_t offset = word_index(object) % kBlockWords;
    while (offset + size_words > kBlockWords) [[unlikely]] {
      (current++)->bits |= kAllBits << offset;
      size_words -= kBlockWords - offset;
      offset = 0;
    }
    current->bits |= kAllBits >> (kBlockWords - size_words) << offset;
  }

  // The first marked word in the range, or the range's end. No word between that and the end of its block is marked.
  std::size_t next_marked(WordRange range) const {
    for (std::size_t word = range.start; word < range.end; word = (word | (kBlockWords - 1)) + 1) {
      const std::uint64_t bits = blocks_[word / kBlockWords].bits >> word % kBlockWords;
      if ((bits & 1) != 0) return word;  // the common case, which a branch keeps off the caller's critical path
      if (bits != 0) return word + std::countr_zero(bits);
    }
    return range.end;
  }

  // The first word in the range that is not marked, or the range's end.
  std::size_t next_unmarked(WordRange range) const {
    for (std::size_t word = range.start; word < range.end; word = (word | (kBlockWords - 1)) + 1) {
      const std::uint64_t bits = ~blocks_[word / kBlockWords].bits >> word % kBlockWords;
      if (bits != 0) return word + std::countr_zero(bits);
    }
    return range.end;
  }

  // Plans to slide a space's live words to `destination`, and returns where they will end.
  std::size_t plan_slide(WordRange used, std::size_t destination) {
    for (Block& each : blocks_of(used)) {
      each.destination = destination;
      destination += std::popcount(each.bits);
    }
    return destination;
  }

  // For a marked object once its space is planned. Null stays null.
  Ref destination(Ref object) const {
    return ref_at(block(object).destination + std::popcount(block(object).bits & (bit(object) - 1)));
  }

  void prefetch(Ref object) const { __builtin_prefetch(&block(object)); }

  // Exact only if the range starts on a block.
  std::size_t count_marked(WordRange range) const {
    std::size_t count = 0;
    for (const Block& each : blocks_of(range)) count += std::popcount(each.bits);
    return count;
  }

  void clear(WordRange used) {
    for (Block& each : blocks_of(used)) each.bits = 0;
  }

 private:
  struct Block {
    std::uint64_t bits;
    std::uint64_t destination;
  };
  static constexpr std::size_t kBlockWords = AddressMap::kLiveMapEntryWords;
  static constexpr std::uint64_t kAllBits = ~std::uint64_t{0};
  static_assert(sizeof(Block) == AddressMap::kLiveMapEntryBytes && kBlockWords == 64);

  static std::uint64_t bit(Ref object) { return std::uint64_t{1} << word_index(object) % kBlockWords; }
  Block& block(Ref object) const { return blocks_[word_index(object) / kBlockWords]; }
  // A space starts on a block.
  std::span<Block> blocks_of(WordRange used) const {
    return {blocks_ + used.start / kBlockWords, align_up(used.size_words(), kBlockWords) / kBlockWords};
  }

  Block* blocks_;
};

}  // namespace jmem
