#include "model/oracle/rules/contents.hpp"

#include <fmt/core.h>

#include "model/contract/operations/objects.hpp"
#include "model/contract/text/trace_text.hpp"

namespace jmemcheck::model {
namespace {

// ".C1.f0" or "[7]".
std::string describe_cell(const ObjectGraph& graph, const Object& object, std::int64_t index) {
  return object.type.is_array() ? fmt::format("[{}]", index)
                                : "." + name_of(graph.classes().fields(object.type)[index].id);
}

Word expected_word(const ObjectGraph& graph, Kind kind, const Cell& cell) {
  return kind == Kind::reference ? graph.view(object_in(cell)) : cell.value;
}

class Inspection {
 public:
  Inspection(Judge& judge, Slot slot, std::size_t max_objects)
      : judge_(judge), state_(judge.state()), graph_(state_.graph), slot_(slot), max_objects_(max_objects) {
    queue_[0] = {graph_.id_in(slot), 0, 0};
  }

  void run() {
    for (; current_ < queued_; ++current_) {
      const Object& object = graph_[queue_[current_].id];
      if (object.type != foreign_type) {
        object.type.is_array() ? judge_array(object) : judge_instance(object);
      }
    }
  }

 private:
  // An object, with the queue position and the cell through which it was reached.
  struct Queued {
    ObjectId id;
    std::uint32_t parent;
    std::int64_t index;
  };

  void judge_instance(const Object& object) {
    const auto fields = graph_.classes().fields(object.type);
    std::int64_t index = 0;
    for (const Cells::Run& run : object.cells.runs()) {
      for (; index < run.end; ++index) {
        judge_cell(object, fields[index].kind, run.cell, index);
      }
    }
  }

  void judge_array(const Object& object) {
    const Kind kind = object.type.element_kind();
    auto run = object.cells.runs().begin();
    std::int64_t start = 0;
    for (int observed = 0; observed < op::Inspect::max_runs && run != std::default_sentinel; ++observed) {
      // Neighbours that differ only in their history are one run to the target.
      const Cell& cell = run->cell;
      std::int64_t end = run->end;
      for (++run; run != std::default_sentinel && run->cell.value == cell.value; ++run) {
        judge_.check(state_.blame(object, kind, run->cell));
        end = run->end;
      }
      const Word run_length = judge_.take_value();
      judge_cell(object, kind, cell, start);
      if (run_length != static_cast<Word>(end - start)) {
        fail_run(object, start, end, run_length);
      }
      start = end;
    }
  }

  void judge_cell(const Object& object, Kind kind, const Cell& cell, std::int64_t index) {
    judge_.expect_value(state_.blame(object, kind, cell), kind, expected_word(graph_, kind, cell),
                        [&] { return path_to(current_, index); });
    const ObjectId target = object_in(cell);
    if (kind == Kind::reference && target != ObjectId::null && graph_[target].holders == 0 && queued_ < max_objects_) {
      queue_[queued_++] = {target, static_cast<std::uint32_t>(current_), index};
    }
  }

  // The run's first element was right, so the first wrong one is where the shorter of the two runs ends.
  [[noreturn]] void fail_run(const Object& object, std::int64_t start, std::int64_t end, Word observed_length) {
    const bool ends_early = observed_length < static_cast<Word>(end - start);
    const std::int64_t index = ends_early ? start + static_cast<std::int64_t>(observed_length) : end;
    if (index == start || index == object.cells.length()) {
      judge_.fail_malformed(fmt::format("a run of {} elements from index {}", observed_length, start));
    }
    const Kind kind = object.type.element_kind();
    const Cell& cell = object.cells.at(index);
    Word observed = expected_word(graph_, kind, object.cells.at(start));
    const bool next_run_is_known = judge_.seen().values.size() >= 2;
    if (ends_early && next_run_is_known) {
      observed = judge_.seen().values[1];
    }
    const Word expected = expected_word(graph_, kind, cell);
    judge_.note_expected(kind, expected, path_to(current_, index));
    judge_.fail({state_.blame(object, kind, cell), "wrong-value", path_to(current_, index) + " is wrong",
                 describe_value(kind, expected),
                 observed == expected ? std::string("another one") : describe_value(kind, observed)});
  }

  std::string path_to(std::size_t position, std::int64_t index) const {
    const Queued& queued = queue_[position];
    return (position == 0 ? fmt::format("s{}", slot_.index) : path_to(queued.parent, queued.index)) +
           describe_cell(graph_, graph_[queued.id], index);
  }

  Judge& judge_;
  const State& state_;
  const ObjectGraph& graph_;
  Slot slot_;
  std::size_t max_objects_;
  std::array<Queued, op::Inspect::max_objects> queue_;
  std::size_t queued_ = 1;
  std::size_t current_ = 0;
};

}  // namespace

Requirement at_stake_in_read(const State& state, const Object& object, std::int64_t index) {
  return state.blame(object, state.graph.kind_at(object, index), object.cells.at(index));
}

void judge_read(Judge& judge, Slot slot, std::int64_t index) {
  const State& state = judge.state();
  const Object& object = state.graph[slot];
  const Kind kind = state.graph.kind_at(object, index);
  const Cell& cell = object.cells.at(index);
  judge.require(Outcome::ok);
  judge.expect_value(state.blame(object, kind, cell), kind, expected_word(state.graph, kind, cell),
                     [&] { return fmt::format("s{}{}", slot.index, describe_cell(state.graph, object, index)); });
}

void judge_surroundings(Judge& judge, Slot slot, std::size_t max_objects) {
  judge.require(Outcome::ok);
  Inspection(judge, slot, max_objects).run();
}

}  // namespace jmemcheck::model
