// Frames that hold values over a call, exceptions that pass through them, and stack traces.

#include <fmt/core.h>

#include <ranges>

#include "model/contract/frame_plan.hpp"
#include "model/contract/operations/control.hpp"
#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/rules/contents.hpp"
#include "model/oracle/rules/stack_use.hpp"

namespace jmemcheck::model {
namespace {

struct FrameRoots : AreaState {
  void add_roots(std::vector<ObjectId>& roots) const override { roots.insert(roots.end(), held.begin(), held.end()); }
  // A frame observes all its references if its callee returns, and no target can rule that out.
  bool has_certain_roots() const override { return true; }

  // Of all frames on the stack, the newest last.
  std::vector<ObjectId> held;
  // The frames whose record comes next have held an object through a collection.
  bool survived_collection = false;
};

// The objects that one operation's frames take out of the slots for as long as its body runs.
class HeldObjects {
 public:
  explicit HeldObjects(Judge& judge)
      : judge_(judge),
        state_(judge.state()),
        roots_(state_.area<FrameRoots>()),
        first_(roots_.held.size()),
        collections_(state_.collections) {}
  HeldObjects(const HeldObjects&) = delete;
  HeldObjects& operator=(const HeldObjects&) = delete;
  ~HeldObjects() {
    roots_.held.resize(first_);
    roots_.survived_collection = false;
  }

  void take(Slot slot) {
    if (ObjectId& id = from_[slot.index]; id == ObjectId::null && state_.graph.find(slot) != nullptr) {
      id = state_.graph.id_in(slot);
      roots_.held.push_back(id);
    }
  }

  // Judges the body, and the outcome of the record after it.
  void judge_body(const Operation& operation) {
    judge_.judge_block(operation.body());
    roots_.survived_collection = roots_.held.size() > first_ && state_.collections > collections_;
    judge_.observe(operation);
    judge_.require(Outcome::ok);
  }

  // `otherwise` is what a wrong reference breaks if no collection can be the cause.
  template <class Subject>
  void judge_return(Slot slot, Requirement otherwise, Subject subject) {
    const ObjectId id = from_[slot.index];
    const bool is_survivor = id != ObjectId::null && state_.collections > collections_;
    judge_.expect_value(is_survivor ? "HEAP-03" : otherwise, Kind::reference, state_.graph.view(id), subject);
    state_.graph.hold(slot, id);
    if (id == ObjectId::null) {
      return;
    }
    const std::optional<Requirement> doubt = state_.graph[id].doubt;
    if (is_survivor && !doubt) {
      state_.graph[id].doubt = Requirement("HEAP-03");
    }
    judge_surroundings(judge_, slot, 1);
    state_.graph[id].doubt = doubt;
  }

 private:
  Judge& judge_;
  State& state_;
  FrameRoots& roots_;
  std::size_t first_;
  std::uint32_t collections_;
  std::array<ObjectId, slot_count> from_{};
};

bool catches(const PlannedHandler& handler, int site, Thrown thrown) {
  const bool fits =
      !handler.catches || handler.catches == thrown || (handler.catches == Thrown::base && thrown == Thrown::derived);
  return fits && handler.from <= site && site < handler.to;
}

// Follows control from the newest frame of a call to the oldest.
class Unwinding {
 public:
  Unwinding(Judge& judge, std::span<const FramePlan> plans, HeldObjects& objects)
      : judge_(judge), plans_(plans), objects_(objects) {}

  void judge() {
    for (frame_ = plans_.size(); frame_-- > 0;) {
      const FramePlan& plan = plans_[frame_];
      const bool resumes = !thrown_;
      if (resumes) {
        judge_resumption(plan);
        thrown_ = plan.throws;
      }
      if (thrown_) {
        judge_handler(plan, resumes ? plan.throw_site : plan.call_site);
      }
    }
    judge_.expect_value(passed_handlers_ ? Requirement("PC-03") : Requirement("STK-03"), Kind::integer,
                        thrown_ ? 1 + static_cast<Word>(*thrown_) : 0,
                        [] { return "the way in which the oldest frame ended (0 is a return)"; });
  }

 private:
  void expect(Requirement requirement, const PlannedValue& value, std::string_view what, int number = -1) {
    const auto subject = [&] {
      return number < 0 ? fmt::format("{} of frame {}", what, frame_)
                        : fmt::format("{} {} ({}) of frame {}", what, number, name_of(value.kind), frame_);
    };
    value.kind == Kind::reference ? objects_.judge_return(value.slot, requirement, subject)
                                  : judge_.expect_value(requirement, value.kind, value.bits, subject);
  }

  void expect_number(Requirement requirement, Word number, std::string_view what) {
    expect(requirement, {Kind::integer, number}, what);
  }

