#include "sut/targets/jvm/classes/array_makers.hpp"

#include <array>

#include "model/contract/operations/arrays.hpp"
#include "sut/targets/jvm/bytecode/class_writer.hpp"
#include "sut/targets/jvm/classes/java_types.hpp"

namespace jmemcheck::jvm {
namespace {

using enum Opcode;

std::vector<int> array_codes(int least_dimensions) {
  std::vector<int> codes;
  for (int dimensions = least_dimensions; dimensions <= Type::max_dimensions; ++dimensions) {
    for (int kind = 0; kind < kind_count; ++kind) {
      codes.push_back(Type::array_of(static_cast<Kind>(kind), dimensions).code());
    }
  }
  return codes;
}

// create(type, length)
void add_create(ClassWriter& writer) {
  Assembler code = writer.new_code(2, 3);
  code.emit(iload_2).emit(iload_1).switch_over(array_codes(1), [&](int key) {
    emit_new_array(code, Type::from_code(key));
    code.emit(areturn);
  });
  emit_unreachable(code);
  writer.add_method(access::public_, "create", "(II)Ljava/lang/Object;", code);
}

// createMulti(type, rank, first, second, third, fourth)
void add_create_multi(ClassWriter& writer) {
  static constexpr std::array ranks{1, 2, 3, 4};
  static_assert(ranks.back() == op::NewMultiArray::max_rank);
  constexpr int first_length = 3;
  Assembler code = writer.new_code(ranks.back() + 1, first_length + ranks.back());
  code.emit(iload_2).switch_over(ranks, [&](int rank) {
    for (int i = 0; i < rank; ++i) {
      code.local(iload, first_length + i);
    }
    code.emit(iload_1).switch_over(array_codes(rank), [&](int key) {
      code.multianewarray(class_name_of(Type::from_code(key)), rank).emit(areturn);
    });
    emit_unreachable(code);
  });
  emit_unreachable(code);
  writer.add_method(access::public_, "createMulti", "(IIIIII)Ljava/lang/Object;", code);
}

}  // namespace

std::string array_makers_class() {
  ClassWriter writer("probe/ArrayMakers", "probe/ArrayTypes");
  writer.add_default_constructor();
  writer.add_self_registration({"probe/ArrayTypes", "makers", "Lprobe/ArrayTypes;"});
  add_create(writer);
  add_create_multi(writer);
  return writer.finish();
}

}  // namespace jmemcheck::jvm
