// Turns references into addresses, with no barrier and no check. Mutators and collectors each keep a copy of it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <span>

#include "jmem/classes/class.hpp"
#include "jmem/object/header.hpp"
#include "jmem/object/layout.hpp"
#include "jmem/object/ref.hpp"

namespace jmem {

class ObjectMemory {
 public:
#ifdef JMEM_HANDLES
  ObjectMemory(std::byte* base, Layout* layouts, Ref* handles, std::size_t first_handle)
      : base_(base), layouts_(layouts), handles_(handles), first_handle_(first_handle) {}

  bool is_handle(Ref reference) const { return word_index(reference) >= first_handle_; }
  Ref& pointer_of(Ref& slot) const { return is_handle(slot) ? handles_[word_index(slot) - first_handle_] : slot; }
#else
  ObjectMemory(std::byte* base, Layout* layouts, Ref* /*handles*/, std::size_t /*first_handle*/)
      : base_(base), layouts_(layouts) {}

  static constexpr bool is_handle(Ref /*reference*/) { return false; }
  // What must change when the object moves: the slot itself, or the entry of the handle in it.
  static Ref& pointer_of(Ref& slot) { return slot; }
#endif

  // The index of the object's first word. Every function here takes that as well as a handle.
  Ref locate(Ref reference) const { return pointer_of(reference); }

  std::byte* address(Ref object) const { return base_ + word_index(locate(object)) * kWordBytes; }

  template <typename T>
  T& at(Ref object, std::size_t offset_bytes) const {
    return *reinterpret_cast<T*>(address(object) + offset_bytes);
  }

  void zero(WordRange range) const {
    std::memset(base_ + range.start * kWordBytes, 0, range.size_words() * kWordBytes);
  }

  void prefetch(WordRange range) const {
    constexpr std::size_t kLineWords = 64 / kWordBytes;
    for (std::size_t word = range.start; word < range.end; word += kLineWords) {
      __builtin_prefetch(base_ + word * kWordBytes);
      asm volatile("");  // or GCC may delete the loop as one without effect
    }
  }

  Header& header(Ref object) const { return at<Header>(object, 0); }
  Layout& layout(ClassId id) const { return layouts_[static_cast<std::size_t>(id)]; }
  Layout& layout(Ref object) const { return layout(header(object).class_id); }
  std::int32_t& length(Ref array) const { return at<std::int32_t>(array, kArrayLengthOffsetBytes); }

  template <typename T>
  std::span<T> elements(Ref array) const {
    return {&at<T>(array, array_base_bytes(sizeof(T))), static_cast<std::size_t>(length(array))};
  }

  std::size_t size_words(Ref object, const Layout& layout) const {
    return layout.is_array() ? words_for(layout.array_bytes(length(object))) : layout.base_words;
  }
  std::size_t size_words(Ref object) const { return size_words(object, layout(object)); }

  // Calls `visit(Ref&)` on every reference field or element, null ones included.
  template <typename Visit>
  [[gnu::always_inline]] void for_each_slot(Ref object, const Layout& layout, Visit visit) const {
    Ref* const slots = &at<Ref>(object, 0);
    if (layout.shape == Shape::kInstance) [[likely]] {
      for (std::uint64_t bits = layout.reference_slots; bits != 0; bits &= bits - 1) {
        visit(slots[std::countr_zero(bits)]);
      }
    } else if (layout.shape == Shape::kReferenceArray) {
      for (Ref& slot : elements<Ref>(object)) visit(slot);
    } else if (layout.shape == Shape::kWideInstance) {
      for (const Class* type = layout.owner; type != nullptr; type = type->superclass()) {
        const SlotRange range = type->declared_reference_slots();
        for (Ref& slot : std::span(slots + range.first, range.count)) visit(slot);
      }
    }
  }

 private:
  std::byte* base_;
  Layout* layouts_;
#ifdef JMEM_HANDLES
  Ref* handles_;
  std::size_t first_handle_;
#endif
};

}  // namespace jmem
