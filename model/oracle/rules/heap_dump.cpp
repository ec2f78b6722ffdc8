// HEAP-10. A dump gives objects ids of its own, so for each slot the model looks for an object that a root retains and
// from which the same paths lead to the same contents.

#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "model/contract/operations/measures.hpp"
#include "model/hprof/dump_error.hpp"
#include "model/hprof/dumped_heap.hpp"
#include "model/oracle/rule_table.hpp"

namespace jmemcheck::model {
namespace {

using heap_dump::DumpedHeap;
using heap_dump::Id;
using heap_dump::ObjectRecord;

// Compares what one object of the model leads to with what one of the dump does, breadth first.
class Comparison {
 public:
  Comparison(const ObjectGraph& graph, const DumpedHeap& dump, ObjectId start, Id candidate)
      : graph_(graph), dump_(dump) {
    pair(start, candidate, "it");
    for (std::size_t next = 0; next < std::min(queue_.size(), most_objects) && difference.empty(); ++next) {
      const Step step = queue_[next];
      compare(graph_[step.object], *dump_.find(ids_.at(step.object)), step.path);
    }
  }

  // Empty if there is none.
  std::string difference;
  std::size_t agreements = 0;

 private:
  static constexpr std::size_t most_objects = 32;
  static constexpr std::size_t most_runs = 32;

  struct Step {
    ObjectId object;
    std::string path;
  };

  void differ(const std::string& path, std::string_view expected, std::string_view found) {
    if (difference.empty()) {
      difference = fmt::format("{} is {}, not {}", path, found, expected);
    }
  }

  void pair(ObjectId id, Id dumped, const std::string& path) {
    if (id == ObjectId::null || dumped == 0) {
      if (id != ObjectId::null || dumped != 0) {
        differ(path, describe_value(Kind::reference, graph_.view(id)), dumped == 0 ? "null" : "an object");
      }
      return;
    }
    const Object& object = graph_[id];
    if (object.type == foreign_type || object.doubt) {
      return;
    }
    const ObjectRecord* record = dump_.find(dumped);
    const auto [known, is_new] = ids_.emplace(id, dumped);
    if (record == nullptr || dump_.class_name(*record) != class_name_of(object.type) ||
        record->element_type.has_value() != object.type.is_array() ||
        (object.type.is_array() && record->length != object.array_length())) {
      differ(path, describe_value(Kind::reference, graph_.view(id)),
             record == nullptr ? "missing" : "of another type or length");
    } else if (is_new ? !used_.insert(dumped).second : known->second != dumped) {
      differ(path, "the object that the other paths say", "another");
    } else if (is_new) {
      queue_.push_back({id, path});
    }
  }

  void compare_cell(Kind kind, const Cell& cell, std::optional<Word> bits, const std::string& path) {
    if (!bits) {
      differ(path, "a field", "missing");
    } else if (kind == Kind::reference) {
      pair(object_in(cell), *bits, path);
    } else if (canonical_value(kind, *bits) != cell.value) {
      differ(path, describe_value(kind, cell.value), describe_value(kind, canonical_value(kind, *bits)));
    }
    agreements += difference.empty() ? 1 : 0;
  }

  void compare(const Object& object, const ObjectRecord& record, const std::string& path) {
    if (!object.type.is_array()) {
      for (std::int64_t cell = 0; const ClassHierarchy::Field& field : graph_.classes().fields(object.type)) {
        const std::string owner = name_of(Type::of_class(field.id.class_index));
        const std::string name = fmt::format("f{}", field.id.position);
        compare_cell(field.kind, object.cells.at(cell++), dump_.field(record, owner, name),
                     fmt::format("{} -> {}.{}", path, owner, name));
        if (!difference.empty()) {
          return;
        }
      }
      return;
    }
    const std::span<const Cells::Run> runs = object.cells.runs();
    for (std::int64_t start = 0; const Cells::Run& run : runs.first(std::min(runs.size(), most_runs))) {
      for (const std::int64_t index : {std::exchange(start, run.end), run.end - 1}) {
        compare_cell(object.type.element_kind(), run.cell, dump_.element(record, index),
                     fmt::format("{}[{}]", path, index));
      }
    }
  }

