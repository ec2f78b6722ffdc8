#include "properties/generators/dice.hpp"

#include <algorithm>

namespace jmemcheck::generators {

std::int64_t Dice::size_up_to(std::int64_t greatest) {
  const auto magnitudes = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(greatest)));
  const std::int64_t power = std::int64_t{1} << below(magnitudes + 1);
  const std::int64_t size = one_in(2) ? power + between(-2, 1) : between(power / 2, power);
  return std::clamp<std::int64_t>(size, 0, greatest);
}

Word Dice::value(Kind kind) {
  if (one_in(2)) {
    return canonical_value(kind, bits());
  }
  // For a float or a double these are the zeros, the least number above zero, a NaN and the infinities.
  const Word sign = Word{1} << (least_bits(kind) - 1);
  const Word infinity = kind == Kind::single ? 0x7f800000 : 0x7ff0000000000000;
  return canonical_value(kind, one_of<Word>({0, 1, ~Word{0}, sign, sign - 1, infinity, infinity | sign}));
}

}  // namespace jmemcheck::generators
