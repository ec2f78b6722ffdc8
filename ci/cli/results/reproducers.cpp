#include "ci/cli/results/reproducers.hpp"

#include <fmt/core.h>

#include "model/oracle/explanation.hpp"
#include "sut/targets/process/interruption.hpp"

namespace jmemcheck::cli {

void add_reproducers(const Target& target, TargetResult& result) {
  const ProgressLine progress;
  for (const RequirementResult& requirement : result.requirements) {
    for (const Counterexample& example : requirement.counterexamples) {
      throw_if_interrupted();
      progress.show(fmt::format("{}: trying a reproducer of {}", result.name, requirement.requirement.id()));
      const auto explain = [&] {
        if (!example.observations) {
          throw std::length_error("the trace has too many observations");
        }
        return model::explain(example.trace, target.description().traits, *example.observations, example.violation);
      };
      if (std::optional<Reproducer> reproducer = target.reproduce(example.trace, explain)) {
        result.reproducers.emplace(example.violation.signature(), std::move(*reproducer));
      }
    }
  }
}

}  // namespace jmemcheck::cli
