#include "jmem/heap/heap.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace jmem {
namespace {

// Less than this is not worth a system call, nor the page faults that follow.
constexpr std::size_t kWorthReleasingBytes = kMiB;

// Huge pages repay their first touch only in a heap of some size that has done some work.
constexpr std::size_t kHugePageHeapBytes = 32 * kMiB;
constexpr std::size_t kHugePageWorkBytes = 8 * kMiB;

}  // namespace

Heap::Heap(const Config& resolved, const AddressMap& map, VirtualMemory reservation)
    : map_(map),
      reservation_(std::move(reservation)),
      large_object_words_(resolved.large_object_bytes / kWordBytes),
      policy_(resolved),
      large_(reservation_, map.large),
      old_(reservation_, map.old),
      eden_(reservation_, map.eden),
      survivors_{Space(reservation_, map.survivors[0]), Space(reservation_, map.survivors[1])},
      free_list_(resolved, reservation_.base()),
      first_handle_(resolved.use_handles ? map.live_map.start : SIZE_MAX),
      handles_(table<Ref>(map.handles), first_handle_) {
  reopen(0);
}

Heap::~Heap() {
  if (!reservation_.is_pooled()) return;
  const auto wipe_entries = [&](WordRange table, std::size_t entry_bytes, std::size_t first, std::size_t count) {
    reservation_.wipe(table.start * kWordBytes + first * entry_bytes, count * entry_bytes);
  };
  constexpr std::size_t kBlockWords = AddressMap::kLiveMapEntryWords;
  wipe_entries(map_.live_map, AddressMap::kLiveMapEntryBytes, 0, 1);
  std::size_t most_objects = 0;
  for (const Space* space : {&large_, &old_, &eden_, &survivor(), &reserve_survivor()}) {
    const WordRange used = space->ever_used();
    if (used.empty()) continue;
    reservation_.wipe(used.start * kWordBytes, used.size_words() * kWordBytes + AddressMap::kGapBytes);
    wipe_entries(map_.live_map, AddressMap::kLiveMapEntryBytes, used.start / kBlockWords,
                 used.size_words() / kBlockWords + 1);
    most_objects = std::min(most_objects + used.size_words(), max_words());
  }
  // A collection writes one entry past the top of its stack.
  wipe_entries(map_.work_stack, sizeof(Ref), 0, most_objects + 1);
  wipe_entries(map_.handles, sizeof(Ref), 0, handles_.ever_used());
  // Class ids start at 1 and have no gaps.
  const std::span layouts(table<Layout>(map_.layouts), map_.layouts.size_words() * kWordBytes / sizeof(Layout));
  const auto is_blank = [](const Layout& each) { return each.base_words == 0 && !each.is_array(); };
  wipe_entries(map_.layouts, sizeof(Layout), 0, std::ranges::find_if(layouts.subspan(1), is_blank) - layouts.begin());
}

bool Heap::passes_large_limit(std::size_t request_words) const {
  return request_words >= large_object_words_ && large_.used_words() + request_words > policy_.large_limit_words();
}

SpaceKind Heap::space_of(Ref object) const {
  object = objects().locate(object);
  if (map_.large.contains(object)) return SpaceKind::kLarge;
  if (map_.old.contains(object)) return SpaceKind::kOld;
  return map_.eden.contains(object) ? SpaceKind::kEden : SpaceKind::kSurvivor;
}

HeapUsage Heap::usage() const {
  return {.eden_bytes = eden_.used_words() * kWordBytes,
          .survivor_bytes = survivors_[survivor_index_].used_words() * kWordBytes,
          .old_bytes = old_words() * kWordBytes,
          .large_bytes = large_.used_words() * kWordBytes,
          .committed_bytes = policy_.committed_words() * kWordBytes,
          .max_bytes = max_words() * kWordBytes};
}

void Heap::free_old(WordRange gap) {
  const std::size_t start_bytes = gap.start * kWordBytes;
  const std::size_t size_bytes = gap.size_words() * kWordBytes;
  if (kCheckedBuild) std::memset(reservation_.base() + start_bytes, Space::kPoison, size_bytes);
  if (size_bytes >= kWorthReleasingBytes) {
    constexpr std::size_t kGranuleBytes = VirtualMemory::kGranuleBytes;
    const std::size_t from_bytes = align_up(start_bytes, kGranuleBytes);
    reservation_.release(from_bytes, (start_bytes + size_bytes - from_bytes) / kGranuleBytes * kGranuleBytes);
  }
  free_list_.add(gap);
}

