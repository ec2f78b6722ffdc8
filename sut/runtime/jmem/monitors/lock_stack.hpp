// The objects that one thread has locked, oldest first, each with the number of times it entered. They are roots.
//
// The mark word says only that an object is locked. Its owner is the thread whose lock stack lists it.
// Threading: owner only, except visit(), which runs in a pause.
#pragma once

#include <cstddef>
#include <vector>

#include "jmem/gc/participant.hpp"

namespace jmem {

class LockStack {
 public:
  struct Entry {
    Ref object;
    std::size_t entries;
  };

  bool empty() const { return held_.empty(); }
  const Entry& newest() const { return held_.back(); }

  // Null if the object is not listed. Locks mostly nest, so the search starts at the newest.
  Entry* find(Ref object) {
    for (Entry* entry = held_.data() + held_.size(); entry != held_.data();) {
      if ((--entry)->object == object) return entry;
    }
    return nullptr;
  }

  void push(Ref object, std::size_t entries) { held_.push_back({object, entries}); }
  void erase(const Entry* entry) { held_.erase(held_.begin() + (entry - held_.data())); }

  void visit(SlotVisitor& visitor) {
    for (Entry& entry : held_) visitor.visit(entry.object);
  }

 private:
  std::vector<Entry> held_;
};

}  // namespace jmem
