#include "model/contract/operations/frames.hpp"
#include "sut/targets/jvm/bytecode/class_writer.hpp"
#include "sut/targets/jvm/classes/attachments.hpp"
#include "sut/targets/jvm/tests/running.hpp"

namespace jmemcheck::jvm {
namespace {

using enum Opcode;

// Prints the value on top of the stack, which takes one slot.
void print(Assembler& code, std::string_view descriptor) {
  code.field(getstatic, {"java/lang/System", "out", "Ljava/io/PrintStream;"}).emit(swap);
  code.invoke(invokevirtual, {"java/io/PrintStream", "println", descriptor});
}

TEST(Bytecode, PassesTheVerifierAndRuns) {
  ClassWriter writer("Sample", "java/lang/Object");
  writer.add_field(access::static_ | access::final_, "answer", "I", writer.pool().integer(42));
  Assembler code = writer.new_code(4, 301);
  print(code.field(getstatic, {"Sample", "answer", "I"}), "(I)V");
  print(code.push_long(-7).emit(l2i), "(I)V");
  print(code.emit(ldc2_w, writer.pool().double_bits(0x4000000000000000), 2).emit(d2f), "(F)V");
  for (int filler = 0; filler < 300; ++filler) {
    writer.pool().integer(filler);
  }
  code.push_constant(writer.pool().string("four"));
  print(code.invoke_interface({"java/lang/CharSequence", "length", "()I"}, 1), "(I)V");

  const Label again = code.new_label();
  const Label done = code.new_label();
  code.push_int(99'000).local(istore, 300).bind(again).increment(300, 1000).local(iload, 300);
  code.switch_over(std::array{-5, 100'000, 101'000}, [&](int key) {
    print(code.push_int(key), "(I)V");
    code.jump(goto_, again);
  });

  const Label from = code.new_label();
  const Label handler = code.new_label();
  code.bind(from).line(77).emit(iconst_m1).with_class(anewarray, "Sample").emit(pop).jump(goto_w, done);
  code.handle(from, handler, handler, "java/lang/NegativeArraySizeException").bind(handler).line(78);
  code.invoke(invokevirtual, {"java/lang/Throwable", "getStackTrace", "()[Ljava/lang/StackTraceElement;"});
  code.emit(iconst_0).emit(aaload).invoke(invokevirtual, {"java/lang/StackTraceElement", "getLineNumber", "()I"});
  print(code, "(I)V");
  code.bind(done).emit(return_);
  writer.add_method(access::public_ | access::static_, "main", "([Ljava/lang/String;)V", code);

  const TemporaryDirectory folder;
  std::ofstream(folder.path() / "Sample.class", std::ios::binary) << writer.finish();
  ChildProcess java(std::vector<std::string>{"java", "-cp", folder.path(), "Sample"});
  java.wait();
  EXPECT_THAT(java.output(), testing::EndsWith("42\n-7\n2.0\n4\n100000\n101000\n77\n"));
}

TEST(Bytecode, RefusesWhatTheFormatCannotHold) {
  ConstantPool pool;
  Assembler code(pool, 0, 0);
  const Label far = code.new_label();
  code.jump(goto_, far);
  EXPECT_THAT([&] { code.finish(); }, testing::ThrowsMessage<std::logic_error>("a label is used but never bound"));
  while (code.position() <= INT16_MAX) {
    code.emit(nop);
  }
  EXPECT_THROW(code.bind(far).finish(), std::length_error);
  EXPECT_THROW(pool.utf8(std::string(65536, 'x')), std::length_error);
  for (int value = 0; value < 32767; ++value) {
    pool.long_int(value);
  }
  EXPECT_EQ(pool.long_int(1), 3);
  EXPECT_THROW(pool.integer(0), std::length_error);
}

TEST(Bytecode, HoldsTheLargestFramesThatATraceMayAskFor) {
  for (const auto& [locals, handlers] : {std::pair{300, 8}, {300, 4}, {200, 8}}) {
    Trace trace;
    for (int seed = 0; seed < 12; ++seed) {
      trace.operations.push_back(Operation::of(op::Call{{0}, {16}, {locals}, {64}, {handlers}, {seed}}));
    }
    std::size_t largest_bytes = 0;
    for (const Attachment& attachment : attachments_of(trace)) {
      largest_bytes = std::max(largest_bytes, attachment.bytes.size());
    }
    EXPECT_GT(largest_bytes, 25'000U);
  }
}

}  // namespace
}  // namespace jmemcheck::jvm
