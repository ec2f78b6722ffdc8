#include "stress/heap_dump/object_sizes.hpp"

#include <bit>

#include "model/layout/class_layout.hpp"

namespace jmemcheck::heap_dump {
namespace {

using layout::VmLayout;

constexpr std::size_t most_samples = 50'000;

// The commonest come first, and win ties.
std::vector<VmLayout> candidates(std::size_t id_bytes, std::uint32_t alignment_bytes) {
  if (id_bytes == 4) return {{17, 4, 4, 4, alignment_bytes}, {8, 4, 4, 4, alignment_bytes}};
  std::vector<VmLayout> layouts;
  for (const std::uint32_t class_pointer_bytes : {4, 8, 0}) {
    for (const std::uint32_t reference_bytes : {4, 8}) {
      for (const int release : {17, 8, 25}) {
        const bool exists =
            class_pointer_bytes == 0 ? release == 25 : release != 8 || class_pointer_bytes >= reference_bytes;
        if (exists) layouts.push_back({release, 8, class_pointer_bytes, reference_bytes, alignment_bytes});
      }
    }
  }
  return layouts;
}

void adopt(HeapGraph& graph, const VmLayout& vm) {
  graph.vm = vm;
  const layout::ClassLayout object = layout::object_layout(vm);
  std::vector<layout::ClassLayout> layouts;
  layouts.reserve(graph.classes.size());
  layout::ClassShape shape;
  for (HeapClass& type : graph.classes) {
    shape.fields.clear();
    for (const HeapField& field : type.fields) shape.fields.push_back({field.type});
    layouts.push_back(layout::lay_out(vm, type.superclass != no_class ? layouts[type.superclass] : object, shape));
    type.instance_bytes = layouts.back().size_bytes;
  }
  for (HeapClass& type : graph.classes) {
    std::uint64_t size_bytes = graph.classes[graph.class_of_classes].instance_bytes;
    // HotSpot lists some of its own references, such as <resolved_references>, among the statics.
    for (const HeapField& field : type.statics)
      size_bytes += field.name.starts_with('<') ? 0 : vm.size_bytes(field.type);
    type.object_bytes = layout::align_up(size_bytes, vm.alignment_bytes);
  }
}

}  // namespace

void infer_object_sizes(HeapGraph& graph, std::span<const Node> nodes_by_id, std::size_t id_bytes) {
  std::uint64_t id_bits = 256;
  for (const std::uint64_t id : graph.ids) id_bits |= id;
  const std::uint32_t alignment_bytes = 1U << std::max(3, std::countr_zero(id_bits));

  // The size of a class object depends on fields that the dump does not list.
  std::vector<std::size_t> samples;
  for (std::size_t i = 0; i + 1 < nodes_by_id.size(); i += nodes_by_id.size() / most_samples + 1) {
    if (graph.described_class(nodes_by_id[i]) == nullptr) samples.push_back(i);
  }

  VmLayout best = candidates(id_bytes, 8).front();
  std::size_t best_score = samples.size() / 4;  // fewer matches than this could be chance
  for (const VmLayout& vm : candidates(id_bytes, alignment_bytes)) {
    adopt(graph, vm);
    std::size_t score = 0;
    for (const std::size_t i : samples) {
      score += graph.ids[nodes_by_id[i + 1]] - graph.ids[nodes_by_id[i]] == graph.shallow_bytes(nodes_by_id[i]) ? 1 : 0;
    }
    if (score > best_score) {
      best = vm;
      best_score = score;
      graph.vm_fits_addresses = true;
    }
  }
  adopt(graph, best);
}

}  // namespace jmemcheck::heap_dump
