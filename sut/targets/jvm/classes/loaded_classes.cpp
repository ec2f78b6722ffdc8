#include "sut/targets/jvm/classes/loaded_classes.hpp"

#include <numeric>
#include <stdexcept>

#include "model/contract/operations/metadata.hpp"
#include "sut/targets/jvm/bytecode/class_writer.hpp"
#include "sut/targets/jvm/classes/java_types.hpp"

namespace jmemcheck::jvm {
namespace {

using enum Opcode;
using Damage = op::DefineDamaged::Damage;
using Use = op::Resolve::Use;

constexpr int public_static = access::public_ | access::static_;

std::string loaded_name(std::int64_t name) { return "L" + std::to_string(name); }
std::string variable_name(Kind kind) { return "s" + std::to_string(static_cast<int>(kind)); }
bool is_wide(Kind kind) { return kind == Kind::long_int || kind == Kind::double_; }

void add_further_constants(ConstantPool& pool, std::int64_t count) {
  for (std::int64_t i = 1; i <= count; ++i) {
    pool.long_int(static_cast<std::int64_t>(static_cast<Word>(i) * 0xd1342543de82ef95));
  }
}

// Writes the methods that probe/Loaded.java declares.
class LoadedClassWriter {
 public:
  LoadedClassWriter(std::int64_t name, std::int64_t seed) : writer(loaded_name(name), "probe/Loaded") {
    for (int kind = 0; kind < kind_count; ++kind) {
      writer.add_field(public_static, variable_name(static_cast<Kind>(kind)), descriptor_of(static_cast<Kind>(kind)));
    }
    for (int kind = 0; kind < primitive_kind_count; ++kind) {
      file_.constants[kind] =
          constant(static_cast<Kind>(kind), op::class_constant(name, seed, static_cast<Kind>(kind)));
    }
    writer.add_default_constructor();
    writer.add_self_registration({"probe/Loaded", "fresh", "Lprobe/Loaded;"});
    add_variables();
    add_objects();
    add_references();
  }

  LoadedClassFile finish() && {
    file_.bytes = writer.finish();
    return std::move(file_);
  }

  ClassWriter writer;

 private:
  ConstantPool::Index constant(Kind kind, Word bits) {
    ConstantPool& pool = writer.pool();
    return kind == Kind::long_int  ? pool.long_int(static_cast<std::int64_t>(bits))
           : kind == Kind::double_ ? pool.double_bits(bits)
           : kind == Kind::single  ? pool.float_bits(static_cast<std::uint32_t>(bits))
                                   : pool.integer(static_cast<std::int32_t>(bits));
  }

  void load_constant(Assembler& code, Kind kind) const {
    code.emit(is_wide(kind) ? ldc2_w : ldc_w, file_.constants[static_cast<std::size_t>(kind)], 2);
  }

  void access(Assembler& code, Opcode opcode, Kind kind) const {
    code.field(opcode, {writer.name(), variable_name(kind), descriptor_of(kind)});
  }

  template <class Emit>
  void add_method(std::string_view name, std::string_view descriptor, Emit emit, int flags = access::public_) {
    Assembler code = writer.new_code(6, 4);
    emit(code);
    writer.add_method(flags, name, descriptor, code);
  }

  // A method that switches over its first argument, which is below `count`.
  template <class EmitCase>
  void add_switch(std::string_view name, std::string_view descriptor, int count, EmitCase emit_case) {
    std::vector<int> keys(count);
    std::iota(keys.begin(), keys.end(), 0);
    add_method(name, descriptor, [&](Assembler& code) {
      code.emit(iload_1).switch_over(keys, [&](int key) { emit_case(code, key); });
      emit_unreachable(code);
    });
  }

  void add_variables() {
    add_switch("get", "(I)J", primitive_kind_count, [&](Assembler& code, int kind) {
      access(code, getstatic, static_cast<Kind>(kind));
      convert_to_word(code, static_cast<Kind>(kind));
      code.emit(lreturn);
    });
    add_switch("put", "(IJ)V", primitive_kind_count, [&](Assembler& code, int kind) {
      convert_from_word(code.emit(lload_2), static_cast<Kind>(kind));
      access(code, putstatic, static_cast<Kind>(kind));
      code.emit(return_);
    });
    add_switch("constant", "(I)J", primitive_kind_count, [&](Assembler& code, int kind) {
      load_constant(code, static_cast<Kind>(kind));
      convert_to_word(code, static_cast<Kind>(kind));
      code.emit(lreturn);
    });
    add_method("getReference", "()Ljava/lang/Object;", [&](Assembler& code) {
      access(code, getstatic, Kind::reference);
      code.emit(areturn);
    });
    add_method("putReference", "(Ljava/lang/Object;)V", [&](Assembler& code) {
      access(code.emit(aload_1), putstatic, Kind::reference);
      code.emit(return_);
    });
  }

  void add_objects() {
    const std::string& own = writer.name();
    add_switch("create", "(I)Ljava/lang/Object;", 4, [&](Assembler& code, int dimensions) {
      if (dimensions == 0) {
        code.with_class(new_, own).emit(dup).invoke(invokespecial, {own, "<init>", "()V"});
      } else {
        code.emit(iconst_0).with_class(anewarray,
                                       dimensions == 1 ? own : std::string(dimensions - 1, '[') + "L" + own + ";");
      }
      code.emit(areturn);
    });
    add_method("isInstance", "(Ljava/lang/Object;)Z",
               [&](Assembler& code) { code.emit(aload_1).with_class(instanceof, own).emit(ireturn); });
  }

