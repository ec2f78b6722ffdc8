// Bodies on other threads, and beside them. The model has no threads: it judges each body as if it ran alone.
#include "model/contract/operations/threads.hpp"

#include <fmt/core.h>

#include <unordered_map>
#include <utility>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/thread_starts.hpp"
#include "model/oracle/state/thread_area.hpp"

namespace jmemcheck::model {
namespace {

constexpr Requirement one_heap = "HEAP-01";

// From now on, whatever goes wrong with the object is laid to its having passed between threads.
void mark_as_handed_over(Object& object) { object.doubt = object.doubt.value_or(one_heap); }

struct OnThreadRule {
  using Op = op::OnThread;
  static Requirement at_stake(const Op& op, const State& /*state*/) {
    return op.stack_bytes.value == 0 ? one_heap : Requirement("STK-06");
  }

  static void judge_with_body(const Operation& operation, Judge& judge) {
    judge.observe(operation);
    if (!judge_start(judge)) {
      return;
    }
    ObjectGraph& graph = judge.state().graph;
    ThreadArea& area = judge.state().area<ThreadArea>();
    std::array<ObjectId, slot_count> before{};
    for (Slot slot{0}; slot.index < slot_count; ++slot.index) {
      before[slot.index] = graph.id_in(slot);
    }
    const std::uint64_t descents = area.descents;

    ++area.thread;
    judge.judge_block(operation.body());
    --area.thread;

    ++area.threads_ended;
    area.threads_that_descended += area.descents != descents ? 1 : 0;
    for (Slot slot{0}; slot.index < slot_count; ++slot.index) {
      if (graph.find(slot) != nullptr && graph.id_in(slot) != before[slot.index]) {
        mark_as_handed_over(graph[slot]);
      }
    }
    judge.observe(operation);
    judge.require(Outcome::ok);
  }
};

struct ForkRule {
  using Op = op::Fork;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return one_heap; }
  static void judge_with_body(const Operation& operation, Judge& judge) {
    std::vector<const Operation*>* const forks = judge.state().area<ThreadArea>().forks;
    judge.observe(operation);
    if (forks == nullptr || forks->size() == op::max_helpers) {
      judge.require(Outcome::inapplicable);
    } else if (judge_start(judge)) {
      forks->push_back(&operation);
    }
  }
};

// Copies what `root` leads to in a fork's graph, and gives the copy of `root`.
ObjectId transplant(const ObjectGraph& from, ObjectId root, State& into) {
  std::unordered_map<ObjectId, ObjectId> copies{{ObjectId::null, ObjectId::null}};
  std::vector<ObjectId> unfilled;
  const auto copy_of = [&](ObjectId id) {
    const auto [entry, is_new] = copies.try_emplace(id);
    if (is_new) {
      entry->second = into.graph.create(from[id].type, from[id].array_length(), into.cell(0, Origin::initial));
      into.graph[entry->second].identity_hash = from[id].identity_hash;
      mark_as_handed_over(into.graph[entry->second]);
      unfilled.push_back(id);
    }
    return entry->second;
  };
  const ObjectId root_copy = copy_of(root);
  while (!unfilled.empty()) {
    const ObjectId id = unfilled.back();
    unfilled.pop_back();
    std::int64_t start = 0;
    for (const auto& [cell, end] : from[id].cells.runs()) {
      if (cell.value != 0) {
        const bool is_reference = from.kind_at(from[id], start) == Kind::reference;
        const Word value = is_reference ? to_word(copy_of(object_in(cell))) : cell.value;
        into.graph[copies[id]].cells.fill(start, end - start, into.cell(value, cell.origin));
      }
      start = end;
    }
  }
  return root_copy;
}

std::ptrdiff_t descents_in(std::span<const Operation> block) {
  return std::ranges::count_if(
      block, [](const Operation& inner) { return inner.is<op::Descend>() || inner.is<op::DescendToOverflow>(); });
}

struct ConcurrentlyRule {
  using Op = op::Concurrently;
  // The forks' records are lost with the process, so a crash in any of them shows here or in an operation before.
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return one_heap; }

  static void judge_with_body(const Operation& operation, Judge& judge) {
    ThreadArea& area = judge.state().area<ThreadArea>();
    const int outer_company = area.has_company() ? 1 : 0;
    const bool outer_rival = area.has_rival_descent;
    std::vector<const Operation*> forks;
    auto* const outer_forks = std::exchange(area.forks, &forks);
    area.companies += outer_company;
    area.has_rival_descent |= std::ranges::any_of(
        operation.body(), [](const Operation& inner) { return inner.is<op::Fork>() && descents_in(inner.body()) > 0; });

    judge.judge_block(operation.body());

    area.forks = outer_forks;
    area.companies -= outer_company;
    area.has_rival_descent = outer_rival;
    judge.observe(operation);
    judge.require(Outcome::ok);
    for (const Operation* fork : forks) {
      judge_fork(*fork, descents_in(operation.body()) > descents_in(fork->body()), judge);
    }
  }

