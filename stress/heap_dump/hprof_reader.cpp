// Builds a HeapGraph in two passes over the file: the catalogue, and then the contents of objects.

#include <fmt/core.h>

#include <filesystem>
#include <system_error>
#include <unordered_map>

#include "model/hprof/dump_error.hpp"
#include "stress/heap_dump/catalogue.hpp"
#include "stress/heap_dump/object_sizes.hpp"

namespace jmemcheck::heap_dump {
namespace {

using layout::BasicType;

constexpr std::size_t max_slots = 4'000'000'000;
constexpr std::size_t look_ups_in_a_batch = 128;

// Where the values that matter lie in the record of one class's instances.
struct InstanceForm {
  struct Value {
    std::uint32_t offset_bytes = 0;
    std::uint32_t size_bytes = 0;  // zero if the class has no such field

    std::uint64_t in(const std::uint8_t* values) const {
      return size_bytes != 0 ? big_endian(values + offset_bytes, size_bytes) : 0;
    }
  };

  std::uint64_t size_bytes = 0;
  std::vector<std::uint32_t> reference_offsets_bytes;
  bool is_final_reference = false;
  bool is_direct_buffer = false;
  Value referent, next;                                     // of a java.lang.ref.Reference
  Value capacity, viewed_buffer, file_descriptor, cleaner;  // of a buffer
};

InstanceForm instance_form(const HeapGraph& graph, ClassIndex index, const HprofScanner& scanner) {
  InstanceForm form;
  for (; index != no_class; index = graph.classes[index].superclass) {
    const HeapClass& owner = graph.classes[index];
    form.is_final_reference |= owner.name == "java.lang.ref.FinalReference";
    form.is_direct_buffer |= owner.name == "java.nio.DirectByteBuffer";
    for (const HeapField& field : owner.fields) {
      const InstanceForm::Value value{static_cast<std::uint32_t>(form.size_bytes),
                                      static_cast<std::uint32_t>(scanner.value_bytes(field.type))};
      form.size_bytes += value.size_bytes;
      if (field.type == BasicType::reference) form.reference_offsets_bytes.push_back(value.offset_bytes);
      if (owner.name == "java.lang.ref.Reference") {
        if (field.name == "referent") form.referent = value;
        if (field.name == "next") form.next = value;
      } else if (form.is_direct_buffer) {
        if (field.name == "capacity") form.capacity = value;
        if (field.name == "att" || field.name == "viewedBuffer") form.viewed_buffer = value;
        if (field.name == "fd") form.file_descriptor = value;
        if (field.name == "cleaner") form.cleaner = value;
      }
    }
  }
  return form;
}

class ContentsReader final : public HprofScanner::Visitor {
 public:
  ContentsReader(HeapGraph& graph, const IdIndex& index, const HprofScanner& scanner)
      : graph_(graph), index_(index), scanner_(scanner), forms_(graph.classes.size()) {
    graph.first_slots.reserve(graph.node_count() + 1);
    for (const HeapClass& defined : graph.classes) {
      if (defined.loader == no_node) continue;
      std::vector<Node>& held = classes_by_loader_[defined.loader];
      // A hidden class can be unloaded before its loader.
      if (defined.name.find("+0x") == std::string_view::npos) held.push_back(defined.object);
      is_loader_[defined.loader] = true;
    }
  }

  void on_class(ClassRecord&& record) override {
    const Node node = start_node(record.id, record.offset_bytes, record.references.size());
    if (graph_.described_class(node) == nullptr) throw_changed(record.offset_bytes);
    for (const Id reference : record.references) add_slot(reference);
  }

  void on_object(const ObjectRecord& record, ByteStream& in) override {
    const bool is_primitive_array = record.element_type && record.element_type != BasicType::reference;
    const Node node = start_node(record.id, record.offset_bytes, is_primitive_array ? 0 : record.length);
    const ClassIndex index = is_primitive_array ? primitive_array_class(*record.element_type) : class_of(record);
    HeapClass& type = graph_.classes[index];
    // The first object of a class settles whether it is an array class, and the others must agree.
    if (!has_objects(index)) type.element_type = record.element_type;
    if (type.element_type != record.element_type || (record.element_type && index == graph_.class_of_classes)) {
      throw DumpError(record.offset_bytes,
                      fmt::format("object {:#x} is not of the kind of its class, {}", record.id, type.name));
    }
    graph_.class_indices[node] = index;
    graph_.lengths[node] = record.element_type ? record.length : 0;
    if (is_primitive_array) return;

    if (record.element_type) {
      for (std::uint32_t i = 0; i < record.length; ++i) add_slot(in.number(scanner_.id_bytes()));
    } else {
      read_instance(record, node, in);
    }
    if (type.loader != no_node) graph_.slots.push_back(type.object);
    if (is_loader_[node]) {
      type.has_loader_instances = true;
      const std::vector<Node>& held = classes_by_loader_.at(node);
      graph_.slots.insert(graph_.slots.end(), held.begin(), held.end());
    }
  }

  void finish() {
    fill_pending_slots();
    if (graph_.first_slots.size() != graph_.node_count()) throw_changed(0);
    graph_.first_slots.push_back(graph_.slots.size());
  }

