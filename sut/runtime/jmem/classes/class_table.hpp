// The method area: defines classes, owns their loaders, and maps the class word of a header to its Layout.
// Threading: any thread may call any function, attached or not. None of them collects, so a limit on metadata refuses
// at once; class_loading.hpp has the forms that first unload what they can.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "jmem/classes/class.hpp"
#include "jmem/classes/class_definition.hpp"
#include "jmem/classes/loader_graph.hpp"
#include "jmem/runtime/config.hpp"
#include "jmem/support/error.hpp"

namespace jmem {

class ClassTable {
 public:
  static constexpr std::size_t kMaxClasses = (1 << 20) - 1;
  static constexpr std::size_t kMaxDeclaredFields = 65535;
  static constexpr std::size_t kMaxInstanceBytes = kGiB;
  static constexpr unsigned kMaxDimensions = 255;

  // Marks, for as long as it lives, that a thread is loading the supertypes of a class.
  class Placeholder {
   public:
    Placeholder(ClassTable& table, const Thread& thread, const ClassLoader& loader, std::string_view name);
    Placeholder(const Placeholder&) = delete;
    Placeholder& operator=(const Placeholder&) = delete;
    ~Placeholder();

    // Whether the thread was doing so already for this class; and for how many classes it does so now.
    bool is_circular() const { return is_circular_; }
    std::size_t depth() const { return depth_; }

   private:
    ClassTable& table_;
    const Thread& thread_;
    const ClassLoader& loader_;
    const std::string_view name_;
    bool is_circular_ = false;
    std::size_t depth_ = 1;
  };

  // `layouts` is room for kMaxClasses + 1 entries that never moves, so readers need no lock.
  ClassTable(const Config& config, Layout* layouts);

  const Class& object_class() const { return *object_class_; }
  ClassLoader& bootstrap_loader() { return graph_.bootstrap(); }

  // A refused definition leaves nothing behind.
  Result<const Class*> define(const ClassDefinition& definition);

  // Each array class is made on first request.
  Result<const Class*> array_of(const Class& element);
  Result<const Class*> array_of(Kind primitive);

  // What the loader has defined or been given under that name, or null.
  const Class* find_loaded(const ClassLoader& loader, std::string_view name) const;
  // Makes the loader an initiating loader of the class. Returns the class that it has under that name from now on.
  const Class& record_loaded(ClassLoader& loader, const Class& type);

  // The classes of the heap objects that stand for loaders and for classes, made on first request.
  enum class Handle : std::uint8_t { kLoader, kClass };
  Result<const Class*> handle_class(Handle handle);
  bool is_handle_class(const Class& type, Handle handle) const {
    return &type == handle_classes_[static_cast<std::size_t>(handle)].load();
  }
  // Takes an instance of handle_class(kLoader). The caller is attached and outside a safe region.
  ClassLoader& add_loader(Ref object, ClassLoader& parent, std::shared_ptr<ClassSource> source);

  // Copies a compiler's output for the method to the code cache, where it stays until the class is unloaded. A method
  // keeps its first code. False means that the cache is full, which is no error: the method goes on uncompiled.
  bool install_code(const MethodInfo& method, std::span<const std::byte> code);
  // Null if there is none.
  static const std::byte* compiled_code(const MethodInfo& method) {
    return std::atomic_ref(method.compiled_code).load(std::memory_order_acquire);
  }

  MetadataUsage usage() const;
  // Whether metadata has grown so much since the last full collection that dead loaders should be looked for.
  bool is_unloading_due() const;
  // Valid until the next collection.
  std::vector<const Class*> loaded_classes() const;

  CollectionParticipant& participant() { return graph_; }
  bool contains(ClassId id) const;
  void verify() const;

 private:
  bool is_taken_locked(const ClassLoader& loader, std::string_view name) const;
  Result<const Class*> define_locked(const ClassDefinition& definition, const Class* superclass);
  Result<const Class*> find_or_add_array(std::atomic<const Class*>& link, Kind kind, const Class* element);
  // `build(ClassBuilder)` gives the class.
  template <typename Build>
  Result<const Class*> add_locked(ClassLoader& loader, Build build);

  const Config& config_;
  mutable std::mutex mutex_;
  LoaderGraph graph_;
  std::vector<const Placeholder*> placeholders_;
  const Class* object_class_ = nullptr;
  std::array<std::atomic<const Class*>, kPrimitiveKindCount> primitive_arrays_{};
  std::array<std::atomic<const Class*>, 2> handle_classes_{};
};

}  // namespace jmem
