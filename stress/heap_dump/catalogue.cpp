#include "stress/heap_dump/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "jmem/class_file/modified_utf8.hpp"
#include "model/hprof/dump_error.hpp"
#include "model/layout/type_names.hpp"

namespace jmemcheck::heap_dump {
namespace {

constexpr std::size_t max_nodes = 4'000'000'000;
constexpr std::size_t max_inheritance_depth = 4096;
constexpr std::string_view unnamed = "(unnamed)";

}  // namespace

ClassIndex require_bootstrap_class(HeapGraph& graph, const std::string& name) {
  for (ClassIndex index = 0; index < graph.classes.size(); ++index) {
    if (graph.classes[index].name == name && graph.classes[index].loader == no_node) return index;
  }
  graph.classes.push_back({graph.names.emplace_back(name)});
  return graph.classes.size() - 1;
}

void Catalogue::on_class_name(std::uint32_t class_serial, Id class_id, Id name) {
  name_by_class_[class_id] = name;
  name_by_class_serial_[class_serial] = name;
}

void Catalogue::on_class(ClassRecord&& record) {
  add_node(record.id, record.offset_bytes);
  classes_.push_back(std::move(record));
}

void Catalogue::on_object(const ObjectRecord& record, ByteStream& /*in*/) {
  add_node(record.id, record.offset_bytes);
  // As if all fields were references of eight bytes. One more slot is for the class.
  if (!record.element_type) likely_slots_ += record.length / 8 + 1;
  if (record.element_type == layout::BasicType::reference) likely_slots_ += record.length + std::uint64_t{1};
}

void Catalogue::add_node(Id id, std::uint64_t offset_bytes) {
  if (id == 0) throw DumpError(offset_bytes, "an object has the id of null");
  if (graph_.ids.size() == max_nodes) throw DumpError(offset_bytes, "the dump has more than four billion objects");
  graph_.ids.push_back(id);
}

std::string_view Catalogue::member_name(Id string) {
  String& found = strings_[string];
  if (found.modified_utf8.empty()) return unnamed;
  if (found.as_member_name.empty())
    found.as_member_name = graph_.names.emplace_back(jmem::printable_utf8(found.modified_utf8));
  return found.as_member_name;
}

std::string_view Catalogue::class_name(Id string) {
  String& found = strings_[string];
  if (found.modified_utf8.empty()) return unnamed;
  if (found.as_class_name.empty()) {
    found.as_class_name =
        graph_.names.emplace_back(jmem::printable_utf8(layout::source_class_name(found.modified_utf8)));
  }
  return found.as_class_name;
}

void Catalogue::finish(const IdIndex& index) {
  add_classes(index);
  graph_.class_of_classes = require_bootstrap_class(graph_, "java.lang.Class");
  graph_.class_indices.assign(graph_.node_count(), no_class);
  graph_.lengths.resize(graph_.node_count());
  // The scan has passed the bytes behind these lengths. A class has slots of its own, and one in its loader.
  for (const ClassRecord& record : classes_) likely_slots_ += record.references.size() + 1;
  graph_.slots.reserve(likely_slots_);
  for (ClassIndex i = 0; i < classes_.size(); ++i) {
    const HeapClass& described = graph_.classes[i];
    graph_.class_indices[described.object] = graph_.class_of_classes;
    graph_.lengths[described.object] = i + 1;
    if (described.loader == no_node) graph_.roots.push_back({described.object, RootKind::system_class});
  }
  add_roots(index);
}

void Catalogue::add_classes(const IdIndex& index) {
  struct Entry {
    const ClassRecord* record;
    ClassIndex index = no_class;
    std::size_t depth = 0;
  };
  std::unordered_map<Id, Entry> entries;
  for (const ClassRecord& record : classes_) {
    if (!entries.try_emplace(record.id, Entry{&record}).second) {
      throw DumpError(record.offset_bytes, fmt::format("class {:#x} is described twice", record.id));
    }
  }
  std::vector<Entry*> waiting;
  for (const ClassRecord& record : classes_) {
    waiting.clear();
    Entry* above = &entries.at(record.id);
    while (above != nullptr && above->index == no_class && waiting.size() <= max_inheritance_depth) {
      const ClassRecord& subclass = *waiting.emplace_back(above)->record;
      const auto found = entries.find(subclass.superclass());
      if (found == entries.end() && subclass.superclass() != 0) {
        throw DumpError(subclass.offset_bytes,
                        fmt::format("superclass {:#x} is not in the dump", subclass.superclass()));
      }
      above = found != entries.end() ? &found->second : nullptr;
    }
    if (waiting.size() + (above != nullptr ? above->depth : 0) > max_inheritance_depth) {
      throw DumpError(record.offset_bytes, fmt::format("a class's superclasses form a cycle, or number more than {}",
                                                       max_inheritance_depth));
    }
    for (Entry* entry : std::views::reverse(waiting)) {
      entry->index = graph_.classes.size();
      entry->depth = above != nullptr ? above->depth + 1 : 0;
      add_class(*entry->record, above != nullptr ? above->index : no_class, index);
      above = entry;
    }
  }
}

void Catalogue::add_class(const ClassRecord& record, ClassIndex superclass, const IdIndex& index) {
  HeapClass added{class_name(name_by_class_[record.id]), index.find(record.id), superclass,
                  index.find(record.loader())};
  for (const ClassRecord::Field& field : record.fields) added.fields.push_back({member_name(field.name), field.type});
  for (const ClassRecord::Field& field : record.statics) added.statics.push_back({member_name(field.name), field.type});
  added.constant_count = record.constant_count;
  graph_.classes.push_back(std::move(added));
}

void Catalogue::add_roots(const IdIndex& index) {
  for (const RootRecord& record : roots_) {
    Root root{index.find(record.id), record.kind, record.thread_serial};
    if (root.node == no_node) continue;
    if (const std::vector<Id>& stack = stacks_[record.thread_serial]; record.frame < stack.size()) {
      const Frame& frame = frames_[stack[record.frame]];
      root.frame_class = class_name(name_by_class_serial_[frame.class_serial]);
      root.frame_method = member_name(frame.method_name);
    }
    graph_.roots.push_back(root);
  }
  std::ranges::stable_sort(graph_.roots, {}, &Root::kind);
}

}  // namespace jmemcheck::heap_dump