 private:
  [[noreturn]] static void throw_changed(std::uint64_t offset_bytes) {
    throw DumpError(offset_bytes, "the file changed while it was read");
  }

  Node start_node(Id id, std::uint64_t offset_bytes, std::size_t most_slots) {
    const Node node = graph_.first_slots.size();
    if (node == graph_.node_count() || graph_.ids[node] != id) throw_changed(offset_bytes);
    if (index_.find(id) != node) throw DumpError(offset_bytes, fmt::format("a second object has the id {:#x}", id));
    if (graph_.slots.size() + most_slots > max_slots)
      throw DumpError(offset_bytes, "the dump has more than four billion references");
    graph_.first_slots.push_back(graph_.slots.size());
    return node;
  }

  void add_slot(Id target) {
    graph_.slots.push_back(no_node);
    if (target == 0) return;
    pending_slots_.push_back(graph_.slots.size() - 1);
    pending_ids_.push_back(target);
    if (pending_ids_.size() == look_ups_in_a_batch) fill_pending_slots();
  }

  void fill_pending_slots() {
    index_.prefetch(pending_ids_);
    for (std::size_t i = 0; i < pending_ids_.size(); ++i) {
      const Node node = graph_.slots[pending_slots_[i]] = index_.find(pending_ids_[i]);
      if (node == no_node) ++graph_.missing_objects;
    }
    pending_slots_.clear();
    pending_ids_.clear();
  }

  bool has_objects(ClassIndex index) const {
    return graph_.classes[index].element_type || (index < forms_.size() && forms_[index]);
  }

  ClassIndex class_of(const ObjectRecord& record) const {
    const Node class_object = index_.find(record.class_id);
    const HeapClass* found = class_object != no_node ? graph_.described_class(class_object) : nullptr;
    if (found == nullptr)
      throw DumpError(record.offset_bytes,
                      fmt::format("an object's class, {:#x}, is not in the dump", record.class_id));
    return found - graph_.classes.data();
  }

  ClassIndex primitive_array_class(BasicType element) {
    std::optional<ClassIndex>& known = primitive_array_classes_[static_cast<char>(element) - 'A'];
    if (!known) known = require_bootstrap_class(graph_, std::string(layout::java_name(element)) + "[]");
    return *known;
  }

  void read_instance(const ObjectRecord& record, Node node, ByteStream& in) {
    std::unique_ptr<InstanceForm>& known = forms_[graph_.class_indices[node]];
    if (!known) known = std::make_unique<InstanceForm>(instance_form(graph_, graph_.class_indices[node], scanner_));
    const InstanceForm& form = *known;
    if (record.length != form.size_bytes) {
      throw DumpError(record.offset_bytes,
                      fmt::format("an instance of {} has {} bytes of values, and its fields take {}",
                                  graph_.class_of(node).name, record.length, form.size_bytes));
    }
    const std::uint8_t* values = in.take(record.length);
    // Once the collector has handed an object over for finalization, which sets `next`, its Finalizer keeps it alive.
    const bool referent_is_weak =
        form.referent.size_bytes != 0 && !(form.is_final_reference && form.next.in(values) != 0);
    for (const std::uint32_t offset_bytes : form.reference_offsets_bytes) {
      const bool is_weak = referent_is_weak && offset_bytes == form.referent.offset_bytes;
      add_slot(is_weak ? 0 : big_endian(values + offset_bytes, scanner_.id_bytes()));
    }
    if (form.is_direct_buffer && form.viewed_buffer.in(values) == 0 && form.file_descriptor.in(values) == 0 &&
        (form.cleaner.size_bytes == 0 || form.cleaner.in(values) != 0)) {
      graph_.direct_buffers.push_back({node, form.capacity.in(values)});
    }
  }

  HeapGraph& graph_;
  const IdIndex& index_;
  const HprofScanner& scanner_;
  std::vector<std::unique_ptr<InstanceForm>> forms_;       // by class, from its first instance on
  std::optional<ClassIndex> primitive_array_classes_[26];  // by descriptor letter
  std::vector<bool> is_loader_ = std::vector<bool>(graph_.node_count());
  std::unordered_map<Node, std::vector<Node>> classes_by_loader_;
  std::vector<std::size_t> pending_slots_;
  std::vector<Id> pending_ids_;
};

IdIndex read_catalogue(const std::string& path, HeapGraph& graph) {
  Catalogue catalogue(graph);
  HprofScanner(path).scan(catalogue);
  IdIndex index(graph.ids);
  catalogue.finish(index);
  return index;
}

}  // namespace

HeapGraph read_heap_dump(const std::string& path) {
  std::error_code unknown_type;
  if (std::filesystem::is_other(path, unknown_type)) {
    throw std::system_error(std::make_error_code(std::errc::invalid_seek),
                            "a dump is read twice, so it must be a file");
  }
  HeapGraph graph;
  const IdIndex index = read_catalogue(path, graph);
  HprofScanner scanner(path);
  ContentsReader contents(graph, index, scanner);
  scanner.scan(contents);
  contents.finish();
  infer_object_sizes(graph, index.nodes_by_id(), scanner.id_bytes());
  return graph;
}

}  // namespace jmemcheck::heap_dump
