// The interned strings of a runtime. It keeps none of them alive.
//
//   intern() --> recent[16] --a collection finds the string old--> tenured
//
// Young collections walk only the recent sets, which are small enough to stay in the cache, so a string that dies young
// never touches the large one.
// Invariant: no two entries of any sets are equal strings, and every tenured string is old.
// Threading: the tenured set changes only in pauses, so it is read without a lock. Each recent set has a mutex, whose
// holder never polls.
#pragma once

#include <array>
#include <mutex>

#include "jmem/gc/participant.hpp"
#include "jmem/runtime/config.hpp"
#include "jmem/strings/string_set.hpp"

namespace jmem {

class Thread;

class InternTable final : private CollectionParticipant {
 public:
  explicit InternTable(const Config& config) : config_(config) {}

  // The entry that equals the string, which is the string itself if there was none.
  Ref intern(Thread& thread, Ref string);

  // Counts dead strings until a collection has found them. The caller is attached and outside a safe region.
  std::size_t size();

 private:
  static constexpr unsigned kShardBits = 4;

  struct Shard {
    std::mutex mutex;
    StringSet strings;
  };

  void visit_roots(SlotVisitor& visitor) override;
  void visit_weak_roots(SlotVisitor& visitor) override;
  void finish_collection(CollectionKind kind, ObjectAccess& objects) override;
  void verify() const override;

  const Config& config_;
  std::once_flag joined_collections_;
  StringSet tenured_;
  std::array<Shard, 1 << kShardBits> recent_;
};

}  // namespace jmem
