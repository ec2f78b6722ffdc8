// The free blocks of a swept space, segregated by size: one list for each small size, then one for each doubling.
//
//   | next block | free tag, size | unused ... |
//
// A block describes itself in its first word, so the lists take no memory and a walk of the space can step over it.
// Blocks are not merged: a sweep finds each gap whole.
// Threading: changed only at a safepoint.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "jmem/object/ref.hpp"
#include "jmem/runtime/config.hpp"

namespace jmem {

class FreeList {
 public:
  // Word indices count from `base`. No block may start at 0.
  FreeList(const Config& config, std::byte* base) : config_(config), base_(base) {}

  void add(WordRange block);
  // Empty if no block suits. A block of the exact small size, or of twice the size or more, always does.
  WordRange take(std::size_t size_words);
  void clear();

  std::size_t free_words() const { return free_words_; }
  // For a word that starts a block or an object: the size of the block, or 0.
  std::size_t block_words_at(std::size_t word) const {
    const std::uint32_t tagged = block_at(word).tagged_size;
    return (tagged & kFreeTag) != 0 ? tagged - kFreeTag : 0;
  }

  // Calls `visit(WordRange)` on each listed block.
  template <typename Visit>
  void for_each_block(Visit visit) const {
    for (const std::uint32_t head : heads_) {
      for (std::size_t word = head; word != 0; word = block_at(word).next) {
        visit(WordRange{word, word + block_words_at(word)});
      }
    }
  }

  void verify(WordRange space) const;

 private:
  // The tag lies where an object has its class word, which is never that large.
  static constexpr std::uint32_t kFreeTag = 1U << 31;
  struct Block {
    std::uint32_t next;
    std::uint32_t tagged_size;
  };

  Block& block_at(std::size_t word) const { return *reinterpret_cast<Block*>(base_ + word * kWordBytes); }

  [[maybe_unused]] const Config& config_;
  std::byte* const base_;
  std::array<std::uint32_t, 64> heads_{};
  std::uint64_t occupied_ = 0;  // bit N: list N has a block
  std::size_t free_words_ = 0;
};

}  // namespace jmem
