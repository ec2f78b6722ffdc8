#include "jmem/gc/collector.hpp"

#include <chrono>

#include "jmem/gc/full_collection.hpp"
#include "jmem/gc/verifier.hpp"
#include "jmem/gc/young_collection.hpp"

namespace jmem {

template <typename Work, typename IsDone>
void Collector::in_pause(Thread& requester, Work work, IsDone is_done) {
  do {
    const auto start = std::chrono::steady_clock::now();
    const Safepoint::Pause pause(safepoint_, requester);
    if (!pause.is_mine()) continue;
    roots_.retire_tlabs();
    heap_.close();
    work(pause);
    const std::chrono::nanoseconds length = std::chrono::steady_clock::now() - start;
    counts_.total_pause += length;
    counts_.longest_pause = std::max(counts_.longest_pause, length);
    return;
  } while (!is_done());
}

void Collector::collect(Thread& requester, CollectionKind kind) {
  const auto work = [&](const Safepoint::Pause& /*pause*/) {
    if (kind == CollectionKind::kYoung && can_promote()) {
      run_young(requester);
    } else {
      run_full(requester, 0);
    }
    heap_.reopen(0);
  };
  in_pause(requester, work, [] { return false; });
}

void Collector::with_live_heap(Thread& requester, const std::function<void()>& use) {
  const auto work = [&](const Safepoint::Pause& /*pause*/) {
    run_full(requester, 0);
    heap_.reopen(0);
    use();
  };
  in_pause(requester, work, [] { return false; });
}

bool Collector::clear_soft_references(Thread& requester) {
  if (const auto lock = safepoint_.exclude_collections(); !roots_.holds_softly()) return false;
  const auto work = [&](const Safepoint::Pause& /*pause*/) {
    roots_.release_soft(requester);
    run_full(requester, 0);
    heap_.reopen(0);
  };
  in_pause(requester, work, [] { return false; });
  return true;
}

WordRange Collector::collect_and_allocate(Thread& requester, std::size_t size_words) {
  WordRange range;
  const auto work = [&](const Safepoint::Pause& pause) {
    make_room(requester, size_words, pause.stopped_threads());
    range = heap_.reopen(size_words);
  };
  const auto fits_now = [&] {
    range = heap_.space_for(size_words).allocate(size_words, size_words);
    return !range.empty();
  };
  in_pause(requester, work, fits_now);
  return range;
}

void Collector::make_room(Thread& requester, std::size_t request_words, std::size_t stopped_threads) {
  const bool needs_full = !can_promote() || heap_.passes_large_limit(request_words);
  if (heap_.eden().used_words() > 0 && !needs_full) {
    YoungWork work = run_young(requester);
    work.stopped_threads = stopped_threads;
    heap_.policy().adapt_to_young_collection(work);
  }
  if (!needs_full && !heap_.policy().is_full_collection_due(heap_.used_words() + request_words)) return;
  if (JMEM_PLANTED(config_, kNoFullCollection)) return;
  run_full(requester, request_words);
  // Soft referents go a little before they must, or a cache that just fits would make every collection a full one.
  constexpr std::size_t kMarginFraction = 32;
  const bool is_short = !could_fit(request_words + config_.max_heap_bytes / kWordBytes / kMarginFraction);
  if (!is_short || !roots_.holds_softly()) return;
  roots_.release_soft(requester);
  run_full(requester, request_words);
}

bool Collector::could_fit(std::size_t request_words) const {
  return heap_.used_words() + request_words <= config_.max_heap_bytes / kWordBytes;
}

YoungWork Collector::run_young(Thread& requester) {
  ++counts_.young;
  const YoungWork work = collect_young(config_, heap_, roots_);
  finish(requester, CollectionKind::kYoung);
  return work;
}

void Collector::run_full(Thread& requester, std::size_t request_words) {
  Marker marker(heap_, static_cast<std::uint32_t>(++counts_.full));
  collect_full(config_, heap_, roots_, marker);
  heap_.policy().adapt_to_full_collection(heap_.used_words() + (could_fit(request_words) ? request_words : 0));
  finish(requester, CollectionKind::kFull);
}

void Collector::finish(Thread& requester, CollectionKind kind) {
  roots_.finish_collection(kind, requester);
  if (config_.verify_after_collection) verify_after_collection(heap_, classes_, roots_);
}

}  // namespace jmem
