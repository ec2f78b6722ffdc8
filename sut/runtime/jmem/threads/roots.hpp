// References that keep their objects alive and follow them when they move.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "jmem/gc/participant.hpp"
#include "jmem/runtime/runtime.hpp"
#include "jmem/threads/thread.hpp"

namespace jmem {

// One root for the length of a C++ scope. It costs three stores, and a thread may have any number of them. They must
// be destroyed in the reverse order of their construction.
//
// Allocate first and read the local afterwards: in `thread.set<Ref>(local, field, allocate())` the compiler may read
// `local` before the allocation has moved its object.
class Local {
 public:
  explicit Local(Thread& thread, Ref value = kNull) : stack_(thread.locals_), slot_(stack_.push(value)) {}
  Local(const Local&) = delete;
  Local& operator=(const Local&) = delete;
  ~Local() {
    JMEM_DCHECK(stack_.is_newest(slot_), "a Local was destroyed before a newer one");
    stack_.pop(slot_);
  }

  Local& operator=(Ref value) {
    *slot_ = value;
    return *this;
  }
  Ref get() const { return *slot_; }
  operator Ref() const { return *slot_; }

 private:
  LocalStack& stack_;
  Ref* const slot_;
};

// A fixed number of long-lived roots, contiguous and initially null. They belong to no thread: any attached thread
// that is outside a safe region may read and write them.
class RootBlock final : private CollectionParticipant {
 public:
  RootBlock(Runtime& runtime, std::size_t slot_count) : runtime_(runtime), slots_(slot_count) {
    runtime_.add_participant(*this);
  }
  RootBlock(const RootBlock&) = delete;
  RootBlock& operator=(const RootBlock&) = delete;
  ~RootBlock() { runtime_.remove_participant(*this); }

  Ref& operator[](std::size_t index) { return slots_[index]; }
  Ref operator[](std::size_t index) const { return slots_[index]; }
  std::span<Ref> slots() { return slots_; }
  std::span<const Ref> slots() const { return slots_; }

 private:
  void visit_roots(SlotVisitor& visitor) override { visitor.visit(slots_); }

  Runtime& runtime_;
  std::vector<Ref> slots_;
};

}  // namespace jmem
