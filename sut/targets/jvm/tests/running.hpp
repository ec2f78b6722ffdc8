// Runs traces given as text, and shows what comes back as text.
#pragma once

#include <gmock/gmock.h>

#include <fstream>

#include "model/contract/text/trace_text.hpp"
#include "sut/targets/jvm/jvm_target.hpp"
#include "sut/targets/process/temporary_directory.hpp"

namespace jmemcheck {

struct Result {
  // One line for each record: the outcome unless it is ok, then the values. A reference shows as "int[]:5@s3".
  std::vector<std::string> records;
  std::vector<bool> collected;
  std::vector<std::string> texts;
  Ending ending;
  std::string cause;
  std::string output;
};

inline std::string show_word(Word word) {
  const ReferenceView view = ReferenceView::decode(word);
  if (view.type.code() < object_array.code() - primitive_kind_count || view.type.code() > 0x1ff || word >> 56 != 0) {
    return std::to_string(static_cast<std::int64_t>(word));
  }
  return name_of(view.type) + (view.type.is_array() ? ":" + std::to_string(view.length) : "") +
         (view.slot == ReferenceView::no_slot ? "" : "@s" + std::to_string(view.slot));
}

inline Trace trace_of(const std::string& text) {
  return parse_trace("jmemcheck-trace 1\nset max_heap 16m\n" + text, "test");
}

inline std::vector<Result> run_all(const Target& target, const std::vector<Trace>& traces) {
  std::vector<Result> results;
  target.execute(traces, [&](std::size_t index, const Execution& execution) {
    EXPECT_EQ(index, results.size());
    Result result{
        .ending = execution.ending, .cause = std::string(execution.cause), .output = std::string(execution.output)};
    std::span<const Word> stream = execution.observations;
    while (const std::optional<Observation> seen = take_observation(stream)) {
      std::string line(seen->outcome == Outcome::ok ? "" : name_of(seen->outcome));
      for (const Word value : seen->values) {
        line.append(line.empty() ? "" : " ").append(show_word(value));
      }
      result.records.push_back(line);
      result.collected.push_back(seen->collected);
      result.texts.emplace_back(seen->text);
    }
    EXPECT_TRUE(stream.empty());
    results.push_back(std::move(result));
  });
  EXPECT_EQ(results.size(), traces.size());
  return results;
}

inline Result run_one(const Target& target, const std::string& text) { return run_all(target, {trace_of(text)}).at(0); }

// A shell script as the launcher. `$here` is its folder.
class MockLauncher {
 public:
  explicit MockLauncher(const std::string& script) {
    std::ofstream(folder() / "launcher") << "here=$(dirname \"$0\")\n" << script << '\n';
  }

  const std::filesystem::path& folder() const { return folder_.path(); }
  JvmOptions options(Deadlines deadlines = {}) const {
    return {.launcher = {"sh", folder() / "launcher"}, .deadlines = deadlines};
  }

 private:
  TemporaryDirectory folder_;
};

}  // namespace jmemcheck
