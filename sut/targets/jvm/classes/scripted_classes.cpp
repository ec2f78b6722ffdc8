#include "sut/targets/jvm/classes/scripted_classes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "model/contract/operations/initialisation.hpp"
#include "sut/targets/jvm/bytecode/class_writer.hpp"
#include "sut/targets/jvm/classes/java_types.hpp"

namespace jmemcheck::jvm {
namespace {

using enum Opcode;

constexpr std::string_view scripts = "probe/Scripts";
constexpr std::string_view scripted_root = "probe/ScriptedObject";
constexpr Member held_field{scripted_root, "held", "Ljava/lang/Object;"};
constexpr std::string_view full_constructor = "(Ljava/lang/Object;I)V";
// The first version with default methods. Code without branches needs no stack maps in it.
constexpr int default_methods_version = 52;

// Members carry the number of their class, so that none hides another.
std::string member_name(char letter, int owner) { return letter + std::to_string(owner); }

class ScriptedClassWriter {
 public:
  ScriptedClassWriter(int index, const ScriptedClass& type)
      : index_(index),
        type_(type),
        superclass_(type.is_interface ? "java/lang/Object"
                    : type.superclass ? scripted_name(*type.superclass)
                                      : std::string(scripted_root)),
        writer_(scripted_name(index), superclass_,
                access::public_ | (type.is_interface ? access::interface : access::super) |
                    (type.is_instantiable() ? 0 : access::abstract)) {}

  Attachment write() && {
    for (const int parent : type_.interfaces) {
      writer_.add_interface(scripted_name(parent));
    }
    if (type_.serializable) {
      writer_.add_interface("java/io/Serializable");
    }
    add_statics();
    if (!type_.is_interface) {
      add_instance_members();
      add_constructors();
    } else if (type_.has_default_method) {
      writer_.set_major_version(default_methods_version);
      writer_.add_method(access::public_, member_name('d', index_), "()V", writer_.new_code(0, 1).emit(return_));
    }
    return {writer_.name(), writer_.finish(), false};
  }

 private:
  void add_statics() {
    constexpr int shared = access::public_ | access::static_;
    writer_.add_field(shared | (type_.is_interface ? access::final_ : 0), member_name('v', index_), "I");
    writer_.add_field(shared | access::final_, member_name('c', index_), "I",
                      writer_.pool().integer(ScriptedClass::constant_value(index_)));
    if (!type_.is_interface) {
      writer_.add_field(access::private_ | access::static_ | access::final_, "serialVersionUID", "J",
                        writer_.pool().long_int(1));
      writer_.add_method(shared, member_name('m', index_), "()I", writer_.new_code(1, 0).emit(iconst_0).emit(ireturn));
    }
    if (type_.initialiser) {
      Assembler code = writer_.new_code(3, 0);
      log(code, EventKind::initialiser_began);
      for (const Step step : *type_.initialiser) {
        if (step.verb == Verb::assign) {
          own_field(code.push_int(ScriptedClass::assigned_value(index_)), putstatic, 'v');
        } else {
          delegate(code, step);
        }
      }
      log(code, EventKind::initialiser_ended);
      writer_.add_method(access::static_, "<clinit>", "()V", code.emit(return_));
    }
  }

  void add_instance_members() {
    writer_.add_field(access::public_, member_name('f', index_), "I");
    writer_.add_field(access::public_ | access::transient, member_name('t', index_), "I");
    if (type_.overrides || !type_.superclass) {
      Assembler code = writer_.new_code(3, 1);
      log_field(code, EventKind::override_ran, 'f');
      writer_.add_method(access::public_, "describe", "()V", code.emit(return_));
    }
    Assembler report = writer_.new_code(3, 1);
    log_field(report, EventKind::field_held, 'f');
    log_field(report, EventKind::transient_held, 't');
    add_chained("report", report);
    Assembler stamp = writer_.new_code(2, 1);
    set_fields(stamp, ScriptedClass::serialised_value(index_));
    add_chained("stamp", stamp);
  }

