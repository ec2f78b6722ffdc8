#include "properties/shrinking/declarations.hpp"

#include <algorithm>
#include <set>

namespace jmemcheck::shrinking {
namespace {

using Candidate = std::optional<Trace>;

// Lets `visit` see and change each mention of a class, as a class index and, for a field, its position.
void for_each_mention(Trace& trace, const std::function<void(int& class_index, int* position)>& visit) {
  for_each_operand(trace.operations, [&](OperandKind kind, std::int64_t& operand) {
    if (kind == OperandKind::primitive_field || kind == OperandKind::reference_field) {
      FieldId field = FieldId::from_code(operand);
      visit(field.class_index, &field.position);
      operand = field.code();
    } else if (kind == OperandKind::class_type ||
               (kind == OperandKind::any_type && !Type::from_code(operand).is_array())) {
      int index = Type::from_code(operand).class_index();
      visit(index, nullptr);
      operand = Type::of_class(index).code();
    }
  });
  for (ClassShape& shape : trace.classes) {
    if (shape.superclass) {
      visit(*shape.superclass, nullptr);
    }
  }
}

std::size_t class_count(const Trace& trace) { return trace.classes.size(); }

// From the last class, because nothing extends that.
Candidate remove_class(const Trace& trace, std::size_t number) {
  const auto removed = static_cast<int>(class_count(trace) - 1 - number);
  Trace candidate = trace;
  bool mentioned = false;
  for_each_mention(candidate, [&](int& index, int* /*position*/) {
    mentioned |= index == removed;
    index -= index > removed ? 1 : 0;
  });
  candidate.classes.erase(candidate.classes.begin() + removed);
  return mentioned ? std::nullopt : Candidate(std::move(candidate));
}

Candidate make_plainer(const Trace& trace, std::size_t number) {
  Trace candidate = trace;
  ClassShape& shape = candidate.classes[number / 2];
  if (number % 2 == 0) {
    shape.superclass.reset();
  } else {
    shape.cloneable = false;
  }
  return shape == trace.classes[number / 2] ? std::nullopt : Candidate(std::move(candidate));
}

// Removes the fields that no operation names, among `width` of one class.
Simplification remove_fields(int width) {
  const std::size_t groups = Trace::max_own_fields / width;
  const auto make = [=](const Trace& trace, std::size_t number) -> Candidate {
    const auto owner = static_cast<int>(number / groups);
    const auto first = static_cast<int>(number % groups) * width;
    const auto end = std::min(first + width, static_cast<int>(trace.classes[owner].fields.size()));
    if (first >= end) {
      return std::nullopt;
    }
    std::set<int> removed;
    for (int position = first; position < end; ++position) {
      removed.insert(position);
    }
    Trace candidate = trace;
    const auto for_each_use = [&](auto use) {
      for_each_mention(candidate, [&](int& index, int* position) {
        if (index == owner && position != nullptr) {
          use(*position);
        }
      });
    };
    for_each_use([&](int position) { removed.erase(position); });
    for_each_use([&](int& position) { position -= std::distance(removed.begin(), removed.lower_bound(position)); });
    std::vector<Kind>& fields = candidate.classes[owner].fields;
    std::for_each(removed.rbegin(), removed.rend(), [&](int position) { fields.erase(fields.begin() + position); });
    return removed.empty() ? std::nullopt : Candidate(std::move(candidate));
  };
  return {[=](const Trace& trace) { return class_count(trace) * groups; }, make};
}

}  // namespace

std::vector<Simplification> declaration_simplifications() {
  return {{class_count, remove_class}, {[](const Trace& trace) { return class_count(trace) * 2; }, make_plainer},
          {class_count, remove_class}, remove_fields(Trace::max_own_fields),
          remove_fields(16),           remove_fields(1)};
}

}  // namespace jmemcheck::shrinking
