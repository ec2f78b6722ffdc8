#include "model/contract/operations/measures.hpp"

#include <fmt/core.h>

#include <sstream>
#include <stdexcept>

#include "model/layout/class_layout.hpp"
#include "model/oracle/rule_table.hpp"

namespace jmemcheck::model {
namespace {

struct ReadHeapUsageRule {
  using Op = op::ReadHeapUsage;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "HEAP-08"; }

  static bool judge(const Op& /*op*/, Judge& judge) {
    judge.require(Outcome::ok);
    const auto take = [&] { return static_cast<std::int64_t>(judge.take_value()); };
    const std::int64_t used = take();
    const std::int64_t committed = take();
    const std::int64_t max = take();
    const std::int64_t at_start = take();
    const State& state = judge.state();
    if (!state.traits.capabilities.has({Capability::heap_limit, Capability::heap_sizing})) {
      return false;
    }
    judge.check("HEAP-08");
    if (used < 0 || used > committed || committed > max || max > state.heap_ceiling_bytes()) {
      judge.report({"HEAP-08", "out-of-order", "the heap's figures contradict each other or its limit",
                    fmt::format("used <= committed <= maximum <= {}", state.heap_ceiling_bytes()),
                    fmt::format("used {}, committed {}, maximum {}", used, committed, max)});
    }
    if (const std::int64_t held = state.ballast.footprint.least_bytes; committed < held) {
      judge.report({"HEAP-08", "not-grown", "the heap holds more than it has committed",
                    fmt::format("at least {} bytes committed", held), std::to_string(committed)});
    }
    judge_start(judge, at_start);
    return false;
  }

  // A VM rounds the size up to its regions, may leave a survivor space out of the figure, and needs room for itself.
  static void judge_start(Judge& judge, std::int64_t committed) {
    const State& state = judge.state();
    const std::optional<std::int64_t> given = state.settings.get(Setting::initial_heap);
    if (!given) {
      return;
    }
    const std::int64_t initial = std::min(*given, state.settings.max_heap_bytes());
    const std::int64_t most = initial + 4 * state.traits.heap_granule_bytes + state.traits.own_heap_bytes;
    if (committed < initial / 2 || committed > most) {
      judge.report({"HEAP-08", "wrong-start", "the heap did not start near its initial size",
                    fmt::format("{} to {} bytes committed", initial / 2, most), std::to_string(committed)});
    }
  }
};

struct Measurement {
  int release = 0;
  Word reference_bytes = 0;
  Word size_bytes = 0;
  // Of each field, or of element 0.
  std::vector<Word> offsets;
  Word element_bytes = 0;

