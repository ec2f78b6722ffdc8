// Roots that native code keeps from one call to the next, until it deletes them.
// Threading: any attached thread that is outside a safe region.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "jmem/gc/participant.hpp"

namespace jmem {

class Runtime;

class GlobalHandle {
 public:
  Ref get() const { return *slot_; }

 private:
  friend class GlobalHandles;
  explicit GlobalHandle(Ref* slot) : slot_(slot) {}

  Ref* slot_;
};

class GlobalHandles final : private CollectionParticipant {
 public:
  explicit GlobalHandles(Runtime& runtime);
  GlobalHandles(const GlobalHandles&) = delete;
  GlobalHandles& operator=(const GlobalHandles&) = delete;
  ~GlobalHandles();

  GlobalHandle create(Ref object);
  void destroy(GlobalHandle handle);

  std::size_t size() const;
  void verify() const override;

 private:
  void visit_roots(SlotVisitor& visitor) override;

  Runtime& runtime_;
  // Never held across a safepoint, so a collection does not take it.
  mutable std::mutex mutex_;
  std::deque<Ref> slots_;
  // These hold null.
  std::vector<Ref*> unused_;
};

}  // namespace jmem
