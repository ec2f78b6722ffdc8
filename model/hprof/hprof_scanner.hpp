// Walks the records of an HPROF file and checks their framing. What they mean is the visitor's business.
//
//   file        | "JAVA PROFILE 1.0.2" 0 | u4 size of an id | u8 time | records ... |
//   record      | u1 tag | u4 time | u4 length | body |
//   heap body   | sub-records ..., each a tag and a body whose length follows from its contents |
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/hprof/byte_stream.hpp"
#include "model/layout/vm_layout.hpp"

namespace jmemcheck::heap_dump {

using Id = std::uint64_t;  // zero is null

struct ClassRecord {
  struct Field {
    Id name;
    layout::BasicType type;
  };

  std::uint64_t offset_bytes = 0;
  Id id = 0;
  std::vector<Id> references;  // in the order of a class object's slots
  std::uint32_t constant_count = 0;
  std::vector<Field> statics;
  std::vector<Field> fields;

  Id superclass() const { return references[0]; }
  Id loader() const { return references[1]; }
};

// The kinds from `local_variable` on last only as long as a call does.
enum class RootKind : std::uint8_t {
  system_class,
  jni_global,
  thread,
  unknown,
  local_variable,
  jni_local,
  native_stack,
  thread_block,
  monitor,
};

struct RootRecord {
  Id id = 0;
  RootKind kind = RootKind::unknown;
  std::uint32_t thread_serial = 0;
  std::uint32_t frame = UINT32_MAX;  // counted from the top of the thread's stack
};

// An instance or an array.
struct ObjectRecord {
  std::uint64_t offset_bytes = 0;
  Id id = 0;
  Id class_id = 0;                                // none for an array of primitives
  std::optional<layout::BasicType> element_type;  // of an array
  std::uint32_t length = 0;                       // an array's elements, or the bytes of an instance's values
};

class HprofScanner {
 public:
  class Visitor {
   public:
    virtual ~Visitor() = default;
    virtual void on_string(Id /*id*/, std::string_view /*text*/) {}
    virtual void on_class_name(std::uint32_t /*class_serial*/, Id /*class_id*/, Id /*name*/) {}
    virtual void on_frame(Id /*frame*/, Id /*method_name*/, std::uint32_t /*class_serial*/) {}
    virtual void on_stack(std::uint32_t /*thread_serial*/, std::vector<Id>&& /*frames*/) {}
    virtual void on_root(const RootRecord& /*root*/) {}
    virtual void on_class(ClassRecord&& record) = 0;
    // May read any part of the object's values from `in`.
    virtual void on_object(const ObjectRecord& record, ByteStream& in) = 0;
  };

  // Reads the file's header.
  explicit HprofScanner(ByteStream in);
  explicit HprofScanner(const std::string& path) : HprofScanner(ByteStream(path)) {}

  std::size_t id_bytes() const { return id_bytes_; }
  std::size_t value_bytes(layout::BasicType type) const { return dump_layout_.size_bytes(type); }

  // Call once.
  void scan(Visitor& visitor);

 private:
  Id id() { return in_.number(id_bytes_); }
  layout::BasicType type();
  void scan_record(Visitor& visitor, std::uint8_t tag, std::uint64_t end_bytes);
  void scan_heap(Visitor& visitor, std::uint64_t end_bytes);
  RootRecord read_root(std::uint8_t tag);
  ClassRecord read_class();

  ByteStream in_;
  std::size_t id_bytes_ = 0;
  layout::VmLayout dump_layout_;  // a reference is as wide as an id
};

}  // namespace jmemcheck::heap_dump