void Heap::close() {
  eden_.allow(0);
  large_.allow(0);
}

WordRange Heap::reopen(std::size_t request_words) {
  const bool fits = request_words > 0 && used_words() + request_words <= policy_.committed_words();
  if (fits) handed_out_words_ += request_words;
  use_huge_pages_once_busy();

  WordRange request;
  if (fits) {
    Space& space = space_for(request_words);
    space.allow(request_words);
    request = space.allocate(request_words, request_words);
  }
  const Allowance allowance = policy_.allowance(used_words(), young_words());
  eden_.allow(allowance.eden_words);
  handed_out_words_ += eden_.free_words();
  release_excess();

  // Large objects may use pages that their space has already, and new ones while all spaces stay near the limit.
  const std::size_t own_words = large_.footprint_words() - large_.used_words();
  const std::size_t new_words = saturating_sub(policy_.committed_words(), footprint_words());
  large_.allow(std::min({allowance.large_words, own_words + std::max(new_words, kWorthReleasingBytes / kWordBytes),
                         saturating_sub(policy_.large_limit_words(), large_.used_words())}));
  return request;
}

std::size_t Heap::footprint_words() const {
  return large_.footprint_words() + old_.footprint_words() + eden_.footprint_words() + survivors_[0].footprint_words() +
         survivors_[1].footprint_words() - free_list_.free_words();
}

// The spaces take turns with the same budget, so pages that one no longer needs go back when another needs as many.
void Heap::release_excess() {
  if (policy_.promotes_at_once()) {
    // The young generation stays small for long. Its last few pages are kept, so as not to split a huge one.
    for (Space* space : {&eden_, &reserve_survivor()}) {
      const std::size_t needed_words =
          space->used_words() + space->free_words() + 2 * kWorthReleasingBytes / kWordBytes;
      const std::size_t idle_words = saturating_sub(space->footprint_words(), needed_words);
      if (idle_words * kWordBytes >= kWorthReleasingBytes) space->release_unused(idle_words);
    }
  }
  for (Space* space : {&large_, &eden_, &reserve_survivor(), &survivor(), &old_}) {
    const std::size_t excess_words = saturating_sub(footprint_words(), policy_.committed_words());
    if (excess_words * kWordBytes < kWorthReleasingBytes) return;
    space->release_unused(excess_words);
  }
}

void Heap::use_huge_pages_once_busy() {
  if (uses_huge_pages_ || handed_out_words_ * kWordBytes < kHugePageWorkBytes) return;
  if (max_words() * kWordBytes < kHugePageHeapBytes) return;
  uses_huge_pages_ = true;
  reservation_.prefer_huge_pages(0, map_.layouts.start * kWordBytes);
  eden_.release_unused(map_.eden.size_words());
}

void Heap::release_after_full_collection() {
  for (Space& space : survivors_) {
    const std::size_t touched_words = space.footprint_words();
    if (touched_words * kWordBytes > 8 * kWorthReleasingBytes && 2 * touched_words < old_words())
      space.release_unused(touched_words);
  }
  // The stack was never deeper than one Ref for each live word.
  if (used_words() * sizeof(Ref) < 8 * kWorthReleasingBytes) return;
  const std::size_t start_bytes = map_.work_stack.start * kWordBytes + 4 * kWorthReleasingBytes;
  reservation_.release(start_bytes, map_.handles.start * kWordBytes - start_bytes);
}

void Heap::verify() const {
  large_.verify("large");
  old_.verify("old");
  free_list_.verify(old_.used());
  handles_.verify(young_start());
  eden_.verify("eden");
  for (const Space& survivor : survivors_) survivor.verify("survivor");
  const std::size_t stray_words = survivors_[1 - survivor_index_].used_words();
  JMEM_CHECK(stray_words == 0, "the reserve survivor space holds {} words", stray_words);
  const std::size_t promised_words = used_words() + eden_.free_words() + large_.free_words();
  JMEM_CHECK(promised_words <= policy_.committed_words() && policy_.committed_words() <= max_words(),
             "{} words are used or promised, {} committed, and the maximum is {}", promised_words,
             policy_.committed_words(), max_words());
}

}  // namespace jmem
