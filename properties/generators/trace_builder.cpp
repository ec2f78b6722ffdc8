#include "properties/generators/trace_builder.hpp"

namespace jmemcheck::generators {

TraceBuilder::TraceBuilder(Trace start, const TargetTraits& traits, int slots, std::uint64_t seed)
    : dice(seed), trace_(std::move(start)), state_(trace_, traits), slots_(slots) {
  for (int index = 0; index < std::ssize(trace_.classes); ++index) {
    const auto fields = graph().classes().fields(Type::of_class(index));
    auto& nexts = next_of_sort_.emplace_back(fields.size());
    NextOfSort next{};
    // Twice over, so that the last fields lead on to the first.
    for (std::size_t step = 2 * fields.size(); step-- > 0;) {
      const std::size_t at = step % fields.size();
      next[fields[at].kind == Kind::reference ? 1 : 0] = static_cast<std::uint32_t>(at);
      nexts[at] = next;
    }
  }
}

std::optional<model::ClassHierarchy::Field> TraceBuilder::field_of(Type type, bool reference) {
  const auto fields = graph().classes().fields(type);
  if (fields.empty()) {
    return std::nullopt;
  }
  const std::size_t start = dice.position_up_to(std::ssize(fields) - 1);
  const auto& found = fields[next_of_sort_[type.class_index()][start][reference ? 1 : 0]];
  return (found.kind == Kind::reference) == reference ? std::optional(found) : std::nullopt;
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
