// HEAP-10, and DIR-03 as far as it speaks of dumps. A dump gives objects ids of its own, so for each slot the model
// looks for an object that a root retains and from which the same paths lead to the same contents.

#include <fmt/core.h>

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "model/contract/operations/measures.hpp"
#include "model/hprof/dump_error.hpp"
#include "model/hprof/dumped_heap.hpp"
#include "model/oracle/rule_table.hpp"
#include "model/oracle/state/direct_area.hpp"

namespace jmemcheck::model {
namespace {

using heap_dump::DumpedHeap;
using heap_dump::Id;
using heap_dump::ObjectRecord;

constexpr std::string_view buffer_class_name = "java/nio/DirectByteBuffer";

// Compares what one object of the model leads to with what one of the dump does, breadth first. Foreign objects need
// only be non-null, except for the buffers of `direct`, if that is given.
class Comparison {
 public:
  Comparison(const ObjectGraph& graph, const DirectArea* direct, const DumpedHeap& dump, ObjectId start, Id candidate)
      : graph_(graph), direct_(direct), dump_(dump) {
    pair(start, candidate, "it");
    for (std::size_t next = 0; next < std::min(queue_.size(), most_objects) && difference.empty(); ++next) {
      const Step step = queue_[next];
      compare(graph_[step.object], *dump_.find(ids_.at(step.object)), step.path);
    }
  }

  // Empty if there is none.
  std::string difference;
  std::size_t agreements = 0;
  std::vector<const DirectArea::Buffer*> buffers_met;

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
    if (direct_ != nullptr && direct_->find(id) != nullptr && !object.doubt) {
      compare_buffer(*direct_->find(id), dump_.find(dumped), path);
    }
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

  void compare_buffer(const DirectArea::Buffer& buffer, const ObjectRecord* record, const std::string& path) {
    buffers_met.push_back(&buffer);
    if (record == nullptr || record->element_type || dump_.class_name(*record) != buffer_class_name) {
      differ(path, "a direct buffer", record == nullptr ? "missing" : "of another type");
    } else {
      compare_cell(Kind::integer, {static_cast<Word>(buffer.capacity)}, dump_.field(*record, "", "capacity"),
                   path + " -> capacity");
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
    for (std::int64_t start = 0; const Cells::Run& run : object.cells.runs() | std::views::take(most_runs)) {
      for (const std::int64_t index : {std::exchange(start, run.end), run.end - 1}) {
        compare_cell(object.type.element_kind(), run.cell, dump_.element(record, index),
                     fmt::format("{}[{}]", path, index));
      }
    }
  }

  const ObjectGraph& graph_;
  const DirectArea* direct_;
  const DumpedHeap& dump_;
  std::vector<Step> queue_;
  std::map<ObjectId, Id> ids_;
  std::set<Id> used_;
};

// Nothing for contents so plain that an array of the VM's own might hold the same.
std::optional<std::vector<std::uint8_t>> recognisable_bytes(const Cells& contents) {
  constexpr std::int64_t least_bytes = 64;
  constexpr std::size_t least_values = 3;
  if (contents.length() < least_bytes || contents.length() > op::ExhaustAndDump::most_bytes) {
    return std::nullopt;
  }
  std::vector<std::uint8_t> bytes;
  std::set<Word> values;
  for (const Cells::Run& run : contents.runs()) {
    bytes.resize(run.end, static_cast<std::uint8_t>(run.cell.value));
    values.insert(run.cell.value);
  }
  values.erase(0);
  return values.size() < least_values ? std::nullopt : std::optional(std::move(bytes));
}

class DumpJudge {
 public:
  DumpJudge(const DumpedHeap& dump, Judge& judge) : dump_(dump), judge_(judge), graph_(judge.state().graph) {
    for (const Id id : dump.reachable_objects()) {
      const ObjectRecord& record = *dump.find(id);
      retained_[{dump.class_name(record), record.element_type ? record.length : 0}].push_back(id);
    }
  }

  void judge_slots() {
    const auto& direct = judge_.state().area<DirectArea>();
    for (const ObjectId id : std::set(graph_.slots().begin(), graph_.slots().end())) {
      const bool is_buffer = direct.find(id) != nullptr;
      if (id == ObjectId::null || graph_[id].doubt || (graph_[id].type == foreign_type && !is_buffer)) {
        continue;
      }
      // What is wrong only once the buffers are looked at is a matter of DIR-03.
      if ((is_buffer || judge_paths("HEAP-10", id, nullptr)) && direct.has_exact_limit()) {
        judge_paths("DIR-03", id, &direct);
      }
    }
    for (const DirectArea::Contents* contents : contents_met_) {
      judge_absence(contents->bytes);
    }
  }

 private:
  // Whether one of the retained objects of its type and length will do.
  bool judge_paths(Requirement requirement, ObjectId id, const DirectArea* direct) {
    const Object& object = graph_[id];
    const std::string type = object.type == foreign_type ? std::string(buffer_class_name) : class_name_of(object.type);
    std::string nearest = "no root retains an object of that type and length";
    std::size_t most_agreements = 0;
    for (const Id candidate : retained_[{type, object.array_length()}]) {
      const Comparison comparison(graph_, direct, dump_, id, candidate);
      if (comparison.difference.empty()) {
        if (direct == nullptr || !comparison.buffers_met.empty()) {
          judge_.check(requirement);
        }
        for (const DirectArea::Buffer* buffer : comparison.buffers_met) {
          contents_met_.insert(buffer->contents);
        }
        return true;
      }
      if (comparison.agreements >= most_agreements) {
        most_agreements = comparison.agreements;
        nearest = "in the nearest match, " + comparison.difference;
      }
    }
    judge_.check(requirement);
    judge_.report({requirement, "path-missing", "the dump lacks a retaining path",
                   fmt::format("a path from a root to {}, and on to what that holds",
                               describe_value(Kind::reference, graph_.view(id))),
                   std::move(nearest)});
    return false;
  }

  void judge_absence(const Cells& contents) {
    const auto bytes = recognisable_bytes(contents);
    if (!bytes) {
      return;
    }
    judge_.check("DIR-03");
    const std::boyer_moore_horspool_searcher searcher(bytes->begin(), bytes->end());
    for (const std::span<const std::uint8_t> array : dump_.byte_arrays()) {
      if (std::search(array.begin(), array.end(), searcher) != array.end() && !has_made_bytes(std::ssize(array))) {
        judge_.report({"DIR-03", "contents-dumped", "the dump holds the contents of a direct buffer",
                       fmt::format("no array with the buffer's {} bytes", bytes->size()),
                       fmt::format("a byte[{}] that has them", array.size())});
      }
    }
  }

  // The trace may have put the same bytes into an array of its own, and a dump may hold dead objects.
  bool has_made_bytes(std::int64_t length) const {
    for (std::size_t id = 1; id < graph_.size(); ++id) {
      const Object& object = graph_[static_cast<ObjectId>(id)];
      if (object.type == Type::array_of(Kind::byte) && object.array_length() == length) {
        return true;
      }
    }
    return false;
  }

  const DumpedHeap& dump_;
  Judge& judge_;
  const ObjectGraph& graph_;
  // By class name and length.
  std::map<std::pair<std::string, std::int64_t>, std::vector<Id>> retained_;
  std::set<const DirectArea::Contents*> contents_met_;
};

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
        const DumpedHeap dump(file);
        DumpJudge(dump, judge).judge_slots();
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