  void add_references() {
    ConstantPool& pool = writer.pool();
    for (int name = 0; name < op::class_name_count; ++name) {
      const std::string other = loaded_name(name);
      file_.references[name] = {pool.class_named(other), pool.field({other, variable_name(Kind::long_int), "J"}),
                                pool.method({other, "own", "()J"}), pool.field({other, "absent", "J"}),
                                pool.method({other, "absent", "()J"})};
    }
    add_method(
        "own", "()J",
        [&](Assembler& code) {
          load_constant(code, Kind::long_int);
          code.emit(lreturn);
        },
        public_static);
    add_switch("named", "(I)Ljava/lang/Class;", op::class_name_count, [&](Assembler& code, int name) {
      code.emit(ldc_w, file_.references[name][Use::the_class], 2).emit(areturn);
    });
    add_switch("use", "(I)J", op::class_name_count * Use::use_count, [&](Assembler& code, int key) {
      const int use = key % Use::use_count;
      const ConstantPool::Index reference = file_.references[key / Use::use_count][use];
      if (use == Use::the_class) {
        code.emit(lconst_0);
      } else {
        code.emit(use == Use::static_field || use == Use::missing_field ? getstatic : invokestatic, reference, 2);
      }
      if (use == Use::static_method) {
        load_constant(code, Kind::long_int);
        code.emit(iconst_1).emit(lshl).emit(ladd);
      }
      code.emit(lreturn);
    });
  }

  LoadedClassFile file_;
};

// The kinds of damage that lie inside the file's structure.
void damage_structure(ClassWriter& writer, Damage damage) {
  using namespace std::string_literals;
  ConstantPool& pool = writer.pool();
  switch (damage) {
    case Damage::unknown_constant_tag:
      pool.entry("\x02\0\0"s);
      break;
    case Damage::constant_index_out_of_range:
      pool.entry("\x07\xff\xf0"s);
      break;
    case Damage::constant_of_wrong_type: {
      Bytes string_of_a_number = "\x08";
      put(string_of_a_number, pool.integer(1), 2);
      pool.entry(string_of_a_number);
      break;
    }
    case Damage::malformed_text:
      pool.utf8("\xff");
      break;
    case Damage::malformed_descriptor:
      writer.add_field(access::public_, "damaged", "Q");
      break;
    case Damage::repeated_field:
      writer.add_field(public_static, variable_name(Kind::integer), "I");
      break;
    case Damage::repeated_method:
      writer.add_method(public_static | access::native, "own", "()J");
      break;
    case Damage::method_without_code:
      writer.add_method(access::public_, "damaged", "()V");
      break;
    case Damage::contradictory_flags:
      writer.add_field(access::public_ | access::private_, "damaged", "I");
      break;
    default:
      break;
  }
}

}  // namespace

LoadedClassFile loaded_class_file(std::int64_t name, std::int64_t seed, std::int64_t further_constants) {
  LoadedClassWriter loaded(name, seed);
  add_further_constants(loaded.writer.pool(), further_constants);
  return std::move(loaded).finish();
}

Bytes damaged_class_file(std::int64_t name, Damage damage) {
  LoadedClassWriter loaded(name, 0);
  damage_structure(loaded.writer, damage);
  Bytes bytes = loaded.writer.finish();
  if (damage == Damage::wrong_magic) {
    bytes[3] = '\xbf';
  } else if (damage == Damage::trailing_byte) {
    bytes += '\0';
  }
  return bytes;
}

Bytes bulk_base_file(std::int64_t methods) {
  ClassWriter writer("BulkBase", "java/lang/Object");
  for (std::int64_t i = 0; i < methods; ++i) {
    writer.add_method(access::public_ | access::native, "m" + std::to_string(i), "()V");
  }
  return writer.finish();
}

Bytes bulk_class_file(std::int64_t constants) {
  const std::string serial(bulk_serial_digits, '0');
  ClassWriter writer("B" + serial, "BulkBase");
  add_further_constants(writer.pool(), constants);
  Bytes bytes = writer.finish();
  if (bytes.find(serial) != bulk_serial_offset) {
    throw std::logic_error("a class's own name is not its first constant");
  }
  return bytes;
}

// Each call is three bytes, and many more once a compiler has inlined it and added its counters.
Bytes heated_class_file() {
  ClassWriter writer("Heated", "probe/Hot");
  Assembler run = writer.new_code(2, 3);
  run.emit(lload_1);
  for (int i = 0; i < op::HeatCode::steps; ++i) {
    run.invoke(invokestatic, {writer.name(), "step", "(J)J"});
  }
  writer.add_method(access::public_, "run", "(J)J", run.emit(lreturn));
  Assembler step = writer.new_code(4, 2);
  step.emit(lload_0).push_long(op::HeatCode::multiplier).emit(lmul).push_long(op::HeatCode::increment).emit(ladd);
  writer.add_method(access::static_, "step", "(J)J", step.emit(lreturn));
  writer.add_default_constructor();
  writer.add_self_registration({"probe/Hot", "fresh", "Lprobe/Hot;"});
  return writer.finish();
}

}  // namespace jmemcheck::jvm
