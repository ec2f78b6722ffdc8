#include "jmem/heap/free_list.hpp"

#include <bit>

namespace jmem {
namespace {

constexpr std::size_t kExactSizes = 32;

std::size_t list_for(std::size_t size_words) {
  return size_words < kExactSizes ? size_words : kExactSizes - 1 + std::bit_width(size_words / kExactSizes);
}

}  // namespace

void FreeList::add(WordRange block) {
  if (block.empty()) return;
  const std::size_t list = list_for(block.size_words());
  block_at(block.start) = {heads_[list], kFreeTag | static_cast<std::uint32_t>(block.size_words())};
  if (JMEM_PLANTED(config_, kLostFreeWord) && block.size_words() == 1) return;
  heads_[list] = static_cast<std::uint32_t>(block.start);
  occupied_ |= std::uint64_t{1} << list;
  free_words_ += block.size_words();
}

// Of the request's own list only the head is tried, which keeps the time constant. Any block of a later list fits.
WordRange FreeList::take(std::size_t size_words) {
  std::size_t list = list_for(size_words);
  if (heads_[list] == 0 || block_words_at(heads_[list]) < size_words) {
    const std::uint64_t later = occupied_ >> (list + 1);
    if (later == 0) return {};
    list += 1 + std::countr_zero(later);
  }
  const WordRange block{heads_[list], heads_[list] + block_words_at(heads_[list])};
  heads_[list] = block_at(block.start).next;
  __builtin_prefetch(&block_at(heads_[list]));
  if (heads_[list] == 0) occupied_ &= ~(std::uint64_t{1} << list);
  free_words_ -= block.size_words();
  add({block.start + size_words, block.end});
  return {block.start, block.start + size_words};
}

void FreeList::clear() {
  heads_ = {};
  occupied_ = 0;
  free_words_ = 0;
}

void FreeList::verify(WordRange space) const {
  std::size_t listed_words = 0;
  for (std::size_t list = 0; list < heads_.size(); ++list) {
    JMEM_CHECK((heads_[list] != 0) == ((occupied_ >> list & 1) != 0), "the bit of free list {} is wrong", list);
    for (std::size_t word = heads_[list]; word != 0; word = block_at(word).next) {
      JMEM_CHECK(space.contains(ref_at(word)), "free block {} is outside its space", word);
      const std::size_t size_words = block_words_at(word);
      JMEM_CHECK(size_words > 0 && word + size_words <= space.end && list_for(size_words) == list,
                 "free block {} of list {} has {} words", word, list, size_words);
      listed_words += size_words;
      JMEM_CHECK(listed_words <= free_words_, "the free blocks total more than the counter's {} words", free_words_);
    }
  }
  JMEM_CHECK(listed_words == free_words_, "the free blocks total {} words, the counter says {}", listed_words,
             free_words_);
}

}  // namespace jmem
