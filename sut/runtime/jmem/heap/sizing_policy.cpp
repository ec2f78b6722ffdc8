#include "jmem/heap/sizing_policy.hpp"

#include <algorithm>

namespace jmem {
namespace {

constexpr std::size_t kCacheSizedEdenBytes = 512 * kKiB;

// Eden, the copies of its survivors and new large objects each get at most one such share of the free memory.
constexpr std::size_t kSharesOfFreeMemory = 3;
// In a nearly full heap, eden may still be this fraction of the whole, or it would shrink to nothing in many steps.
constexpr std::size_t kLastEdenFraction = 64;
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
      smallest_eden_words_(std::min(kCacheSizedEdenBytes, resolved.eden_limit_bytes()) / kWordBytes),
      largest_eden_words_(resolved.eden_limit_bytes() / kWordBytes),
      committed_words_(initial_words_),
      eden_words_(smallest_eden_words_),
      full_collection_margin_words_(committed_words_ / kMarginFraction) {}

Allowance SizingPolicy::allowance(std::size_t used_words, std::size_t young_words) const {
  const std::size_t free_words = saturating_sub(committed_words_, used_words);
  const std::size_t spare_words = saturating_sub(free_words, young_words);
  const std::size_t last_eden_words = std::min(free_words, committed_words_ / kLastEdenFraction);
  const std::size_t eden_words = std::min(eden_words_, std::max(spare_words / kSharesOfFreeMemory, last_eden_words));
  return {eden_words, saturating_sub(spare_words, 2 * eden_words)};
}

void SizingPolicy::adapt_to_young_collection(const YoungWork& work) {
  const std::size_t cost = estimated_nanoseconds(work);
  // A collection that a large object brought on early says nothing about a full eden.
  const std::size_t eden_words = std::max(work.eden_words, eden_words_);
  if (cost * kGrowBelowWordsPerNanosecond > eden_words) {
    eden_words_ = std::min(2 * eden_words_, largest_eden_words_);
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
  const bool nearly_full = free_words < 2 * committed_words_ / kLastEdenFraction;
  full_collection_margin_words_ = nearly_full ? 0 : free_words / kMarginFraction;
}

}  // namespace jmem
