#include "model/contract/operations/direct.hpp"

#include <fmt/core.h>

#include <utility>

#include "model/contract/operations/objects.hpp"
#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/state/direct_area.hpp"

namespace jmemcheck::model {
namespace {

using Buffer = DirectArea::Buffer;

const Buffer* buffer_in(const State& state, Slot slot) { return state.area<DirectArea>().find(slot); }

bool has_bytes(const State& state, Slot slot, std::int64_t start, std::int64_t count) {
  return buffer_in(state, slot) != nullptr && buffer_in(state, slot)->holds(start, count);
}

void store(State& state, Slot slot, std::int64_t start, std::int64_t count, std::int64_t byte) {
  const Buffer& buffer = *buffer_in(state, slot);
  buffer.contents->bytes.fill(buffer.offset + start, count,
                              state.cell(canonical_value(Kind::byte, byte), Origin::stored));
}

void charge(State& state, std::int64_t bytes) {
  std::int64_t& total = state.area<DirectArea>().allocated_bytes;
  total = std::min(total + bytes, Footprint::ceiling_bytes);
}

// A VM learns that buffers are dead by asking for a collection, which an option may have turned off.
bool must_release(const State& state) { return state.traits.capabilities.has(Capability::explicit_collection); }

// One or more buffers of a capacity, asked for in the state before the operation.
struct Request {
  std::int64_t capacity;
  std::int64_t granted;
  bool are_kept;

  std::int64_t kept_bytes() const { return are_kept ? capacity * granted : 0; }
  std::int64_t peak_bytes() const { return are_kept || granted == 0 ? kept_bytes() : capacity; }
  Footprint on_heap(const DirectArea& area) const {
    // What releases a dead buffer may outlast a collection.
    return area.on_heap(capacity) + area.on_heap(are_kept ? capacity : 0) * granted;
  }
};

Requirement at_stake_in(const State& state, const Request& request) {
  const auto& area = state.area<DirectArea>();
  if (!state.has_room_for(request.on_heap(area))) {
    return "HEAP-06";
  }
  if (area.allocated_bytes + request.capacity * request.granted <= area.assured_bytes()) {
    return "DIR-01";
  }
  const bool passes_limit = area.most_live_bytes() + request.peak_bytes() > area.assured_bytes();
  return passes_limit && area.has_exact_limit() ? Requirement("DIR-03") : Requirement("DIR-04");
}

void judge_granted(Judge& judge, const Request& request) {
  const State& state = judge.state();
  const auto& area = state.area<DirectArea>();
  const std::int64_t charged_bytes = area.allocated_bytes + request.capacity * request.granted;
  if (request.peak_bytes() == 0 || charged_bytes < std::min(area.assured_bytes(), state.heap_ceiling_bytes())) {
    return;
  }
  const std::int64_t least_bytes = area.least_live_bytes() + request.peak_bytes();
  if (area.has_exact_limit() && least_bytes > area.ceiling_bytes()) {
    judge.check("DIR-03");
    judge.report({"DIR-03", "limit-exceeded", "direct buffers hold more than their limit",
                  fmt::format("OutOfMemoryError past {} bytes", area.ceiling_bytes()),
                  fmt::format("at least {} bytes live", least_bytes)});
  }
  const bool had_to_grant = must_release(state) && state.has_room_for(request.on_heap(area)) &&
                            area.most_live_bytes() + request.peak_bytes() <= area.assured_bytes();
  if (had_to_grant && charged_bytes > area.ceiling_bytes()) {
    judge.check("DIR-04");
  }
  if (had_to_grant && area.has_exact_limit() &&
      (least_bytes == area.ceiling_bytes() || least_bytes > state.heap_ceiling_bytes())) {
    judge.check("DIR-03");
  }
}

void judge_refusal(Judge& judge, const Request& request) {
  auto& area = judge.state().area<DirectArea>();
  const bool had_refused = std::exchange(area.has_refused, true);
  const std::string_view message = judge.seen().text;
  if (!judge.state().has_room_for(request.on_heap(area)) || message.starts_with("Java heap space")) {
    judge_exhaustion(judge, request.on_heap(area));
    return;
  }
  const std::int64_t live_bytes = area.most_live_bytes();
  const std::int64_t needed_bytes = live_bytes + request.kept_bytes() + request.capacity;
  if (needed_bytes > area.assured_bytes() || !must_release(judge.state())) {
    if (area.has_exact_limit()) {
      judge.check("DIR-03");
      if (message != "Direct buffer memory" && message.find("bytes of direct buffer memory") == message.npos) {
        judge.report({"DIR-03", "wrong-message", "the error does not name direct memory",
                      "OutOfMemoryError: Direct buffer memory", judge.describe_outcome()});
      }
    }
    return;
  }
  const bool has_garbage = area.allocated_bytes > live_bytes || (!request.are_kept && request.granted > 0);
  const Requirement broken = has_garbage || had_refused || !area.has_exact_limit() ? Requirement("DIR-04") : "DIR-03";
  judge.check(broken);
  judge.report({broken, "needless-exhaustion", "direct memory ran out below its limit",
                fmt::format("ok: the live buffers and the request take at most {} bytes, and {} must fit", needed_bytes,
                            area.assured_bytes()),
                judge.describe_outcome()});
}

void judge_limit(Judge& judge, const Request& request) {
  judge_granted(judge, request);
  if (judge.seen().outcome == Outcome::out_of_memory) {
    judge_refusal(judge, request);
  }
}

struct AllocateDirectRule {
  using Op = op::AllocateDirect;
  static Requirement at_stake(const Op& op, const State& state) {
    return op.capacity.value < 0 ? "DIR-01" : at_stake_in(state, {op.capacity.value, 1, true});
  }

