// The end of the stack: how it is reported, what survives it, and where it lies.

#include <fmt/core.h>

#include <deque>

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/frames.hpp"
#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/stack_use.hpp"

namespace jmemcheck::model {
namespace {

// HotSpot's interpreters take 8 to 17 bytes for a local and 80 to 440 for the rest of a frame.
constexpr std::int64_t least_local_bytes = 4;
constexpr std::int64_t most_local_bytes = 24;
// By so much the frames below two recursions may differ.
constexpr std::int64_t base_tolerance_bytes = 4 * kib;
// More than the Java frames that a trip through a native method has on the way.
constexpr std::int64_t least_trip_bytes = 2 * kib;

// An interpreted recursion that overflowed the whole stack of the first thread.
struct Measurement {
  std::string describe() const {
    return fmt::format("{} frames of {} locals after {} native calls", depth, op.locals.value, op.native_trips.value);
  }

  op::Recurse op;
  std::int64_t depth;
};

struct StackDepths : AreaState {
  static constexpr std::size_t most_kept = 8;
  std::deque<Measurement> recent;
};

void compare_frame_sizes(Judge& judge, const Measurement& larger, const Measurement& smaller) {
  const std::int64_t locals = smaller.op.locals.value;
  const bool is_far_larger = larger.op.locals.value >= 2 * locals + 64 && smaller.depth >= 8;
  const std::int64_t tolerance = 1 + base_tolerance_bytes / (least_local_bytes * (locals + 4));
  judge.check("STK-12");
  if (larger.depth > smaller.depth + (is_far_larger ? -1 : tolerance)) {
    judge.report({"STK-12", "depth-out-of-order", "the depth does not follow the size of the frames",
                  fmt::format("{} {}", is_far_larger ? "fewer than" : "no more than", smaller.describe()),
                  larger.describe()});
  }
}

void compare_trips(Judge& judge, const Measurement& with, const Measurement& without, std::int64_t stack_bytes) {
  const std::int64_t most_lost_bytes = (without.depth - with.depth + 1) * stack_bytes / without.depth;
  judge.check("NAT-03");
  if (most_lost_bytes + base_tolerance_bytes < with.op.native_trips.value * least_trip_bytes) {
    judge.report({"NAT-03", "separate-limits", "native frames take no room from Java frames",
                  "far fewer than " + without.describe(), with.describe()});
  }
}

void compare(Judge& judge, const Measurement& one, const Measurement& other, std::int64_t stack_bytes) {
  if (one.op.locking.value != other.op.locking.value || other.op.native_trips.value > 0 || other.depth == 0) {
    return;
  }
  const std::int64_t trips = one.op.native_trips.value;
  if (trips == 0 && one.op.locals.value >= other.op.locals.value) {
    compare_frame_sizes(judge, one, other);
  } else if (trips * least_trip_bytes > 4 * base_tolerance_bytes && trips < one.depth &&
             one.op.locals.value == other.op.locals.value &&
             judge.state().traits.capabilities.has(Capability::merged_stacks)) {
    compare_trips(judge, one, other, stack_bytes);
  }
}

void judge_depth(Judge& judge, const Measurement& seen, bool overflowed, std::int64_t stack_bytes) {
  const std::int64_t locals = seen.op.locals.value;
  const std::int64_t most = stack_bytes / (least_local_bytes * (locals + 1)) + 1;
  // The smallest stack that the target starts with covers what it keeps for itself.
  const std::int64_t usable_bytes = stack_bytes - judge.state().traits.least_stack_bytes;
  const bool is_measured = overflowed && seen.op.native_trips.value == 0;
  const std::int64_t least = is_measured ? usable_bytes / (most_frame_bytes + most_local_bytes * locals) - 1 : 0;
  if (is_measured || seen.op.frames.value > most) {
    judge.check("STK-12");
  }
  if (seen.depth < least || seen.depth > most) {
    judge.report({"STK-12", "depth-out-of-range", "the depth does not follow the size of the stack",
                  fmt::format("from {} to {} frames in {} bytes", std::max<std::int64_t>(least, 0), most, stack_bytes),
                  seen.describe()});
  }
  if (!overflowed) {
    return;
  }
  std::deque<Measurement>& recent = judge.state().area<StackDepths>().recent;
  for (const Measurement& earlier : recent) {
    compare(judge, seen, earlier, stack_bytes);
    compare(judge, earlier, seen, stack_bytes);
  }
  recent.push_back(seen);
  if (recent.size() > StackDepths::most_kept) {
    recent.pop_front();
  }
}

struct RecurseRule {
  using Op = op::Recurse;
  static Requirement at_stake(const Op& op, const State& /*state*/) {
    return op.native_trips.value > 0 ? Requirement("NAT-01") : Requirement("STK-04");
  }

