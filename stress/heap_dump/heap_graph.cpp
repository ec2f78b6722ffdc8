#include "stress/heap_dump/heap_graph.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace jmemcheck::heap_dump {
namespace {

constexpr const char* class_object_slots[] = {"superclass", "class loader", "signers", "protection domain"};

// Finds the reference field with number `slot`. If there are fewer, takes their count off `slot`.
const HeapField* find_reference(const std::vector<HeapField>& fields, std::size_t& slot) {
  for (const HeapField& field : fields) {
    if (field.type == layout::BasicType::reference && slot-- == 0) return &field;
  }
  return nullptr;
}

}  // namespace

std::string HeapGraph::describe(Node node) const {
  if (const HeapClass* described = described_class(node)) return fmt::format("class {}", described->name);
  std::string name(class_of(node).name);
  const std::size_t brackets = name.find("[]");
  if (class_of(node).element_type && brackets != std::string::npos)
    name.insert(brackets + 1, std::to_string(lengths[node]));
  return name;
}

std::optional<std::string_view> HeapGraph::static_field_name(Node node, std::size_t slot) const {
  const HeapClass* described = described_class(node);
  if (described == nullptr || slot < std::size(class_object_slots) + described->constant_count) return std::nullopt;
  slot -= std::size(class_object_slots) + described->constant_count;
  return find_reference(described->statics, slot)->name;
}

std::string HeapGraph::describe_slot(Node node, std::size_t slot) const {
  if (const HeapClass* described = described_class(node)) {
    if (const auto name = static_field_name(node, slot))
      return fmt::format("static field {}.{}", described->name, *name);
    return slot < std::size(class_object_slots) ? class_object_slots[slot] : "constant";
  }
  if (class_of(node).element_type) return slot < lengths[node] ? fmt::format("element {}", slot) : "class";
  for (ClassIndex index = class_indices[node]; index != no_class; index = classes[index].superclass) {
    if (const HeapField* field = find_reference(classes[index].fields, slot))
      return fmt::format("field {}", field->name);
  }
  return slot == 0 && class_of(node).loader != no_node ? "class" : "defined class";
}

std::string describe(const Root& root) {
  constexpr const char* kinds[] = {"system class",   "JNI global reference", "running thread",
                                   "root of the VM", "local variable",       "JNI local reference",
                                   "native stack",   "thread block",         "held monitor"};
  std::string text = kinds[static_cast<std::size_t>(root.kind)];
  if (!root.frame_method.empty()) text += fmt::format(" of {}.{}", root.frame_class, root.frame_method);
  if (root.thread_serial != 0)
    text += fmt::format(root.kind == RootKind::thread ? fmt::runtime(" {}") : fmt::runtime(" in thread {}"),
                        root.thread_serial);
  return text;
}

}  // namespace jmemcheck::heap_dump
