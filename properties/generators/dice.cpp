#include "properties/generators/dice.hpp"

#include <algorithm>
#include <array>

namespace jmemcheck::generators {

std::int64_t Dice::size_up_to(std::int64_t greatest) {
  const auto magnitudes = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(greatest)));
  const std::int64_t power = std::int64_t{1} << below(magnitudes + 1);
  // An index has no branch to mispredict.
  const std::array<std::array<std::int64_t, 2>, 2> ranges{{{power - 2, power + 1}, {power / 2, power}}};
  const auto [least, most] = ranges[below(2)];
  return std::clamp<std::int64_t>(between(least, most), 0, greatest);
}

Word Dice::value(Kind kind) {
  const std::int64_t choice = below(2);
  const Word any = Dice(*this).bits();
  // For a float or a double these are the zeros, the least number above zero, a NaN and the infinities.
  const Word sign = Word{1} << (least_bits(kind) - 1);
  const Word infinity = kind == Kind::single ? 0x7f800000 : 0x7ff0000000000000;
  const std::array choices{any, one_of<Word>({0, 1, ~Word{0}, sign, sign - 1, infinity, infinity | sign})};
  return canonical_value(kind, choices[choice]);
}

}  // namespace jmemcheck::generators