  // The fork ran at no known point of this thread's history, so it is judged against a state that shares nothing.
  static void judge_fork(const Operation& operation, bool has_rival_descent, Judge& judge) {
    State& state = judge.state();
    State own(judge.trace(), state.traits);
    own.area<ThreadArea>().companies = 1;
    own.area<ThreadArea>().has_rival_descent = has_rival_descent;
    judge.judge_block_in(own, operation.body());
    state.allocated += own.allocated;

    const auto fork = operation.as<op::Fork>();
    const ObjectId result = transplant(own.graph, own.graph.id_in(fork.result), state);
    judge.observe(operation);
    judge.require(Outcome::ok);
    if (result == ObjectId::null) {
      if (judge.take_value() != 0) {
        judge.fail_malformed("an object from a fork whose result is null");
      }
    } else {
      judge.expect_value(one_heap, Kind::reference, state.graph.view(result), [] { return "the fork's result"; });
    }
    state.graph.hold(fork.to, result);
  }
};

// Judges the next value, the number of `total` things that were wrong.
void expect_none(Judge& judge, Word total, Violation otherwise) {
  if (total > 0) {
    judge.check(otherwise.requirement);
  }
  if (const Word wrong = judge.take_value(); wrong != 0) {
    otherwise.observed = fmt::format("{} of {} {}", wrong, total, otherwise.observed);
    judge.report(std::move(otherwise));
  }
}

// What the things of one kind of company are, and what it means if they are wrong when new, or change while kept.
struct CompanyFaults {
  Violation wrong;
  Violation changed;
};

const CompanyFaults& faults_of(op::Work work) {
  static const std::array<CompanyFaults, 4> faults{{
      {{"OBJ-01", "wrong-value", "other threads' new arrays were not zeroed", "all zeroed", "were not"},
       {"HEAP-05", "overlap", "arrays that only one thread knew of were written to", "none changed", "changed"}},
      {{"META-02", "wrong-value", "other threads' new classes did not have fresh statics", "all 0", "were not"},
       {"META-06", "wrong-value", "the statics of classes that one thread kept changed", "none changed", "changed"}},
      {{"CP-06", "wrong-value", "other threads interned new strings and got others", "all the receiver", "were not"},
       {"CP-05", "wrong-value", "strings that one thread kept left the pool", "all still there", "were not"}},
      {{"HEAP-02", "lost-native-write", "what native methods wrote into arrays was lost", "all intact", "were not"},
       {"HEAP-05", "overlap", "arrays that native methods only read were written to", "none changed", "changed"}},
  }};
  return faults.at(static_cast<std::size_t>(work));
}

template <op::Work Which>
struct CompanyRule {
  using Op = op::Company<Which>;
  static constexpr bool is_native = Which == op::Work::native_calls;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return faults_of(Which).changed.requirement; }

  // Of the heap, for one thing. Native calls take it once for each thread.
  static Footprint each(const Op& op, const State& state) {
    const std::int64_t length = op.length.value;
    switch (Which) {
      case op::Work::allocating:
        return state.footprint(Type::array_of(Kind::long_int), length);
      case op::Work::loading:
        return {0, 2 * state.traits.class_heap_bytes};
      case op::Work::interning:
        return {0, 4 * state.footprint(Type::array_of(Kind::character), length + 64).most_bytes};
      case op::Work::native_calls:
        break;
    }
    return {0, 3 * state.footprint(Type::array_of(Kind::byte), length + length / 8 + 128).most_bytes + 4 * kib};
  }

  static void judge_with_body(const Operation& operation, Judge& judge) {
    const Op op = operation.as<Op>();
    State& state = judge.state();
    const auto count_in = [&, &area = state.area<ThreadArea>()](int sign) {
      area.companies += sign;
      if (is_native) {
        area.native_companies += sign;
        area.native_company_bytes += sign * op.threads.value * each(op, state).most_bytes;
      }
    };
    const int company = op.threads.value > 0 ? 1 : 0;
    count_in(company);
    judge.judge_block(operation.body());
    count_in(-company);

    judge.observe(operation);
    judge.require(Outcome::ok);
    const Word made = judge.take_value();
    if (made > static_cast<Word>(op.threads.value * op.count.value)) {
      judge.fail_malformed(fmt::format("{} things from {} threads", made, op.threads.value));
    }
    state.allocated += each(op, state) * (is_native ? op.threads.value : static_cast<std::int64_t>(made));
    expect_none(judge, made, faults_of(Which).wrong);
    expect_none(judge, made, faults_of(Which).changed);
  }
};

struct RaceFinalFieldsRule {
  using Op = op::RaceFinalFields;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "OBJ-08"; }
  static bool judge(const Op& /*op*/, Judge& judge) {
    if (judge.seen().outcome != Outcome::out_of_memory) {
      judge.require(Outcome::ok);
    }
    expect_none(judge, judge.take_value(),
                {"OBJ-08", "incomplete-object", "a thread saw a constructed object without its final fields' values",
                 "all complete", "sightings were not"});
    return true;
  }
};

}  // namespace

void add_thread_rules(std::vector<RuleEntry>& table) {
  add_rules<OnThreadRule, ForkRule, ConcurrentlyRule, RaceFinalFieldsRule>(table);
  using enum op::Work;
  add_rules<CompanyRule<allocating>, CompanyRule<loading>, CompanyRule<interning>, CompanyRule<native_calls>>(table);
}

}  // namespace jmemcheck::model