  static void judge_with_body(const Operation& operation, Judge& judge) {
    if (!judge_entry(judge, operation)) {
      return;
    }
    const Op op = operation.as<Op>();
    const auto depth = static_cast<std::int64_t>(judge.take_value());
    const auto ending = static_cast<Outcome>(std::min(judge.take_value(), static_cast<Word>(Outcome::other_throwable)));
    const bool failed = ending != Outcome::ok;
    if (depth < 0 || (failed ? depth > op.frames.value : depth != op.frames.value)) {
      judge.fail_malformed(fmt::format("{} after {} of {} frames", name_of(ending), depth, op.frames.value));
    }
    if (failed) {
      judge_ending(judge, op, depth, ending);
    }
    judge_limit(judge, {op, depth}, ending);

    const std::int64_t dropped = std::min(depth, op.distance.value);
    expect(judge, failed && dropped > 0, "STK-05", failed ? dropped : 0, "the number of handlers that ran");
    const Word body_depth = judge.take_value();
    if (body_depth > static_cast<Word>(depth - dropped)) {
      judge.fail_malformed(fmt::format("a body at depth {} of {}", body_depth, depth));
    }
    const bool locks = op.locking.value != Op::unlocked && depth > 0;
    expect(judge, failed && locks, "STK-05", locks && body_depth > 0 ? 1 : 0, "the older frames' hold on the monitor");

    judge.judge_block(operation.body());
    judge.observe(operation);
    judge.require(Outcome::ok);
    expect(judge, depth > 1, failed ? Requirement("STK-04") : Requirement("STK-03"), depth,
           "the number of frames that left in their turn");
    expect(judge, depth > 1 && op.locals.value > 0, failed ? Requirement("STK-04") : Requirement("STK-02"), depth,
           "the number of frames that still had their locals");
    expect(judge, failed && locks && dropped > 0, "STK-05", 0, "the hold on the monitor after the last frame");
  }

  // Counts a check only where the value `could_differ`.
  static void expect(Judge& judge, bool could_differ, Requirement requirement, std::int64_t value, const char* what) {
    if (!could_differ && !judge.seen().values.empty() && judge.seen().values.front() == static_cast<Word>(value)) {
      judge.take_value();
    } else {
      judge.expect_value(requirement, Kind::long_int, value, [&] { return what; });
    }
  }

  static void judge_ending(Judge& judge, const Op& op, std::int64_t depth, Outcome ending) {
    const State& state = judge.state();
    const bool is_native = depth > 0 && depth <= op.native_trips.value;
    const Requirement requirement = is_native ? Requirement("NAT-01") : Requirement("STK-04");
    const std::string observed = fmt::format("{} {} at depth {}", name_of(ending), judge.seen().text, depth);
    if (ending == Outcome::stack_overflow) {
      judge.check(requirement);
    } else if (ending != Outcome::out_of_memory) {
      judge.fail({requirement, "wrong-outcome", "a recursion ended in a way that is not allowed",
                  "StackOverflowError, or OutOfMemoryError if the stack grows", observed});
    } else if (state.has_room_for({0, depth * most_frame_bytes})) {
      // The error and its stack trace would have fitted into the heap, so it is the stack that could not grow.
      if (!state.traits.capabilities.has(Capability::fixed_stacks)) {
        judge.check(is_native ? Requirement("NAT-02") : Requirement("STK-06"));
      } else if (op.native_trips.value == 0) {
        judge.report({"STK-12", "wrong-outcome", "a fixed stack ran out of memory", "StackOverflowError", observed});
      }
    }
  }

  static void judge_limit(Judge& judge, const Measurement& seen, Outcome ending) {
    const State& state = judge.state();
    const std::optional<std::int64_t> stack_bytes = state.settings.get(Setting::stack_size);
    const bool has_whole_stack =
        std::ranges::all_of(judge.enclosing(), [](const Operation* outer) { return outer->is<op::Repeat>(); });
    if (stack_bytes && has_whole_stack && seen.op.compilable.value == 0 &&
        state.traits.capabilities.has({Capability::stack_limit, Capability::fixed_stacks})) {
      judge_depth(judge, seen, ending == Outcome::stack_overflow, *stack_bytes);
    }
  }
};

struct StartVmRule {
  using Op = op::StartVm;
  // Below every minimum: a stack needs a page for its frames and one to guard its end.
  static constexpr std::int64_t too_small_kib = 8;

  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "STK-13"; }

  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const Word result = judge.take_value();
    if (result == Op::ran && op.stack_kib.value >= too_small_kib) {
      return false;
    }
    judge.check("STK-13");
    const std::string_view text = judge.seen().text;
    if (result != Op::refused || text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
      judge.report({"STK-13", "not-refused", fmt::format("a stack of {} KiB was not refused", op.stack_kib.value),
                    "no start, and a message",
                    result == Op::ran       ? "it ran"
                    : result == Op::refused ? "no message"
                                            : std::string(text)});
    }
    return false;
  }
};

}  // namespace

void add_recursion_rules(std::vector<RuleEntry>& table) { add_rules<RecurseRule, StartVmRule>(table); }

}  // namespace jmemcheck::model
