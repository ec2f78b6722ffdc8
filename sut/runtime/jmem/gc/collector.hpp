// Stops the world and runs the collections that a request needs, on the thread that made it.
// Threading: any attached thread that is outside a safe region.
#pragma once

#include <functional>

#include "jmem/classes/class_table.hpp"
#include "jmem/gc/marker.hpp"
#include "jmem/gc/root_set.hpp"
#include "jmem/heap/heap.hpp"
#include "jmem/threads/safepoint.hpp"

namespace jmem {

class Collector {
 public:
  Collector(const Config& config, Heap& heap, const ClassTable& classes, Safepoint& safepoint, RootSet& roots)
      : config_(config), heap_(heap), classes_(classes), safepoint_(safepoint), roots_(roots) {}

  void collect(Thread& requester, CollectionKind kind);
  // See Thread::clear_soft_references.
  bool clear_soft_references(Thread& requester);

  // For an allocation that found its space exhausted. Tries a young collection, a full one, and one that clears soft
  // references. The memory is taken before other threads resume, so an empty range means that it really does not fit.
  WordRange collect_and_allocate(Thread& requester, std::size_t size_words);

  // Runs a full collection and then `use` in the same pause, while the old and the large space hold all objects.
  void with_live_heap(Thread& requester, const std::function<void()>& use);

  // Needs Safepoint::exclude_collections(), or a thread outside a safe region.
  const CollectionCounts& counts() const { return counts_; }

 private:
  // Runs `work(pause)` in a pause of the requester's own, unless `is_done()` after waiting out another thread's.
  template <typename Work, typename IsDone>
  void in_pause(Thread& requester, Work work, IsDone is_done);

  bool can_promote() const { return !heap_.is_too_fragmented(heap_.old().used().end); }
  YoungWork run_young(Thread& requester);
  void run_full(Thread& requester, std::size_t request_words);
  void finish(Thread& requester, CollectionKind kind);
  void make_room(Thread& requester, std::size_t request_words, std::size_t stopped_threads);
  bool could_fit(std::size_t request_words) const;

  const Config& config_;
  Heap& heap_;
  const ClassTable& classes_;
  Safepoint& safepoint_;
  RootSet& roots_;
  CollectionCounts counts_;
};

}  // namespace jmem
