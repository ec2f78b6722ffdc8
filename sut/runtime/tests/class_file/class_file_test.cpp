#include "jmem/class_file/class_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "draft.hpp"
#include "jmem/class_file/modified_utf8.hpp"

namespace jmem {
namespace {

using namespace std::string_literals;
using enum ClassFile::Access;
using testing::HasSubstr;

Draft rich_draft() {
  Draft d;
  d.interfaces = {d.class_ref("java/lang/Runnable")};
  d.member(acc_static, "BIG", "J", {d.attribute("ConstantValue", d.constant(5, u4(1) + u4(2)))});
  d.member(acc_static, "TEXT", "Ljava/lang/String;", {d.attribute("ConstantValue", d.constant(8, d.utf8("hello")))});
  const std::string other = d.utf8("LOther;") + table({d.utf8("list") + "[" + table({"e" + u2(1) + u2(1)})});
  const std::string group = d.utf8("LGroup;") + table({d.utf8("value") + "s" + d.utf8("hot")});
  d.member(acc_private, "grid", "[[I", {d.attribute("RuntimeVisibleAnnotations", table({other, group}))});
  d.member(acc_public, "run", "(JLp/Sample;[D)V",
           {d.code(9, {u2(0) + u2(2) + u2(1) + u2(0)}, {d.attribute("LineNumberTable", table({u2(1) + u2(40)}))})});
  d.member(acc_native | acc_static, "peek", "(D)I");
  const std::string handle = d.constant(15, "\x06" + d.member_ref(10, "link", "()V"));
  d.constant(18, u2(0) + d.name_and_type("call", "()V"));
  d.attributes = {d.attribute("BootstrapMethods", table({handle + table({d.name})})),
                  d.attribute("Record", table({d.utf8("grid") + d.utf8("[[I") + table({})})),
                  d.attribute("Unknown", "anything")};
  return d;
}

std::variant<ClassFile, ClassFileError> parse(const std::string& bytes) {
  return parse_class_file({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
}

ClassFileError error_of(const std::string& bytes) {
  const auto result = parse(bytes);
  const auto* error = std::get_if<ClassFileError>(&result);
  return error != nullptr ? *error : ClassFileError{.message = "accepted"};
}

TEST(ClassFile, GivesNamesConstantsAndFrameSizes) {
  const std::string bytes = rich_draft().bytes();
  const ClassFile file = std::get<ClassFile>(parse(bytes));
  EXPECT_EQ(file.name, "p/Sample");
  EXPECT_EQ(file.super_name, "java/lang/Object");
  EXPECT_THAT(file.interface_names, testing::ElementsAre("java/lang/Runnable"));
  ASSERT_EQ(file.fields.size(), 3U);
  EXPECT_EQ(file.fields[0].constant_value->bits, 0x100000002U);
  EXPECT_EQ(file.fields[1].constant_value->text(), "hello");
  EXPECT_FALSE(file.fields[2].is_static());
  EXPECT_EQ(find_annotation(file, file.fields[2].annotations, "LGroup;"), "hot");
  EXPECT_EQ(find_annotation(file, file.fields[2].annotations, "LOther;"), "");
  EXPECT_EQ(find_annotation(file, file.fields[2].annotations, "LAbsent;"), std::nullopt);
  ASSERT_EQ(file.methods.size(), 2U);
  EXPECT_EQ(file.methods[0].argument_slots, 5);
  EXPECT_EQ(file.methods[0].max_locals, 9);
  EXPECT_EQ(file.methods[0].max_stack, 7);
  EXPECT_EQ(file.methods[1].argument_slots, 2);
  EXPECT_TRUE(file.methods[1].code.empty());
}

TEST(ClassFile, TakesVersions45To69) {
  Draft d;
  for (d.major = 44; d.major <= 70; ++d.major) {
    const bool refused = error_of(d.bytes()).kind == ClassFileError::Kind::unsupported_version;
    EXPECT_EQ(refused, d.major == 44 || d.major == 70) << d.major;
    EXPECT_EQ(error_of(d.bytes()).message == "accepted", !refused) << d.major;
  }
}

TEST(ClassFile, AppliesEachFormatRule) {
  const std::pair<const char*, std::function<void(Draft&)>> cases[] = {
      {"not supported", [](Draft& d) { d.minor = 3; }},
      {"no constant tag 2", [](Draft& d) { d.constant(2, ""); }},
      {"no constant tag 16", [](Draft& d) { d.major = 50, d.constant(16, d.utf8("()V")); }},
      {"takes two entries", [](Draft& d) { d.constant(6, u4(0) + u4(0)), --d.pool_count; }},
      {"modified UTF-8", [](Draft& d) { d.utf8("a\0b"s); }},
      {"modified UTF-8", [](Draft& d) { d.utf8("\xF0\x9F\x98\x80"); }},
      {"modified UTF-8", [](Draft& d) { d.utf8("\xC1\x81"); }},
      {"accepted", [](Draft& d) { d.major = 47, d.utf8("\xC1\x81"); }},
      {"constant 999 should be of kind Utf8", [](Draft& d) { d.constant(8, u2(999)); }},
      {"not a class name", [](Draft& d) { d.class_ref("java.lang.String"); }},
      {"not a class name", [](Draft& d) { d.class_ref("a//b"); }},
      {"not a class name", [](Draft& d) { d.class_ref(std::string(256, '[') + "I"); }},
      {"accepted", [](Draft& d) { d.class_ref(std::string(255, '[') + "I"); }},
      {"not a field descriptor", [](Draft& d) { d.member_ref(9, "f", "()V"); }},
      {"not a method descriptor", [](Draft& d) { d.member_ref(10, "f", "(V)V"); }},
      {"void <init>", [](Draft& d) { d.member_ref(10, "<clinit>", "()V"); }},
      {"kind 8 may not name f", [](Draft& d) { d.constant(15, "\x08" + d.member_ref(10, "f", "()V")); }},
      {"kind Fieldref", [](Draft& d) { d.constant(15, "\x01" + d.member_ref(10, "f", "()V")); }},
      {"no bootstrap method 0", [](Draft& d) { d.constant(17, u2(0) + d.name_and_type("f", "I")); }},
      {"only a module", [](Draft& d) { d.constant(20, d.utf8("p")); }},
      {"access flags", [](Draft& d) { d.flags = acc_final | acc_abstract; }},
      {"access flags", [](Draft& d) { d.flags = acc_interface; }},
      {"accepted", [](Draft& d) { d.major = 48, d.flags = acc_interface | acc_super; }},
      {"no superclass", [](Draft& d) { d.super = u2(0); }},
      {"array type", [](Draft& d) { d.super = d.class_ref("[I"); }},
      {"of an interface", [](Draft& d) { d.flags = acc_interface | acc_abstract, d.super = d.class_ref("A"); }},
      {"listed twice", [](Draft& d) { d.interfaces = {d.class_ref("I"), d.class_ref("I")}; }},
      {"field f is declared twice", [](Draft& d) { d.member(0, "f", "I"), d.member(0, "f", "I"); }},
      {"accepted", [](Draft& d) { d.member(0, "f", "I"), d.member(0, "f", "J"); }},
      {"illegal access flags", [](Draft& d) { d.member(acc_final | acc_volatile, "f", "I"); }},
      {"illegal access flags", [](Draft& d) { d.member(acc_abstract | acc_private, "m", "()V"); }},
      {"illegal access flags", [](Draft& d) { d.member(0, "<clinit>", "()V", {d.code(1)}); }},
      {"not a field name", [](Draft& d) { d.member(0, "a;b", "I"); }},
      {"not a method name", [](Draft& d) { d.member(acc_native, "<m>", "()V"); }},
      {"kind Integer", [](Draft& d) { d.member(acc_static, "f", "Z", {d.attribute("ConstantValue", d.name)}); }},
      {"accepted", [](Draft& d) { d.member(0, "f", "Z", {d.attribute("ConstantValue", d.name)}); }},
      {"has no code", [](Draft& d) { d.member(0, "m", "()V"); }},
      {"but has code", [](Draft& d) { d.member(acc_native, "m", "()V", {d.code(1)}); }},
      {"second Code", [](Draft& d) { d.member(0, "m", "()V", {d.code(1), d.code(1)}); }},
      {"must return void", [](Draft& d) { d.member(0, "<init>", "()I", {d.code(1)}); }},
      {"than max_locals", [](Draft& d) { d.member(0, "m", "(J)V", {d.code(2)}); }},
      {"more than 255", [](Draft& d) { d.member(acc_native, "m", '(' + std::string(255, 'I') + ")V"); }},
      {"illegal range", [](Draft& d) { d.member(0, "m", "()V", {d.code(1, {u2(0) + u2(3) + u4(0)})}); }},
      {"past the end of the code",
       [](Draft& d) {
         d.member(0, "m", "()V", {d.code(1, {}, {d.attribute("LineNumberTable", table({u2(2) + u2(1)}))})});
       }},
      {"extra bytes at the end of Deprecated", [](Draft& d) { d.attributes = {d.attribute("Deprecated", "x")}; }},
      {"NestMembers is truncated", [](Draft& d) { d.attributes = {d.attribute("NestMembers", u2(2) + d.name)}; }},
      {"accepted", [](Draft& d) { d.major = 54, d.attributes = {d.attribute("NestMembers", "x")}; }},
  };
  for (const auto& [message, spoil] : cases) {
    Draft draft;
    spoil(draft);
    EXPECT_THAT(error_of(draft.bytes()).message, HasSubstr(message));
  }
}

TEST(ClassFile, PointsAtTheOffendingByte) {
  Draft d;
  EXPECT_EQ(error_of(d.bytes() + "x").offset_bytes, d.bytes().size());
  d.super = u2(1);
  EXPECT_EQ(error_of(d.bytes()).offset_bytes, 10 + d.pool.size() + 4);
}

TEST(ClassFile, RefusesEveryTruncation) {
  const std::string whole = rich_draft().bytes();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const ClassFileError error = error_of(whole.substr(0, size));
    EXPECT_THAT(error.message, HasSubstr("truncated")) << size;
    EXPECT_LE(error.offset_bytes, size);
  }
}

TEST(ClassFile, SurvivesRandomDamage) {
  const std::string whole = rich_draft().bytes();
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = whole;
    for (int hits = 1 + round % 3; hits > 0; --hits) bytes[random() % bytes.size()] = static_cast<char>(random());
    const auto result = parse(bytes);
    if (const auto* file = std::get_if<ClassFile>(&result)) {
      for (const auto& field : file->fields) find_annotation(*file, field.annotations, "LGroup;");
      for (const auto& method : file->methods)
        ASSERT_TRUE(method.code.empty() || method.max_locals >= method.argument_slots);
    } else {
      ASSERT_LE(std::get<ClassFileError>(result).offset_bytes, bytes.size());
      ++refused;
    }
  }
  EXPECT_GT(refused, 2500);
}

TEST(ModifiedUtf8, BecomesPrintableUtf8) {
  EXPECT_EQ(printable_utf8("gr\xC3\xB6\xC3\x9F\xE2\x82\xAC"), "größ€");
  EXPECT_EQ(printable_utf8("\xED\xA0\xB5\xED\xB1\xA5"), "\U0001D465");
  EXPECT_EQ(printable_utf8("\xC0\x80\x1B\xED\xA0\xB5\xFF"), R"(\u0000\u001b\ud835\xff)");
}

}  // namespace
}  // namespace jmem
