// What the operations on references and finalisable objects keep between them.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <utility>

#include "model/contract/operations/references.hpp"
#include "sut/targets/in_process/machine.hpp"

namespace jmemcheck::in_process {

// A Memory's references, queues and finalisers. sut/targets/native/reference_area.hpp shows what a specialisation has.
// Nothing waits for it: it must enqueue a reference as it clears it, and run finalisers only when it is asked to.
template <class Memory>
class ReferenceSupport;

// The queues from 1 to queue_count are the trace's.
enum OwnQueue : int { no_queue = 0, cache_queue = queue_count + 1 };

// The last two are null between operations.
enum ReferenceRoot : int { resurrected_root, cache_root, strong_root, weak_root, reference_root_count };

// A class of the foreign type.
struct OwnClass {
  std::string_view name;
  std::vector<Kind> fields;
  std::optional<Strength> strength;
  bool has_finaliser = false;
};

// Says whether it threw. Never allocates.
template <class Ref>
using Finaliser = std::function<bool(Ref)>;

// The fields of the own classes.
enum ReferenceField : int { reference_serial, reference_queue };
enum EntryField : int { entry_next, entry_length, entry_stamp };
enum FinalisableField : int { own_serial, own_resurrects, own_throws, own_payload, own_keepsake, next_resurrected };

template <class Memory>
class ReferenceArea final : public MachineArea, public ReferenceSupport<Memory> {
 public:
  using Ref = typename Memory::Ref;
  using Class = typename ReferenceSupport<Memory>::Class;

  // Must come before the first operation, while the heap and the method area have room.
  explicit ReferenceArea(Machine<Memory>& machine)
      : ReferenceSupport<Memory>(machine.memory, [this](Ref object) { return finalise(object); }), machine_(machine) {
    using enum Kind;
    entry_class = this->define({"CacheEntry", {reference, integer, byte}, Strength::soft});
    finalisable_class = this->define({.name = "Finalisable",
                                      .fields = {integer, byte, byte, reference, reference, reference},
                                      .has_finaliser = true});
    for (const Strength strength : {Strength::soft, Strength::weak, Strength::phantom}) {
      reference_classes_[static_cast<int>(strength)] =
          this->define({"NumberedReference", {integer, integer}, strength});
    }
  }

  Class reference_class(Strength strength) const { return reference_classes_[static_cast<int>(strength)]; }
  bool is_reference(Ref object) const {
    return object != Ref{} && std::ranges::count(reference_classes_, this->class_of(object)) > 0;
  }
  bool is_cleared(Ref reference) const { return this->referent_of(reference) == Ref{}; }

  // A weak reference that is none of the trace's.
  Created<Ref> new_own_weak(Ref referent) {
    return this->new_reference(reference_class(Strength::weak), referent, no_queue);
  }

  // The serial number 0 makes a sentinel.
  Created<Ref> new_finalisable(std::int32_t serial) {
    const auto keepsake = machine_.memory.new_array(Type::array_of(Kind::integer), 1);
    if (!keepsake.ok()) {
      return keepsake;
    }
    machine_.memory.template elements<std::int32_t>(keepsake.object).front() = ~serial;
    this->root(strong_root) = keepsake.object;
    const auto made = this->new_with_finaliser(finalisable_class);
    if (const Ref own = std::exchange(this->root(strong_root), Ref{}); made.ok()) {
      this->set(made.object, own_serial, serial);
      this->set(made.object, own_keepsake, own);
    }
    return made;
  }

  void observe_news() {
    for (const Word word : news_) {
      machine_.out.value(word);
    }
    news_.clear();
    machine_.out.value(0);
    // These references have no methods that a subclass could override, so there are no stray calls to count.
    machine_.out.value(0);
  }

  // Ends an operation that takes a numbered object, or null, from a place where the background has put it.
  void yield_with_news(Slot to, Ref taken, int serial_field) {
    machine_.out.value(taken == Ref{} ? 0 : this->template get<std::int32_t>(taken, serial_field));
    machine_.observe(taken);
    machine_[to] = taken;
    observe_news();
    machine_.out.finish();
  }

  Class entry_class{};
  Class finalisable_class{};
  std::int32_t references_made = 0;
  std::int32_t finalisables_made = 0;
  std::int64_t sentinels_finalised = 0;

 private:
  bool finalise(Ref object) {
    const auto serial = this->template get<std::int32_t>(object, own_serial);
    if (serial == 0) {
      ++sentinels_finalised;
      return false;
    }
    Word held = 0;
    if (const Ref payload = this->template get<Ref>(object, own_payload); payload != Ref{}) {
      const ReferenceView view = machine_.view(payload);
      held = ReferenceView{view.type, view.length}.encode();
    }
    news_.insert(news_.end(), {static_cast<Word>(serial), Word{has_keepsake(object, serial)}, held});
    if (this->template get<std::int8_t>(object, own_resurrects) != 0) {
      this->set(object, next_resurrected, std::exchange(this->root(resurrected_root), object));
    }
    return this->template get<std::int8_t>(object, own_throws) != 0;
  }

  bool has_keepsake(Ref object, std::int32_t serial) const {
    const Ref keepsake = this->template get<Ref>(object, own_keepsake);
    return keepsake != Ref{} &&
           std::ranges::equal(machine_.memory.template elements<std::int32_t>(keepsake), std::array{~serial});
  }

  Machine<Memory>& machine_;
  std::array<Class, 3> reference_classes_{};
  std::vector<Word> news_;
};

template <class Memory>
ReferenceArea<Memory>& references_of(Machine<Memory>& machine) {
  return machine.template area<ReferenceArea<Memory>>();
}

}  // namespace jmemcheck::in_process