  void add_constructors() {
    Assembler code = writer_.new_code(4, 3);
    begin_log(code, EventKind::constructor_began).emit(iload_2).invoke(invokestatic, log_method).emit(aload_0);
    if (type_.superclass) {
      code.emit(aload_1).emit(iload_2).emit(iconst_1).emit(iadd);
      code.invoke(invokespecial, {superclass_, "<init>", full_constructor});
    } else {
      code.invoke(invokespecial, {superclass_, "<init>", "()V"})
          .emit(aload_0)
          .emit(aload_1)
          .field(putfield, held_field);
    }
    for (const Step step : type_.constructor) {
      if (step.verb == Verb::assign) {
        set_fields(code, ScriptedClass::assigned_value(index_));
      } else if (step.verb == Verb::call) {
        code.emit(aload_0).invoke(invokevirtual, {writer_.name(), "describe", "()V"});
      } else {
        delegate(code, step);
      }
    }
    log(code, EventKind::constructor_ended);
    writer_.add_method(access::public_, "<init>", full_constructor, code.emit(return_));

    Assembler plain = writer_.new_code(3, 1);
    plain.emit(aload_0).emit(aconst_null).emit(iconst_0);
    plain.invoke(invokespecial, {writer_.name(), "<init>", full_constructor});
    writer_.add_method(access::public_, "<init>", "()V", plain.emit(return_));
  }

  // Ends the code with a call of the superclass's method of the same name.
  void add_chained(std::string_view name, Assembler& code) {
    code.emit(aload_0).invoke(invokespecial, {superclass_, name, "()V"}).emit(return_);
    writer_.add_method(access::public_, name, "()V", code);
  }

  Assembler& own_field(Assembler& code, Opcode opcode, char letter) const {
    return code.field(opcode, {writer_.name(), member_name(letter, index_), "I"});
  }
  void set_fields(Assembler& code, std::int32_t value) const {
    for (const char letter : {'f', 't'}) {
      own_field(code.emit(aload_0).push_int(value), putfield, letter);
    }
  }
  void delegate(Assembler& code, Step step) const {
    code.push_int(step.code()).push_int(index_).invoke(invokestatic, {scripts, "step", "(II)V"});
  }

  static constexpr Member log_method{scripts, "log", "(III)V"};
  Assembler& begin_log(Assembler& code, EventKind kind) const {
    return code.push_int(static_cast<int>(kind)).push_int(index_);
  }
  void log(Assembler& code, EventKind kind) const {
    begin_log(code, kind).emit(iconst_0).invoke(invokestatic, log_method);
  }
  void log_field(Assembler& code, EventKind kind, char letter) const {
    own_field(begin_log(code, kind).emit(aload_0), getfield, letter).invoke(invokestatic, log_method);
  }

