#include "sut/targets/jvm/classes/java_types.hpp"

namespace jmemcheck::jvm {

using enum Opcode;

void convert_to_word(Assembler& code, Kind kind) {
  if (kind == Kind::single) {
    code.invoke(invokestatic, {"java/lang/Float", "floatToIntBits", "(F)I"}).emit(i2l);
    code.push_int(32).emit(lshl).push_int(32).emit(lushr);
  } else if (kind == Kind::double_) {
    code.invoke(invokestatic, {"java/lang/Double", "doubleToLongBits", "(D)J"});
  } else if (kind != Kind::long_int) {
    code.emit(i2l);
  }
}

// Narrows as a Java compiler would, because older VMs store an int that is out of range as it comes.
void convert_from_word(Assembler& code, Kind kind) {
  switch (kind) {
    case Kind::boolean:
      code.emit(l2i).emit(iconst_1).emit(iand);
      break;
    case Kind::byte:
      code.emit(l2i).emit(i2b);
      break;
    case Kind::character:
      code.emit(l2i).emit(i2c);
      break;
    case Kind::short_int:
      code.emit(l2i).emit(i2s);
      break;
    case Kind::integer:
      code.emit(l2i);
      break;
    case Kind::single:
      code.emit(l2i).invoke(invokestatic, {"java/lang/Float", "intBitsToFloat", "(I)F"});
      break;
    case Kind::double_:
      code.invoke(invokestatic, {"java/lang/Double", "longBitsToDouble", "(J)D"});
      break;
    case Kind::long_int:
    case Kind::reference:
      break;
  }
}

void emit_new_array(Assembler& code, Type type) {
  static constexpr std::array<int, primitive_kind_count> newarray_types{4, 8, 5, 9, 10, 11, 6, 7};
  if (type.element_kind() != Kind::reference) {
    code.emit(newarray, newarray_types[static_cast<std::size_t>(type.base())], 1);
  } else {
    code.with_class(anewarray, type == object_array ? "java/lang/Object" : class_name_of(type.component()));
  }
}

void emit_unreachable(Assembler& code) { code.emit(aconst_null).emit(athrow); }

}  // namespace jmemcheck::jvm
