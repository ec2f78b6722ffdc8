#include "stress/scenarios/statements.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/contract/text/trace_text.hpp"

namespace jmemcheck::stress {
namespace {

// A VM may round a limit up by a few granules.
std::int64_t past(std::int64_t limit_bytes, const TargetTraits& traits) {
  return (limit_bytes + 4 * traits.heap_granule_bytes) * 5 / 4;
}

// No link of the ballast and no long constant takes less.
constexpr std::int64_t least_bytes = 8;

}  // namespace

std::string fill_heap(const TargetTraits& traits, std::int64_t heap_bytes, std::int64_t chunk_bytes) {
  return fmt::format("fill_heap {} {}\n", chunk_bytes,
                     past(heap_bytes, traits) / std::max(chunk_bytes, least_bytes) + 1);
}

std::string fill_metadata(const TargetTraits& traits, std::int64_t limit_bytes, std::int64_t per_loader) {
  constexpr std::int64_t constants = 512;
  return fmt::format("fill_metadata {} {} 0 {}\n", past(limit_bytes, traits) / least_bytes / constants, constants,
                     per_loader);
}

Setting metadata_setting(const TargetTraits& traits) {
  return traits.capabilities.has(Capability::permanent_generation) ? Setting::max_permanent : Setting::max_metaspace;
}

std::optional<Trace> trace_for(const TargetTraits& traits, const std::string& statements) {
  Trace trace = parse_trace(fmt::format("{} {}\n{}", trace_magic, trace_format_version, statements), "a scenario");
  CapabilitySet needs = trace.needs();
  for (const SettingInfo& info : setting_table()) {
    if (trace.settings.get(info.setting)) {
      needs.add(info.needs);
    }
  }
  return traits.capabilities.has(needs) ? std::optional(std::move(trace)) : std::nullopt;
}

}  // namespace jmemcheck::stress
