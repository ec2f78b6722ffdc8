// The fast random source that expands one RapidCheck draw into a whole trace. It uses no distribution of the standard
// library, because those differ between implementations and a seed must give the same trace everywhere.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

#include "model/contract/types.hpp"

namespace jmemcheck::generators {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  // SplitMix64.
  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }

  // From 0 to bound - 1. Requires a positive bound.
  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(static_cast<__uint128_t>(bits()) * static_cast<std::uint64_t>(bound) >> 64);
  }
  std::int64_t between(std::int64_t least, std::int64_t greatest) { return least + below(greatest - least + 1); }
  bool one_in(std::int64_t n) { return below(n) == 0; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<std::int64_t>(choices.size()))];
  }

  // From 0 to `greatest`. Every order of magnitude is as likely as any other, and half of the results lie next to a
  // power of two.
  std::int64_t size_up_to(std::int64_t greatest);

  // From 0 to `greatest`, and often at one of the ends.
  std::int64_t position_up_to(std::int64_t greatest) {
    const std::int64_t choice = below(8);
    return choice == 0 ? 0 : choice == 1 ? greatest : below(greatest + 1);
  }

  Kind primitive_kind() { return static_cast<Kind>(below(primitive_kind_count)); }

  // In canonical form, and half of the time an extreme of the kind.
  Word value(Kind kind);

 private:
  std::uint64_t state_;
};

}  // namespace jmemcheck::generators
