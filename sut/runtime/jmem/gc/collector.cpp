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

void Collector::collect(Thread& requester, CollectionKind kind, SoftReferences soft_references) {
  const auto work = [&](const Safepoint::Pause& /*pause*/) {
    if (kind == CollectionKind::kYoung) {
      run_young();
    } else {
      run_full(0, soft_references);
    }
    heap_.reopen(0);
  };
  in_pause(requester, work, [] { return false; });
}

WordRange Collector::collect_and_allocate(Thread& requester, std::size_t size_words) {
  WordRange range;
  const auto work = [&](const Safepoint::Pause& pause) {
    make_room(size_words, pause.stopped_threads());
    range = heap_.reopen(size_words);
  };
  const auto fits_now = [&] {
    range = heap_.space_for(size_words).allocate(size_words, size_words);
    return !range.empty();
  };
  in_pause(requester, work, fits_now);
  return range;
}

void Collector::make_room(std::size_t request_words, std::size_t stopped_threads) {
  if (heap_.eden().used_words() > 0) {
    YoungWork work = run_young();
    work.stopped_threads = stopped_threads;
    heap_.policy().adapt_to_young_collection(work);
  }
  if (!heap_.policy().is_full_collection_due(heap_.used_words() + request_words)) return;
  if (JMEM_PLANTED(config_, kNoFullCollection)) return;
  const bool kept_softly = run_full(request_words, SoftReferences::kKeep);
  if (kept_softly && !could_fit(request_words)) run_full(request_words, SoftReferences::kClear);
}

bool Collector::could_fit(std::size_t request_words) const {
  return heap_.used_words() + request_words <= config_.max_heap_bytes / kWordBytes;
}

YoungWork Collector::run_young() {
  ++counts_.young;
  const YoungWork work = collect_young(config_, heap_, roots_);
  if (config_.verify_after_collection) verify_after_collection(heap_, classes_, roots_);
  return work;
}

bool Collector::run_full(std::size_t request_words, SoftReferences soft_references) {
  Marker marker(heap_, static_cast<std::uint32_t>(++counts_.full), soft_references);
  collect_full(config_, heap_, roots_, marker);
  heap_.policy().adapt_to_full_collection(heap_.used_words() + (could_fit(request_words) ? request_words : 0));
  if (config_.verify_after_collection) verify_after_collection(heap_, classes_, roots_);
  return marker.kept_softly();
}

}  // namespace jmem
