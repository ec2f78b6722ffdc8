#include <set>

#include "sut/targets/jvm/driver/trials.hpp"
#include "sut/targets/jvm/tests/running.hpp"

namespace jmemcheck {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

// Lines of the form "operation => expected record"; the others have an empty record, or none if they are no operation.
void expect_records(const Target& target, const std::string& classes, const std::string& script) {
  std::string text = classes + "\n";
  std::vector<std::pair<std::string, std::string>> expected;
  std::istringstream lines(script);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    const std::size_t arrow = line.find(" => ");
    expected.emplace_back(line.substr(0, arrow), arrow == std::string::npos ? "" : line.substr(arrow + 4));
    text += expected.back().first + "\n";
  }
  const Result result = run_one(target, text);
  ASSERT_EQ(result.records.size(), expected.size()) << result.cause << result.output;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(result.records[i], expected[i].second) << expected[i].first << " " << result.texts[i];
  }
}

TEST(JvmOperations, OnInstances) {
  expect_records(*open_jvm_target({}),
                 "class C0 fields boolean byte char short int long float double Object\n"
                 "class C1 extends C0 cloneable fields Object int\nclass C2",
                 R"(new s1 C1 => C1
      inspect s1 1 => 0 0 0 0 0 0 0 0 0 0 0
      put_field s1 C0.f0 true
      put_field s1 C0.f1 -128
      put_field s1 C0.f2 65535
      put_field s1 C0.f3 -32768
      put_field s1 C0.f4 -5
      put_field s1 C0.f5 -9223372036854775808
      put_field s1 C0.f6 -2.0
      put_field s1 C0.f7 2.0
      put_field_ref s1 C1.f0 s1
      get_field s1 C0.f1 => -128
      get_field s1 C1.f1 => 0
      clone s0 s1 => C1
      inspect s0 9 => 1 -128 65535 -32768 -5 -9223372036854775808 3221225472 4611686018427387904 0 C1@s1 0
      get_field_ref s0 s0 C1.f0 => C1@s1
      get_field_ref s2 s0 C1.f0 => C1@s0
      new s3 C0 => C0
      get_field s3 C1.f1 => inapplicable
      put_field_ref s9 C0.f8 s1 => inapplicable
      clone s4 s3 => CloneNotSupportedException
      clone s4 s9 => inapplicable
      identity_hash s9 => inapplicable
      new s5 C2 => C2
      inspect s5 1
      move s6 s5
      grow_list s6 C1.f0 3 => 3
      follow s7 s6 C1.f0 2 => 2 C1
      follow s7 s6 C1.f0 9 => 3 C2@s5
      drop s6
      follow s7 s6 C1.f0 9 => 0 0)");
}

TEST(JvmOperations, OnArrays) {
  expect_records(*open_jvm_target({}), "class C0 fields int", R"(new_array s0 short[] 10 => short[]:10
      fill_array s0 short 2 3 -7
      put_element s0 short 9 1
      get_element s0 short 4 => -7
      get_element s0 char 4 => inapplicable
      get_element s0 short 10 => inapplicable
      fill_array s0 short 2147483647 2147483647 1 => inapplicable
      array_copy s0 2 s0 4 3
      clone s1 s0 => short[]:10
      inspect s1 1 => 2 0 5 -7 2 0 1 1
      new_array s2 Object[] 4 => Object[]:4
      array_copy s0 0 s2 0 0 => inapplicable
      populate s2 1 2 C0 => 2
      put_element_ref s2 3 s0
      inspect s2 2 => 1 0 1 C0 1 C0 1 short[]:10@s0 0
      new_multi_array s3 short[][][] 2 1 - - => short[][][]:2
      inspect s3 9 => 1 short[][]:1 1 short[][]:1 1 0 1 0
      get_element_ref s4 s3 1 => short[][]:1
      put_element_ref s4 0 s0
      put_element_ref s3 0 s0 => inapplicable
      populate s3 0 1 C0 => inapplicable
      new_multi_array s5 int[] 1 -1 - - => int[]:1
      new_multi_array s5 int[][] 0 -1 - - => NegativeArraySizeException
      new_multi_array s5 Object[][][][][][][][] 1 1 1 1 => Object[][][][][][][][]:1
      new_array s5 double[][] -1 => NegativeArraySizeException
      new_array s5 long[] 2147483647 => OutOfMemoryError
      churn float[] 100 1000 => 1000 0
      churn Object[] 100 1000 => 1000 0
      churn C0 0 1000 => 1000 0
      churn long[] 100000000 2 => OutOfMemoryError 0 0
      fill_heap 10 128 => 128
      fill_heap 0 2 => 2
      release_ballast => 130 1280 16258)");
}

