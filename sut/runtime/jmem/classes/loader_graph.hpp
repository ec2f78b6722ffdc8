// The loaders, the metaspace that they share and the ids of their classes; and how a collection treats them.
//
// A young collection takes the references of every loader for roots, and looks only at those that may be young. A full
// one starts from the bootstrap loader's alone, follows another loader's once something has reached it, and unloads
// those that nothing has.
// Threading: under the class table's lock, which the collection's steps take themselves.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "jmem/classes/class_loader.hpp"
#include "jmem/gc/participant.hpp"

namespace jmem {

class LoaderGraph final : public CollectionParticipant {
 public:
  LoaderGraph(const Config& config, Layout* layouts, std::mutex& table_mutex);

  ClassLoader& bootstrap() { return bootstrap_; }
  ClassLoader& add_loader(Ref object, ClassLoader& parent, std::shared_ptr<ClassSource> source);
  // Gives the class an id, which may be that of an unloaded one.
  void add_class(Class& type);
  static void add_dependency(ClassLoader& loader, ClassLoader& needed);

  MetadataUsage usage() const;
  bool is_unloading_due() const;
  std::vector<const Class*> classes() const;
  // Needs no lock.
  bool contains(ClassId id) const;
  void verify_locked() const;

 private:
  void visit_roots(SlotVisitor& visitor) override;
  bool trace_dependents(Tracer& tracer) override;
  void sweep(const Tracer& tracer) override;
  void visit_weak_roots(SlotVisitor& visitor) override;

  // Calls `use(std::span<Ref>)` on everything that the loader holds on the heap.
  template <typename Use>
  static void for_each_reference(ClassLoader& loader, Use use);
  // Empties the list of classes stored to, and calls `use(const Class&)` on each, which may list it again.
  template <typename Use>
  void take_stored_to(Use use);
  bool is_held(const ClassLoader& loader, const Tracer& tracer) const;
  void reach(ClassLoader& first, Tracer& tracer);
  void release_ids(const ClassLoader& loader);
  std::size_t footprint_bytes() const;

  [[maybe_unused]] const Config& config_;
  Layout* const layouts_;
  std::mutex& table_mutex_;
  Metaspace space_;
  // The classes that may hold young objects. Running threads add to it, and its links are whole only in a pause.
  std::atomic<const Class*> stored_to_ = nullptr;
  std::vector<ClassLoader*> young_loaders_;  // those whose object may be young
  ClassLoader bootstrap_;
  std::vector<std::unique_ptr<ClassLoader>> loaders_;  // the others, oldest first
  std::atomic<std::size_t> highest_id_ = 0;
  std::vector<ClassId> free_ids_;
  std::size_t unloaded_classes_ = 0;
  std::size_t unloading_threshold_bytes_;
};

}  // namespace jmem
