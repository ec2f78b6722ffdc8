#include "jmem/strings/intern_table.hpp"

#include <functional>

#include "jmem/runtime/runtime.hpp"
#include "jmem/runtime/runtime_parts.hpp"
#include "jmem/strings/strings.hpp"

namespace jmem {
namespace {

// String.hashCode will not do: whole families of strings, such as those made of "Aa" and "BB", share one value.
std::uint64_t table_hash(const StringView& text) { return std::hash<std::string_view>()(text.bytes()); }

}  // namespace

Ref InternTable::intern(Thread& thread, Ref string) {
  constexpr std::size_t kNeighbourWords = 4;
  const ObjectMemory memory = thread.runtime().parts().heap.objects();
  const StringView text(thread, string);
  const std::uint64_t wide_hash = table_hash(text);
  const auto hash = static_cast<std::uint32_t>(wide_hash);
  const auto is_equal = [&](Ref candidate) {
    // A string's bytes usually lie just before it or, once it was copied, just behind it.
    const std::size_t word = word_index(memory.locate(candidate));
    memory.prefetch({word - kNeighbourWords, word + kNeighbourWords + 1});
    const StringView other(thread, candidate);
    return JMEM_PLANTED(config_, kInternIgnoresCoder) ? other.bytes() == text.bytes() : other == text;
  };
  Shard& shard = recent_[wide_hash >> (64 - kShardBits)];
  // Both sets may be far larger than the cache, and their misses can overlap.
  shard.strings.prefetch(hash);
  if (const Ref found = tenured_.find(hash, is_equal); found != kNull) return found;

  std::call_once(joined_collections_, [&] { thread.runtime().add_participant(*this); });
  const std::lock_guard lock(shard.mutex);
  if (const Ref found = shard.strings.find(hash, is_equal); found != kNull) return found;
  shard.strings.add({hash, string});
  return string;
}

std::size_t InternTable::size() {
  std::size_t count = tenured_.size();
  for (Shard& shard : recent_) {
    const std::lock_guard lock(shard.mutex);
    count += shard.strings.size();
  }
  return count;
}

void InternTable::visit_roots(SlotVisitor& visitor) {
  if (!JMEM_PLANTED(config_, kStrongInternTable)) return;
  const auto hold = [&](StringSet::Entry& entry) { visitor.visit(entry.string); };
  tenured_.update_all(hold);
  for (Shard& shard : recent_) shard.strings.update_all(hold);
}

void InternTable::visit_weak_roots(SlotVisitor& visitor) {
  if (JMEM_PLANTED(config_, kStrongInternTable)) return;
  if (visitor.kind() == CollectionKind::kFull) {
    tenured_.update_all([&](StringSet::Entry& entry) { visitor.visit(entry.string); });
  }
  std::vector<StringSet::Entry> promoted;
  for (Shard& shard : recent_) {
    shard.strings.update_all([&](StringSet::Entry& entry) {
      visitor.visit(entry.string);
      if (entry.string == kNull || visitor.is_young(entry.string)) return;
      promoted.push_back(entry);
      entry.string = kNull;
    });
  }
  if (JMEM_PLANTED(config_, kInternLostOnPromotion) && visitor.kind() == CollectionKind::kYoung) return;
  tenured_.add_all(promoted);
}

void InternTable::finish_collection(CollectionKind /*kind*/, ObjectAccess& objects) {
  if (!config_.verify_after_collection) return;
  // The part of verify() that has to read the strings.
  const auto verify_entries = [&](const StringSet& set, bool young) {
    for (const auto [hash, string] : set.entries()) {
      if (string == kNull) continue;
      const StringView text(objects, string);
      const auto is_twin = [&](Ref other) { return other != string && StringView(objects, other) == text; };
      JMEM_CHECK(objects.is_young(string) == young && hash == static_cast<std::uint32_t>(table_hash(text)),
                 "interned string {} is in the wrong set or under the wrong hash", word_index(string));
      JMEM_CHECK(set.find(hash, is_twin) == kNull && tenured_.find(hash, is_twin) == kNull,
                 "interned string {} has an equal in the table", word_index(string));
    }
  };
  verify_entries(tenured_, false);
  for (const Shard& shard : recent_) verify_entries(shard.strings, true);
}

void InternTable::verify() const {
  tenured_.verify();
  for (const Shard& shard : recent_) shard.strings.verify();
}

}  // namespace jmem
