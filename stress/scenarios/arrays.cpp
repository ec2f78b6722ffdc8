// Array lengths at their limits. Each case runs cold, and again after warm-up on valid lengths.

#include <array>

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

constexpr std::array element_types{"boolean", "char", "int", "long", "Object"};

std::string cold_and_hot(const Programme& programme, const std::string& steps, const std::string& valid) {
  return Programme::heap_of(programme.small_heap_bytes()) + steps + warm_up(programme.traits, valid) + steps;
}

// Around the limits of the narrow types, around every power of two at which a size in bytes passes 31 or 32 bits, and
// at the greatest int.
std::vector<std::int64_t> edge_lengths() {
  std::vector<std::int64_t> lengths;
  for (const int power : {7, 8, 15, 16, 20, 24, 28, 29, 30}) {
    for (const std::int64_t offset : {-1, 0, 1}) {
      lengths.push_back((std::int64_t{1} << power) + offset);
    }
  }
  lengths.insert(lengths.end(), {int_max - 8, int_max - 2, int_max - 1, int_max, int_min, -1, 0});
  return lengths;
}

void sweep_array_length(Programme& programme) {
  for (const std::string type : element_types) {
    std::string steps;
    std::vector<Reading> readings;
    for (const std::int64_t length : edge_lengths()) {
      steps += fmt::format("new_array s0 {}[] {}\ninspect s0 1\ndrop s0\n", type, length);
      if (const auto elements = static_cast<double>(length); type == "long" && length > 0) {
        readings.push_back({{"Heap and collection", "Length of a long[]", "length asked for", elements,
                             "length granted", programme.small_heap_bytes()},
                            3 * readings.size(),
                            elements,
                            Reading::request});
      }
    }
    programme.add(cold_and_hot(programme, steps, fmt::format("new_array s0 {}[] 5\n", type)), std::move(readings));
  }
}

// Every combination of signs, in a heap that is dirty all over: an empty array has nothing but its header to clear.
void combine_dimensions(Programme& programme) {
  std::string steps = turn_over(programme.small_heap_bytes() / 2, 1000);
  std::string valid;
  const auto request = [&](const std::string& type_and_lengths) {
    steps += fmt::format("new_multi_array s0 {}\ninspect s0 16\ndrop s0\n", type_and_lengths);
  };
  for (const char* type : element_types) {
    for (const int first : {-1, 0, 2}) {
      for (const int second : {-1, 0, 3}) {
        request(fmt::format("{}[][] {} {}", type, first, second));
        for (const int third : {-1, 0, 2}) {
          request(fmt::format("{}[][][] {} {} {}", type, first, second, third));
        }
      }
    }
    request(fmt::format("{}[][] 0 {}", type, int_max));
    request(fmt::format("{}[][] {} 0", type, int_max));
    request(fmt::format("{}[][] 0 {}", type, int_min));
    valid += fmt::format("new_multi_array s0 {0}[][] 2 1\nnew_multi_array s0 {0}[][][] 1 1 1\n", type);
  }
  programme.add(cold_and_hot(programme, steps, valid));
}

// A compiler may remove an array that nothing uses, but not the checks of its length.
void discard_arrays_of_edge_lengths(Programme& programme) {
  std::string steps;
  for (const char* type : {"byte[]", "long[]", "Object[]"}) {
    for (const std::int64_t length : {-1, int_min, int_max}) {
      steps += fmt::format("discard_array {} {} {} {{\n}}\n", type, length, 2 * programme.traits.hot_rounds);
    }
  }
  programme.add(Programme::heap_of(programme.small_heap_bytes()) + steps);
}

}  // namespace

std::vector<Scenario> array_scenarios() {
  return {
      {sweep_array_length, {"ARR-01", "ARR-03", "HEAP-09", "HEAP-14"}},
      {combine_dimensions, {"ARR-01", "ARR-02"}},
      {discard_arrays_of_edge_lengths, {"ARR-01", "HEAP-13"}},
  };
}

}  // namespace jmemcheck::stress