TEST(JvmOperations, NoticeCollections) {
  const Result result = run_one(*open_jvm_target({}),
                                "class C0\nnew s0 C0\nidentity_hash s0\ncollect_young\ndrop s1\ncollect_full\n"
                                "identity_hash s0");
  EXPECT_THAT(result.collected, ElementsAre(false, false, true, false, true, false));
  EXPECT_EQ(result.records.at(1), result.records.at(5));
}

TEST(JvmOperations, GoOnWhileTheHeapIsFull) {
  const Trace trace = trace_of(R"(class C0 fields double Object
      class C1 extends C0 fields float
      new s0 C1
      new_array s1 float[] 3
      fill_heap 4000 100000
      fill_heap 0 10000000
      put_field s0 C1.f0 1.0
      put_field_ref s0 C0.f1 s1
      array_copy s1 0 s1 1 2
      collect_young
      identity_hash s1
      inspect s0 5
      release_ballast
      new_array s2 byte[] 1000000
      fill_heap 4000 100000)");
  for (const Result& result : run_all(*open_jvm_target({}), {trace, trace})) {
    EXPECT_THAT(result.records, ElementsAre("C1", "float[]:3", MatchesRegex("OutOfMemoryError [23][0-9]{3}"),
                                            HasSubstr("OutOfMemoryError"), "", "", "", "", MatchesRegex("[0-9]+"),
                                            "0 float[]:3@s1 1065353216", MatchesRegex("[0-9]+ [0-9]+ [0-9]+"),
                                            "byte[]:1000000", HasSubstr("OutOfMemoryError")));
    EXPECT_EQ(result.texts.at(2), "Java heap space");
  }
}

TEST(JvmOperations, KeepNothingAliveThatTheTraceDropped) {
  const Result result = run_one(*open_jvm_target({}), R"(repeat 3 {
      new_array s0 Object[] 1
      new_array s1 byte[] 9000000
      put_element_ref s0 0 s1
      drop s1
      inspect s0 2
      drop s0
      churn byte[] 9000000 1
      })");
  EXPECT_EQ(result.records.size(), 21);
  EXPECT_THAT(result.texts, Each(""));
}

TEST(JvmOperations, StreamTracesLargerThanTheHeap) {
  Trace trace = trace_of("class C0 fields long\nnew s0 C0\nrepeat 2 {\nput_field s0 C0.f0 -1\n}\nget_field s0 C0.f0");
  constexpr std::size_t added = 1'000'000;
  trace.operations.insert(trace.operations.begin() + 2, added, trace.operations[2]);
  trace.operations[1].body_size += added;
  const Result result = run_all(*open_jvm_target({}), {trace}).at(0);
  EXPECT_EQ(result.records.size(), 2 * added + 4);
  EXPECT_EQ(result.records.back(), "-1");
}

TEST(JvmOperations, TakeTheLargestClasses) {
  Trace trace = trace_of("class C0\nnew s0 C0\ninspect s0 1");
  trace.classes.assign(Trace::max_classes, {.fields = std::vector(Trace::max_own_fields, Kind::single)});
  for (std::size_t i = 1; i < Trace::max_classes; ++i) {
    trace.classes[i].superclass = i - 1;
  }
  trace.operations[0].operands[1] = Type::of_class(Trace::max_classes - 1).code();
  const Result result = run_all(*open_jvm_target({}), {trace}).at(0);
  EXPECT_EQ(std::ranges::count(result.records.at(1), '0'), Trace::max_classes * Trace::max_own_fields);
}

TEST(JvmOperations, AreAllRehearsed) {
  std::set<std::string_view> rehearsed{"collect_young", "collect_full"};
  CapabilitySet tried;
  for (const Trace& trial : jvm::trials()) {
    tried.add(trial.needs());
    for (const Operation& operation : trial.operations) {
      rehearsed.insert(operation.info().name);
    }
  }
  for (const OperationInfo& info : operation_table()) {
    EXPECT_EQ(rehearsed.contains(info.name), tried.has(info.needs)) << info.name;
  }
}

}  // namespace
}  // namespace jmemcheck
