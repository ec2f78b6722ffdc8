#include "jmem/heap/sizing_policy.hpp"

#include <algorithm>

namespace jmem {
namespace {

// Sizes of eden that fit the second-level and the last-level cache.
constexpr std::size_t kNearCacheEdenBytes = 512 * kKiB;
constexpr std::size_t kFarCacheEdenBytes = 4 * kMiB;

// After growing in vain, eden stays small until this many times its limit has been allocated.
constexpr std::size_t kEdensBeforeGrowingAgain = 16;

// Eden, the copies of its survivors and new large objects each get at most one such share of the free memory.
constexpr std::size_t kSharesOfFreeMemory = 3;
// Up to this fraction of the heap, a share is half of what is free, with no reserve for copies.
constexpr std::size_t kSmallShareFraction = 64;
// A full collection is due when only this fraction is left of what the previous one freed.
constexpr std::size_t kMarginFraction = 8;

constexpr std::size_t kCommittedPerLiveWord = 3;
constexpr std::size_t kCommittedPerEdenWord = 4;

// Rough costs, which only have to be right in proportion to each other.
std::size_t estimated_nanoseconds(const YoungWork& work) {
  return 6 * work.copied_objects + work.copied_words / 4 + 2 * work.remembered_slots + 100'000 * work.stopped_threads;
}

// Eden grows if a collection costs a nanosecond for fewer words than the first, and shrinks if for more than the
// second.
constexpr std::size_t kGrowBelowWordsPerNanosecond = 20;
constexpr std::size_t kShrinkAboveWordsPerNanosecond = 80;

}  // namespace

SizingPolicy::SizingPolicy(const Config& resolved)
    : initial_words_(std::max(resolved.initial_heap_bytes, Config::kSmallestHeapBytes) / kWordBytes),
      max_words_(resolved.max_heap_bytes / kWordBytes),
      smallest_eden_words_(std::min(kNearCacheEdenBytes, resolved.eden_limit_bytes()) / kWordBytes),
      largest_eden_words_(resolved.eden_limit_bytes() / kWordBytes),
      tenuring_age_(resolved.tenuring_age),
      committed_words_(JMEM_PLANTED(resolved, kInitialHeapIgnored) ? max_words_ : initial_words_),
      eden_words_(smallest_eden_words_),
      full_collection_margin_words_(committed_words_ / kMarginFraction) {}

Allowance SizingPolicy::allowance(std::size_t used_words, std::size_t young_words) const {
  const std::size_t free_words = saturating_sub(committed_words_, used_words);
  const std::size_t spare_words = saturating_sub(free_words, young_words);
  const std::size_t small_share_words = std::min(free_words / 2, committed_words_ / kSmallShareFraction);
  const std::size_t eden_words = std::min(eden_words_, std::max(spare_words / kSharesOfFreeMemory, small_share_words));
  return {eden_words, std::max(saturating_sub(spare_words, 2 * eden_words), small_share_words)};
}

void SizingPolicy::adapt_to_young_collection(const YoungWork& work) {
  const std::size_t cost = estimated_nanoseconds(work);
  words_before_growing_ = saturating_sub(words_before_growing_, work.eden_words);
  const std::size_t far_cache_words = kFarCacheEdenBytes / kWordBytes;

  if (eden_words_ == largest_eden_words_ && eden_words_ > far_cache_words && 2 * work.copied_words > work.eden_words) {
    // Most objects outlive even the largest eden, so they may as well be promoted while they are in the cache.
    eden_words_ = far_cache_words;
    words_before_growing_ = kEdensBeforeGrowingAgain * largest_eden_words_;
  } else if (cost * kGrowBelowWordsPerNanosecond > eden_words_) {
    eden_words_ = std::min(2 * eden_words_, words_before_growing_ > 0 ? far_cache_words : largest_eden_words_);
    committed_words_ = std::clamp(kCommittedPerEdenWord * eden_words_, committed_words_, max_words_);
  } else if (cost * kShrinkAboveWordsPerNanosecond < work.eden_words) {
    eden_words_ = std::max(eden_words_ / 2, smallest_eden_words_);
  }
}

void SizingPolicy::adapt_to_full_collection(std::size_t needed_words) {
  eden_words_ = std::clamp(std::max(needed_words, initial_words_), smallest_eden_words_, eden_words_);
  const std::size_t wanted_words = std::clamp(kCommittedPerLiveWord * needed_words, initial_words_, max_words_);
  if (wanted_words > committed_words_ || wanted_words < committed_words_ / 2) committed_words_ = wanted_words;

  const std::size_t free_words = committed_words_ - needed_words;
  const bool nearly_full = free_words < 2 * committed_words_ / kSmallShareFraction;
  full_collection_margin_words_ = nearly_full ? 0 : free_words / kMarginFraction;
}

}  // namespace jmem
