// Turns a release and a command line into a VmLayout, as HotSpot's argument processing does.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <map>
#include <stdexcept>
#include <string_view>

#include "model/layout/vm_layout.hpp"

namespace jmemcheck::layout {
namespace {

enum class Form { on_off, number };

struct LayoutFlag {
  std::string_view name;
  Form form;
  std::uint64_t default_value;
  int since_release = VmLayout::oldest_release;
  bool is_modelled = true;  // otherwise only the default value is accepted
};

constexpr LayoutFlag layout_flags[] = {
    {"UseCompressedOops", Form::on_off, 1},
    {"UseCompressedClassPointers", Form::on_off, 1, 8},
    {"UseCompactObjectHeaders", Form::on_off, 0, 24},
    {"ObjectAlignmentInBytes", Form::number, 8},
    {"MaxHeapSize", Form::number, 0},
    {"UseZGC", Form::on_off, 0, 11},
    {"EnableContended", Form::on_off, 1, 8},
    {"RestrictContended", Form::on_off, 1, 8},
    {"ContendedPaddingWidth", Form::number, 128, 8},
    {"CompactFields", Form::on_off, 1, 7, false},
    {"FieldsAllocationStyle", Form::number, 1, 7, false},
    {"UseEmptySlotsInSupers", Form::on_off, 1, 15, false},
    {"UseNewFieldLayout", Form::on_off, 1, 15, false},
};

using FlagValues = std::map<std::string_view, std::uint64_t>;

[[noreturn]] void refuse(std::string_view flag, std::string_view reason) {
  throw std::invalid_argument(fmt::format("{}: {}", flag, reason));
}

// A number with an optional k, m, g or t.
std::uint64_t parse_size(std::string_view text, std::string_view flag) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const std::string_view suffix = text.substr(end - text.data());
  const std::size_t unit =
      suffix.size() == 1
          ? std::string_view("kmgt").find(static_cast<char>(std::tolower(static_cast<unsigned char>(suffix[0])))) + 1
          : 0;
  if (error != std::errc() || (!suffix.empty() && unit == 0) || std::bit_width(value) + 10 * unit > 64) {
    refuse(flag, "the value is not a number");
  }
  return value << (10 * unit);
}

// Returns whether the flag bears on layout.
bool apply(std::string_view flag, int release, FlagValues& values) {
  if (flag.starts_with("-Xmx")) {
    values["MaxHeapSize"] = parse_size(flag.substr(4), flag);
    return true;
  }
  if (!flag.starts_with('-')) refuse(flag, "not a VM flag; write it as for java, such as -XX:-UseCompressedOops");
  if (!flag.starts_with("-XX:")) return false;
  const std::string_view setting = flag.substr(4);
  const bool has_sign = setting.starts_with('+') || setting.starts_with('-');
  const std::size_t equals = setting.find('=');
  const std::string_view name = setting.substr(0, equals).substr(has_sign ? 1 : 0);
  const LayoutFlag* known = std::ranges::find(layout_flags, name, &LayoutFlag::name);
  if (known == std::end(layout_flags)) return false;

  if (release < known->since_release) refuse(flag, fmt::format("needs JDK {} or later", known->since_release));
  const bool is_on_off = known->form == Form::on_off;
  if (has_sign != is_on_off || (equals == std::string_view::npos) != is_on_off) {
    refuse(flag,
           is_on_off ? fmt::format("write -XX:+{0} or -XX:-{0}", name) : fmt::format("write -XX:{}=NUMBER", name));
  }
  const std::uint64_t value = is_on_off ? setting[0] == '+' : parse_size(setting.substr(equals + 1), flag);
  if (!known->is_modelled && value != known->default_value) refuse(flag, "this layout is not modelled");
  if (name == "ObjectAlignmentInBytes" && (value < 8 || value > 256 || !std::has_single_bit(value))) {
    refuse(flag, "the alignment must be a power of two from 8 to 256");
  }
  if (name == "ContendedPaddingWidth" && (value > 8192 || value % 8 != 0)) {
    refuse(flag, "the width must be a multiple of 8, up to 8192");
  }
  values[known->name] = value;
  return true;
}

}  // namespace

VmLayout hotspot_layout(int release, std::span<const std::string> flags, std::vector<std::string>* ignored_flags) {
  if (release < VmLayout::oldest_release || release > VmLayout::newest_release) {
    throw std::invalid_argument(fmt::format("the layout of JDK {} is not modelled: releases {} to {} are", release,
                                            VmLayout::oldest_release, VmLayout::newest_release));
  }
  FlagValues values;
  for (const LayoutFlag& flag : layout_flags) values[flag.name] = flag.default_value;
  for (const std::string& flag : flags) {
    if (!apply(flag, release, values) && ignored_flags != nullptr) ignored_flags->push_back(flag);
  }
  const auto is_on = [&](std::string_view name) { return values.at(name) != 0; };

  VmLayout vm{.release = release};
  vm.alignment_bytes = values.at("ObjectAlignmentInBytes");
  // A compressed reference counts units of the alignment in 32 bits, and the heap must leave room for the null page.
  const bool heap_is_in_reach = values.at("MaxHeapSize") < std::uint64_t{vm.alignment_bytes} << 32;
  const bool compressed_references = is_on("UseCompressedOops") && !is_on("UseZGC") && heap_is_in_reach;
  const bool compressed_classes = is_on("UseCompressedClassPointers") && (compressed_references || release >= 15);
  vm.reference_bytes = compressed_references ? 4 : 8;
  vm.class_pointer_bytes = !compressed_classes ? 8 : is_on("UseCompactObjectHeaders") ? 0 : 4;
  vm.enable_contended = is_on("EnableContended") && release >= 8;
  vm.restrict_contended = is_on("RestrictContended");
  vm.contended_padding_bytes = values.at("ContendedPaddingWidth");
  return vm;
}

}  // namespace jmemcheck::layout
