// The rule on heap dumps, with files that the tests write.

#include <gtest/gtest.h>

#include "model/contract/operations/measures.hpp"
#include "model/tests/dump_writer.hpp"
#include "model/tests/scripted_target.hpp"

namespace jmemcheck::testing {
namespace {

using heap_dump::DumpWriter;

Reply dumped(const DumpWriter& writer) {
  const std::string file = writer.bytes();
  Reply reply = ok(op::ExhaustAndDump::dumped, file.size());
  reply.values.resize(2 + (file.size() + 7) / 8);
  file.copy(reinterpret_cast<char*>(&reply.values[2]), file.size());
  return reply;
}

TEST(DumpRule, WantsAReadableFile) {
  using Op = op::ExhaustAndDump;
  const auto dumping = [](Reply reply) { return judge_script("exhaust_and_dump 99999999", {std::move(reply)}); };
  EXPECT_EQ(dumping(ok(Op::not_dumped)).signatures(), "HEAP-10 no-dump");
  EXPECT_EQ(dumping(ok(Op::dumped, 3, 0x414141)).signatures(), "HEAP-10 damaged");
  EXPECT_EQ(dumping(ok(Op::dumped_before)).checks("HEAP-10"), 0);
}

// s0 is an Object[1] that alone holds a buffer with these contents.
class BufferInADump : public ::testing::Test {
 protected:
  enum Id : DumpWriter::Id { array_class = 8, buffer_class = 16, holder = 24, buffer = 32, bytes = 40 };

  BufferInADump() {
    writer.add_class(array_class, "[Ljava/lang/Object;");
    writer.add_class(buffer_class, "java/nio/DirectByteBuffer", {{"capacity", DumpWriter::long_integer}});
    writer.add_array(holder, array_class, {buffer});
  }

  Judged judged(const std::string& last_step = "drop s2", const Reply& last_reply = ok(),
                const TargetTraits& traits = traits_with_every_capability()) const {
    return judge_script(
        "allocate_direct s1 64\nfill_buffer s1 0 20 97\nfill_buffer s1 20 21 98\nfill_buffer s1 41 23 99\n"
        "new_array s0 Object[] 1\nput_element_ref s0 0 s1\ndrop s1\n" +
            last_step + "\ndrop s2\nexhaust_and_dump 99999999",
        {ok(foreign_in(), 64, 0, 64, 1, 1), ok(), ok(), ok(), ok(array(Kind::reference, 1)), ok(), ok(), last_reply,
         ok(), dumped(writer)},
        Ending::completed, traits);
  }

  const std::string contents = std::string(20, 'a') + std::string(21, 'b') + std::string(23, 'c');
  DumpWriter writer;
};

TEST_F(BufferInADump, IsAtTheEndOfItsPathWithoutItsContents) {
  writer.add_root(holder);
  writer.add_instance(buffer, buffer_class, {64});
  writer.add_bytes(bytes, contents.substr(1) + 'd');
  EXPECT_EQ(judged().signatures(), "");
  EXPECT_EQ(judged().checks("DIR-03"), 2);
}

TEST_F(BufferInADump, HasItsCapacity) {
  writer.add_root(holder);
  writer.add_instance(buffer, buffer_class, {63});
  EXPECT_EQ(judged().signatures(), "DIR-03 path-missing");
}

TEST_F(BufferInADump, MayNotBeLeftOutUnderHotSpotsConventions) {
  writer.add_root(holder);
  EXPECT_EQ(judged().signatures(), "DIR-03 path-missing");
  TargetTraits traits = traits_with_every_capability();
  traits.capabilities = traits.capabilities.without({Capability::hotspot_conventions});
  EXPECT_EQ(judged("drop s2", ok(), traits).signatures(), "");
}

TEST_F(BufferInADump, IsNotBlamedForAPathThatBreaksBeforeIt) {
  writer.add_instance(buffer, buffer_class, {64});
  EXPECT_EQ(judged().signatures(), "HEAP-10 path-missing");
}

TEST_F(BufferInADump, KeepsItsContentsOutUnlessTheTraceMayHaveMadeThatArray) {
  writer.add_root(holder);
  writer.add_instance(buffer, buffer_class, {64});
  writer.add_bytes(bytes, "padding" + contents);
  EXPECT_EQ(judged().signatures(), "DIR-03 contents-dumped");
  EXPECT_EQ(judged("new_array s2 byte[] 71", ok(array(Kind::byte, 71))).signatures(), "");
}

}  // namespace
}  // namespace jmemcheck::testing
