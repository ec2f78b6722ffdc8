// The subclasses of Attempts.Method in the probe, for op::Escape and op::DiscardArray.

#include "sut/targets/jvm/classes/generated_code.hpp"
#include "sut/targets/jvm/classes/java_types.hpp"

namespace jmemcheck::jvm {
namespace {

using enum Opcode;

constexpr std::string_view method_class = "probe/Attempts$Method";
constexpr std::string_view throwable = "java/lang/Throwable";
enum Local { attempts = 1, held, seed, input = seed + 2, object, sum, locals = sum + 2 };

constexpr Member attempt_counter(std::string_view name) { return {"probe/Attempts", name, "I"}; }

// `emit_try` leaves the result in the local `sum`.
void write_method(GeneratedClasses& classes, const std::function<void(Assembler&)>& emit_try) {
  ClassWriter writer(classes.next_name(), std::string(method_class));
  // The handler's class is resolved here, because that may allocate.
  Assembler constructor = writer.new_code(1, 1);
  constructor.emit(aload_0).invoke(invokespecial, {method_class, "<init>", "()V"});
  constructor.push_constant(writer.pool().class_named(throwable)).emit(pop).emit(return_);
  writer.add_method(access::public_, "<init>", "()V", constructor);

  Assembler code = writer.new_code(6, locals);
  const Label start = code.new_label();
  const Label end = code.new_label();
  const Label catch_block = code.new_label();
  const Label finally_block = code.new_label();
  increment_field(code.bind(start), attempts, attempt_counter("tries"));
  emit_try(code);
  increment_field(code.bind(end), attempts, attempt_counter("finallys"));
  code.local(lload, sum).emit(lreturn);
  increment_field(code.bind(catch_block), attempts, attempt_counter("catches"));
  code.emit(athrow);
  increment_field(code.bind(finally_block), attempts, attempt_counter("finallys"));
  code.emit(athrow);
  code.handle(start, end, catch_block, throwable).handle(start, end, finally_block);
  code.handle(catch_block, finally_block, finally_block);
  writer.add_method(access::public_, "attempt", "(Lprobe/Attempts;Ljava/lang/Object;JI)J", code);
  classes.add_entry(writer);
}

struct Cell {
  Kind kind;
  int number;
  // Absent for an element.
  std::optional<int> declaring_class;
};

std::vector<Cell> written_cells(const op::Escape& escape, const Trace& trace) {
  std::vector<Cell> cells;
  const Type type = escape.type.type();
  if (type.is_array()) {
    for (int index = 0; index < escape.length.value && type.dimensions() == 1; ++index) {
      if (op::Escape::writes(index)) {
        cells.push_back({type.base(), index});
      }
    }
    return cells;
  }
  for (std::optional<int> each = type.class_index(); each; each = trace.classes[*each].superclass) {
    for (FieldId field{*each, 0}; field.position < std::ssize(trace.classes[*each].fields); ++field.position) {
      if (escape.writes(field)) {
        cells.push_back({trace.kind_of(field), field.position, each});
      }
    }
  }
  return cells;
}

void push_address(Assembler& code, const Cell& cell) {
  code.local(aload, object);
  if (!cell.declaring_class) {
    code.push_int(cell.number);
  }
}

void access_cell(Assembler& code, const Cell& cell, Opcode of_field, Opcode of_int_element) {
  // How far each kind's instruction lies from that for an int.
  static constexpr std::array<int, kind_count> offsets{5, 5, 6, 7, 0, 1, 2, 3, 4};
  if (cell.declaring_class) {
    code.field(of_field, {class_name_of(Type::of_class(*cell.declaring_class)), "f" + std::to_string(cell.number),
                          descriptor_of(cell.kind)});
  } else {
    code.emit(static_cast<Opcode>(static_cast<int>(of_int_element) + offsets[static_cast<std::size_t>(cell.kind)]));
  }
}

void use_object(Assembler& code, std::span<const Cell> cells) {
  for (const Cell& cell : cells) {
    push_address(code, cell);
    if (cell.kind == Kind::reference) {
      code.local(aload, held);
    } else {
      code.local(lload, seed).push_long(static_cast<std::int64_t>(op::Escape::factor(cell.number))).emit(lmul);
      convert_from_word(code, cell.kind);
    }
    access_cell(code, cell, putfield, iastore);
  }
  const Label stays = code.new_label();
  code.local(iload, input).jump(ifeq, stays).local(aload, attempts).local(aload, object);
  code.field(putfield, {"probe/Attempts", "escaped", "Ljava/lang/Object;"}).bind(stays).emit(lconst_0);
  for (const Cell& cell : cells) {
    if (cell.kind != Kind::reference) {
      push_address(code, cell);
      access_cell(code, cell, getfield, iaload);
      convert_to_word(code, cell.kind);
      code.emit(ladd);
    }
  }
  code.local(lstore, sum);
}

}  // namespace

void write_classes(const op::Escape& escape, const Trace& trace, GeneratedClasses& classes) {
  write_method(classes, [&](Assembler& code) {
    if (const Type type = escape.type.type(); type.is_array()) {
      emit_new_array(code.push_int(static_cast<std::int32_t>(escape.length.value)), type);
    } else {
      const std::string name = class_name_of(type);
      code.with_class(new_, name).emit(Opcode::dup).invoke(invokespecial, {name, "<init>", "()V"});
    }
    code.local(astore, object);
    const auto use = [&] { use_object(code, written_cells(escape, trace)); };
    escape.locked.value == 1 ? emit_synchronized(code, object, use) : use();
  });
}

void write_classes(const op::DiscardArray& discard, GeneratedClasses& classes) {
  write_method(classes, [&](Assembler& code) {
    emit_new_array(code.local(iload, input), discard.type.type());
    code.emit(arraylength).emit(i2l).local(lstore, sum);
  });
}

}  // namespace jmemcheck::jvm
