#include "sut/targets/jvm/classes/shape_classes.hpp"

#include <array>
#include <numeric>

#include "sut/targets/jvm/bytecode/class_writer.hpp"
#include "sut/targets/jvm/classes/java_types.hpp"

namespace jmemcheck::jvm {
namespace {

using enum Opcode;

// One method could not hold the fields of all classes. So CaseShapes switches over the class and passes the other
// arguments, (object, position[, value]), to a static method of that class, which switches over the position.
struct Accessor {
  std::string_view name;
  std::string_view parameters_and_result;
  bool of_references;
  std::optional<Opcode> load_value;
  Opcode finish;
};

constexpr std::array<Accessor, 4> accessors{{
    {"get", "Ljava/lang/Object;I)J", false, {}, lreturn},
    {"put", "Ljava/lang/Object;IJ)V", false, lload, return_},
    {"getReference", "Ljava/lang/Object;I)Ljava/lang/Object;", true, {}, areturn},
    {"putReference", "Ljava/lang/Object;ILjava/lang/Object;)V", true, aload, return_},
}};

std::string static_descriptor(const Accessor& accessor) {
  return std::string("(").append(accessor.parameters_and_result);
}
std::string shape_name(int index) { return class_name_of(Type::of_class(index)); }
std::string field_name(int position) { return "f" + std::to_string(position); }

std::vector<int> positions_for(const Accessor& accessor, const ClassShape& shape) {
  std::vector<int> positions;
  for (int position = 0; position < std::ssize(shape.fields); ++position) {
    if ((shape.fields[position] == Kind::reference) == accessor.of_references) {
      positions.push_back(position);
    }
  }
  return positions;
}

void add_own_accessor(ClassWriter& writer, const Accessor& accessor, const ClassShape& shape) {
  const std::vector<int> positions = positions_for(accessor, shape);
  if (positions.empty()) {
    return;
  }
  Assembler code = writer.new_code(4, 4);
  code.emit(aload_0).with_class(checkcast, writer.name()).emit(iload_1);
  code.switch_over(positions, [&](int position) {
    const Kind kind = shape.fields[position];
    if (accessor.load_value) {
      convert_from_word(code.local(*accessor.load_value, 2), kind);
    }
    code.field(accessor.load_value ? putfield : getfield, {writer.name(), field_name(position), descriptor_of(kind)});
    if (accessor.finish == lreturn) {
      convert_to_word(code, kind);
    }
    code.emit(accessor.finish);
  });
  emit_unreachable(code);
  writer.add_method(access::static_, accessor.name, static_descriptor(accessor), code);
}

Attachment shape_class(int index, const ClassShape& shape) {
  ClassWriter writer(shape_name(index), shape.superclass ? shape_name(*shape.superclass) : "probe/Instance");
  if (shape.cloneable) {
    writer.add_interface("java/lang/Cloneable");
  }
  for (int position = 0; position < std::ssize(shape.fields); ++position) {
    writer.add_field(access::public_, field_name(position), descriptor_of(shape.fields[position]));
  }
  writer.add_default_constructor();
  writer.add_method(access::public_, "type", "()I",
                    writer.new_code(1, 1).push_int(Type::of_class(index).code()).emit(ireturn));
  for (const Accessor& accessor : accessors) {
    add_own_accessor(writer, accessor, shape);
  }
  return {writer.name(), writer.finish()};
}

Attachment case_shapes(const std::vector<ClassShape>& shapes) {
  ClassWriter writer("CaseShapes", "probe/Shapes");
  writer.add_default_constructor();
  writer.add_self_registration({"probe/Shapes", "current", "Lprobe/Shapes;"});
  writer.add_method(access::public_, "count", "()I",
                    writer.new_code(1, 1).push_int(static_cast<int>(shapes.size())).emit(ireturn));

  std::vector<int> indices(shapes.size());
  std::iota(indices.begin(), indices.end(), 0);
  const auto add_switch = [&](std::string_view name, std::string_view descriptor,
                              const std::function<void(Assembler&, int)>& emit_case) {
    Assembler code = writer.new_code(4, 6);
    emit_unreachable(code.emit(iload_1).switch_over(indices, [&](int index) { emit_case(code, index); }));
    writer.add_method(access::public_, name, descriptor, code);
  };

  add_switch("superclass", "(I)I",
             [&](Assembler& code, int index) { code.push_int(shapes[index].superclass.value_or(-1)).emit(ireturn); });
  add_switch("create", "(I)Ljava/lang/Object;", [](Assembler& code, int index) {
    const std::string name = shape_name(index);
    code.with_class(new_, name).emit(Opcode::dup).invoke(invokespecial, {name, "<init>", "()V"}).emit(areturn);
  });
  add_switch("isInstance", "(ILjava/lang/Object;)Z", [](Assembler& code, int index) {
    code.emit(aload_2).with_class(instanceof, shape_name(index)).emit(ireturn);
  });
  for (const Accessor& accessor : accessors) {
    const std::string descriptor = static_descriptor(accessor);
    add_switch(accessor.name, std::string("(I").append(accessor.parameters_and_result),
               [&](Assembler& code, int index) {
                 if (positions_for(accessor, shapes[index]).empty()) {
                   emit_unreachable(code);
                   return;
                 }
                 code.emit(aload_2).emit(iload_3);
                 if (accessor.load_value) {
                   code.local(*accessor.load_value, 4);
                 }
                 code.invoke(invokestatic, {shape_name(index), accessor.name, descriptor}).emit(accessor.finish);
               });
  }
  return {writer.name(), writer.finish()};
}

// For each class, the number of its own fields in two bytes, then their kinds.
Attachment field_kinds(const std::vector<ClassShape>& shapes) {
  Bytes table;
  for (const ClassShape& shape : shapes) {
    put(table, shape.fields.size(), 2);
    for (const Kind kind : shape.fields) {
      table += static_cast<char>(kind);
    }
  }
  return {"field kinds", table, false};
}

}  // namespace

void attach_shape_classes(const Trace& trace, std::vector<Attachment>& attachments) {
  for (int index = 0; index < std::ssize(trace.classes); ++index) {
    attachments.push_back(shape_class(index, trace.classes[index]));
  }
  attachments.push_back(case_shapes(trace.classes));
  attachments.push_back(field_kinds(trace.classes));
}

}  // namespace jmemcheck::jvm
