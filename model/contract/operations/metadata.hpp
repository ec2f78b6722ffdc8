// Operations that use class metadata and compiled code in bulk, in loaders of their own.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// How many distinct long constants a class has beside what it needs.
using Constants = Number<0, 8192>;

// Defines up to `count` classes and keeps them, `per_loader` in each new loader. All extend one class with that many
// virtual methods, which makes a VM's method tables large. Observes how many it defined, also when it runs out of
// memory.
struct FillMetadata {
  static constexpr std::string_view name = "fill_metadata";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Count count;
  Constants constants;
  Number<0, 4096> inherited_methods;
  Number<1, int_max> per_loader;
};

// Lets go of all that `fill_metadata` has kept, loader by loader, and asks for a full collection.
struct ReleaseMetadata {
  static constexpr std::string_view name = "release_metadata";
  static constexpr CapabilitySet needs{Capability::class_loading};
};

// `count` times: defines the class L0 of classes.hpp in a new loader, uses it in every way, leaves an instance in its
// static variable, and drops it all. Observes how many rounds it completed, also when it runs out of memory.
struct ChurnLoaders {
  static constexpr std::string_view name = "churn_loaders";
  static constexpr CapabilitySet needs{Capability::class_loading};
  Count count;
  Constants constants;
};

// Offers one living loader the same unacceptable class `count` times. Observes how many rounds it completed, the
// Outcome of the first, and how many ended otherwise; all three also when it runs out of memory.
struct RejectDefinitions {
  static constexpr std::string_view name = "reject_definitions";
  static constexpr CapabilitySet needs{Capability::class_loading};
  enum Reason : std::uint8_t { defined_already, last_byte_missing, superclass_missing, wrong_name, reason_count };
  Count count;
  Constants constants;
  Number<0, reason_count - 1> reason;
};

// Defines classes with one long method each, which applies step() to its argument `steps` times. In each round it
// passes one value, 0 at first, through all of them. It makes `rounds` rounds, and more for as long as compiled code
// still grows. Observes the rounds made, the value, and the most bytes that the code cache has held.
struct HeatCode {
  static constexpr std::string_view name = "heat_code";
  static constexpr CapabilitySet needs{Capability::code_cache_limit};
  static constexpr int steps = 400;
  static constexpr int max_rounds = 100'000;
  static constexpr Word multiplier = 6364136223846793005;
  static constexpr Word increment = 1442695040888963407;
  static constexpr Word step(Word value) { return value * multiplier + increment; }
  Number<0, 256> classes;
  Number<0, max_rounds> rounds;
};

using MetadataOperations = OperationList<FillMetadata, ReleaseMetadata, ChurnLoaders, RejectDefinitions, HeatCode>;

}  // namespace jmemcheck::op
