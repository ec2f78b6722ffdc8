// Entries that point at objects from outside the heap, split so that a young collection need not look at the old ones.
//
//   | entries whose objects are all old | the others, and all that were added since the last collection |
//                                       old_count_
//
// The order within each part means nothing. Threading: the owner's affair.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "jmem/heap/statistics.hpp"
#include "jmem/support/check.hpp"

namespace jmem {

enum class EntryFate { kDropped, kYoung, kOld };

template <typename Entry>
class AgedList {
 public:
  bool empty() const { return entries_.empty(); }
  std::span<const Entry> all() const { return entries_; }
  std::span<const Entry> old() const { return all().first(old_count_); }

  // The entries that a collection of this kind may affect.
  std::span<Entry> affected_by(CollectionKind kind) { return std::span(entries_).subspan(first_affected(kind)); }

  void add(const Entry& entry) { entries_.push_back(entry); }

  // Removes any one entry, a young one if there is one.
  std::optional<Entry> take() {
    if (entries_.empty()) return std::nullopt;
    const Entry last = entries_.back();
    entries_.pop_back();
    old_count_ = std::min(old_count_, entries_.size());
    return last;
  }

  // Moves the affected entries for which `chosen(Entry)` holds to another list. Until the next sift, those that stay
  // and were affected count as young.
  template <typename Chosen>
  void move_if(CollectionKind kind, AgedList& other, Chosen chosen) {
    sift(kind, [&](const Entry& entry) {
      if (!chosen(entry)) return EntryFate::kYoung;
      other.add(entry);
      return EntryFate::kDropped;
    });
  }

  // Asks `fate_of(Entry&)` once about each affected entry, and files it accordingly.
  template <typename FateOf>
  void sift(CollectionKind kind, FateOf fate_of) {
    std::size_t kept = old_count_ = first_affected(kind);
    for (Entry entry : affected_by(kind)) {
      const EntryFate fate = fate_of(entry);
      if (fate == EntryFate::kDropped) continue;
      entries_[kept] = entry;
      if (fate == EntryFate::kOld) std::swap(entries_[kept], entries_[old_count_++]);
      ++kept;
    }
    entries_.resize(kept);
    if (kind == CollectionKind::kFull && kept < entries_.capacity() / 4) entries_.shrink_to_fit();
  }

  void verify() const {
    JMEM_CHECK(old_count_ <= entries_.size(), "{} of {} entries are old", old_count_, entries_.size());
  }

 private:
  std::size_t first_affected(CollectionKind kind) const { return kind == CollectionKind::kYoung ? old_count_ : 0; }

  std::vector<Entry> entries_;
  std::size_t old_count_ = 0;
};

}  // namespace jmem
