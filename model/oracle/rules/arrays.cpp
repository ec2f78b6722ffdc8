#include "model/contract/operations/arrays.hpp"

#include <fmt/core.h>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/rules/contents.hpp"

namespace jmemcheck::model {
namespace {

// A request for an array of `type`, and for sub-arrays where there is more than one length.
class ArrayRequest {
 public:
  explicit ArrayRequest(const op::NewArray& op) : type_(op.type.type()), lengths_{op.length.value}, rank_(1) {}
  explicit ArrayRequest(const op::NewMultiArray& op)
      : type_(op.type.type()), lengths_(op.lengths()), rank_(op.rank()), origin_(Origin::dimension) {}

  Requirement at_stake(const State& state) const {
    if (has_negative_length()) {
      return "ARR-01";
    }
    return overflows_32_bits() ? Requirement("ARR-03") : at_stake_in_allocation(state, footprint(state));
  }

  bool judge(Judge& judge) const {
    const Footprint request = footprint(judge.state());
    if (has_negative_length()) {
      judge_negative(judge, request);
    } else {
      if (overflows_32_bits()) {
        judge.check("ARR-03");
        judge_overflow(judge, request);
      }
      if (rank_ == 1 && lengths_[0] == int_max) {
        judge_exhaustion_message(judge, int_max);
      }
      if (judge_creation(judge, blame_for_shape(), type_, lengths_[0], request)) {
        return true;
      }
    }
    // An unfinished array of arrays is garbage in one piece.
    judge.state().note_garbage(rank_ > 1 ? request : Footprint{});
    return false;
  }

  void apply(Slot to, State& state) const {
    if (!has_negative_length()) {
      state.graph.hold(to, create(state, 0));
    }
  }

 private:
  std::span<const std::int64_t> lengths() const { return std::span(lengths_).first(rank_); }
  Type type_at(int depth) const { return Type::array_of(type_.base(), type_.dimensions() - depth); }

  bool has_negative_length() const { return std::ranges::min(lengths()) < 0; }

  // Whether the bytes of some array pass the range of an int, with references of four bytes or more.
  bool overflows_32_bits() const {
    for (int depth = 0; depth < rank_ && lengths_[depth] > 0; ++depth) {
      const Kind kind = type_at(depth).element_kind();
      const int element_bytes = kind == Kind::reference ? 4 : (least_bits(kind) + 7) / 8;
      if (lengths_[depth] * element_bytes > int_max - 16) {
        return true;
      }
    }
    return false;
  }

  Requirement blame_for_shape() const {
    if (overflows_32_bits()) {
      return "ARR-03";
    }
    return origin_ == Origin::dimension ? Requirement("ARR-02") : Requirement("HEAP-05");
  }

  // A VM may allocate the outer arrays before it looks at an inner length, and may refuse a huge inner length even
  // after a zero. So the upper bound has every array up to the first negative length, and at least one of each.
  Footprint footprint(const State& state) const {
    Footprint total;
    for (int depth = rank_ - 1; depth >= 0; --depth) {
      const std::int64_t length = lengths_[depth];
      const Footprint inner = length == 0 ? Footprint{0, total.most_bytes} : total * length;
      total = length < 0 ? Footprint{} : state.footprint(type_at(depth), length) + inner;
    }
    return total;
  }

  // A heap that is known to keep to its limit cannot hold the array, and using it would only spread the damage.
  static void judge_overflow(Judge& judge, Footprint request) {
    const State& state = judge.state();
    if (judge.seen().outcome == Outcome::ok && state.traits.exhaustion == Exhaustion::thrown &&
        request.least_bytes > state.heap_ceiling_bytes()) {
      judge.fail({"ARR-03", "granted", "an array was granted that the heap cannot hold in full", "OutOfMemoryError",
                  fmt::format("{} bytes in a heap of {}", request.least_bytes, state.settings.max_heap_bytes())});
    }
  }

  static void judge_negative(Judge& judge, Footprint outer_arrays) {
    const Outcome outcome = judge.seen().outcome;
    if (outcome == Outcome::out_of_memory && !judge.state().has_room_for(outer_arrays)) {
      judge_exhaustion(judge, outer_arrays);
      return;
    }
    judge.check("ARR-01");
    if (outcome != Outcome::negative_array_size) {
      Violation violation{"ARR-01", outcome == Outcome::ok ? "accepted" : "wrong-outcome",
                          "a negative array length was not refused as such",
                          std::string(name_of(Outcome::negative_array_size)), judge.describe_outcome()};
      outcome == Outcome::ok ? judge.fail(std::move(violation)) : judge.report(std::move(violation));
    }
  }

  ObjectId create(State& state, int depth) const {
    const Type type = type_at(depth);
    const std::int64_t length = lengths_[depth];
    const ObjectId array = state.create(type, length, type.dimensions() > 1 ? origin_ : Origin::initial);
    if (state.footprint(type, length).least_bytes > state.heap_ceiling_bytes()) {
      // Either the limit is not kept or the array is shorter than it claims. Using it tells which.
      state.graph[array].doubt = overflows_32_bits() ? Requirement("ARR-03") : Requirement("HEAP-06");
    }
    for (std::int64_t i = 0; depth + 1 < rank_ && i < length; ++i) {
      const ObjectId inner = create(state, depth + 1);
      state.graph[array].cells.fill(i, 1, state.cell(to_word(inner), Origin::dimension));
    }
    return array;
  }

