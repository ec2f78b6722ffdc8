// An allocation behaves the same whether or not a compiler has removed it, and so does its failure.

#include "model/contract/operations/escapes.hpp"

#include <fmt/core.h>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/rules/contents.hpp"

namespace jmemcheck::model {
namespace {

struct Attempts {
  std::int64_t wanted;
  Footprint each;
  // What each call returns.
  Word result;
  // What a wrong result breaks.
  Requirement requirement;
  Outcome outcome = Outcome::ok;
};

// Only a method that has run often enough can have been optimised.
Requirement if_hot(const State& state, Count rounds, Requirement when_cold) {
  return rounds.value >= state.traits.hot_rounds ? Requirement("HEAP-13") : when_cold;
}

// Judges one of the two records, and says whether all calls returned.
bool judge_attempts(Judge& judge, const Operation& operation, const Attempts& attempts) {
  judge.observe(operation);
  // Even the exception for a negative length needs room.
  const bool is_exhausted = judge.seen().outcome == Outcome::out_of_memory;
  if (!is_exhausted) {
    judge.require(attempts.outcome);
  }
  const bool threw = judge.seen().outcome != Outcome::ok;
  const auto tries = static_cast<std::int64_t>(judge.take_value());
  const Word catches = judge.take_value();
  const Word finallys = judge.take_value();
  if (tries < 0 || (is_exhausted ? tries > attempts.wanted : tries != attempts.wanted)) {
    judge.fail_malformed(fmt::format("{} after {} of {} calls", judge.describe_outcome(), tries, attempts.wanted));
  }
  // An error that a VM throws between two calls is in no try block, and leaves all that were made complete.
  const Word sum = judge.take_value();
  const bool is_between_calls = is_exhausted && catches == 0 && finallys == static_cast<Word>(tries) &&
                                sum == attempts.result * static_cast<Word>(tries);
  const Word failures = threw && !is_between_calls ? 1 : 0;
  if (tries > 0) {
    const Requirement requirement = is_exhausted && failures == 1 ? Requirement("HEAP-15") : attempts.requirement;
    judge.check(requirement);
    if (catches != failures || finallys != static_cast<Word>(tries)) {
      judge.fail({requirement, "handler-skipped", "control left a try block without passing through its handlers",
                  fmt::format("of {} calls, {} in the catch block and all in the finally block", tries, failures),
                  fmt::format("{} and {}, ending with {}", catches, finallys, judge.describe_outcome())});
    }
  }
  if (const Word expected = attempts.result * (tries - failures); sum != expected) {
    if (!is_exhausted) {
      judge.note_expected(Kind::long_int, expected, "the sum");
    }
    judge.fail({attempts.requirement, "wrong-value", "the sum of the method's results is wrong",
                describe_value(Kind::long_int, expected), describe_value(Kind::long_int, sum)});
  }
  judge.state().allocated.most_bytes += attempts.each.most_bytes * tries;
  if (is_exhausted) {
    judge_exhaustion(judge, attempts.each);
  }
  return !threw;
}

struct EscapeRule {
  using Op = op::Escape;
  static Requirement at_stake(const Op& op, const State& state) { return if_hot(state, op.rounds, graph_integrity); }

  // Calls `visit(index, kind, value)` for each cell that the method writes.
  template <class Visit>
  static void for_each_written(const Op& op, const State& state, Visit visit) {
    const auto write = [&](std::int64_t index, Kind kind, std::int64_t n) {
      visit(index, kind,
            kind == Kind::reference ? to_word(state.graph.id_in(op.slot))
                                    : canonical_value(kind, static_cast<Word>(op.seed.value) * Op::factor(n)));
    };
    const Type type = op.type.type();
    if (type.is_array()) {
      for (std::int64_t index = 0; index < op.length.value && type.dimensions() == 1; ++index) {
        if (Op::writes(index)) {
          write(index, type.base(), index);
        }
      }
      return;
    }
    for (const ClassHierarchy::Field& field : state.graph.classes().fields(type)) {
      if (op.writes(field.id)) {
        write(state.graph.classes().cell_of(field.id), field.kind, field.id.position);
      }
    }
  }

  static void judge_with_body(const Operation& operation, Judge& judge) {
    const Op op = operation.as<Op>();
    State& state = judge.state();
    Attempts attempts{op.rounds.value, state.footprint(op.type.type(), op.length.value), 0, at_stake(op, state)};
    for_each_written(op, state, [&](std::int64_t /*index*/, Kind kind, Word value) {
      attempts.result += kind == Kind::reference ? 0 : value;
    });
    judge_attempts(judge, operation, attempts);
    judge.judge_block(operation.body());
    attempts.wanted = 1;
    if (!judge_attempts(judge, operation, attempts)) {
      return;
    }
    const ObjectId id = create(op, state);
    judge.expect_value(attempts.requirement, Kind::reference, state.graph.view(id),
                       [] { return "the escaped object"; });
    state.graph.hold(op.slot, id);
    state.graph[id].doubt = attempts.requirement;
    judge_surroundings(judge, op.slot, 1);
    state.graph[id].doubt.reset();
  }

  static ObjectId create(const Op& op, State& state) {
    const ObjectId id = state.create(op.type.type(), op.length.value);
    for_each_written(op, state, [&](std::int64_t index, Kind /*kind*/, Word value) {
      state.graph[id].cells.fill(index, 1, state.cell(value, Origin::stored));
    });
    return id;
  }
};

struct DiscardArrayRule {
  using Op = op::DiscardArray;
  static Requirement at_stake(const Op& op, const State& state) {
    if (!state.has_room_for(state.footprint(op.type.type(), std::max<std::int64_t>(op.length.value, 0)))) {
      return "HEAP-15";
    }
    return if_hot(state, op.rounds, op.length.value < 0 ? Requirement("ARR-01") : graph_integrity);
  }

  // An array that nothing uses need not be created, so one that is too large may succeed.
  static void judge_with_body(const Operation& operation, Judge& judge) {
    const Op op = operation.as<Op>();
    const State& state = judge.state();
    const auto attempts = [&](std::int64_t wanted, std::int64_t length) {
      return Attempts{wanted, state.footprint(op.type.type(), std::max<std::int64_t>(length, 0)),
                      static_cast<Word>(length),
                      if_hot(state, op.rounds, length < 0 ? Requirement("ARR-01") : graph_integrity),
                      length < 0 ? Outcome::negative_array_size : Outcome::ok};
    };
    judge_attempts(judge, operation, attempts(op.rounds.value, Op::ordinary_length));
    judge.judge_block(operation.body());
    judge_attempts(judge, operation, attempts(1, op.length.value));
  }
};

}  // namespace

void add_escape_rules(std::vector<RuleEntry>& table) { add_rules<EscapeRule, DiscardArrayRule>(table); }

}  // namespace jmemcheck::model
