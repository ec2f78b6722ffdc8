// Lets a test play the target: it gives a trace as text and the observations as a list.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "model/contract/text/trace_text.hpp"
#include "model/oracle/oracle.hpp"

namespace jmemcheck::testing {

struct Reply {
  // The same, with evidence of a collection.
  Reply collected() const { return {outcome, values, text, true}; }

  Outcome outcome = Outcome::ok;
  std::vector<Word> values;
  std::string text;
  bool after_collection = false;
};

template <class... Values>
Reply ok(Values... values) {
  return {Outcome::ok, {static_cast<Word>(values)...}};
}

template <class... Values>
Reply thrown(Outcome outcome, Values... values) {
  return {outcome, {static_cast<Word>(values)...}, outcome == Outcome::out_of_memory ? "Java heap space" : ""};
}

inline Word instance(int class_index, int slot = ReferenceView::no_slot) {
  return ReferenceView{Type::of_class(class_index), 0, slot}.encode();
}

inline Word array(Kind base, std::int32_t length, int slot = ReferenceView::no_slot, int dimensions = 1) {
  return ReferenceView{Type::array_of(base, dimensions), length, slot}.encode();
}

inline Word foreign_in(int slot = ReferenceView::no_slot) { return ReferenceView{foreign_type, 0, slot}.encode(); }

struct Judged {
  std::uint64_t checks(Requirement requirement) const { return tally.checks_of(requirement); }

  // Such as "HEAP-02 wrong-value", or "" for none.
  std::string signatures() const {
    std::string all;
    for (const Violation& violation : judgement.violations) {
      all += (all.empty() ? "" : ", ") + violation.signature();
    }
    return all;
  }

  Judgement judgement;
  Tally tally;
};

inline TargetTraits traits_with_every_capability() {
  TargetTraits traits;
  for (int code = 0; code <= static_cast<int>(Capability::hotspot); ++code) {
    traits.capabilities.add(static_cast<Capability>(code));
  }
  return traits;
}

// `statements` is a trace without its first line.
inline Judged judge_script(const std::string& statements, const std::vector<Reply>& replies,
                           Ending ending = Ending::completed,
                           const TargetTraits& traits = traits_with_every_capability(), std::string_view output = "") {
  std::vector<Word> stream;
  for (const Reply& reply : replies) {
    const RecordHeader header{reply.outcome, reply.after_collection, static_cast<std::uint16_t>(reply.text.size()),
                              static_cast<std::uint32_t>(reply.values.size())};
    const std::size_t start = stream.size();
    stream.push_back(header.encode());
    stream.insert(stream.end(), reply.values.begin(), reply.values.end());
    stream.resize(start + header.record_words());
    reply.text.copy(reinterpret_cast<char*>(stream.data() + start + 1 + reply.values.size()), reply.text.size());
  }
  Judged judged;
  judged.judgement = model::judge(parse_trace("jmemcheck-trace 1\n" + statements, "script"), traits,
                                  {stream, ending, "stopped", output}, judged.tally);
  // ci/tests/test_coverage.py reads these. A crash or a garbled reply would fail any requirement, so it shows nothing.
  for (const Violation& violation : judged.judgement.violations) {
    if (violation.verdict == Verdict::fail && violation.symptom != "malformed-reply") {
      ::testing::Test::RecordProperty(violation.requirement.id(), violation.symptom);
    }
  }
  return judged;
}

}  // namespace jmemcheck::testing
