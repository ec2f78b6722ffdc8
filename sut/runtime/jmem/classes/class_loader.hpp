// A defining loader: a name space, arenas, and the classes in them, which are unloaded together.
//
// A loader lives while it is pinned, or while its object, the Class object or an instance of one of its classes is
// reachable, or while a living loader depends on it. So a pointer to a loader or to one of its classes is valid across
// a collection only if one of these holds. The bootstrap loader lives as long as its runtime.
// Threading: any thread may call the public functions. The rest is under the class table's lock.
#pragma once

#include <atomic>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "jmem/classes/class.hpp"
#include "jmem/metaspace/metaspace.hpp"

namespace jmem {

// A loader's findClass: defines the class of that name, or finds it elsewhere. It is destroyed during a collection.
class ClassSource {
 public:
  virtual ~ClassSource() = default;
  // kNoClassDefFound if there is none. May collect.
  virtual Result<const Class*> find_class(Thread& thread, ClassLoader& loader, std::string_view name) = 0;
};

class ClassLoader {
 public:
  ClassLoader(Metaspace& space, std::atomic<const Class*>& stored_to, ClassLoader* parent,
              std::shared_ptr<ClassSource> source);
  ClassLoader(const ClassLoader&) = delete;
  ClassLoader& operator=(const ClassLoader&) = delete;
  ~ClassLoader();

  bool is_bootstrap() const { return parent_ == nullptr; }
  // Null only for the bootstrap loader.
  ClassLoader* parent() const { return parent_; }
  ClassSource* source() const { return source_.get(); }
  // The java.lang.ClassLoader on the heap. Null for the bootstrap loader.
  Ref object() const { return object_; }

  // Keeps the loader alive, as running code of one of its classes must. Pins nest. See LoaderPin.
  void pin() { pins_.fetch_add(1, std::memory_order_relaxed); }
  bool is_pinned() const { return pins_.load(std::memory_order_relaxed) > 0; }
  void unpin() { pins_.fetch_sub(1, std::memory_order_relaxed); }

 private:
  friend class Class;
  friend class ClassTable;
  friend class LoaderGraph;

  ClassLoader* const parent_;
  const std::shared_ptr<ClassSource> source_;
  std::atomic<const Class*>& stored_to_;  // the head of a list that all loaders share
  Arena class_arena_;
  Arena other_arena_;
  Arena code_arena_;
  Class* newest_class_ = nullptr;
  // What it defined, and what it was asked for and got from another loader. Keys are the classes' own names.
  std::unordered_map<std::string_view, const Class*> dictionary_;
  // The loaders, besides its parent, whose classes its own extend or name.
  std::unordered_set<ClassLoader*> dependencies_;
  Ref object_ = kNull;
  std::atomic<std::size_t> pins_ = 0;
  bool reached_ = false;  // during a full collection
};

class LoaderPin {
 public:
  explicit LoaderPin(ClassLoader& loader) : loader_(loader) { loader_.pin(); }
  LoaderPin(const LoaderPin&) = delete;
  LoaderPin& operator=(const LoaderPin&) = delete;
  ~LoaderPin() { loader_.unpin(); }

 private:
  ClassLoader& loader_;
};

}  // namespace jmem
