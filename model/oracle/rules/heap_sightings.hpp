// What the white-box operations have shown of a target's heap. The model predicts no address: it holds each sighting
// against the earlier ones.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <vector>

#include "model/contract/operations/white_box.hpp"
#include "model/oracle/judge.hpp"

namespace jmemcheck::model {

struct Epoch {
  static Epoch take(Judge& judge) { return {judge.take_value(), judge.take_value()}; }
  auto operator<=>(const Epoch&) const = default;

  Word young = 0;
  Word full = 0;
};

struct Extent {
  static Extent take(Judge& judge) { return {judge.take_value(), judge.take_value()}; }

  bool empty() const { return start == end; }
  bool overlaps(Extent other) const { return std::max(start, other.start) < std::min(end, other.end); }
  bool contains(Extent other) const { return start <= other.start && other.start <= other.end && other.end <= end; }
  std::string describe() const { return std::to_string(start) + " to " + std::to_string(end); }
  auto operator<=>(const Extent&) const = default;

  Word start = 0;
  Word end = 0;
};

struct Place {
  static Place take(Judge& judge) {
    const Word address = judge.take_value();
    const Word size_bytes = judge.take_value();
    const Word space = judge.take_value();
    if (space > static_cast<Word>(op::Space::large)) {
      judge.fail_malformed("an unknown space");
    }
    return {{address, address + size_bytes}, static_cast<op::Space>(space)};
  }

  bool is_young() const { return space < op::Space::old; }
  bool is_survivor() const { return is_young() && space != op::Space::eden; }
  std::string describe() const {
    constexpr const char* names[] = {"eden", "survivor space 0", "survivor space 1", "the old space",
                                     "the large space"};
    return extent.describe() + " in " + names[static_cast<int>(space)];
  }
  bool operator==(const Place&) const = default;

  Extent extent;
  op::Space space = op::Space::eden;
};

struct HeapSightings final : AreaState {
  struct OfObject {
    Epoch epoch;
    Place place;
    Word reference = 0;
    Word age = 0;
    bool has_moved = false;
    // In this epoch an old object was seen to refer to it while no slot did.
    bool is_held_from_old = false;
  };

  struct OfFreeLists {
    Epoch epoch;
    Extent space;
    std::vector<Extent> blocks;
  };

  // The latest of each.
  std::map<ObjectId, OfObject> objects;
  std::optional<OfFreeLists> free_lists;
};

}  // namespace jmemcheck::model
