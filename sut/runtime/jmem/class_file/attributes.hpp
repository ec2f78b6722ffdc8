// Reads a table of attributes and checks the predefined ones (JVMS 4.7). An attribute is predefined only in its own
// place and from its own version on; any other is skipped.
#pragma once

#include <cstddef>
#include <optional>

#include "jmem/class_file/constant_pool.hpp"
#include "jmem/class_file/cursor.hpp"

namespace jmem::class_file {

enum Place : unsigned {
  on_class = 1,
  on_instance_field = 2,
  on_static_field = 4,
  on_method = 8,
  on_code = 16,
  on_record_component = 32,
};

// The bodies of the attributes that the caller has more to do with.
struct Attributes {
  std::optional<Cursor> constant_value;
  std::optional<Cursor> code;
  std::optional<Cursor> bootstrap_methods;
  std::optional<Cursor> annotations;
  std::optional<Cursor> module;
  std::optional<Cursor> nest_host;
  std::optional<Cursor> nest_members;
  std::optional<Cursor> permitted_subclasses;
};

// What the attributes of a Code attribute may point into.
struct CodeBounds {
  std::size_t length_bytes = 0;
  std::size_t max_locals = 0;
};

Attributes read_attributes(Cursor& in, ConstantPool& pool, Place place, CodeBounds code = {});

}  // namespace jmem::class_file
