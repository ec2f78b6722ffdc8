#include "jmem/stack/global_handles.hpp"

#include <algorithm>

#include "jmem/runtime/runtime.hpp"

namespace jmem {

GlobalHandles::GlobalHandles(Runtime& runtime) : runtime_(runtime) { runtime_.add_participant(*this); }

GlobalHandles::~GlobalHandles() { runtime_.remove_participant(*this); }

GlobalHandle GlobalHandles::create(Ref object) {
  const std::lock_guard lock(mutex_);
  if (unused_.empty()) return GlobalHandle(&slots_.emplace_back(object));
  Ref* const slot = unused_.back();
  unused_.pop_back();
  *slot = object;
  return GlobalHandle(slot);
}

void GlobalHandles::destroy(GlobalHandle handle) {
  const std::lock_guard lock(mutex_);
  *handle.slot_ = kNull;
  unused_.push_back(handle.slot_);
}

std::size_t GlobalHandles::size() const {
  const std::lock_guard lock(mutex_);
  return slots_.size() - unused_.size();
}

void GlobalHandles::visit_roots(SlotVisitor& visitor) {
  if (JMEM_PLANTED(runtime_.config(), kGlobalHandlesTakenForOld) && visitor.kind() == CollectionKind::kYoung) return;
  for (Ref& slot : slots_) visitor.visit(slot);
}

void GlobalHandles::verify() const {
  std::vector<Ref*> unused = unused_;
  std::ranges::sort(unused);
  JMEM_CHECK(std::ranges::adjacent_find(unused) == unused.end(), "a global handle was destroyed twice");
  for (const Ref* slot : unused) {
    JMEM_CHECK(*slot == kNull, "a destroyed global handle holds object {}", word_index(*slot));
  }
}

}  // namespace jmem
