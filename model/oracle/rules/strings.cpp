#include <fmt/core.h>

#include "model/oracle/rule_table.hpp"
#include "model/oracle/rules/allocation.hpp"
#include "model/oracle/state/string_area.hpp"

namespace jmemcheck::model {
namespace {

using String = StringArea::String;

constexpr Word unheld_view = ReferenceView{foreign_type}.encode();

const String* string_in(const State& state, Slot slot) { return state.area<StringArea>().find(slot); }

// Room for the string, and for the arrays from which a target may build it.
Footprint to_make(const State& state, std::int64_t length) {
  return {0, (state.area<StringArea>().footprint(length) * 4).most_bytes};
}

// 64 random bits make a text distinctive.
template <class Op>
String string_of(const Op& op, const State& state) {
  return {op::Text::of(op, state.area<StringArea>().epoch),
          op.length.value >= (op.alphabet.value == op::Text::colliding ? 128 : 16)};
}

void judge_text(Judge& judge, Requirement requirement, const std::u16string& text) {
  judge.expect_value(requirement, Kind::integer, text.size(), [] { return "the string's length"; });
  judge.expect_value(requirement, Kind::long_int, op::Text::checksum(text), [] { return "the string's checksum"; });
}

struct NewStringRule {
  using Op = op::NewString;
  static Requirement at_stake(const Op& op, const State& state) {
    return at_stake_in_allocation(state, to_make(state, op.length.value));
  }
  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    if (!judge_request(judge, to_make(state, op.length.value))) {
      return false;
    }
    state.area<StringArea>().epoch = judge.take_value();
    judge.expect_value("HEAP-05", Kind::reference, unheld_view, [] { return "the new string"; });
    apply(op, state);
    judge_text(judge, "HEAP-05", string_in(state, op.to)->text);
    return false;
  }
  static void apply(const Op& op, State& state) {
    state.graph.hold(op.to, state.area<StringArea>().add(state, string_of(op, state)));
  }
};

struct ConcatenateRule {
  using Op = op::Concatenate;
  static std::int64_t length(const Op& op, const State& state) {
    return std::ssize(string_in(state, op.first)->text) + std::ssize(string_in(state, op.second)->text);
  }
  static bool applies(const Op& op, const State& state) {
    return string_in(state, op.first) != nullptr && string_in(state, op.second) != nullptr && length(op, state) > 0 &&
           length(op, state) <= op::Text::max_length;
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return state.has_room_for(to_make(state, length(op, state))) ? Requirement("CP-07") : Requirement("HEAP-06");
  }
  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    if (judge_creation(judge, "CP-07", foreign_type, 0, to_make(state, length(op, state)))) {
      apply(op, state);
      judge_text(judge, "CP-07", string_in(state, op.to)->text);
    }
    return false;
  }
  static void apply(const Op& op, State& state) {
    const String& first = *string_in(state, op.first);
    const String& second = *string_in(state, op.second);
    const String both{first.text + second.text, first.is_distinctive || second.is_distinctive, true};
    state.graph.hold(op.to, state.area<StringArea>().add(state, both));
  }
};

struct ReadStringRule {
  using Op = op::ReadString;
  static bool applies(const Op& op, const State& state) { return string_in(state, op.string) != nullptr; }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const State& state = judge.state();
    const Requirement intact = state.collections > 0 ? graph_integrity : Requirement("HEAP-05");
    judge.expect_value(intact, Kind::reference, state.graph.view(state.graph.id_in(op.string)),
                       [] { return "the string"; });
    judge_text(judge, intact, string_in(state, op.string)->text);
    return true;
  }
};

// A request to the pool, by intern() on the receiver or, if that is null, by resolving a literal.
class Lookup {
 public:
  Lookup(State& state, String wanted, ObjectId receiver)
      : state_(state),
        area_(state.area<StringArea>()),
        wanted_(std::move(wanted)),
        receiver_(receiver),
        is_first_(!area_.pool.contains(wanted_.text)),
        pooled_(area_.pool[wanted_.text]) {
    area_.note_interned(is_first_ ? area_.footprint(std::ssize(wanted_.text)) : Footprint{});
  }

