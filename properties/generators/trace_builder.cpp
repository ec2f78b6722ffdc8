#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {

std::optional<model::ClassHierarchy::Field> TraceBuilder::field_of(Type type, bool reference) {
  const auto fields = graph().classes().fields(type);
  std::size_t index = fields.empty() ? 0 : dice.position_up_to(std::ssize(fields) - 1);
  for (std::size_t tried = 0; tried < fields.size(); ++tried) {
    if ((fields[index].kind == Kind::reference) == reference) {
      return fields[index];
    }
    index = index + 1 == fields.size() ? 0 : index + 1;
  }
  return std::nullopt;
}

FieldId TraceBuilder::any_reference_field() {
  for (;;) {
    if (const auto field = field_of(any_class(), true)) {
      return field->id;
    }
  }
}

Type TraceBuilder::any_array_type() {
  const Kind base = dice.one_in(3) ? Kind::reference : dice.primitive_kind();
  return Type::array_of(base, dice.one_in(8) ? static_cast<int>(dice.between(2, 3)) : 1);
}

}  // namespace jmemcheck::generators
