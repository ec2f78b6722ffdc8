#include "model/hprof/dumped_heap.hpp"

#include <unordered_set>

#include "model/hprof/dump_error.hpp"

namespace jmemcheck::heap_dump {

using layout::BasicType;

DumpedHeap::DumpedHeap(std::span<const std::uint8_t> file) : file_(file), scanner_(ByteStream(file)) {
  scanner_.scan(*this);
}

void DumpedHeap::on_object(const ObjectRecord& record, ByteStream& in) {
  const auto [entry, is_new] = objects_.emplace(record.id, record);
  if (!is_new) throw DumpError(record.offset_bytes, "two objects have the same id");
  entry->second.offset_bytes = in.offset_bytes();
}

const ObjectRecord* DumpedHeap::find(Id object) const {
  const auto found = objects_.find(object);
  return found == objects_.end() ? nullptr : &found->second;
}

std::string_view DumpedHeap::string(Id id) const {
  const auto found = strings_.find(id);
  return found == strings_.end() ? std::string_view() : found->second;
}

std::string_view DumpedHeap::name_of_class(Id class_id) const {
  const auto found = class_names_.find(class_id);
  return found == class_names_.end() ? std::string_view() : string(found->second);
}

std::string DumpedHeap::class_name(const ObjectRecord& object) const {
  if (object.element_type && object.element_type != BasicType::reference) {
    return {'[', static_cast<char>(*object.element_type)};
  }
  return std::string(name_of_class(object.class_id));
}

template <class Visit>
void DumpedHeap::for_each_field(const ObjectRecord& instance, Visit visit) const {
  std::uint64_t at_bytes = 0;
  std::size_t depth = 0;
  for (Id owner = instance.class_id; owner != 0; owner = classes_.at(owner).superclass()) {
    if (!classes_.contains(owner) || ++depth > classes_.size()) {
      throw DumpError(instance.offset_bytes, "an object has a class that the dump lacks, or that extends itself");
    }
    for (const ClassRecord::Field& field : classes_.at(owner).fields) {
      const std::size_t bytes = scanner_.value_bytes(field.type);
      if (at_bytes + bytes > instance.length) throw DumpError(instance.offset_bytes, "an instance lacks some values");
      visit(owner, field, big_endian(&file_[instance.offset_bytes + at_bytes], bytes));
      at_bytes += bytes;
    }
  }
}

std::optional<std::uint64_t> DumpedHeap::field(const ObjectRecord& instance, std::string_view owner,
                                               std::string_view name) const {
  std::optional<std::uint64_t> found;
  for_each_field(instance, [&](Id declarer, const ClassRecord::Field& each, std::uint64_t value) {
    if (string(each.name) == name && (owner.empty() || name_of_class(declarer) == owner)) found = value;
  });
  return found;
}

std::uint64_t DumpedHeap::element(const ObjectRecord& array, std::uint64_t index) const {
  const std::size_t bytes = scanner_.value_bytes(*array.element_type);
  return big_endian(&file_[array.offset_bytes + index * bytes], bytes);
}

std::vector<std::span<const std::uint8_t>> DumpedHeap::byte_arrays() const {
  std::vector<std::span<const std::uint8_t>> arrays;
  for (const auto& [id, object] : objects_) {
    if (object.element_type == BasicType::byte) arrays.push_back(file_.subspan(object.offset_bytes, object.length));
  }
  return arrays;
}

std::vector<Id> DumpedHeap::reachable_objects() const {
  std::vector<Id> reached;
  std::vector<Id> pending;
  std::unordered_set<Id> seen{0};
  const auto reach = [&](Id id) {
    if (id != 0 && seen.insert(id).second) pending.push_back(id);
  };
  for (const Id root : roots_) reach(root);
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    if (const auto type = classes_.find(id); type != classes_.end()) {
      for (const Id target : type->second.references) reach(target);
    }
    const ObjectRecord* object = find(id);
    if (object == nullptr) continue;
    reached.push_back(id);
    reach(object->class_id);
    if (object->element_type == BasicType::reference) {
      for (std::uint32_t i = 0; i < object->length; ++i) reach(element(*object, i));
    } else if (!object->element_type) {
      for_each_field(*object, [&](Id owner, const ClassRecord::Field& field, std::uint64_t value) {
        if (field.type != BasicType::reference || value == 0) return;
        if (string(field.name) != "referent" || name_of_class(owner) != "java/lang/ref/Reference") reach(value);
      });
    }
  }
  return reached;
}

}  // namespace jmemcheck::heap_dump
