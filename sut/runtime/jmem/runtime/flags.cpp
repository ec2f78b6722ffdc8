#include "jmem/runtime/flags.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>

namespace jmem {
namespace {

struct SizeFlag {
  std::string_view prefix;
  void (*apply)(Config&, std::size_t size_bytes);
  std::optional<MetadataForm> form;
  bool takes_zero = false;  // in most fields it would ask for the default, which is not what the flag says
};

template <auto Member>
void assign(Config& config, std::size_t size_bytes) {
  config.*Member = size_bytes;
}

constexpr SizeFlag kFlags[] = {
    {"-Xms", assign<&Config::initial_heap_bytes>, {}, true},
    {"-Xmx", assign<&Config::max_heap_bytes>},
    {"-Xmn", assign<&Config::young_bytes>},
    {"-Xss", [](Config& config, std::size_t size_bytes) { config.stacks.limit_bytes = size_bytes; }},
    {"-XX:MaxMetaspaceSize=", assign<&Config::max_metaspace_bytes>, MetadataForm::kMetaspace},
    {"-XX:CompressedClassSpaceSize=", assign<&Config::class_space_bytes>, MetadataForm::kMetaspace},
    {"-XX:MaxPermSize=", assign<&Config::max_perm_bytes>, MetadataForm::kPermanentGeneration},
    {"-XX:ReservedCodeCacheSize=", assign<&Config::code_cache_bytes>},
    {"-XX:MaxDirectMemorySize=", assign<&Config::max_direct_bytes>, {}, true},
};

constexpr std::string_view kDumpOn = "-XX:+HeapDumpOnOutOfMemoryError";
constexpr std::string_view kDumpOff = "-XX:-HeapDumpOnOutOfMemoryError";
constexpr std::string_view kDumpPath = "-XX:HeapDumpPath=";

std::optional<std::size_t> parse_size(std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view unit(end, text.data() + text.size());
  if (error != std::errc() || unit.size() > 1) return std::nullopt;
  if (unit.empty()) return number;
  const std::size_t letter = std::string_view("kKmMgGtT").find(unit);
  if (letter == std::string_view::npos) return std::nullopt;
  const std::size_t shift = 10 * (letter / 2 + 1);
  if (number > std::numeric_limits<std::size_t>::max() >> shift) return std::nullopt;
  return number << shift;
}

std::string known_flags() {
  std::string list;
  for (const SizeFlag& known : kFlags) list += fmt::format("{}{}SIZE", list.empty() ? "" : ", ", known.prefix);
  return fmt::format("{}, {} and {}PATH", list, kDumpOn, kDumpPath);
}

// Returns whether the flag is about heap dumps.
bool apply_dump_flag(Config& config, std::string_view flag) {
  if (flag.starts_with(kDumpPath)) {
    config.heap_dump_path = flag.substr(kDumpPath.size());
    return true;
  }
  if (flag != kDumpOn && flag != kDumpOff) return false;
  config.dump_heap_on_exhaustion = flag == kDumpOn;
  return true;
}

}  // namespace

Result<Config, std::string> with_flags(Config base, std::span<const std::string_view> flags) {
  std::string_view chose_form;
  for (const std::string_view flag : flags) {
    if (apply_dump_flag(base, flag)) continue;
    const auto* const known =
        std::ranges::find_if(kFlags, [&](const SizeFlag& f) { return flag.starts_with(f.prefix); });
    if (known == std::end(kFlags)) return fmt::format("'{}' is not one of the flags {}", flag, known_flags());
    const std::optional<std::size_t> size_bytes = parse_size(flag.substr(known->prefix.size()));
    if (!size_bytes) return fmt::format("'{}' needs a size such as 65536, 512k, 64m or 2g", flag);
    if (*size_bytes == 0 && !known->takes_zero) return fmt::format("'{}' needs a size above 0", flag);
    if (known->form) {
      if (!chose_form.empty() && base.metadata_form != *known->form) {
        return fmt::format("'{}' and '{}' limit different forms of the method area", chose_form, flag);
      }
      chose_form = flag;
      base.metadata_form = *known->form;
    }
    known->apply(base, *size_bytes);
  }
  if (const auto resolved = base.resolved(); !resolved.ok()) return resolved.error();
  return base;
}

}  // namespace jmem