  // What a pool that had lost nothing would answer.
  ObjectId predict() { return settle(pooled_.id != ObjectId::null ? pooled_.id : receiver_); }

  ObjectId judge(Judge& judge) {
    const Word observed = judge.take_value();
    const bool of_literal = receiver_ == ObjectId::null || pooled_.is_literal;
    const Requirement identity = of_literal ? Requirement("CP-04") : Requirement("CP-05");
    const ObjectId result =
        is_pooled_alive() ? judge_known(judge, identity, observed) : judge_open(judge, identity, observed);
    const Word length = judge.take_value();
    if (judge.take_value() != op::Text::checksum(wanted_.text) || length != wanted_.text.size()) {
      judge.fail({identity, "wrong-value", "the pool gave a string with other characters",
                  fmt::format("the {} that were asked for", wanted_.text.size()), fmt::format("{} others", length)});
    }
    return settle(result);
  }

 private:
  bool is_pooled_alive() const {
    return pooled_.id != ObjectId::null &&
           (state_.graph[pooled_.id].holders != 0 ||
            (!area_.is_known_dead(pooled_.id) && certainly_alive(state_)[to_word(pooled_.id)]));
  }

  ObjectId judge_known(Judge& judge, Requirement identity, Word observed) const {
    judge.check(identity);
    if (const Word expected = state_.graph.view(pooled_.id); observed != expected) {
      judge.fail({identity, "second-string", "the pool has two strings for one text",
                  describe_value(Kind::reference, expected), describe_value(Kind::reference, observed)});
    }
    return pooled_.id;
  }

  // The pool may be without the text, or may hold a string that no slot does. Null stands for one not seen before.
  ObjectId judge_open(Judge& judge, Requirement identity, Word observed) const {
    const bool must_be_receiver = receiver_ != ObjectId::null && is_first_ && wanted_.is_distinctive;
    if (must_be_receiver) {
      judge.check("CP-06");
    }
    if (receiver_ != ObjectId::null && observed == state_.graph.view(receiver_)) {
      return receiver_;
    }
    if (observed != unheld_view) {
      fail_wrong_string(judge, identity, observed);
    }
    if (must_be_receiver) {
      judge.report({"CP-06", "copy", "intern did not return its receiver, which has no equal in the pool",
                    describe_value(Kind::reference, state_.graph.view(receiver_)), "another string"});
    }
    if (pooled_.id == ObjectId::null || area_.is_dead(pooled_.id)) {
      return ObjectId::null;
    }
    // It is the weakly held string or a successor, and nothing but the hash could tell which.
    state_.graph[pooled_.id].identity_hash.reset();
    return pooled_.id;
  }

  [[noreturn]] void fail_wrong_string(Judge& judge, Requirement identity, Word observed) const {
    const int slot = ReferenceView::decode(observed).slot;
    const String* held = slot >= 0 && slot < slot_count ? area_.find(Slot{slot}) : nullptr;
    if (held != nullptr && held->is_concatenation && held->text == wanted_.text) {
      judge.fail({"CP-07", "pooled-result", "a concatenation gave the pool's string instead of a new one",
                  fmt::format("a string other than s{}", slot), describe_value(Kind::reference, observed)});
    }
    judge.fail({identity, "wrong-value", "the pool gave an object that was not interned for this text",
                "the receiver, or a string that no slot holds", describe_value(Kind::reference, observed)});
  }

  ObjectId settle(ObjectId result) {
    wanted_.is_concatenation = false;
    result = result != ObjectId::null ? result : area_.add(state_, wanted_);
    pooled_ = {result, receiver_ == ObjectId::null || (pooled_.is_literal && result == pooled_.id)};
    return result;
  }

  State& state_;
  StringArea& area_;
  String wanted_;
  ObjectId receiver_;
  bool is_first_;
  StringArea::Pooled& pooled_;
};

