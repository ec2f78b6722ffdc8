#include "model/oracle/judgement.hpp"

namespace jmemcheck {

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 6> names{"pass", "fail", "crash", "timeout", "unsupported", "inconclusive"};
  return names.at(static_cast<std::size_t>(verdict));
}

void Tally::add(const Tally& other) {
  for (std::size_t i = 0; i < checks.size(); ++i) {
    checks[i] += other.checks[i];
  }
  operations += other.operations;
}

}  // namespace jmemcheck
