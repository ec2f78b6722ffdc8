// A plug-in's references, queues and finalisers, as in_process::ReferenceArea uses them.
#pragma once

#include <cstring>

#include "sut/targets/in_process/reference_area.hpp"
#include "sut/targets/plugin/adapter/plugin_memory.hpp"

namespace jmemcheck::in_process {

template <>
class ReferenceSupport<plugin::PluginMemory> {
 public:
  using Ref = jmc_ref;
  using Class = const jmc_class*;

  ReferenceSupport(plugin::PluginMemory& memory, Finaliser<Ref> finaliser)
      : memory_(memory), plugin_(memory.plugin_), finaliser_(std::move(finaliser)) {}

  Ref& root(ReferenceRoot which) { return memory_.roots_[Memory::first_reference_root + int{which}]; }

  // Null for a class that needs what the plug-in lacks.
  Class define(const OwnClass& own);
  Class class_of(Ref object) const { return plugin_.class_of(object); }

  template <class T>
  T get(Ref object, int field) const {
    if constexpr (std::is_same_v<T, Ref>) {
      return plugin_.get_reference(object, field);
    } else {
      T value{};
      std::memcpy(&value, memory_.primitive_at(object, field), sizeof value);
      return value;
    }
  }
  template <class T>
  void set(Ref object, int field, T value) {
    if constexpr (std::is_same_v<T, Ref>) {
      plugin_.put_reference(object, field, value);
    } else {
      std::memcpy(memory_.primitive_at(object, field), &value, sizeof value);
    }
  }

  Created<Ref> new_reference(Class type, Ref referent, int queue);
  Ref referent_of(Ref reference) const { return plugin_.get_referent(reference); }
  void clear(Ref reference) { plugin_.clear_reference(reference); }
  bool enqueue(Ref reference) { return plugin_.enqueue_reference(reference) != 0; }
  Ref poll(int queue);

  Created<Ref> new_with_finaliser(Class type);
  void run_finalisers();

 private:
  using Memory = plugin::PluginMemory;

  Ref* queue_root(int queue) {
    return queue == no_queue ? nullptr : &memory_.roots_[Memory::first_queue_root + queue - 1];
  }

  Memory& memory_;
  const jmc_plugin& plugin_;
  const Finaliser<Ref> finaliser_;
  std::vector<Class> reference_classes_;
  Class finalisable_class_ = nullptr;
};

}  // namespace jmemcheck::in_process