struct InternRule {
  using Op = op::Intern;
  static bool applies(const Op& op, const State& state) { return string_in(state, op.string) != nullptr; }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "CP-05"; }
  static Lookup lookup(const Op& op, State& state) {
    return {state, *string_in(state, op.string), state.graph.id_in(op.string)};
  }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    judge.state().graph.hold(op.to, lookup(op, judge.state()).judge(judge));
    return false;
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, lookup(op, state).predict()); }
};

struct LoadLiteralRule {
  using Op = op::LoadLiteral;
  static Footprint request(const Op& op, const State& state) {
    return to_make(state, op.length.value) * 2 + StringArea::holder_footprint;
  }
  static Requirement at_stake(const Op& op, const State& state) {
    return state.has_room_for(request(op, state)) ? Requirement("CP-04") : Requirement("HEAP-06");
  }
  static void keep(const Op& op, State& state, ObjectId string) {
    state.area<StringArea>().literals[op.holder.value] = string;
    state.graph.hold(op.to, string);
  }
  static bool judge(const Op& op, Judge& judge) {
    State& state = judge.state();
    const bool is_loaded = judge_request(judge, request(op, state));
    state.area<StringArea>().epoch = judge.take_value();
    // Even an attempt that failed may have put the text in the pool.
    Lookup lookup(state, string_of(op, state), ObjectId::null);
    if (is_loaded) {
      keep(op, state, lookup.judge(judge));
    }
    return false;
  }
  static void apply(const Op& op, State& state) {
    keep(op, state, Lookup(state, string_of(op, state), ObjectId::null).predict());
  }
};

struct ReloadLiteralRule {
  using Op = op::ReloadLiteral;
  static ObjectId literal(const Op& op, const State& state) {
    return state.area<StringArea>().literals[op.holder.value];
  }
  static bool applies(const Op& op, const State& state) { return literal(op, state) != ObjectId::null; }
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "CP-04"; }
  static bool judge(const Op& op, Judge& judge) {
    judge.require(Outcome::ok);
    const State& state = judge.state();
    judge.expect_value("CP-04", Kind::reference, state.graph.view(literal(op, state)), [] { return "the literal"; });
    judge_text(judge, "CP-04", state.area<StringArea>().find(literal(op, state))->text);
    return true;
  }
  static void apply(const Op& op, State& state) { state.graph.hold(op.to, literal(op, state)); }
};

// One check that the next value, a number of strings out of `count`, is 0.
void expect_none(Judge& judge, std::int64_t count, Violation violation) {
  if (count > 0) {
    judge.check(violation.requirement);
  }
  if (const Word wrong = judge.take_value(); wrong != 0) {
    violation.expected = "none";
    violation.observed = fmt::format("{} of {}", wrong, count);
    judge.report(std::move(violation));
  }
}

struct FloodInternedRule {
  using Op = op::FloodInterned;
  static Footprint all(const Op& op, const State& state) {
    return state.area<StringArea>().footprint(op.length.value) * op.count.value;
  }
  static Requirement at_stake(const Op& op, const State& state) {
    const bool stays = op.keep.value == 1 || !state.area<StringArea>().has_weak_pool();
    const Footprint request = to_make(state, op.length.value) + (stays ? all(op, state) : Footprint{});
    return at_stake_in_allocation(state, request, all(op, state));
  }

  static bool judge(Op op, Judge& judge) {
    State& state = judge.state();
    const auto& area = state.area<StringArea>();
    op.count.value = take_progress(judge, op.count.value);
    apply(op, state);
    expect_none(judge, op.count.value, {"CP-06", "copy", "intern did not return its receiver for some new strings"});

    const Footprint request = to_make(state, op.length.value);
    const bool is_refused = judge.seen().outcome == Outcome::out_of_memory;
    if (area.has_weak_pool() && state.traits.capabilities.has(Capability::heap_limit)) {
      op.keep.value == 1 ? judge_kept(judge, is_refused) : judge_dropped(judge, is_refused, request);
    }
    if (is_refused) {
      judge_exhaustion(judge, request);
    }
    return false;
  }

