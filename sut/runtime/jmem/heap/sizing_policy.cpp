#include "jmem/heap/sizing_policy.hpp"

#include <algorithm>

namespace jmem {
namespace {

// Sizes of eden that fit the second-level and the last-level cache.
constexpr std::size_t kNearCacheEdenBytes = 512 * kKiB;
constexpr std::size_t kFarCacheEdenBytes = 8 * kMiB;

// Where less than this fraction of eden survives, ageing is cheap again.
constexpr std::size_t kRareSurvivalFraction = 8;

// Eden, the copies of its survivors and new large objects each get at most one such share of the free memory.
constexpr std::size_t kSharesOfFreeMemory = 3;
// Up to this fraction of the heap, a share is half of what is free, with no reserve for copies.
constexpr std::size_t kSmallShareFraction = 64;
// A full collection is due when only this fraction is left of what the previous one freed.
constexpr std::size_t kMarginFraction = 8;

constexpr std::size_t kCommittedPerLiveWord = 3;
constexpr std::size_t kCommittedPerEdenWord = 4;

std::size_t ample_words(std::size_t live_words, std::size_t max_words) {
  constexpr std::size_t kAmplePerLiveWord = 8;
  constexpr std::size_t kLeastAmpleBytes = 256 * kMiB;
  return std::max({kAmplePerLiveWord * live_words, kLeastAmpleBytes / kWordBytes, max_words / 3});
}

// Rough costs, which only have to be right in proportion to each other.
constexpr std::size_t kTracingNanosecondsPerWord = 8;
std::size_t fixed_nanoseconds(const YoungWork& work) { return work.root_slots + 50'000 * work.stopped_threads; }
std::size_t copying_nanoseconds(const YoungWork& work) {
  return 6 * work.copied_objects + work.copied_words / 4 + 2 * work.remembered_slots;
}
std::size_t sliding_nanoseconds(std::size_t live_words) {
  const std::size_t uncached_words = saturating_sub(live_words, 2 * kFarCacheEdenBytes / kWordBytes);
  return live_words / 8 + uncached_words / 2;
}

bool has_scattered_survivors(const YoungWork& work) { return 4 * work.scattered_objects > work.copied_objects; }

// A collection may cost a nanosecond for this many words of eden. Outgrowing the last-level cache slows every
// allocation, so there it may cost more.
bool is_too_small(std::size_t eden_words, std::size_t cost_nanoseconds) {
  const std::size_t words_per_nanosecond = eden_words * kWordBytes < kFarCacheEdenBytes ? 40 : 12;
  return cost_nanoseconds * words_per_nanosecond > eden_words;
}

}  // namespace

SizingPolicy::SizingPolicy(const Config& resolved)
    : initial_words_(std::max(resolved.initial_heap_bytes, Config::kSmallestHeapBytes) / kWordBytes),
      max_words_(resolved.max_heap_bytes / kWordBytes),
      smallest_eden_words_(std::min(kNearCacheEdenBytes, resolved.eden_limit_bytes()) / kWordBytes),
      largest_eden_words_(resolved.eden_limit_bytes() / kWordBytes),
      tenuring_age_(resolved.tenuring_age),
      committed_words_(JMEM_PLANTED(resolved, kInitialHeapIgnored) ? max_words_ : initial_words_),
      eden_words_(smallest_eden_words_),
      full_collection_margin_words_(committed_words_ / kMarginFraction),
      ample_words_(ample_words(0, max_words_)) {}

Allowance SizingPolicy::allowance(std::size_t used_words, std::size_t young_words) const {
  const std::size_t free_words = saturating_sub(committed_words_, used_words);
  const std::size_t spare_words = saturating_sub(free_words, young_words);
  const std::size_t small_share_words = std::min(free_words / 2, committed_words_ / kSmallShareFraction);
  const std::size_t eden_words = std::min(eden_words_, std::max(spare_words / kSharesOfFreeMemory, small_share_words));
  return {eden_words, std::max(saturating_sub(spare_words, 2 * eden_words), small_share_words)};
}

void SizingPolicy::adapt_to_young_collection(const YoungWork& work) {
  const bool is_largest = eden_words_ == largest_eden_words_ && eden_words_ * kWordBytes > kFarCacheEdenBytes;
  full_nanoseconds_ += std::min(kTracingNanosecondsPerWord * work.promoted_words, 4 * copying_nanoseconds(work));
  // Copying from a large eden costs twice as much where each survivor is a cache miss.
  const std::size_t dear_fraction = has_scattered_survivors(work) ? 4 : 2;
  if (is_largest && !promotes_at_once_ && dear_fraction * work.copied_words > work.eden_words) {
    // Many objects outlive even the largest eden, so they may as well be promoted while they are in the cache.
    promotes_at_once_ = true;
    // Going back and forth is dear too, so it takes fewer to stay.
    long_lived_fraction_ = has_scattered_survivors(work) ? 6 : 2;
    eden_words_ = kFarCacheEdenBytes / kWordBytes;
  } else if (kRareSurvivalFraction * work.copied_words < work.eden_words) {
    promotes_at_once_ = false;
  }

  // What a larger eden would spread more thinly.
  const std::size_t cost = fixed_nanoseconds(work) + (promotes_at_once_ ? 0 : copying_nanoseconds(work));
  if (is_too_small(eden_words_, cost)) {
    const std::size_t factor = is_too_small(2 * eden_words_, cost) ? 4 : 2;
    eden_words_ = std::min(factor * eden_words_, largest_eden_words_);
    committed_words_ = std::clamp(kCommittedPerEdenWord * eden_words_, committed_words_, max_words_);
  } else if (!is_too_small(work.eden_words / 2, 2 * cost)) {
    eden_words_ = std::max(eden_words_ / 2, smallest_eden_words_);
  }
}

void SizingPolicy::note_survival_of_promoted(std::size_t live_words, std::size_t promoted_words) {
  if (long_lived_fraction_ * live_words <= promoted_words) promotes_at_once_ = false;
}

void SizingPolicy::note_full_collection(const FullWork& work) {
  live_large_words_ = work.large_words;
  full_nanoseconds_ = kTracingNanosecondsPerWord * (work.root_slots + work.traced_words) +
                      sliding_nanoseconds(work.old_words + work.large_words);
}

// Memory that is still in the cache is zeroed sooner, which pays for a cheap collection.
std::size_t SizingPolicy::large_limit_words() const {
  constexpr std::size_t kWordsPerSavedNanosecond = 6;
  return live_large_words_ +
         std::max(kFarCacheEdenBytes * 2 / kWordBytes, kWordsPerSavedNanosecond * full_nanoseconds_);
}

void SizingPolicy::adapt_to_full_collection(std::size_t needed_words) {
  eden_words_ = std::clamp(std::max(needed_words, initial_words_), smallest_eden_words_, eden_words_);
  const std::size_t wanted_words = std::clamp(kCommittedPerLiveWord * needed_words, initial_words_, max_words_);
  if (wanted_words > committed_words_ || wanted_words < committed_words_ / 2) committed_words_ = wanted_words;

  ample_words_ = ample_words(needed_words, max_words_);

  const std::size_t free_words = committed_words_ - needed_words;
  const bool nearly_full = free_words < 2 * committed_words_ / kSmallShareFraction;
  full_collection_margin_words_ = nearly_full ? 0 : free_words / kMarginFraction;
}

}  // namespace jmem
