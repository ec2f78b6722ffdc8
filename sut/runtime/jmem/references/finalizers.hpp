// Finalisation (JLS 12.6). Only objects that were added here cost anything.
//
//   add() -> waiting -> a collection finds it unreachable -> ready -> its finaliser runs -> an ordinary object again
//
// A ready object is no strong root: it is kept, with all that it refers to, only after weak references are cleared.
// Threading: any attached thread that is outside a safe region. Destroy this before its runtime.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "jmem/gc/participant.hpp"
#include "jmem/references/aged_list.hpp"
#include "jmem/references/wake_up.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {

// The finalize method of a class.
class Finalizer {
 public:
  // May do all that a thread can, and resurrects the object by storing it. An error is dropped.
  virtual Error finalize(Thread& thread, const Local& object) = 0;

 protected:
  ~Finalizer() = default;
};

class Finalizers final : private CollectionParticipant {
 public:
  explicit Finalizers(Runtime& runtime);
  Finalizers(const Finalizers&) = delete;
  Finalizers& operator=(const Finalizers&) = delete;
  ~Finalizers();

  // Call it once for each new instance or clone of a class with a finaliser, when Object's constructor is done. The
  // finaliser must last as long as anyone runs ready ones.
  void add(const Thread& thread, Ref object, Finalizer& finalizer);

  // Runtime.runFinalization: runs finalisers on this thread until no object is ready. Returns how many. May collect.
  std::size_t run_ready(Thread& thread);

  // How many finalisers have ended with an error.
  std::size_t dropped_errors() const { return dropped_errors_; }

 private:
  friend class FinalizerThread;

  struct Entry {
    Ref object;
    Finalizer* finalizer;
  };

  void resurrect(Tracer& tracer) override;
  void visit_weak_roots(SlotVisitor& visitor) override;
  void finish_collection(CollectionKind kind, ObjectAccess& objects) override;
  void verify() const override;

  // False if no object is ready.
  bool run_one(Thread& thread);

  Runtime& runtime_;
  // Guards the lists. Nobody stops at a safepoint with it, so a collection needs no lock.
  std::mutex mutex_;
  AgedList<Entry> waiting_;
  AgedList<Entry> ready_;
  WakeUp readiness_;
  std::atomic<std::size_t> dropped_errors_ = 0;
};

// Runs finalisers in the background, as a JVM's finaliser thread does. Its destructor waits for the one in progress,
// so an attached thread must destroy it inside a safe region.
class FinalizerThread {
 public:
  explicit FinalizerThread(Finalizers& finalizers) : finalizers_(finalizers), thread_([this] { run(); }) {}
  FinalizerThread(const FinalizerThread&) = delete;
  FinalizerThread& operator=(const FinalizerThread&) = delete;
  ~FinalizerThread();

 private:
  void run();

  Finalizers& finalizers_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace jmem