  static void judge_dropped(Judge& judge, bool is_refused, Footprint request) {
    const State& state = judge.state();
    const std::int64_t flooded_bytes = state.area<StringArea>().flooded_bytes;
    // Less than this could not have filled the heap, so something else is wrong with it.
    const bool could_be_to_blame =
        flooded_bytes > (is_refused ? state.assured_bytes() / 8 : state.heap_ceiling_bytes());
    if (!could_be_to_blame || !state.has_room_for(request)) {
      return;
    }
    judge.check("CP-08");
    if (is_refused) {
      judge.fail({"CP-08", "never-collected", "unreferenced interned strings exhausted the memory", "ok",
                  judge.describe_outcome()});
    }
  }

  static void judge_kept(Judge& judge, bool is_refused) {
    const State& state = judge.state();
    const std::int64_t kept_bytes = state.area<StringArea>().chain.footprint.least_bytes;
    if (kept_bytes > state.heap_ceiling_bytes()) {
      judge.check("CP-08");
      judge.report({"CP-08", "off-heap", "interned strings hold more than the heap's limit",
                    fmt::format("OutOfMemoryError by {} bytes", state.settings.max_heap_bytes()),
                    fmt::format("at least {} bytes live", kept_bytes)});
    } else if (is_refused) {
      judge.check("CP-08");
      // With little kept, the refusal may be that of a method area which something else has filled.
      const std::string_view message = judge.seen().text;
      if (kept_bytes > state.assured_bytes() / 8 && !message.starts_with("Java heap space") &&
          message != "GC overhead limit exceeded") {
        judge.report({"CP-08", "wrong-message", "interned strings exhausted something other than the heap",
                      "OutOfMemoryError: Java heap space", judge.describe_outcome()});
      }
    }
  }

  static void apply(const Op& op, State& state) {
    auto& area = state.area<StringArea>();
    const Footprint strings = all(op, state);
    state.allocated += strings;
    area.note_interned(strings);
    area.flooded_bytes = std::min(area.flooded_bytes + strings.least_bytes, Footprint::ceiling_bytes);
    area.chain.strings += op.keep.value * op.count.value;
    area.chain.footprint += strings * op.keep.value;
    area.chain.longest = std::max(area.chain.longest, op.keep.value * op.length.value);
  }
};

struct ReinternFloodRule {
  using Op = op::ReinternFlood;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "CP-05"; }
  static bool judge(const Op& /*op*/, Judge& judge) {
    const StringArea::Chain& chain = judge.state().area<StringArea>().chain;
    expect_none(judge, take_progress(judge, chain.strings),
                {"CP-05", "second-string", "the pool has lost some strings that are still in use"});
    return judge_request(judge, to_make(judge.state(), chain.longest));
  }
};

struct ReleaseFloodRule {
  using Op = op::ReleaseFlood;
  static bool judge(const Op& /*op*/, Judge& judge) {
    judge.require(Outcome::ok);
    const State& state = judge.state();
    judge.expect_value(state.collections > 0 ? graph_integrity : Requirement("HEAP-05"), Kind::long_int,
                       state.area<StringArea>().chain.strings, [] { return "the number of kept strings"; });
    return true;
  }
  static void apply(const Op& /*op*/, State& state) { state.area<StringArea>().chain = {}; }
};

struct RaceToInternRule {
  using Op = op::RaceToIntern;
  static Requirement at_stake(const Op& /*op*/, const State& /*state*/) { return "CP-05"; }
  static bool judge(const Op& op, Judge& judge) {
    auto& area = judge.state().area<StringArea>();
    area.note_interned(area.footprint(op::serial_digits + 1) * op.count.value);
    // The model cannot know whether the system has room for a thread.
    if (judge.seen().outcome == Outcome::out_of_memory) {
      return false;
    }
    judge.require(Outcome::ok);
    expect_none(judge, op.count.value, {"CP-05", "second-string", "threads got different objects for some texts"});
    return true;
  }
};

}  // namespace

void add_string_rules(std::vector<RuleEntry>& table) {
  add_rules<NewStringRule, LoadLiteralRule, ReloadLiteralRule, InternRule, ConcatenateRule, ReadStringRule,
            FloodInternedRule, ReinternFloodRule, ReleaseFloodRule, RaceToInternRule>(table);
}

}  // namespace jmemcheck::model
