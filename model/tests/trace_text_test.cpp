#include "model/contract/text/trace_text.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "model/contract/operations/control.hpp"
#include "model/contract/requirement.hpp"
#include "model/contract/text/values.hpp"

namespace jmemcheck {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// A stored trace of format version 1: every later release must read it.
constexpr std::string_view version_one = R"(jmemcheck-trace 1
set max_heap 1536k
set tenuring_age 0
class C0 cloneable fields boolean byte char short int long float double Object
class C1 extends C0

new s0 C1
put_field s0 C0.f0 true
put_field s0 C0.f1 -128
put_field s0 C0.f2 65535
put_field s0 C0.f5 -9223372036854775808
put_field s0 C0.f6 -0
put_field s0 C0.f6 nan
put_field s0 C0.f7 5e-324
put_field s0 C0.f7 -inf
repeat 3 {
  put_field_ref s0 C0.f8 s63
  repeat 2 {
    new_multi_array s1 Object[][][] 2 -1 - -
  }
}
fill_array s1 float 0 4 0.1
collect_full
)";

std::string refusal_of(const std::string& statements) {
  try {
    parse_trace("jmemcheck-trace 1\n" + statements, "t.trace");
  } catch (const TraceError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(TraceText, WritesWhatItRead) {
  const Trace trace = parse_trace(version_one, "t");
  EXPECT_EQ(format_trace(trace), version_one);
  EXPECT_EQ(trace.settings.max_heap_bytes(), 1536 * 1024);
  ASSERT_TRUE(trace.operations[9].is<op::Repeat>());
  EXPECT_EQ(trace.operations[9].body_size, 3);
}

TEST(TraceText, ReadsAFileAsPeopleSaveIt) {
  std::string saved = "\xef\xbb\xbf\r\n# a comment\r\n";
  for (const char c : version_one.substr(0, version_one.size() - 1)) {
    saved += c == '\n' ? " \t# note\r\n\r\n" : c == ' ' ? "\t " : std::string(1, static_cast<char>(std::toupper(c)));
  }
  EXPECT_EQ(parse_trace(saved, "t"), parse_trace(version_one, "t"));
}

TEST(TraceText, TakesAnyClassNameAndLeavesOutAbsentLengths) {
  EXPECT_EQ(
      parse_trace("jmemcheck-trace 1\nclass Node fields int\nget_field s0 Node.f0\nnew_multi_array s0 int[][] 1", ""),
      parse_trace("jmemcheck-trace 1\nclass C0 fields int\nget_field s0 C0.f0\nnew_multi_array s0 int[][] 1 - - -",
                  ""));
}

TEST(TraceText, NamesTheLineAndTheCauseOfARefusal) {
  const std::pair<std::string, std::string> cases[] = {
      {"\ncolect_full", "t.trace:3: unknown operation 'colect_full'; did you mean 'collect_full'?"},
      {"# one\rdrop s0\r\ndrop\r", "t.trace:4: the line ends where a slot should follow"},
      {"drop s64", "t.trace:2: expected a slot from s0 to s63, found 's64'"},
      {"drop", "t.trace:2: the line ends where a slot should follow"},
      {"drop s1 s2", "t.trace:2: unexpected 's2'"},
      {"new s0 C0", "t.trace:2: no class 'c0' is declared"},
      {"class A\nclass a", "t.trace:3: class 'a' is declared twice"},
      {"class A fields byte\nput_field s0 A.f0 128", "t.trace:3: expected a value of type byte, found '128'"},
      {"class A fields byte\nget_field s0 A.f1", "t.trace:3: there is no field 'a.f1'"},
      {"class A fields byte\nget_field_ref s0 s0 A.f0", "t.trace:3: this operation takes a reference field"},
      {"new_array s0 int 1", "t.trace:2: expected an array type"},
      {"new_array s0 int[] 2147483648", "t.trace:2: expected a number from -2147483648 to 2147483647"},
      {"set max_heap 1k", "t.trace:2: max_heap takes a size from 256k"},
      {"set max_heap 99999999999999999g", "t.trace:2: max_heap takes a size"},
      {"set max_heap 1m\nset max_heap 2m", "t.trace:3: max_heap is already set on line 2"},
      {"drop s0\nset max_heap 2m", "t.trace:3: a setting holds for the whole trace"},
      {"repeat 2 {\ndrop s0\n", "t.trace:2: this '{' is never closed"},
      {"}", "t.trace:2: this '}' closes no body"},
      {"repeat 100000 {\nrepeat 100000 {\n}\n}", "t.trace:3: a trace has at most 20000000 steps"},
      {"drop \x1b[2J", "t.trace:2: expected a slot from s0 to s63, found '?[2j'"},
  };
  for (const auto& [statements, message] : cases) {
    EXPECT_THAT(refusal_of(statements), StartsWith(message));
  }
}

TEST(TraceText, LimitsNesting) {
  std::string nested;
  for (std::size_t depth = 0; depth <= Trace::max_nesting; ++depth) {
    nested += "repeat 1 {\n";
  }
  EXPECT_THAT(refusal_of(nested), HasSubstr("bodies nest at most 8 deep"));
}

TEST(TraceText, RefusesOtherFilesAndLaterVersions) {
  EXPECT_THROW(parse_trace("", "t"), TraceError);
  EXPECT_THROW(parse_trace("drop s0", "t"), TraceError);
  EXPECT_THROW(parse_trace("jmemcheck-trace 2", "t"), TraceError);
  EXPECT_THROW(read_trace("/"), TraceError);
}

TEST(TraceText, SizesIgnoreLetterCase) {
  EXPECT_EQ(parse_size("64M"), 64 * mib);
  EXPECT_EQ(parse_size("64m"), 64 * mib);
  EXPECT_EQ(parse_size("m"), std::nullopt);
  EXPECT_EQ(parse_size("-1k"), std::nullopt);
}

TEST(Catalogue, HoldsEachIdOnceAndInOrder) {
  EXPECT_EQ(catalogue().size(), 103);
  EXPECT_EQ(std::ranges::adjacent_find(catalogue(), std::greater_equal{}, &CatalogueEntry::requirement),
            catalogue().end());
  for (const CatalogueEntry& entry : catalogue()) {
    EXPECT_EQ(Requirement::named(entry.requirement.id()), entry.requirement);
  }
}

TEST(OperationTable, HasDistinctNames) {
  std::set<std::string_view> names;
  for (const OperationInfo& info : operation_table()) {
    EXPECT_TRUE(names.insert(info.name).second) << info.name;
  }
}

}  // namespace
}  // namespace jmemcheck