  std::string describe() const {
    std::string text = fmt::format("size {}, references of {}, offsets", size_bytes, reference_bytes);
    for (const Word offset : offsets) {
      text += fmt::format(" {}", offset);
    }
    return element_bytes == 0 ? text : fmt::format("{}, elements of {}", text, element_bytes);
  }
  bool operator==(const Measurement&) const = default;
};

layout::BasicType basic_type_of(Kind kind) { return layout::basic_type(descriptor_of(kind).front()); }

// Nothing for a release or a flag whose layout is not modelled.
std::optional<layout::VmLayout> layout_in_effect(int release, std::string_view flag_text) {
  std::vector<std::string> flags;
  std::istringstream words{std::string(flag_text)};
  for (std::string flag; words >> flag;) {
    flags.push_back(flag);
  }
  try {
    return layout::hotspot_layout(release == 0 ? layout::VmLayout::newest_release : release, flags);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

struct MeasureRule {
  using Op = op::Measure;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "LAY-02"; }

  static bool judge(const Op& op, Judge& judge) {
    if (judge.seen().outcome != Outcome::ok) {
      return false;
    }
    const Type type = op.type.type();
    const Measurement seen = take(type, judge);
    const std::string subject = name_of(type) + (type.is_array() ? fmt::format(" of {}", op.length.value) : "");
    if (judge.state().traits.capabilities.has(Capability::white_box)) {
      judge_parts(op, seen, subject, judge);
    }
    const std::optional<layout::VmLayout> vm = layout_in_effect(seen.release, judge.seen().text);
    if (!vm) {
      return true;
    }
    judge.check("LAY-02");
    if (seen.size_bytes == 0 || seen.size_bytes % vm->alignment_bytes != 0) {
      judge.report({"LAY-02", "unaligned-size", "the size of " + subject + " is not aligned",
                    fmt::format("a multiple of {}", vm->alignment_bytes), std::to_string(seen.size_bytes)});
    }
    if (seen.release != 0) {
      judge.check("LAY-05");
      if (const Measurement expected = predict(op, *vm, judge.state()); seen != expected) {
        judge.report(
            {"LAY-05", "wrong-layout",
             fmt::format("{} is not laid out as in HotSpot {} with {}", subject, seen.release, judge.seen().text),
             expected.describe(), seen.describe()});
      }
    }
    return true;
  }

  static void apply(const Op& op, State& state) { state.allocated += state.footprint(op.type.type(), op.length.value); }

  static Measurement take(Type type, Judge& judge) {
    Measurement seen{static_cast<int>(judge.take_value()), judge.take_value(), judge.take_value()};
    seen.offsets.resize(type.is_array() ? 1 : judge.state().graph.classes().fields(type).size());
    for (Word& offset : seen.offsets) {
      offset = judge.take_value();
    }
    seen.element_bytes = type.is_array() ? judge.take_value() : 0;
    return seen;
  }

  static Measurement predict(const Op& op, const layout::VmLayout& vm, const State& state) {
    const Type type = op.type.type();
    Measurement expected{vm.release, vm.reference_bytes};
    if (type.is_array()) {
      const layout::BasicType element = basic_type_of(type.element_kind());
      expected.size_bytes = vm.array_size_bytes(element, op.length.value);
      expected.offsets = {vm.array_base_bytes(element)};
      expected.element_bytes = vm.size_bytes(element);
      return expected;
    }
    // A class without fields changes nothing for its subclasses, so only the others need be in the chain.
    std::vector<layout::ClassShape> chain(1);
    for (const ClassHierarchy::Field& field : state.graph.classes().fields(type)) {
      if (field.id.position == 0) {
        chain.emplace_back();
      }
      chain.back().fields.push_back({basic_type_of(field.kind)});
    }
    for (const layout::ClassLayout& each : layout::lay_out_chain(vm, chain)) {
      expected.offsets.insert(expected.offsets.end(), each.offsets_bytes.begin(), each.offsets_bytes.end());
      expected.size_bytes = each.size_bytes;
    }
    return expected;
  }

  // LAY-01: the fields or elements lie behind a header, apart from each other and within the object.
  static void judge_parts(const Op& op, const Measurement& seen, const std::string& subject, Judge& judge) {
    const Type type = op.type.type();
    std::vector<std::pair<Word, Word>> parts;
    for (std::size_t i = 0; i < seen.offsets.size(); ++i) {
      const Kind kind = type.is_array() ? type.element_kind() : judge.state().graph.classes().fields(type)[i].kind;
      const Word each_bytes = kind == Kind::reference ? seen.reference_bytes : (least_bits(kind) + 7) / 8;
      parts.emplace_back(seen.offsets[i], each_bytes * (type.is_array() ? op.length.value : 1));
    }
    parts.emplace_back(seen.size_bytes, 0);
    std::ranges::sort(parts);
    bool are_apart = parts.back() == std::pair<Word, Word>(seen.size_bytes, 0);
    for (Word end = 1; const auto& [offset, bytes] : parts) {
      are_apart &= offset >= end;
      end = offset + bytes;
    }
    judge.check("LAY-01");
    if (!are_apart) {
      judge.report({"LAY-01", "overlapping-parts", "the parts of " + subject + " overlap or pass its end",
                    "a header, then each field in bytes of its own", seen.describe()});
    }
  }
};

}  // namespace

void add_measure_rules(std::vector<RuleEntry>& table) { add_rules<ReadHeapUsageRule, MeasureRule>(table); }

}  // namespace jmemcheck::model