  Type type_;
  std::array<std::int64_t, op::NewMultiArray::max_rank> lengths_;
  int rank_;
  Origin origin_ = Origin::initial;
};

template <class CreationOp>
struct ArrayCreationRule {
  using Op = CreationOp;
  static Requirement at_stake(const Op& op, const State& state) { return ArrayRequest(op).at_stake(state); }
  static bool judge(const Op& op, Judge& judge) { return ArrayRequest(op).judge(judge); }
  static void apply(const Op& op, State& state) { ArrayRequest(op).apply(op.to, state); }
};

bool has_range(const State& state, Slot slot, Kind kind, std::int64_t start, std::int64_t count) {
  const Object* array = state.graph.find(slot);
  return array != nullptr && array->type.is_array() && array->type.element_kind() == kind &&
         start + count <= array->cells.length();
}

template <class ElementOp>
struct ElementRule {
  using Op = ElementOp;
  static bool applies(const Op& op, const State& state) {
    if constexpr (requires { op.kind; }) {
      return has_range(state, op.array, op.kind.kind(), op.index.value, 1);
    }
    return has_range(state, op.array, Kind::reference, op.index.value, 1);
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return state.graph[op.array].doubt.value_or(graph_integrity);
  }
  static void store(const Op& op, Word value, State& state) {
    state.graph[op.array].cells.fill(op.index.value, 1, state.cell(value, Origin::stored));
  }
};

template <class Op>
struct ElementReadRule : ElementRule<Op> {
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_read(state, state.graph[op.array], op.index.value);
  }
  static bool judge(const Op& op, Judge& judge) {
    judge_read(judge, op.array, op.index.value);
    return true;
  }
};

struct GetElementRefRule : ElementReadRule<op::GetElementRef> {
  static void apply(const Op& op, State& state) {
    state.graph.hold(op.to, object_in(state.graph[op.array].cells.at(op.index.value)));
  }
};

struct PutElementRule : ElementRule<op::PutElement> {
  static void apply(const Op& op, State& state) { store(op, op.value.bits, state); }
};

struct PutElementRefRule : ElementRule<op::PutElementRef> {
  static bool applies(const Op& op, const State& state) {
    if (!ElementRule::applies(op, state)) {
      return false;
    }
    const Type type = state.graph[op.array].type;
    const Object* element = state.graph.find(op.from);
    return type == object_array || element == nullptr || element->type == type.component();
  }
  static void apply(const Op& op, State& state) { store(op, to_word(state.graph.id_in(op.from)), state); }
};

struct FillArrayRule {
  using Op = op::FillArray;
  static bool applies(const Op& op, const State& state) {
    return has_range(state, op.array, op.kind.kind(), op.start.value, op.count.value);
  }
  static void apply(const Op& op, State& state) {
    state.graph[op.array].cells.fill(op.start.value, op.count.value, state.cell(op.value.bits, Origin::stored));
  }
};

struct ArrayCopyRule {
  using Op = op::ArrayCopy;
  static bool applies(const Op& op, const State& state) {
    const Object* source = state.graph.find(op.source);
    const Object* destination = state.graph.find(op.destination);
    return source != nullptr && destination != nullptr && source->type.is_array() &&
           source->type == destination->type && op.source_start.value + op.count.value <= source->cells.length() &&
           op.destination_start.value + op.count.value <= destination->cells.length();
  }
  static void apply(const Op& op, State& state) {
    state.graph[op.destination].cells.copy(state.graph[op.source].cells, op.source_start.value,
                                           op.destination_start.value, op.count.value, state.cell(0, Origin::stored));
  }
};

struct PopulateRule {
  using Op = op::Populate;
  static bool applies(const Op& op, const State& state) {
    return has_range(state, op.array, Kind::reference, op.start.value, op.count.value) &&
           state.graph[op.array].type == object_array;
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_allocation(state, state.footprint(op.type.type()) * op.count.value);
  }
  static bool judge(Op op, Judge& judge) {
    op.count.value = take_progress(judge, op.count.value);
    apply(op, judge.state());
    judge_request(judge, judge.state().footprint(op.type.type()));
    return false;
  }
  static void apply(const Op& op, State& state) {
    std::vector<Cells::Run> elements;
    for (std::int64_t i = 1; i <= op.count.value; ++i) {
      elements.push_back({state.cell(to_word(state.create(op.type.type())), Origin::stored), op.start.value + i});
    }
    state.graph[op.array].cells.replace(op.start.value, elements);
  }
};

}  // namespace

void add_array_rules(std::vector<RuleEntry>& table) {
  add_rules<ArrayCreationRule<op::NewArray>, ArrayCreationRule<op::NewMultiArray>, ElementReadRule<op::GetElement>,
            GetElementRefRule, PutElementRule, PutElementRefRule, FillArrayRule, ArrayCopyRule, PopulateRule>(table);
}

}  // namespace jmemcheck::model