  static bool judge(const Op& op, Judge& judge) {
    const std::int64_t capacity = op.capacity.value;
    const Outcome outcome = judge.seen().outcome;
    if (outcome == Outcome::out_of_memory && (capacity >= 0 || !judge.state().has_room_for({}))) {
      judge_refusal(judge, {std::max<std::int64_t>(capacity, 0), 0, true});
      return false;
    }
    if (capacity < 0) {
      judge.check("DIR-01");
      if (outcome == Outcome::ok || outcome == Outcome::out_of_memory) {
        judge.fail({"DIR-01", "negative-capacity", "a negative capacity was not refused as such",
                    std::string(name_of(Outcome::illegal_argument)), judge.describe_outcome()});
      }
      judge.require(Outcome::illegal_argument);
      return false;
    }
    judge_creation(judge, "DIR-01", foreign_type, 0, {});
    judge.expect_value("DIR-01", Kind::integer, capacity, [] { return "the new buffer's capacity"; });
    judge.expect_value("DIR-01", Kind::integer, 0, [] { return "the new buffer's position"; });
    judge.expect_value("DIR-01", Kind::integer, capacity, [] { return "the new buffer's limit"; });
    judge.expect_value("DIR-01", Kind::boolean, 1, [] { return "whether the new buffer is big-endian"; });
    judge.expect_value("DIR-01", Kind::boolean, 1, [] { return "whether the new buffer is zeroed"; });
    judge_granted(judge, {capacity, 1, true});
    return true;
  }

  static void apply(const Op& op, State& state) {
    if (op.capacity.value >= 0) {
      charge(state, op.capacity.value);
      state.graph.hold(op.to, state.area<DirectArea>().add_buffer(state, op.capacity.value));
    }
  }
};

template <class BufferOp>
struct ContentsRule {
  using Op = BufferOp;
  static bool applies(const Op& op, const State& state) {
    if constexpr (requires { op.count; }) {
      return has_bytes(state, op.buffer, op.start.value, op.count.value);
    }
    return buffer_in(state, op.buffer) != nullptr;
  }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "DIR-02"; }
};

struct SliceBufferRule : ContentsRule<op::SliceBuffer> {
  static bool judge(const Op& op, Judge& judge) {
    if (!judge_creation(judge, "DIR-02", foreign_type, 0, judge.state().area<DirectArea>().on_heap(0))) {
      return false;
    }
    judge.expect_value("DIR-02", Kind::integer, op.count.value, [] { return "the view's capacity"; });
    return true;
  }
  static void apply(const Op& op, State& state) {
    auto& area = state.area<DirectArea>();
    state.graph.hold(op.to, area.add_view(state, *area.find(op.buffer), op.start.value, op.count.value));
  }
};

struct FillBufferRule : ContentsRule<op::FillBuffer> {
  static void apply(const Op& op, State& state) {
    store(state, op.buffer, op.start.value, op.count.value, op.byte.value);
  }
};

struct PutBufferIntRule : ContentsRule<op::PutBufferInt> {
  static bool applies(const Op& op, const State& state) { return has_bytes(state, op.buffer, op.index.value, 4); }
  static void apply(const Op& op, State& state) {
    for (int i = 0; i < 4; ++i) {
      store(state, op.buffer, op.index.value + i, 1, op.value.value >> (24 - 8 * i));
    }
  }
};

struct ReadBufferRule : ContentsRule<op::ReadBuffer> {
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const Buffer& buffer = *buffer_in(judge.state(), op.buffer);
    std::int64_t start = 0;
    for (int observed = 0; observed < op::Inspect::max_runs && start < buffer.capacity; ++observed) {
      auto run = buffer.contents->bytes.runs_from(buffer.offset + start).begin();
      const Word byte = run->cell.value;
      std::int64_t end = start;
      for (; end < buffer.capacity && run->cell.value == byte; ++run) {
        end = std::min(run->end - buffer.offset, buffer.capacity);
      }
      const Word length = judge.take_value();
      judge.expect_value("DIR-02", Kind::byte, byte, [&] { return fmt::format("s{}[{}]", op.buffer.index, start); });
      if (length != static_cast<Word>(end - start)) {
        if (const auto index = start + static_cast<std::int64_t>(std::min<Word>(length, end - start));
            index < buffer.capacity) {
          judge.note_expected(Kind::byte, buffer.contents->bytes.at(buffer.offset + index).value,
                              fmt::format("s{}[{}]", op.buffer.index, index));
        }
        judge.fail({"DIR-02", "wrong-value", fmt::format("the bytes from s{}[{}] are wrong", op.buffer.index, start),
                    fmt::format("{} times {}", end - start, describe_value(Kind::byte, byte)),
                    fmt::format("{} times", length)});
      }
      start = end;
    }
    return true;
  }
};

