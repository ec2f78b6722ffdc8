#include "model/layout/class_layout.hpp"

#include <algorithm>
#include <map>

namespace jmemcheck::layout {
namespace {

// Indices into ClassShape::fields.
using Fields = std::vector<std::size_t>;

struct ContendedGroup {
  std::uint32_t number;
  Fields fields;
};

class Placer {
 public:
  Placer(const VmLayout& vm, const ClassLayout& superclass, const ClassShape& shape)
      : vm_(vm), superclass_(superclass), shape_(shape) {
    layout_.offsets_bytes.resize(shape.fields.size());
    layout_.fields_end_bytes = superclass.fields_end_bytes;
    layout_.ends_with_reference = superclass.ends_with_reference;
    std::map<std::uint32_t, std::size_t> place_of_group;
    for (std::size_t field = 0; field < shape.fields.size(); ++field) {
      const std::optional<std::uint32_t> group = shape.fields[field].contended_group;
      if (!group) {
        ordinary_.push_back(field);
        continue;
      }
      if (*group == FieldShape::own_group || !place_of_group.contains(*group)) {
        place_of_group[*group] = groups_.size();
        groups_.push_back({*group, {}});
      }
      groups_[place_of_group[*group]].fields.push_back(field);
    }
  }

  ClassLayout place() && {
    vm_.algorithm() == Algorithm::by_size ? place_by_size() : place_by_best_fit();
    layout_.has_contention = superclass_.has_contention || shape_.is_contended || !groups_.empty();
    layout_.padded_end_bytes = end_bytes_;
    layout_.size_bytes = align_up(end_bytes_, vm_.alignment_bytes);
    return std::move(layout_);
  }

 private:
  void place_by_size() {
    end_bytes_ = align_up(superclass_.padded_end_bytes, vm_.reference_bytes);
    if (shape_.is_contended) pad();
    Fields order = in_order(ordinary_, shape_.has_fixed_offsets);
    const bool long_leaves_gap =
        !order.empty() && !is_reference(order[0]) && size_bytes(order[0]) == 8 && end_bytes_ % 8 != 0;
    if (long_leaves_gap && !shape_.has_fixed_offsets) {
      const std::uint64_t gap_end_bytes = align_up(end_bytes_, 8);
      std::erase_if(order, [&](std::size_t field) {
        const bool fits = end_bytes_ + size_bytes(field) <= gap_end_bytes;
        if (fits) append(field);
        return fits;
      });
    }
    for (const std::size_t field : order) append(field);

    std::ranges::stable_sort(groups_, {}, &ContendedGroup::number);
    if (!groups_.empty()) pad();
    for (const ContendedGroup& group : groups_) {
      for (const std::size_t field : group.fields) append(field);
      pad();
    }
    if (shape_.is_contended) pad();
  }

  void place_by_best_fit() {
    end_bytes_ = superclass_.fields_end_bytes;
    const bool inherits_fields = end_bytes_ > vm_.header_bytes();
    if (superclass_.has_contention) {
      pad();
    } else {
      layout_.holes = superclass_.holes;
    }
    if (shape_.is_contended) pad();
    const bool may_fill_holes = !shape_.is_contended && !(superclass_.has_contention && inherits_fields);
    const bool references_first = vm_.algorithm() == Algorithm::join_references && superclass_.ends_with_reference;
    for (const std::size_t field : in_order(ordinary_, references_first)) {
      if (!may_fill_holes || !fill_hole(field)) append(field);
    }

    for (const ContendedGroup& group : groups_) {
      pad();
      for (const std::size_t field : in_order(group.fields, false)) append(field);
    }
    if (shape_.is_contended || !groups_.empty()) pad();
  }

  // Primitives by falling size, with the references before or after them; equals stay in declaration order.
  Fields in_order(Fields fields, bool references_first) const {
    std::ranges::stable_sort(fields, std::greater(), [&](std::size_t field) {
      return !is_reference(field) ? size_bytes(field) : references_first ? 16 : 0;
    });
    return fields;
  }

  // Takes the smallest hole that the field fits, and of equal ones the last.
  bool fill_hole(std::size_t field) {
    std::vector<ByteRange>& holes = layout_.holes;
    const std::uint64_t size = size_bytes(field);
    auto best = holes.end();
    for (auto hole = holes.begin(); hole != holes.end(); ++hole) {
      const bool fits = align_up(hole->offset_bytes, size) + size <= hole->offset_bytes + hole->size_bytes;
      if (fits && (best == holes.end() || hole->size_bytes <= best->size_bytes)) best = hole;
    }
    if (best == holes.end()) return false;
    const std::uint64_t offset = layout_.offsets_bytes[field] = align_up(best->offset_bytes, size);
    const ByteRange after{offset + size, best->offset_bytes + best->size_bytes - (offset + size)};
    best->size_bytes = offset - best->offset_bytes;
    holes.insert(best + 1, after);
    std::erase_if(holes, [](const ByteRange& hole) { return hole.size_bytes == 0; });
    return true;
  }

  void append(std::size_t field) {
    const std::uint64_t offset = layout_.offsets_bytes[field] = align_up(end_bytes_, size_bytes(field));
    if (offset > end_bytes_) layout_.holes.push_back({end_bytes_, offset - end_bytes_});
    layout_.fields_end_bytes = end_bytes_ = offset + size_bytes(field);
    layout_.ends_with_reference = is_reference(field);
  }

  void pad() { end_bytes_ += vm_.contended_padding_bytes; }

  bool is_reference(std::size_t field) const { return shape_.fields[field].type == BasicType::reference; }
  std::uint32_t size_bytes(std::size_t field) const { return vm_.size_bytes(shape_.fields[field].type); }

  const VmLayout& vm_;
  const ClassLayout& superclass_;
  const ClassShape& shape_;
  Fields ordinary_;
  std::vector<ContendedGroup> groups_;  // in order of first use
  std::uint64_t end_bytes_ = 0;
  ClassLayout layout_;
};

}  // namespace

ClassLayout object_layout(const VmLayout& vm) {
  return {.size_bytes = align_up(vm.header_bytes(), vm.alignment_bytes),
          .fields_end_bytes = vm.header_bytes(),
          .padded_end_bytes = vm.header_bytes()};
}

ClassLayout lay_out(const VmLayout& vm, const ClassLayout& superclass, const ClassShape& shape) {
  return Placer(vm, superclass, shape).place();
}

std::vector<ClassLayout> lay_out_chain(const VmLayout& vm, std::span<const ClassShape> chain) {
  std::vector<ClassLayout> layouts;
  layouts.reserve(chain.size());
  for (const ClassShape& shape : chain) {
    layouts.push_back(lay_out(vm, layouts.empty() ? object_layout(vm) : layouts.back(), shape));
  }
  return layouts;
}

}  // namespace jmemcheck::layout
