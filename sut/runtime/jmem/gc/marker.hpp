// The first half of a full collection: records every reachable object in the live map, without recursion.
#pragma once

#include <cstdint>

#include "jmem/gc/live_map.hpp"
#include "jmem/gc/participant.hpp"

namespace jmem {

class Marker final : public Tracer {
 public:
  // `collection_number` differs from that of every earlier full collection, and from 0.
  Marker(const Heap& heap, std::uint32_t collection_number);

  // The object is traced by the next drain().
  void push(Ref object) {
    *stack_top_ = memory_.locate(object);
    stack_top_ += live_.try_mark(*stack_top_) ? 1 : 0;
  }
  void drain();
  // As FullWork counts them.
  std::size_t traced_words() const { return traced_words_; }

  CollectionKind kind() const override { return CollectionKind::kFull; }
  bool is_reached(Ref object) const override { return live_.is_marked(memory_.locate(object)); }
  bool has_reached_instance(const Class& type) const override;
  void keep_alive(Ref object) override;

 private:
  const ObjectMemory memory_;
  LiveMap live_;
  Ref* const stack_bottom_;
  Ref* stack_top_;
  std::size_t traced_words_ = 0;
  const std::uint32_t collection_number_;
};

}  // namespace jmem