struct ChurnDirectRule {
  using Op = op::ChurnDirect;
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in(state, {op.capacity.value, op.count.value, false});
  }
  static bool judge(Op op, Judge& judge) {
    op.count.value = take_progress(judge, op.count.value);
    const Word dirty = judge.take_value();
    if (op.count.value > 0 && op.capacity.value > 0) {
      judge.check("DIR-01");
    }
    if (dirty != 0) {
      judge.report({"DIR-01", "wrong-value", "new buffers were not zeroed", "all zeroed",
                    fmt::format("{} of {} held old contents", dirty, op.count.value)});
    }
    judge_limit(judge, {op.capacity.value, op.count.value, false});
    apply(op, judge.state());
    return false;
  }
  static void apply(const Op& op, State& state) { charge(state, op.capacity.value * op.count.value); }
};

struct FillDirectRule {
  using Op = op::FillDirect;
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in(state, {op.capacity.value, op.count.value, true});
  }
  static bool judge(Op op, Judge& judge) {
    op.count.value = take_progress(judge, op.count.value);
    judge_limit(judge, {op.capacity.value, op.count.value, true});
    apply(op, judge.state());
    return false;
  }
  static void apply(const Op& op, State& state) {
    auto& area = state.area<DirectArea>();
    charge(state, op.capacity.value * op.count.value);
    area.chain.bytes += op.capacity.value * op.count.value;
    area.chain.stamp_sum += 2 * op.stamp.value * op.count.value;
    area.chain.on_heap += area.on_heap(op.capacity.value) * op.count.value;
  }
};

struct ReleaseDirectRule {
  using Op = op::ReleaseDirect;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "DIR-02"; }
  static bool judge(const Op& /*op*/, Judge& judge) {
    judge.require(Outcome::ok);
    const DirectArea::Chain& chain = judge.state().area<DirectArea>().chain;
    judge.expect_value("DIR-02", Kind::long_int, chain.bytes, [] { return "the capacity of the kept buffers"; });
    judge.expect_value("DIR-02", Kind::long_int, chain.stamp_sum, [] { return "the sum of the kept buffers' stamps"; });
    return true;
  }
  static void apply(const Op& /*op*/, State& state) { state.area<DirectArea>().chain = {}; }
};

struct LocateBufferRule : ContentsRule<op::LocateBuffer> {
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "DIR-05"; }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const Buffer& buffer = *buffer_in(judge.state(), op.buffer);
    DirectArea::Contents& contents = *buffer.contents;
    const Word address = judge.take_value() - buffer.offset;
    if (buffer.capacity == 0) {
      return true;
    }
    if (contents.address && contents.collections < judge.state().collections) {
      judge.check("DIR-05");
    }
    if (contents.address && address != *contents.address) {
      judge.report({"DIR-05", "moved", fmt::format("the contents of s{} have moved", op.buffer.index),
                    "the same address",
                    fmt::format("one {} bytes on", static_cast<std::int64_t>(address - *contents.address))});
    }
    contents.address = address;
    contents.collections = judge.state().collections;
    return true;
  }
};

struct PassThroughFileRule {
  using Op = op::PassThroughFile;
  static bool is_from_array(const Op& op, const State& state) {
    return state.graph.find(op.from) != nullptr && state.graph[op.from].type == Type::array_of(Kind::byte);
  }
  static bool applies(const Op& op, const State& state) {
    return buffer_in(state, op.buffer) != nullptr && (is_from_array(op, state) || buffer_in(state, op.from) != nullptr);
  }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "DIR-05"; }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    judge.expect_value("DIR-05", Kind::long_int, judge.state().graph[op.from].array_length(),
                       [] { return "the number of bytes copied for I/O"; });
    return true;
  }
  static void apply(const Op& op, State& state) {
    const Buffer& to = *buffer_in(state, op.buffer);
    const Buffer* const from = buffer_in(state, op.from);
    const Cells& source = from != nullptr ? from->contents->bytes : state.graph[op.from].cells;
    const std::int64_t count = std::min(to.capacity, from != nullptr ? from->capacity : source.length());
    to.contents->bytes.copy(source, from != nullptr ? from->offset : 0, to.offset, count,
                            state.cell(0, Origin::stored));
  }
};

}  // namespace

void add_direct_rules(std::vector<RuleEntry>& table) {
  add_rules<AllocateDirectRule, SliceBufferRule, FillBufferRule, PutBufferIntRule, ReadBufferRule, ChurnDirectRule,
            FillDirectRule, ReleaseDirectRule, LocateBufferRule, PassThroughFileRule>(table);
}

}  // namespace jmemcheck::model
