#include "jmem/lifecycle/serialization.hpp"

#include <algorithm>

#include "jmem/classes/class_loading.hpp"
#include "jmem/classes/class_table.hpp"
#include "jmem/lifecycle/construction.hpp"

namespace jmem {
namespace {

bool names_serializable(const Class* type) { return type->behavior() != nullptr && type->behavior()->serializable; }

// java.lang.Object at the latest.
const Class& nearest_unserializable(const Class& type) {
  const Class* ancestor = &type;
  while (is_serializable(*ancestor)) ancestor = ancestor->superclass();
  return *ancestor;
}

std::vector<Field> serial_fields([[maybe_unused]] const Config& config, const Class& type) {
  const Class* const end = JMEM_PLANTED(config, kAncestorRestored) ? nullptr : &nearest_unserializable(type);
  std::vector<Field> fields;
  for (const Class* owner = &type; owner != end; owner = owner->superclass()) {
    std::vector<bool> is_transient(owner->declared_fields().size());
    if (owner->behavior() != nullptr) {
      for (const std::size_t position : owner->behavior()->transient_fields) is_transient.at(position) = true;
    }
    for (std::size_t position = 0; position < is_transient.size(); ++position) {
      if (!is_transient[position]) fields.push_back(owner->declared_fields()[position]);
    }
  }
  return fields;
}

}  // namespace

bool is_serializable(const Class& type) {
  if (type.is_array() || std::ranges::any_of(type.all_interfaces(), names_serializable)) return true;
  for (const Class* ancestor = &type; ancestor != nullptr; ancestor = ancestor->superclass()) {
    if (names_serializable(ancestor)) return true;
  }
  return false;
}

Error SerializedGraph::write(const Thread& thread, Ref root) {
  *this = {};
  std::vector<Ref> objects;
  std::unordered_map<Ref, std::uint64_t> numbers{{kNull, 0}};
  const auto number_of = [&](Ref object) {
    const auto [entry, is_new] = numbers.emplace(object, objects.size() + 1);
    if (is_new) objects.push_back(object);
    return entry->second;
  };
  number_of(root);
  while (records_.size() < objects.size()) {
    const Ref object = objects[records_.size()];
    const Class& type = thread.class_of(object);
    if (!shapes_.contains(&type)) {
      if (!is_serializable(type)) {
        *this = {};
        return Error::kNotSerializable;
      }
      shapes_.try_emplace(&type, type.loader(),
                          type.is_array() ? std::vector<Field>() : serial_fields(thread.runtime().config(), type));
    }
    const Record& record =
        records_.emplace_back(Record{&type, type.is_array() ? thread.length(object) : 0, values_.size()});
    for (std::int32_t i = 0; i < record.length; ++i) {
      values_.push_back(type.element_kind() == Kind::kReference ? number_of(thread.get_element<Ref>(object, i))
                                                                : thread.get_element_bits(object, i));
    }
    for (const Field field : shapes_.at(&type).fields) {
      values_.push_back(field.kind == Kind::kReference ? number_of(thread.get<Ref>(object, field))
                                                       : thread.get_bits(object, field));
    }
  }
  return Error::kNone;
}

Thrown SerializedGraph::read(Thread& thread, Local& root) const {
  const Result<const Class*> table_class = array_class_of(thread, thread.runtime().classes().object_class());
  if (!table_class.ok()) return table_class.error();
  // Indexed by the numbers in values_, so that the first stays null. A heap holds fewer than 2^30 objects.
  const auto count = static_cast<std::int32_t>(records_.size());
  const Result<Ref> table = thread.new_array(*table_class.value(), count + 1);
  if (!table.ok()) return table.error();
  const Local copies(thread, table.value());
  for (std::int32_t i = 0; i < count; ++i) {
    Local made(thread);
    if (const Thrown thrown = make_blank(thread, records_[i], made)) return thrown;
    thread.set_element<Ref>(copies, i + 1, made);
  }
  for (std::int32_t i = 0; i < count; ++i) {
    restore(thread, records_[i], thread.get_element<Ref>(copies, i + 1), copies);
    thread.poll();
  }
  root = thread.get_element<Ref>(copies, std::min(count, 1));
  return {};
}

Thrown SerializedGraph::make_blank(Thread& thread, const Record& record, Local& made) {
  if (record.type->is_array()) {
    const Result<Ref> array = thread.new_array(*record.type, record.length);
    if (array.ok()) made = array.value();
    return array.error();
  }
  if (const Thrown thrown = new_object(thread, *record.type, made)) return thrown;
  const Class* ancestor = &nearest_unserializable(*record.type);
  if (JMEM_PLANTED(thread.runtime().config(), kNoAncestorConstructor)) {
    ancestor = &thread.runtime().classes().object_class();
  }
  const Thrown thrown = Construction::run(thread, *ancestor, made, {});
  return thrown ? thrown.wrapped_in(Error::kInvalidClass) : thrown;
}

void SerializedGraph::restore(Thread& thread, const Record& record, Ref object, Ref copies) const {
  const std::uint64_t* value = values_.data() + record.first_value;
  const auto copy_numbered = [&](std::uint64_t number) {
    return thread.get_element<Ref>(copies, static_cast<std::int32_t>(number));
  };
  for (std::int32_t i = 0; i < record.length; ++i, ++value) {
    record.type->element_kind() == Kind::kReference ? thread.set_element<Ref>(object, i, copy_numbered(*value))
                                                    : thread.set_element_bits(object, i, *value);
  }
  for (const Field field : shapes_.at(record.type).fields) {
    field.kind == Kind::kReference ? thread.set<Ref>(object, field, copy_numbered(*value))
                                   : thread.set_bits(object, field, *value);
    ++value;
  }
}

}  // namespace jmem
