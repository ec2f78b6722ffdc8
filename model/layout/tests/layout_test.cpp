#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>

#include "model/layout/class_layout.hpp"

namespace jmemcheck::layout {
namespace {

using Numbers = std::vector<std::uint64_t>;
using Words = std::vector<std::string>;

template <class Item>
std::vector<Item> rest_of(std::istream& line) {
  return {std::istream_iterator<Item>(line), {}};
}

Words comma_list(std::istream& line) {
  std::string list;
  line >> list;
  std::ranges::replace(list, ',', ' ');
  std::istringstream words(list);
  return rest_of<std::string>(words);
}

Numbers offsets_and_sizes(const VmLayout& vm, const Words& classes) {
  std::vector<ClassShape> chain;
  for (const std::string& letters : classes) {
    chain.emplace_back();
    for (const char letter : letters == "-" ? "" : letters) chain.back().fields.push_back({basic_type(letter)});
  }
  Numbers numbers;
  for (const ClassLayout& layout : lay_out_chain(vm, chain)) {
    numbers.insert(numbers.end(), layout.offsets_bytes.begin(), layout.offsets_bytes.end());
    numbers.push_back(layout.size_bytes);
  }
  return numbers;
}

TEST(Layout, ReproducesEveryMeasurement) {
  std::ifstream file(MEASURED_LAYOUTS);
  std::map<std::string, VmLayout> vms;
  Numbers lengths;
  Words shape;
  int arrays_checked = 0;
  int shapes_checked = 0;
  for (std::string text; std::getline(file, text);) {
    SCOPED_TRACE(text);
    std::istringstream line(text);
    std::string kind;
    line >> kind;
    if (kind == "vm") {
      std::string name;
      int release = 0;
      line >> name >> release;
      vms[name] = hotspot_layout(release, rest_of<std::string>(line));
    } else if (kind == "lengths") {
      lengths = rest_of<std::uint64_t>(line);
    } else if (kind == "shape") {
      shape = rest_of<std::string>(line);
    } else if (kind == "on") {
      const Words names = comma_list(line);
      const Numbers measured = rest_of<std::uint64_t>(line);
      for (const std::string& name : names) EXPECT_EQ(offsets_and_sizes(vms.at(name), shape), measured) << name;
      shapes_checked += static_cast<int>(names.size());
    } else if (kind == "array") {
      const Words names = comma_list(line);
      std::string letters;
      line >> letters;
      const Numbers measured = rest_of<std::uint64_t>(line);
      for (const std::string& name : names) {
        for (const char letter : letters) {
          const VmLayout& vm = vms.at(name);
          Numbers modelled{vm.array_base_bytes(basic_type(letter)), vm.size_bytes(basic_type(letter))};
          for (const std::uint64_t length : lengths)
            modelled.push_back(vm.array_size_bytes(basic_type(letter), length));
          EXPECT_EQ(modelled, measured) << name << ' ' << letter;
          ++arrays_checked;
        }
      }
    }
  }
  EXPECT_EQ(shapes_checked, 64 * 11);
  EXPECT_EQ(arrays_checked, 9 * 11);
}

Numbers header_and_reference(int release, const Words& flags) {
  const VmLayout vm = hotspot_layout(release, flags);
  return {vm.header_bytes(), vm.reference_bytes};
}

TEST(LayoutFlags, DependOnEachOther) {
  EXPECT_EQ(header_and_reference(17, {"-Xmx31g"}), (Numbers{12, 4}));
  EXPECT_EQ(header_and_reference(17, {"-Xmx32G"}), (Numbers{12, 8}));
  EXPECT_EQ(header_and_reference(11, {"-XX:MaxHeapSize=32g"}), (Numbers{16, 8}));
  EXPECT_EQ(header_and_reference(17, {"-Xmx32g", "-XX:ObjectAlignmentInBytes=16"}), (Numbers{12, 4}));
  EXPECT_EQ(header_and_reference(21, {"-XX:+UseZGC"}), (Numbers{12, 8}));
  EXPECT_EQ(header_and_reference(21, {"-XX:-UseCompressedOops", "-XX:+UseCompressedOops"}), (Numbers{12, 4}));
  EXPECT_EQ(header_and_reference(25, {"-XX:+UseCompactObjectHeaders", "-XX:-UseCompressedClassPointers"}),
            (Numbers{16, 4}));
}

TEST(LayoutFlags, OthersAreReportedAsIgnored) {
  Words ignored;
  hotspot_layout(17, Words{"-Xss1m", "-Xmx1g", "-XX:+UseG1GC"}, &ignored);
  EXPECT_THAT(ignored, testing::ElementsAre("-Xss1m", "-XX:+UseG1GC"));
}

TEST(LayoutFlags, WrongOnesAreRefused) {
  for (const char* flag :
       {"-XX:+UseCompactObjectHeaders", "-XX:ObjectAlignmentInBytes=12", "-XX:ObjectAlignmentInBytes",
        "-XX:UseCompressedOops=false", "-Xmx", "-Xmx1x", "-Xmx99999999999t", "UseCompressedOops",
        "-XX:-UseEmptySlotsInSupers", "-XX:ContendedPaddingWidth=7"}) {
    EXPECT_THROW(hotspot_layout(17, Words{flag}), std::invalid_argument) << flag;
  }
  EXPECT_THROW(hotspot_layout(6), std::invalid_argument);
  EXPECT_THROW(hotspot_layout(26), std::invalid_argument);
}

}  // namespace
}  // namespace jmemcheck::layout
