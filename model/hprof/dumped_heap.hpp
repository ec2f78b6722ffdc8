// A small dump, held in memory whole, whose objects can be asked for their fields and elements.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/hprof/hprof_scanner.hpp"

namespace jmemcheck::heap_dump {

class DumpedHeap final : private HprofScanner::Visitor {
 public:
  // `file` must outlive this. Throws DumpError.
  explicit DumpedHeap(std::span<const std::uint8_t> file);

  // The instances and arrays to which a strong path leads from a root.
  std::vector<Id> reachable_objects() const;

  // Null for a class, and for an id that the dump lacks.
  const ObjectRecord* find(Id object) const;
  // "p/Name", "[I" or "[Lp/Name;".
  std::string class_name(const ObjectRecord& object) const;

  // A primitive's bits, or an id. Nothing if the object has no such field. An empty `owner` stands for any class.
  std::optional<std::uint64_t> field(const ObjectRecord& instance, std::string_view owner, std::string_view name) const;
  // Requires an index below the array's length.
  std::uint64_t element(const ObjectRecord& array, std::uint64_t index) const;

  // The contents of every byte[], reachable or not.
  std::vector<std::span<const std::uint8_t>> byte_arrays() const;

 private:
  void on_string(Id id, std::string_view text) override { strings_[id] = text; }
  void on_class_name(std::uint32_t /*class_serial*/, Id class_id, Id name) override { class_names_[class_id] = name; }
  void on_root(const RootRecord& root) override { roots_.push_back(root.id); }
  void on_class(ClassRecord&& record) override { classes_.emplace(record.id, std::move(record)); }
  void on_object(const ObjectRecord& record, ByteStream& in) override;

  std::string_view string(Id id) const;
  std::string_view name_of_class(Id class_id) const;
  // Calls `visit(owner's id, field, value)` for each field.
  template <class Visit>
  void for_each_field(const ObjectRecord& instance, Visit visit) const;

  std::span<const std::uint8_t> file_;
  HprofScanner scanner_;
  std::unordered_map<Id, std::string> strings_;
  std::unordered_map<Id, Id> class_names_;
  std::unordered_map<Id, ClassRecord> classes_;
  // Here a record's offset is that of its values.
  std::unordered_map<Id, ObjectRecord> objects_;
  std::vector<Id> roots_;
};

}  // namespace jmemcheck::heap_dump
