#include "stress/heap_dump/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/contract/text/with_commas.hpp"
#include "stress/heap_dump/amount_text.hpp"

namespace jmemcheck::heap_dump {
namespace {

constexpr std::uint64_t large_direct_bytes = 1 << 20;
constexpr std::uint64_t many_classes = 2000;
// A loaded class takes a few KiB of metaspace. With less heap than this for each, classes are what the program is
// mostly made of.
constexpr std::uint64_t little_heap_per_class_bytes = 4 << 10;

std::string name_of_holder(const auto& holder) { return fmt::format("{} ({})", holder.held_by, holder.object); }

std::string names_of_members(const Sharing& sharing) {
  std::string names;
  for (const Sharing::Member& member : sharing.members) {
    if (!names.empty()) names += &member == &sharing.members.back() ? " and " : ", ";
    names += name_of_holder(member);
  }
  return names;
}

std::string describe(const ClassAmount& row) {
  return fmt::format("{1} takes {2} in {0} objects", with_commas(row.amount.objects), row.class_name,
                     format_bytes(row.amount.bytes));
}

Diagnosis one_holder(const Analysis& analysis) {
  const Holder& holder = analysis.holders.front();
  Diagnosis diagnosis{Diagnosis::Kind::one_holder,
                      fmt::format("One holder retains most of the heap: {} retains {} of the live heap.",
                                  name_of_holder(holder), format_share(holder.retained.bytes, analysis.live.bytes)),
                      {fmt::format("It retains {} of {}, in {} objects.", format_bytes(holder.retained.bytes),
                                   format_bytes(analysis.live.bytes), with_commas(holder.retained.objects)),
                       fmt::format("In it, {}.", describe(holder.contents.front()))},
                      "If it keeps growing, this is a leak: remove what is no longer needed, or bound it.",
                      holder.path};
  if (analysis.sharing) {
    diagnosis.evidence.push_back(fmt::format("In it, {} is shared by {}.", format_bytes(analysis.sharing->shared_bytes),
                                             names_of_members(*analysis.sharing)));
  }
  if (analysis.holders.size() > 1) {
    diagnosis.evidence.push_back(fmt::format("The next holder retains {}.",
                                             format_share(analysis.holders[1].retained.bytes, analysis.live.bytes)));
  }
  return diagnosis;
}

Diagnosis shared_holders(const Analysis& analysis, const Sharing& sharing) {
  const std::uint64_t live_bytes = analysis.live.bytes;
  Diagnosis diagnosis{
      Diagnosis::Kind::shared_holders,
      fmt::format("A few holders share most of the heap: {} together retain {} of the live heap.",
                  names_of_members(sharing), format_share(sharing.retained_bytes, live_bytes)),
      {fmt::format("They retain {} of {}, and {} of that is held by more than one.",
                   format_bytes(sharing.retained_bytes), format_bytes(live_bytes), format_bytes(sharing.shared_bytes))},
      "If they keep growing, this is a leak: remove what is no longer needed from all of them.",
      sharing.path};
  for (const Sharing::Member& member : sharing.members) {
    diagnosis.evidence.push_back(
        fmt::format("Alone, {} retains {}.", name_of_holder(member), format_share(member.retained_bytes, live_bytes)));
  }
  diagnosis.evidence.push_back(fmt::format("In the whole dump, {}.", describe(analysis.histogram.front())));
  return diagnosis;
}

Diagnosis spread_out(const Analysis& analysis) {
  Diagnosis diagnosis{Diagnosis::Kind::spread_out,
                      "Live data is spread out, so the heap may be too small.",
                      {fmt::format("{} are live, in {} objects.", format_bytes(analysis.live.bytes),
                                   with_commas(analysis.live.objects))},
                      "If the live size is near -Xmx, raise it; if a later dump is larger, compare the histograms."};
  if (!analysis.holders.empty()) {
    const Holder& holder = analysis.holders.front();
    diagnosis.evidence.push_back(fmt::format("The largest holder, {}, retains only {}.", name_of_holder(holder),
                                             format_share(holder.retained.bytes, analysis.live.bytes)));
  }
  if (analysis.largest_class.retained_bytes > analysis.live.bytes / 2) {
    diagnosis.evidence.push_back(fmt::format("Together, the static fields of {} retain {}.",
                                             analysis.largest_class.class_name,
                                             format_share(analysis.largest_class.retained_bytes, analysis.live.bytes)));
  }
  if (!analysis.histogram.empty())
    diagnosis.evidence.push_back(fmt::format("In the whole dump, {}.", describe(analysis.histogram.front())));
  return diagnosis;
}

Diagnosis many_loaders_and_classes(const Analysis& analysis) {
  const LoaderSummary& loaders = analysis.loaders;
  Diagnosis diagnosis{
      Diagnosis::Kind::many_classes,
      fmt::format("Many class loaders and classes: {} classes are kept in metaspace by {} live loader{}.",
                  with_commas(loaders.classes), with_commas(loaders.loaders), loaders.loaders == 1 ? "" : "s"),
      {fmt::format("The live heap is {}.", format_bytes(analysis.live.bytes))},
      "A class is unloaded only with its loader: release the loaders, or raise -XX:MaxMetaspaceSize.",
      loaders.path};
  diagnosis.evidence.push_back(
      loaders.commonest.amount.objects >= many_loaders
          ? fmt::format("{} of the loaders are {}, and retain {} of the live heap.",
                        with_commas(loaders.commonest.amount.objects), loaders.commonest.class_name,
                        format_share(loaders.commonest.retained_bytes, analysis.live.bytes))
          : fmt::format("One loader has defined {} of the classes.", with_commas(loaders.most_classes_in_one_loader)));
  if (loaders.most_definitions > 1) {
    diagnosis.evidence.push_back(
        fmt::format("{} is defined {} times.", loaders.most_defined_class, with_commas(loaders.most_definitions)));
  }
  return diagnosis;
}

Diagnosis direct_buffers(const Analysis& analysis) {
  const DirectSummary& direct = analysis.direct;
  Diagnosis diagnosis{Diagnosis::Kind::direct_buffers,
                      fmt::format("A small heap with large direct buffers: they hold {} outside a live heap of {}.",
                                  format_bytes(direct.buffers.bytes), format_bytes(analysis.live.bytes)),
                      {fmt::format("Of {} buffers, {} are live and hold {}.", with_commas(direct.buffers.objects),
                                   with_commas(direct.live_buffers.objects), format_bytes(direct.live_buffers.bytes))},
                      "Direct memory is freed only when its buffer is collected: release the buffers, or raise "
                      "-XX:MaxDirectMemorySize."};
  if (direct.holder) {
    diagnosis.evidence.push_back(fmt::format("The largest share, {}, is retained by {}.",
                                             format_bytes(direct.held_bytes), name_of_holder(*direct.holder)));
    diagnosis.path = direct.holder->path;
  }
  return diagnosis;
}

}  // namespace

std::vector<Diagnosis> diagnose(const Analysis& analysis) {
  const std::uint64_t live_bytes = analysis.live.bytes;
  const LoaderSummary& loaders = analysis.loaders;
  const bool has_many_loaders = loaders.loaders >= many_loaders;
  const bool heap_is_little = live_bytes < std::max(loaders.classes, many_classes) * little_heap_per_class_bytes;
  const bool classes_explain_it = (heap_is_little && (has_many_loaders || loaders.classes >= many_classes)) ||
                                  (has_many_loaders && loaders.commonest.retained_bytes > live_bytes / 2 &&
                                   loaders.commonest.amount.objects >= many_loaders);

  std::vector<Diagnosis> diagnoses;
  if (analysis.direct.buffers.bytes >= std::max(live_bytes, large_direct_bytes))
    diagnoses.push_back(direct_buffers(analysis));
  if (classes_explain_it) diagnoses.push_back(many_loaders_and_classes(analysis));
  if (analysis.has_main_holder()) {
    diagnoses.push_back(one_holder(analysis));
  } else if (analysis.sharing) {
    diagnoses.push_back(shared_holders(analysis, *analysis.sharing));
  } else if (diagnoses.empty() || (classes_explain_it && !has_many_loaders)) {
    // Many classes in few loaders may just be a large program in a small heap.
    diagnoses.push_back(spread_out(analysis));
  }
  if (has_many_loaders && !classes_explain_it) diagnoses.push_back(many_loaders_and_classes(analysis));
  return diagnoses;
}

const char* name_of(Diagnosis::Kind kind) {
  constexpr const char* names[] = {"one_holder", "shared_holders", "spread_out", "many_classes", "direct_buffers"};
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace jmemcheck::heap_dump
