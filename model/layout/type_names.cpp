#include "model/layout/type_names.hpp"

#include <algorithm>

#include "model/layout/vm_layout.hpp"

namespace jmemcheck::layout {
namespace {

std::string with_dots(std::string_view internal_name) {
  std::string name(internal_name);
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace

std::string source_type_name(std::string_view descriptor) {
  const std::size_t dimensions = std::min(descriptor.find_first_not_of('['), descriptor.size());
  const std::string_view element = descriptor.substr(dimensions);
  std::string name(element);
  if (element.size() == 1 && std::string_view("ZBCSIFJD").find(element) != std::string_view::npos) {
    name = java_name(basic_type(element.front()));
  } else if (element.starts_with('L') && element.ends_with(';')) {
    name = with_dots(element.substr(1, element.size() - 2));
  }
  for (std::size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

std::string source_class_name(std::string_view internal_name) {
  return internal_name.starts_with('[') ? source_type_name(internal_name) : with_dots(internal_name);
}

}  // namespace jmemcheck::layout