  int index_;
  const ScriptedClass& type_;
  std::string superclass_;
  ClassWriter writer_;
};

Attachment bulky_class() {
  ClassWriter writer("Bulky", std::string(scripted_root));
  for (int position = 0; position < op::ConstructUntilFull::long_fields; ++position) {
    writer.add_field(access::public_, member_name('f', position), "J");
  }
  Assembler code = writer.new_code(2, 3);
  code.emit(aload_0).invoke(invokespecial, {scripted_root, "<init>", "()V"});
  code.emit(aload_0).emit(aload_1).field(putfield, held_field);
  writer.add_method(access::public_, "<init>", full_constructor, code.emit(return_));
  return {writer.name(), writer.finish(), false};
}

// For each verb that is an instruction of Scripts.perform, the `classes` arguments that the trace needs.
std::map<int, std::set<int>> performed_uses(const Trace& trace) {
  std::map<int, std::set<int>> uses;
  const auto add = [&](Step step) {
    if (step.is_use() && step.verb != Verb::new_ && step.verb != Verb::for_name && step.verb != Verb::load) {
      uses[static_cast<int>(step.verb)].insert(step.target | step.via << 8);
    }
  };
  for (const ScriptedClass& type : trace.scripted) {
    std::ranges::for_each(type.initialiser.value_or(std::vector<Step>{}), add);
    std::ranges::for_each(type.constructor, add);
  }
  for (const Operation& operation : trace.operations) {
    if (operation.is<op::Use>()) {
      add(operation.as<op::Use>().use.step());
    } else if (operation.is<op::Race>()) {
      for (const int thread : {1, 2, 3}) {
        add(operation.as<op::Race>().use_of(thread));
      }
    }
  }
  return uses;
}

// Leaves the use's value on the stack. Local 0 is some object.
void emit_use(Assembler& code, ConstantPool& pool, Verb verb, int target, int via) {
  const std::string named = scripted_name(via);
  switch (verb) {
    case Verb::get:
    case Verb::get_constant:
      code.field(getstatic, {named, member_name(verb == Verb::get ? 'v' : 'c', target), "I"});
      return;
    case Verb::invoke:
      code.invoke(invokestatic, {named, member_name('m', target), "()I"});
      return;
    case Verb::instance_of:
      code.emit(aload_0).with_class(instanceof, named);
      return;
    case Verb::put:
      code.push_int(ScriptedClass::put_value(target)).field(putstatic, {named, member_name('v', target), "I"});
      break;
    case Verb::new_abstract:
      code.with_class(new_, named).emit(pop);
      break;
    case Verb::array:
      code.emit(iconst_1).with_class(anewarray, named).emit(pop);
      break;
    default:
      code.push_constant(pool.class_named(named)).emit(pop);
      break;
  }
  code.emit(iconst_0);
}

// One method for each verb, since one for all might pass the limit on a method's size.
void add_perform(ClassWriter& writer, const Trace& trace) {
  std::vector<int> verbs;
  for (const auto& [verb, classes] : performed_uses(trace)) {
    Assembler code = writer.new_code(2, 2);
    code.emit(iload_1).switch_over(std::vector(classes.begin(), classes.end()),
                                   [&, use = static_cast<Verb>(verb)](int key) {
                                     emit_use(code, writer.pool(), use, key & 0xff, key >> 8);
                                     code.emit(ireturn);
                                   });
    emit_unreachable(code);
    writer.add_method(access::private_, member_name('u', verb), "(I)I", code);
    verbs.push_back(verb);
  }
  Assembler code = writer.new_code(2, 3);
  emit_unreachable(code.emit(iload_1).switch_over(verbs, [&](int verb) {
    code.emit(aload_0).emit(iload_2).invoke(invokespecial, {writer.name(), member_name('u', verb), "(I)I"});
    code.emit(ireturn);
  }));
  writer.add_method(access::public_, "perform", "(II)I", code);
}

Attachment case_scripts(const Trace& trace) {
  ClassWriter writer("CaseScripts", std::string(scripts));
  writer.add_default_constructor();
  writer.add_self_registration({scripts, "current", "Lprobe/Scripts;"});
  add_perform(writer, trace);

  std::vector<int> indices(trace.scripted.size());
  std::iota(indices.begin(), indices.end(), 0);
  const auto add_switch = [&](std::string_view name, std::string_view descriptor, const auto& emit_case) {
    Assembler code = writer.new_code(4, 3);
    emit_unreachable(code.emit(iload_1).switch_over(indices, [&](int index) { emit_case(code, index); }));
    writer.add_method(access::public_, name, descriptor, code);
  };
  add_switch("superclass", "(I)I", [&](Assembler& code, int index) {
    code.push_int(trace.scripted[index].superclass.value_or(-1)).emit(ireturn);
  });
  add_switch("isInstantiable", "(I)Z", [&](Assembler& code, int index) {
    code.push_int(trace.scripted[index].is_instantiable() ? 1 : 0).emit(ireturn);
  });
  add_switch("create", "(ILjava/lang/Object;)Ljava/lang/Object;", [&](Assembler& code, int index) {
    if (!trace.scripted[index].is_instantiable()) {
      emit_unreachable(code);
      return;
    }
    const std::string name = scripted_name(index);
    code.with_class(new_, name).emit(Opcode::dup).emit(aload_2);
    code.push_int(index).invoke(invokestatic, {scripts, "argument", "(I)I"});
    code.invoke(invokespecial, {name, "<init>", full_constructor}).emit(areturn);
  });

  Assembler bulky = writer.new_code(4, 2);
  bulky.with_class(new_, "Bulky")
      .emit(Opcode::dup)
      .emit(aload_1)
      .invoke(invokestatic, {scripts, "countArgument", "()I"});
  bulky.invoke(invokespecial, {"Bulky", "<init>", full_constructor}).emit(areturn);
  writer.add_method(access::public_, "createBulky", "(Ljava/lang/Object;)Ljava/lang/Object;", bulky);
  return {writer.name(), writer.finish(), false};
}

}  // namespace

void attach_scripted_classes(const Trace& trace, std::vector<Attachment>& attachments) {
  const bool needs_bulky = std::ranges::any_of(trace.operations, &Operation::is<op::ConstructUntilFull>);
  if (needs_bulky) {
    attachments.push_back(bulky_class());
  }
  for (int index = 0; index < std::ssize(trace.scripted); ++index) {
    attachments.push_back(ScriptedClassWriter(index, trace.scripted[index]).write());
  }
  if (needs_bulky || !trace.scripted.empty()) {
    attachments.push_back(case_scripts(trace));
  }
}

}  // namespace jmemcheck::jvm