  const ObjectGraph& graph_;
  const DumpedHeap& dump_;
  std::vector<Step> queue_;
  std::map<ObjectId, Id> ids_;
  std::set<Id> used_;
};

// Empty if one of the candidates will do; otherwise how the nearest differs.
std::string look_for(ObjectId id, std::span<const Id> candidates, const ObjectGraph& graph, const DumpedHeap& dump) {
  std::string nearest = "no root retains an object of that type and length";
  std::size_t most_agreements = 0;
  for (const Id candidate : candidates) {
    const Comparison comparison(graph, dump, id, candidate);
    if (comparison.difference.empty()) {
      return "";
    }
    if (comparison.agreements >= most_agreements) {
      most_agreements = comparison.agreements;
      nearest = "in the nearest match, " + comparison.difference;
    }
  }
  return nearest;
}

void judge_contents(const DumpedHeap& dump, Judge& judge) {
  std::map<std::pair<std::string, std::int64_t>, std::vector<Id>> retained;
  for (const Id id : dump.reachable_objects()) {
    const ObjectRecord& record = *dump.find(id);
    retained[{dump.class_name(record), record.element_type ? record.length : 0}].push_back(id);
  }
  const ObjectGraph& graph = judge.state().graph;
  for (const ObjectId id : std::set(graph.slots().begin(), graph.slots().end())) {
    if (id == ObjectId::null || graph[id].type == foreign_type || graph[id].doubt) {
      continue;
    }
    judge.check("HEAP-10");
    std::string difference =
        look_for(id, retained[{class_name_of(graph[id].type), graph[id].array_length()}], graph, dump);
    if (!difference.empty()) {
      judge.report({"HEAP-10", "path-missing", "the dump lacks a retaining path",
                    fmt::format("a path from a root to {}, and on to what that holds",
                                describe_value(Kind::reference, graph.view(id))),
                    std::move(difference)});
    }
  }
}

struct ExhaustAndDumpRule {
  using Op = op::ExhaustAndDump;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "HEAP-10"; }

  static bool judge(const Op& /*op*/, Judge& judge) {
    if (judge.seen().outcome != Outcome::ok) {
      return false;
    }
    const Word result = judge.take_value();
    const std::span<const std::uint8_t> file = result == Op::dumped ? take_file(judge) : std::span<std::uint8_t>();
    // Inside a body, another thread may have run out of memory first and still be writing. The user's flags may ask for
    // gzip, which only `jmemcheck dump` reads.
    const bool is_gzip = file.size() >= 2 && file[0] == 0x1f && file[1] == 0x8b;
    if (!judge.enclosing().empty() || is_gzip) {
      return false;
    }
    if (result == Op::not_dumped) {
      judge.report({"HEAP-10", "no-dump", "the first exhaustion of the heap left no dump", "a file", "none"});
    } else if (result == Op::dumped) {
      try {
        judge_contents(DumpedHeap(file), judge);
      } catch (const heap_dump::DumpError& error) {
        judge.report({"HEAP-10", "damaged", "the dump cannot be read", "HPROF 1.0.1 or 1.0.2", error.what()});
      }
    }
    return false;
  }

  static std::span<const std::uint8_t> take_file(Judge& judge) {
    const Word size_bytes = judge.take_value();
    const std::span<const Word> words = judge.seen().values;
    for (Word taken = 0; taken < size_bytes; taken += sizeof(Word)) {
      judge.take_value();
    }
    return {reinterpret_cast<const std::uint8_t*>(words.data()), size_bytes};
  }
};

}  // namespace

void add_heap_dump_rules(std::vector<RuleEntry>& table) { add_rules<ExhaustAndDumpRule>(table); }

}  // namespace jmemcheck::model
