// Metaspace, class space, the permanent generation and direct memory at their limits.

#include "model/contract/operations/metadata.hpp"
#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

constexpr const char* method_area = "Method area and classes";

// Twice what the target needs for itself, and enough for hundreds of classes.
std::int64_t least_metadata_limit(const Programme& programme) {
  return std::max(4 * mib, 2 * programme.traits.own_metadata_bytes);
}

std::string metadata_of(const Programme& programme, std::int64_t limit) {
  const SettingInfo& setting = setting_table()[static_cast<std::size_t>(metadata_setting(programme.traits))];
  return fmt::format("{}set {} {}\n", Programme::heap_of(programme.usual_heap_bytes()), setting.name, limit);
}

void sweep_metadata_limit(Programme& programme) {
  for (const std::int64_t times : {1, 2, 4}) {
    const std::int64_t limit = times * least_metadata_limit(programme);
    const auto reading = [&](const char* title, std::size_t record) {
      return Reading{{method_area, title, "limit (bytes)", static_cast<double>(limit), "classes", limit}, record};
    };
    programme.add(fmt::format("{}repeat 2 {{\n{}release_metadata\n}}\n", metadata_of(programme, limit),
                              fill_metadata(programme.traits, limit, 16)),
                  {reading("Classes of 512 constants", 0), reading("Classes of 512 constants, after release", 2)});
  }
}

void sweep_class_space(Programme& programme) {
  for (const std::int64_t limit : {16 * mib, 32 * mib, 64 * mib}) {
    programme.add(fmt::format("{}set class_space {}\nrepeat 2 {{\nfill_metadata 8192 0 4096 64\nrelease_metadata\n}}\n",
                              Programme::heap_of(programme.usual_heap_bytes()), limit),
                  {{{method_area, "Classes of 4,096 inherited methods", "class space (bytes)",
                     static_cast<double>(limit), "classes", limit}}});
  }
}

void exhaust_metadata_again_and_again(Programme& programme) {
  const std::int64_t limit = least_metadata_limit(programme);
  for (const std::int64_t per_loader : {1, 1000}) {
    const std::string steps = fmt::format("repeat {} {{\n{}release_metadata\n}}\n", programme.is_nimble() ? 40 : 6,
                                          fill_metadata(programme.traits, limit, per_loader));
    programme.add(metadata_of(programme, limit) + steps);
    programme.add_in_company(metadata_of(programme, limit), steps);
  }
}

// Dead loaders, and each kind of rejected definition, take the limit several times over.
void turn_metadata_over(Programme& programme) {
  const std::int64_t limit = least_metadata_limit(programme);
  const std::int64_t constants = programme.dice.between(256, 1024);
  const std::int64_t count = 3 * limit / 8 / constants;
  programme.add(fmt::format("{}churn_loaders {} {}\n", metadata_of(programme, limit), count, constants));
  for (int reason = 0; reason < op::RejectDefinitions::reason_count; ++reason) {
    programme.add(
        fmt::format("{}reject_definitions {} {} {}\n", metadata_of(programme, limit), count, constants, reason));
  }
}

std::string direct_memory_of(const Programme& programme, std::int64_t limit) {
  return fmt::format("{}set max_direct_memory {}\n", Programme::heap_of(programme.usual_heap_bytes()), limit);
}

// The limit is a whole number of buffers, so after them not one more byte may fit.
void sweep_direct_limit(Programme& programme) {
  constexpr std::int64_t capacity = 16 * kib;
  for (const std::int64_t limit : {mib, 8 * mib, 64 * mib}) {
    programme.add(fmt::format("{}repeat 2 {{\nfill_direct {} {} 1\nfill_direct 1 2 2\nrelease_direct\n}}\n",
                              direct_memory_of(programme, limit), capacity, limit / capacity * 5 / 4),
                  {{{"Direct memory", "Direct memory capacity", "limit (bytes)", static_cast<double>(limit),
                     "held (bytes)", limit},
                    0,
                    capacity}});
  }
}

// Dead buffers and refused requests, and then the whole limit again.
void turn_direct_memory_over(Programme& programme) {
  constexpr std::int64_t limit = 8 * mib;
  for (const std::int64_t least : {kib, 64 * kib, mib}) {
    const std::int64_t capacity = programme.dice.between(least, 2 * least);
    const std::string steps = fmt::format(
        "churn_direct {} {}\nrepeat {} {{\nallocate_direct s0 {}\nallocate_direct s0 -1\n}}\nfill_direct 65536 160 "
        "3\nrelease_direct\n",
        capacity, 8 * limit / capacity, programme.is_nimble() ? 200 : 2, limit + 1);
    programme.add(direct_memory_of(programme, limit) + steps);
    programme.add_in_company(direct_memory_of(programme, limit), steps);
  }
}

}  // namespace

std::vector<Scenario> off_heap_scenarios() {
  return {
      {sweep_metadata_limit, {"META-05", "META-07", "META-08", "META-10"}, {Capability::metadata_limit}},
      {sweep_class_space, {"META-05", "META-11"}},
      {exhaust_metadata_again_and_again, {"META-05", "META-07"}, {Capability::metadata_limit}},
      {turn_metadata_over, {"META-07"}, {Capability::metadata_limit}},
      {sweep_direct_limit, {"DIR-03", "DIR-04"}},
      {turn_direct_memory_over, {"DIR-01", "DIR-04"}},
  };
}

}  // namespace jmemcheck::stress
