// Metaspace, class space, the permanent generation and direct memory at their limits.

#include "model/contract/operations/classes.hpp"
#include "model/contract/operations/metadata.hpp"
#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

constexpr const char* method_area = "Method area and classes";

std::string metadata_of(const Programme& programme, std::int64_t limit) {
  return Programme::heap_of(programme.usual_heap_bytes()) + limit_metadata(programme.traits, limit);
}

void sweep_metadata_limit(Programme& programme) {
  for (const std::int64_t times : {1, 2, 4}) {
    const std::int64_t limit = times * least_metadata_limit(programme.traits);
    const auto reading = [&](const char* title, std::size_t record) {
      return Reading{{method_area, title, "limit (bytes)", static_cast<double>(limit), "classes", limit}, record};
    };
    programme.add(fmt::format("{}repeat 2 {{\n{}release_metadata\n}}\n", metadata_of(programme, limit),
                              fill_metadata(programme.traits, limit, 16)),
                  {reading("Classes of 512 constants", 0), reading("Classes of 512 constants, after release", 2)});
  }
}

void sweep_class_space(Programme& programme) {
  const auto class_space_of = [&](std::int64_t limit) {
    return fmt::format("{}set class_space {}\n", Programme::heap_of(programme.usual_heap_bytes()), limit);
  };
  const std::string round = "fill_metadata 8192 0 4096 64\nrelease_metadata\n";
  for (const std::int64_t limit : {16 * mib, 32 * mib, 64 * mib}) {
    const auto reading = [&](const char* title, std::size_t record) {
      return Reading{{method_area, title, "class space (bytes)", static_cast<double>(limit), "classes", limit}, record};
    };
    programme.add(fmt::format("{}repeat 2 {{\n{}}}\n", class_space_of(limit), round),
                  {reading("Classes of 4,096 inherited methods", 0),
                   reading("Classes of 4,096 inherited methods, after release", 2)});
  }
  programme.add_in_company(class_space_of(16 * mib), round);
}

void exhaust_metadata_again_and_again(Programme& programme) {
  const std::int64_t limit = least_metadata_limit(programme.traits);
  for (const std::int64_t per_loader : {1, 1000}) {
    const std::string round = fill_metadata(programme.traits, limit, per_loader) + "release_metadata\n";
    programme.add(fmt::format("{}repeat {} {{\n{}}}\n", metadata_of(programme, limit),
                              programme.traits.is_quick() ? 40 : 6, round));
    programme.add_in_company(metadata_of(programme, limit), round);
  }
}

// Definitions are measured cold, warmed up well within the limit, and then run out and are refused in compiled code.
void exhaust_metadata_from_hot_code(Programme& programme) {
  constexpr std::int64_t classes = 1000;
  const TargetTraits& traits = programme.traits;
  const std::int64_t limit = least_metadata_limit(traits);
  const std::string measure = fill_metadata(traits, limit, 16) + "release_metadata\n";
  std::string steps =
      measure + warm_up(traits, fmt::format("fill_metadata {} 0 0 50\nrelease_metadata\n", classes), classes) + measure;
  for (int reason = 0; reason < op::RejectDefinitions::reason_count; ++reason) {
    steps += fmt::format("reject_definitions 4 4 {}\n", reason);
  }
  programme.add(metadata_of(programme, limit) + steps + measure);
}

// Each kind of damaged class and of failed resolution, many times in a loader that lives on meanwhile, and all that
// between two measures of capacity. Each loader goes before the next comes, or the room that it keeps would excuse
// that.
void repeat_linkage_errors(Programme& programme) {
  const std::int64_t limit = least_metadata_limit(programme.traits);
  const std::string measure = fill_metadata(programme.traits, limit, 16) + "release_metadata\n";
  std::string steps;
  const auto refuse = [&](const std::string& request) {
    steps += fmt::format(
        "new_loader s0 s3\ndefine_class s1 s0 0 0\nrepeat {} {{\n{}\n}}\n"
        "drop s0\ndrop s1\ncollect_full\n",
        limit / (3 * kib), request);
  };
  refuse("define_class s2 s0 0 1");
  refuse("resolve s2 s1 0 3\nresolve s2 s1 0 4\nresolve s2 s1 2 0");
  for (int damage = 0; damage < op::DefineDamaged::damage_count; ++damage) {
    refuse(fmt::format("define_damaged s0 1 {} {}", damage, programme.dice.below(1 << 20)));
  }
  programme.add(fmt::format("{0}{1}{2}{1}", metadata_of(programme, limit), measure, steps));
}

