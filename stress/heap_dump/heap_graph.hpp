// The objects of a heap dump and the strong references between them.
//
// A node is an instance, an array or a class object, numbered in file order. Its references lie in slots:
//
//   instance      | its class's reference fields | the superclass's ... | its class | classes it has defined ... |
//   object array  | elements ...                                        | its class |
//   class object  | superclass | loader | signers | protection domain | constants ... | static reference fields ... |
//
// A slot holds no_node for null, for an object that the dump lacks, and for the referent of a soft, weak or phantom
// reference. Bootstrap classes are roots, so their instances have no slot for the class.
// The graph takes 20 bytes for each node and 4 for each slot.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/hprof/hprof_scanner.hpp"
#include "model/layout/vm_layout.hpp"
#include "stress/heap_dump/large_vector.hpp"

namespace jmemcheck::heap_dump {

using Node = std::uint32_t;
using ClassIndex = std::uint32_t;
inline constexpr Node no_node = UINT32_MAX;
inline constexpr ClassIndex no_class = UINT32_MAX;

struct HeapField {
  std::string_view name;
  layout::BasicType type;
};

struct HeapClass {
  std::string_view name;  // as in Java source: "java.lang.String", "int[]"
  Node object = no_node;  // none if the dump uses the class without describing it
  ClassIndex superclass = no_class;
  Node loader = no_node;
  std::optional<layout::BasicType> element_type;  // of an array class
  std::vector<HeapField> fields;                  // its own instance fields
  std::vector<HeapField> statics;
  std::uint32_t constant_count = 0;  // of references from the constant pool
  bool has_loader_instances = false;
  std::uint64_t instance_bytes = 0;
  std::uint64_t object_bytes = 0;  // of the class object, which holds the statics
};

struct Root {
  Node node;
  RootKind kind;
  std::uint32_t thread_serial = 0;
  std::string_view frame_class;  // where the dump has the stack
  std::string_view frame_method;

  bool is_local() const { return kind >= RootKind::local_variable; }
};

// A java.nio.DirectByteBuffer that owns its memory: no view of another buffer, and no mapped file.
struct DirectBuffer {
  Node node;
  std::uint64_t capacity_bytes;
};

struct HeapGraph {
  HeapGraph() = default;
  HeapGraph(HeapGraph&&) noexcept = default;  // no copies: the names are views into `names`
  HeapGraph& operator=(HeapGraph&&) noexcept = default;

  std::size_t node_count() const { return ids.size(); }
  const HeapClass& class_of(Node node) const { return classes[class_indices[node]]; }
  std::span<const Node> references(Node node) const {
    return {slots.data() + first_slots[node], slots.data() + first_slots[node + 1]};
  }

  // The class that a class object stands for; null for any other node.
  const HeapClass* described_class(Node node) const {
    return class_indices[node] == class_of_classes && lengths[node] != 0 ? &classes[lengths[node] - 1] : nullptr;
  }

  bool is_class_or_loader(Node node) const {
    return described_class(node) != nullptr || class_of(node).has_loader_instances;
  }

  std::uint64_t shallow_bytes(Node node) const {
    if (const HeapClass* described = described_class(node)) return described->object_bytes;
    const HeapClass& type = class_of(node);
    return type.element_type ? vm.array_size_bytes(*type.element_type, lengths[node]) : type.instance_bytes;
  }

  // "java.util.HashMap", "byte[1024]" or "class p.Cache".
  std::string describe(Node node) const;
  // "field table", "element 7", "static field p.Cache.ENTRIES", "class loader" and so on.
  std::string describe_slot(Node node, std::size_t slot) const;
  // The name of the static field in a slot of a class object, if it is one.
  std::optional<std::string_view> static_field_name(Node node, std::size_t slot) const;

  std::deque<std::string> names;   // printable UTF-8
  std::vector<HeapClass> classes;  // each after its superclass
  ClassIndex class_of_classes = no_class;

  LargeVector<std::uint64_t> ids;  // these three are indexed by node
  LargeVector<ClassIndex> class_indices;
  LargeVector<std::uint32_t> lengths;      // of an array; for a class object, one more than the index of its class
  LargeVector<std::uint32_t> first_slots;  // has one more entry, for the end
  LargeVector<Node> slots;

  std::vector<Root> roots;  // by kind, so that the local ones come last
  std::vector<DirectBuffer> direct_buffers;
  std::uint64_t missing_objects = 0;  // references to objects that the dump lacks

  // A dump does not record sizes: they come from this layout.
  layout::VmLayout vm;
  bool vm_fits_addresses = false;
};

// "system class", "local variable of p.Main.run in thread 1" and so on.
std::string describe(const Root& root);

// Reads an HPROF 1.0.1 or 1.0.2 file, plain or gzip. Throws DumpError for its contents, and std::system_error if it
// cannot be read.
HeapGraph read_heap_dump(const std::string& path);

}  // namespace jmemcheck::heap_dump
