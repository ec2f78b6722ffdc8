#include "model/contract/operations/objects.hpp"

#include <fmt/core.h>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/rules/contents.hpp"

namespace jmemcheck::model {
namespace {

struct NewRule {
  using Op = op::New;
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_allocation(state, state.footprint(op.type.type()));
  }
  static bool judge(const Op& op, Judge& judge) {
    return judge_creation(judge, "HEAP-05", op.type.type(), 0, judge.state().footprint(op.type.type()));
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, state.create(op.type.type())); }
};

struct CloneRule {
  using Op = op::Clone;
  static bool applies(const Op& op, const State& state) {
    return state.graph.find(op.from) != nullptr && state.graph[op.from].type != foreign_type;
  }
  static Requirement at_stake(const Op& op, const State& state) {
    const Object& original = state.graph[op.from];
    return state.has_room_for(state.footprint(original.type, original.array_length())) ? Requirement("OBJ-09")
                                                                                       : Requirement("HEAP-06");
  }

  static bool judge(const Op& op, Judge& judge) {
    const State& state = judge.state();
    const Object& original = state.graph[op.from];
    const bool cloneable = state.graph.classes().is_cloneable(original.type);
    const Outcome outcome = judge.seen().outcome;
    if (outcome == Outcome::ok || outcome == Outcome::clone_not_supported) {
      judge.check("OBJ-10");
      if (cloneable != (outcome == Outcome::ok)) {
        judge.fail({"OBJ-10", "wrong-outcome",
                    fmt::format("{} is {}Cloneable", name_of(original.type), cloneable ? "" : "not "),
                    std::string(name_of(cloneable ? Outcome::ok : Outcome::clone_not_supported)),
                    judge.describe_outcome()});
      }
    }
    const std::int64_t length = original.array_length();
    return outcome != Outcome::clone_not_supported &&
           judge_creation(judge, "OBJ-09", original.type, length, state.footprint(original.type, length));
  }

  static void apply(const Op& op, State& state) {
    ObjectGraph& graph = state.graph;
    if (graph.classes().is_cloneable(graph[op.from].type)) {
      const ObjectId copy = state.create(graph[op.from].type, graph[op.from].array_length());
      const Cells& original = graph[op.from].cells;
      graph[copy].cells.copy(original, 0, 0, original.length(), state.cell(0, Origin::cloned));
      graph.hold(op.to, copy);
    }
  }
};

template <class FieldOp>
struct FieldRule {
  using Op = FieldOp;
  static bool applies(const Op& op, const State& state) {
    return state.graph.has_field(state.graph.id_in(op.object), op.field.id());
  }
  static std::int64_t cell_of(const Op& op, const State& state) { return state.graph.classes().cell_of(op.field.id()); }
  static void store(const Op& op, Word value, State& state) {
    state.graph[op.object].cells.fill(cell_of(op, state), 1, state.cell(value, Origin::stored));
  }
};

template <class Op>
struct FieldReadRule : FieldRule<Op> {
  using FieldRule<Op>::cell_of;
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_read(state, state.graph[op.object], cell_of(op, state));
  }
  static bool judge(const Op& op, Judge& judge) {
    judge_read(judge, op.object, cell_of(op, judge.state()));
    return true;
  }
};

struct GetFieldRefRule : FieldReadRule<op::GetFieldRef> {
  static void apply(const Op& op, State& state) {
    state.graph.hold(op.to, object_in(state.graph[op.object].cells.at(cell_of(op, state))));
  }
};

struct PutFieldRule : FieldRule<op::PutField> {
  static void apply(const Op& op, State& state) { store(op, op.value.bits, state); }
};

struct PutFieldRefRule : FieldRule<op::PutFieldRef> {
  static void apply(const Op& op, State& state) { store(op, to_word(state.graph.id_in(op.from)), state); }
};

struct IdentityHashRule {
  using Op = op::IdentityHash;
  static bool applies(const Op& op, const State& state) { return state.graph.find(op.object) != nullptr; }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "OBJ-12"; }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const auto hash = static_cast<std::int32_t>(judge.take_value());
    std::optional<std::int32_t>& known = judge.state().graph[op.object].identity_hash;
    if (known) {
      judge.check("OBJ-12");
      if (hash != *known) {
        judge.report({"OBJ-12", "changed-hash", fmt::format("the identity hash of s{} changed", op.object.index),
                      std::to_string(*known), std::to_string(hash)});
      }
    }
    known = hash;
    return true;
  }
};

struct GrowListRule {
  using Op = op::GrowList;
  static Type node_type(const Op& op) { return Type::of_class(op.link.id().class_index); }
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_allocation(state, state.footprint(node_type(op)) * op.count.value);
  }
  static bool judge(Op op, Judge& judge) {
    op.count.value = take_progress(judge, op.count.value);
    apply(op, judge.state());
    judge_request(judge, judge.state().footprint(node_type(op)));
    return false;
  }
  static void apply(const Op& op, State& state) {
    const std::int64_t link = state.graph.classes().cell_of(op.link.id());
    for (std::int64_t i = 0; i < op.count.value; ++i) {
      const ObjectId node = state.create(node_type(op));
      state.graph[node].cells.fill(link, 1, state.cell(to_word(state.graph.id_in(op.head)), Origin::stored));
      state.graph.hold(op.head, node);
    }
  }
};

struct FollowRule {
  using Op = op::Follow;
  struct Stop {
    ObjectId object;
    std::int64_t links;
    Requirement blame;  // that of the last link
  };

  static Stop walk(const Op& op, const State& state) {
    const ObjectGraph& graph = state.graph;
    const std::int64_t link = graph.classes().cell_of(op.link.id());
    Stop stop{graph.id_in(op.from), 0, graph_integrity};
    const Object* last = nullptr;
    for (; stop.links < op.count.value && graph.has_field(stop.object, op.link.id()); ++stop.links) {
      last = &graph[stop.object];
      stop.object = object_in(last->cells.at(link));
    }
    if (last != nullptr) {
      stop.blame = at_stake_in_read(state, *last, link);
    }
    return stop;
  }

  static Requirement at_stake(const Op& op, const State& state) { return walk(op, state).blame; }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const Stop stop = walk(op, judge.state());
    judge.expect_value(stop.blame, Kind::long_int, stop.links,
                       [&] { return fmt::format("the number of links that follow s{}", op.from.index); });
    judge.expect_value(stop.blame, Kind::reference, judge.state().graph.view(stop.object),
                       [&] { return fmt::format("the object {} links after s{}", stop.links, op.from.index); });
    judge.state().graph.hold(op.to, stop.object);
    return false;
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, walk(op, state).object); }
};

struct InspectRule {
  using Op = op::Inspect;
  static bool applies(const Op& op, const State& state) { return state.graph.find(op.object) != nullptr; }
  static Requirement at_stake(const Op& op, const State& state) {
    const Object& object = state.graph[op.object];
    return object.cells.length() == 0 ? graph_integrity : at_stake_in_read(state, object, 0);
  }
  static bool judge(const Op& op, Judge& judge) {
    judge_surroundings(judge, op.object, op.objects.value);
    return true;
  }
};

}  // namespace

void add_object_rules(std::vector<RuleEntry>& table) {
  add_rules<NewRule, CloneRule, FieldReadRule<op::GetField>, GetFieldRefRule, PutFieldRule, PutFieldRefRule,
            IdentityHashRule, GrowListRule, FollowRule, InspectRule>(table);
}

}  // namespace jmemcheck::model