// A full code cache must cost speed and nothing else.
void outgrow_the_code_cache(Programme& programme) {
  programme.add(fmt::format("{}set code_cache {}\nheat_code 128 {}\n", Programme::heap_of(programme.usual_heap_bytes()),
                            programme.traits.least_code_cache_bytes, programme.traits.hot_rounds > 1 ? 256 : 4));
}

// Dead loaders, and each kind of rejected definition, take the limit several times over.
void turn_metadata_over(Programme& programme) {
  const std::int64_t limit = least_metadata_limit(programme.traits);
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
    const auto reading = [&](const char* title, std::size_t record) {
      return Reading{{"Direct memory", title, "limit (bytes)", static_cast<double>(limit), "held (bytes)", limit},
                     record,
                     capacity};
    };
    programme.add(fmt::format("{}repeat {} {{\nfill_direct {} {} 1\nfill_direct 1 2 2\nrelease_direct\n}}\n",
                              direct_memory_of(programme, limit), programme.traits.is_quick() ? 256 * mib / limit : 2,
                              capacity, limit / capacity * 5 / 4),
                  {reading("Direct memory capacity", 0), reading("Direct memory capacity after release", 3)});
  }
}

// Dead buffers and refused requests, and then the whole limit again.
void turn_direct_memory_over(Programme& programme) {
  constexpr std::int64_t limit = 8 * mib;
  for (const std::int64_t least : {kib, 64 * kib, mib}) {
    const std::int64_t capacity = programme.dice.between(least, 2 * least);
    const std::string churn = fmt::format("churn_direct {} {}\n", capacity, 4 * limit / capacity);
    programme.add(fmt::format(
        "{}{}repeat {} {{\nallocate_direct s0 {}\nallocate_direct s0 -1\n}}\nfill_direct 65536 160 3\nrelease_direct\n",
        direct_memory_of(programme, limit), churn, programme.traits.is_quick() ? 200 : 2, limit + 1));
    programme.add_in_company(direct_memory_of(programme, limit), churn + "fill_direct 65536 128 3\nrelease_direct\n");
  }
}

// After warm-up on small buffers come the edge capacities, the limit, and the whole limit again.
void exhaust_direct_memory_from_hot_code(Programme& programme) {
  const std::string valid = "allocate_direct s0 16\ndrop s0\nfill_direct 16 1 1\nrelease_direct\n";
  programme.add(
      direct_memory_of(programme, 8 * mib) + warm_up(programme.traits, valid) +
      fmt::format("allocate_direct s0 0\nallocate_direct s0 -1\nallocate_direct s0 {}\nallocate_direct s0 {}\n",
                  int_min, int_max) +
      "fill_direct 65536 160 2\nrelease_direct\nfill_direct 65536 128 3\nrelease_direct\n");
}

}  // namespace

std::vector<Scenario> off_heap_scenarios() {
  return {
      {sweep_metadata_limit, {"META-05", "META-07", "META-08", "META-10"}, {Capability::metadata_limit}},
      {sweep_class_space, {"META-05", "META-11"}},
      {exhaust_metadata_again_and_again, {"META-05", "META-07"}, {Capability::metadata_limit}},
      {exhaust_metadata_from_hot_code, {"META-05", "META-07"}, {Capability::metadata_limit}},
      {turn_metadata_over, {"META-07"}, {Capability::metadata_limit}},
      {repeat_linkage_errors, {"META-07", "META-09"}, {Capability::metadata_limit}},
      {outgrow_the_code_cache, {"META-12"}, {Capability::code_cache_limit}},
      {sweep_direct_limit, {"DIR-03", "DIR-04"}},
      {turn_direct_memory_over, {"DIR-01", "DIR-04"}},
      {exhaust_direct_memory_from_hot_code, {"DIR-01", "DIR-03", "DIR-04"}},
  };
}

}  // namespace jmemcheck::stress
