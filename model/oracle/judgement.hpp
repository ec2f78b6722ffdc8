// What the model concludes from one execution of one trace.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/contract/requirement.hpp"

namespace jmemcheck {

enum class Verdict : std::uint8_t { pass, fail, crash, timeout, unsupported, inconclusive };

std::string_view name_of(Verdict verdict);

struct Violation {
  // Two violations with the same signature are taken for the same fault.
  std::string signature() const { return requirement.id() + ' ' + symptom; }

  Requirement requirement;
  // A short, stable name for the way in which the requirement was broken, such as "wrong-value".
  std::string symptom;
  std::string summary;
  std::string expected;
  std::string observed;

  Verdict verdict = Verdict::fail;
  // The position in Trace::operations.
  std::size_t step = 0;
  // The target's state is no longer the model's, so nothing after this step was judged.
  bool ends_case = false;
};

struct Judgement {
  // In order of occurrence, each signature once.
  std::vector<Violation> violations;
  // Set where judging stopped early through no fault of the target.
  std::optional<std::string> abandoned_because;
};

// Adds up over many judgements.
struct Tally {
  std::uint64_t checks_of(Requirement requirement) const { return checks[requirement.index()]; }
  void add(const Tally& other);

  // For each requirement, how often it could have failed.
  std::array<std::uint64_t, Requirement::index_limit> checks{};
  // Observations judged. The later rounds of a loop do not count.
  std::uint64_t operations = 0;
};

}  // namespace jmemcheck
