// Decides how much memory the heap commits, how much of that is eden, and when a full collection is due.
//
// It only counts and never reads a clock, so a program with one thread collects at the same points on every run.
// All sizes are in words. Threading: at a safepoint.
#pragma once

#include <cstddef>

#include "jmem/runtime/config.hpp"

namespace jmem {

// The work of one young collection.
struct YoungWork {
  std::size_t eden_words = 0;
  std::size_t copied_objects = 0;
  std::size_t copied_words = 0;
  std::size_t remembered_slots = 0;
  std::size_t root_slots = 0;
  std::size_t stopped_threads = 0;    // other than the one that collects
  std::size_t scattered_objects = 0;  // copied ones that lay far from the one before
  std::size_t promoted_words = 0;
};

// The work of one full collection.
struct FullWork {
  std::size_t root_slots = 0;
  std::size_t traced_words = 0;  // of live objects that have references, and one for each other
  std::size_t old_words = 0;     // live, like the next
  std::size_t large_words = 0;
};

// What may be allocated before the next collection.
struct Allowance {
  std::size_t eden_words;
  std::size_t large_words;
};

class SizingPolicy {
 public:
  explicit SizingPolicy(const Config& resolved);

  std::size_t committed_words() const { return committed_words_; }

  bool is_full_collection_due(std::size_t needed_words) const {
    return needed_words + full_collection_margin_words_ > committed_words_ || needed_words > ample_words_;
  }

  // How far the large space may fill before a full collection is due.
  std::size_t large_limit_words() const;

  // `young_words` is the part of `used_words` that the next young collection may have to copy.
  Allowance allowance(std::size_t used_words, std::size_t young_words) const;

  // Eden starts small enough to stay in the processor's cache, and grows only while collecting it costs more than
  // the cache saves.
  void adapt_to_young_collection(const YoungWork& work);

  // Whether ageing, and a large eden, would only copy long-lived objects more often.
  bool promotes_at_once() const { return promotes_at_once_; }
  unsigned tenuring_age() const { return promotes_at_once_ ? 0 : tenuring_age_; }

  // A full collection tells how many words are live of the last `largest_eden_words()` that were promoted, or of all
  // if there were fewer. That is what would survive the largest eden, without the cost of trying it.
  std::size_t largest_eden_words() const { return largest_eden_words_; }
  void note_survival_of_promoted(std::size_t live_words, std::size_t promoted_words);

  void note_full_collection(const FullWork& work);

  // Grows or shrinks the heap. `needed_words` is what is live, plus the request that is waiting if it can be met.
  void adapt_to_full_collection(std::size_t needed_words);

 private:
  const std::size_t initial_words_;
  const std::size_t max_words_;
  const std::size_t smallest_eden_words_;
  const std::size_t largest_eden_words_;
  const unsigned tenuring_age_;
  std::size_t committed_words_;
  std::size_t eden_words_;
  bool promotes_at_once_ = false;
  // Promoting all survivors at once pays while more than one word in so many would outlive the largest eden.
  std::size_t long_lived_fraction_ = 2;
  std::size_t full_collection_margin_words_;
  // More garbage than fits in this would only cost pages, and spare few collections.
  std::size_t ample_words_;
  std::size_t live_large_words_ = 0;
  // What the next full collection is likely to cost.
  std::size_t full_nanoseconds_ = 0;
};

}  // namespace jmem
