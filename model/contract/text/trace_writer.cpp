#include <fmt/core.h>

#include "model/contract/text/script_text.hpp"
#include "model/contract/text/trace_text.hpp"
#include "model/contract/text/values.hpp"

namespace jmemcheck {
namespace {

std::string format_class(int index, const ClassShape& shape) {
  std::string line = "class " + name_of(Type::of_class(index));
  if (shape.superclass) {
    line += " extends " + name_of(Type::of_class(*shape.superclass));
  }
  if (shape.cloneable) {
    line += " cloneable";
  }
  if (!shape.fields.empty()) {
    line += " fields";
  }
  for (const Kind kind : shape.fields) {
    line += fmt::format(" {}", name_of(kind));
  }
  return line;
}

void append_block(const Trace& trace, std::span<const Operation> block, std::size_t indent, std::string& text) {
  for_each_outermost(block, [&](const Operation& operation) {
    text.append(indent, ' ').append(format_operation(trace, operation));
    if (operation.info().has_body) {
      text += " {\n";
      append_block(trace, operation.body(), indent + 2, text);
      text.append(indent, ' ') += '}';
    }
    text += '\n';
  });
}

}  // namespace

std::string name_of(FieldId field) {
  return fmt::format("{}.f{}", name_of(Type::of_class(field.class_index)), field.position);
}

std::string format_operation(const Trace& trace, const Operation& operation) {
  const OperationInfo& info = operation.info();
  std::string line(info.name);
  Kind value_kind = Kind::long_int;
  for (std::size_t i = 0; i < info.operands.size(); ++i) {
    const std::int64_t operand = operation.operands[i];
    line += ' ';
    switch (info.operands[i].kind) {
      case OperandKind::slot:
        line += fmt::format("s{}", operand);
        break;
      case OperandKind::number:
      case OperandKind::optional_number:
        line += operand == OptionalLength::absent ? "-" : std::to_string(operand);
        break;
      case OperandKind::value:
        line += format_value(value_kind, static_cast<Word>(operand));
        break;
      case OperandKind::element_kind:
        value_kind = static_cast<Kind>(operand);
        line += name_of(value_kind);
        break;
      case OperandKind::class_type:
      case OperandKind::array_type:
      case OperandKind::any_type:
        line += name_of(Type::from_code(operand));
        break;
      case OperandKind::scripted_type:
        line += scripted_name(static_cast<int>(operand));
        break;
      case OperandKind::class_use:
        line += format_step(Step::from_code(operand));
        break;
      case OperandKind::primitive_field:
      case OperandKind::reference_field:
        value_kind = trace.kind_of(FieldId::from_code(operand));
        line += name_of(FieldId::from_code(operand));
        break;
    }
  }
  return line;
}

std::string format_trace(const Trace& trace) {
  std::string text = fmt::format("{} {}\n", trace_magic, trace_format_version);
  for (const SettingInfo& info : setting_table()) {
    if (const auto value = trace.settings.get(info.setting)) {
      text += fmt::format("set {} {}\n", info.name, info.is_size ? format_size(*value) : std::to_string(*value));
    }
  }
  for (std::size_t i = 0; i < trace.classes.size(); ++i) {
    text += format_class(static_cast<int>(i), trace.classes[i]) + '\n';
  }
  text += format_scripted_classes(trace.scripted) + '\n';
  append_block(trace, trace.operations, 0, text);
  return text;
}

}  // namespace jmemcheck
