#include "stress/scenarios/statements.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/contract/operations/threads.hpp"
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

std::string fill_heap_to_the_brim(const TargetTraits& traits, std::int64_t heap_bytes) {
  return fill_heap(traits, heap_bytes, heap_bytes / 256) + fill_heap(traits, heap_bytes, 256) +
         fill_heap(traits, heap_bytes, 0);
}

std::string turn_over(std::int64_t heap_bytes, std::int64_t chunk_bytes) {
  return fmt::format("churn byte[] {} {}\n", chunk_bytes, 3 * heap_bytes / chunk_bytes);
}

std::string warm_up(const TargetTraits& traits, const std::string& round, std::int64_t calls) {
  return fmt::format("repeat {} {{\n{}}}\n", (traits.hot_rounds + calls - 1) / calls, round);
}

// The counts last a JVM for about a second, which bounds what a company costs beside a slow body.
std::vector<std::string> companies(const TargetTraits& traits, generators::Dice& dice) {
  std::vector<std::string> all;
  const auto add = [&]<class Op>(const Op& company) {
    if (traits.capabilities.has(Op::needs)) {
      all.push_back(
          fmt::format("{} {} {} {}", Op::name, company.threads.value, company.length.value, company.count.value));
    }
  };
  add(op::WithCompany{{2}, {dice.between(8, 200)}, {300'000}});
  add(op::WithLoadingCompany{{2}, {dice.between(1, 256)}, {1000}});
  add(op::WithInterningCompany{{2}, {dice.between(1, 200)}, {100'000}});
  add(op::WithNativeCompany{{3}, {traits.least_heap_bytes / dice.between(512, 1024)}, {500}});
  return all;
}

std::int64_t least_metadata_limit(const TargetTraits& traits) {
  return std::max(4 * mib, 2 * traits.own_metadata_bytes);
}

std::string limit_metadata(const TargetTraits& traits, std::int64_t limit_bytes) {
  return fmt::format("set {} {}\n", setting_table()[static_cast<std::size_t>(metadata_setting(traits))].name,
                     limit_bytes);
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
