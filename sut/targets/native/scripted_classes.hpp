// A trace's scripted classes (model/contract/scripts.hpp) in a native runtime: each script is a C++ callable, and the
// runtime decides when it runs.
// Threading: the functions that take a Thread may run on several at once.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "jmem/jmem.hpp"
#include "model/contract/operations/initialisation.hpp"

namespace jmemcheck::native {

class NativeScripts {
 public:
  NativeScripts(jmem::Runtime& runtime, ScriptedClasses declared) : runtime_(runtime), declared_(declared) {}

  // Defines the classes that are still missing. Nothing else may be called until it has succeeded.
  jmem::Error define_classes();

  // Makes a use and logs what it throws. For `new`, a `parcel` holds the reference to pass, and afterwards the one
  // that the instance holds, or null.
  void attempt(jmem::Thread& thread, Step use, jmem::Local* parcel = nullptr);
  // These two are the operations of the same names.
  jmem::Error race(jmem::Thread& starter, const op::Race& race);
  void deserialise(jmem::Thread& thread, int type);

  const jmem::Class& class_numbered(int type) const { return *classes_[type]; }

  // The events since the last call.
  std::vector<Word> take_events() { return std::exchange(events_, {}); }

 private:
  struct Race;

  jmem::Result<const jmem::Class*> define(int index);
  jmem::ClassBehavior behavior_of(int index);

  jmem::Thrown run_script(jmem::Thread& thread, std::span<const Step> script, int owner, const jmem::Local* self);
  jmem::Thrown run_step(jmem::Thread& thread, Step step, int owner, const jmem::Local* self);
  jmem::Thrown use(jmem::Thread& thread, Step use, jmem::Local* parcel);
  jmem::Thrown use_static(jmem::Thread& thread, Step use, std::int32_t& value);
  jmem::Thrown instantiate(jmem::Thread& thread, int type, jmem::Local* parcel);
  jmem::Thrown raise(jmem::Thread& thread, ThrowableKind kind);
  jmem::Thrown serialise_quietly(jmem::Thread& thread, int type, jmem::SerializedGraph& graph);

  int number_of(const jmem::Class& type) const;
  void set_fields(jmem::Thread& thread, jmem::Ref object, int owner, std::int32_t value) const;
  void call_override(jmem::Thread& thread, jmem::Ref object);
  void report_fields(jmem::Thread& thread, jmem::Ref object);
  void log(const jmem::Thread& thread, Event event);
  void log_caught(const jmem::Thread& thread, const jmem::Thrown& thrown);

  jmem::Runtime& runtime_;
  ScriptedClasses declared_;
  // The classes of the throwables, by ThrowableKind, and then the one that holds the reference of `construct`.
  std::vector<const jmem::Class*> helpers_;
  std::vector<const jmem::Class*> classes_;
  // Turns steps and events off.
  bool quiet_ = false;
  // Set from before the racing threads start until they have ended.
  Race* race_ = nullptr;
  std::mutex mutex_;
  std::vector<Word> events_;
};

}  // namespace jmemcheck::native