  void judge_resumption(const FramePlan& plan) {
    // Only a return address beyond one byte shows that the pc is wide enough.
    expect_number(plan.padding > UINT8_MAX ? Requirement("PC-04") : Requirement("PC-02"), 0,
                  "the place of resumption (0 is after the call)");
    if (frame_ + 1 < plans_.size() && plans_[frame_ + 1].result) {
      expect("STK-03", *plans_[frame_ + 1].result, "the result in the hands");
    }
    for (int depth = static_cast<int>(plan.operands.size()); depth-- > 0;) {
      expect("PC-02", plan.operands[depth], "pending operand", depth);
    }
    judge_locals(plan, "PC-02");
    if (plan.return_address_local) {
      expect_number("STK-08", FramePlan::return_marker, "the mark at the return address in a local");
    }
  }

  void judge_handler(const FramePlan& plan, int site) {
    const auto handler =
        std::ranges::find_if(plan.handlers, [&](const PlannedHandler& each) { return catches(each, site, *thrown_); });
    if (handler == plan.handlers.end()) {
      passed_handlers_ |= !plan.handlers.empty();
      return;
    }
    expect_number("PC-03", handler->mark, "the mark of the handler that ran");
    passed_handlers_ = false;
    expect_number("STK-03", static_cast<Word>(*thrown_), "the only operand in the handler");
    judge_locals(plan, "STK-03");
    thrown_ = handler->throws;
  }

  void judge_locals(const FramePlan& plan, Requirement otherwise) {
    for (std::size_t n = 0; n < plan.locals.size(); ++n) {
      const PlannedValue& local = plan.locals[n];
      const bool meets_wide = local.slots() == 2 || (n > 0 && plan.locals[n - 1].slots() == 2);
      const Requirement requirement = n < plan.arguments            ? Requirement("STK-09")
                                      : n + 1 == plan.locals.size() ? Requirement("STK-07")
                                      : meets_wide                  ? Requirement("STK-08")
                                                                    : otherwise;
      expect(requirement, local, n < plan.arguments ? "the argument in local" : "local", local.index);
    }
    expect_number("STK-10", plan.constant, "the constant from the pool");
  }

  Judge& judge_;
  std::span<const FramePlan> plans_;
  HeldObjects& objects_;
  std::size_t frame_ = 0;
  std::optional<Thrown> thrown_;
  // The throwable has gone by handlers that must not take it.
  bool passed_handlers_ = false;
};

Requirement at_stake_in_frames(const State& state) {
  return state.area<FrameRoots>().survived_collection ? Requirement("HEAP-03") : Requirement("PC-02");
}

struct CallRule {
  using Op = op::Call;
  static Requirement at_stake(const Op& /*op*/, const State& state) { return at_stake_in_frames(state); }

  static void judge_with_body(const Operation& operation, Judge& judge) {
    if (!judge_entry(judge, operation)) {
      return;
    }
    const Op op = operation.as<Op>();
    const std::vector<FramePlan> plans = plan_call(op);
    HeldObjects objects(judge);
    for (const FramePlan& plan : plans) {
      for (const auto* values : {&plan.locals, &plan.operands}) {
        for (const PlannedValue& value : *values) {
          if (value.kind == Kind::reference) {
            objects.take(value.slot);
          }
        }
      }
    }
    for (int n = 0; n < Op::held_slots; ++n) {
      judge.state().graph.hold(op.held(n), ObjectId::null);
    }
    objects.judge_body(operation);
    Unwinding(judge, plans, objects).judge();
  }
};

struct CallNativeRule {
  using Op = op::CallNative;
  static Requirement at_stake(const Op& /*op*/, const State& state) { return at_stake_in_frames(state); }

  static void judge_with_body(const Operation& operation, Judge& judge) {
    if (!judge_entry(judge, operation)) {
      return;
    }
    const Slot slot = operation.as<Op>().slot;
    HeldObjects objects(judge);
    objects.take(slot);
    judge.state().graph.hold(slot, ObjectId::null);
    objects.judge_body(operation);
    objects.judge_return(slot, "PC-02", [] { return "the native method's handle"; });
  }
};

struct StackTraceRule {
  using Op = op::StackTrace;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "PC-05"; }

  static bool judge(const Op& /*op*/, Judge& judge) {
    // Some VMs keep a few words for each frame, and others an object.
    if (!judge_request(judge, {0, 256 * kib})) {
      return false;
    }
    int position = 0;
    // Beyond another operation's body, the frames may be those of another thread.
    bool is_certain = true;
    const auto expect = [&](std::int64_t line) {
      if (is_certain || !judge.seen().values.empty()) {
        judge.expect_value("PC-05", Kind::long_int, line,
                           [&] { return fmt::format("the line of frame {} from the top (-2 is native)", position); });
        ++position;
      }
    };
    for (const Operation* outer : judge.enclosing() | std::views::reverse) {
      if (outer->is<op::Call>()) {
        const std::vector<FramePlan> plans = plan_call(outer->as<op::Call>());
        std::ranges::for_each(plans | std::views::reverse, expect, &FramePlan::line);
      } else if (outer->is<op::CallNative>()) {
        expect(Op::native_line);
      } else {
        is_certain &= outer->is<op::Repeat>();
      }
    }
    return false;
  }
};

}  // namespace

void add_call_rules(std::vector<RuleEntry>& table) { add_rules<CallRule, CallNativeRule, StackTraceRule>(table); }

}  // namespace jmemcheck::model
