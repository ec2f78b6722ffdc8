#include "sut/targets/jvm/reproducer/statement.hpp"

#include <fmt/core.h>

#include "model/contract/operations/direct.hpp"
#include "sut/targets/jvm/reproducer/java_text.hpp"

namespace jmemcheck::jvm::reproducer {
namespace {

std::string fail_if(const std::string& condition) {
  return condition == "true" ? "finish(FAILED);" : "failIf(" + condition + ");";
}

// A step on a slot that holds something else fails a cast or a bounds check.
std::string_view class_of(Outcome outcome) {
  return outcome == Outcome::other_throwable ? "Throwable"
         : outcome == Outcome::inapplicable  ? "RuntimeException"
                                             : name_of(outcome);
}

std::string catch_clause(Outcome outcome, std::string_view variable, std::string_view body) {
  return braced(fmt::format(" catch ({} {})", class_of(outcome), variable), body);
}

class Statement {
 public:
  Statement(const Form& form, Occasion at)
      : form_(form),
        at_(std::move(at)),
        failure_(at_.draft.failure),
        outcome_(at_.record == nullptr || form.has("catches") ? Outcome::ok : at_.record->seen.outcome),
        is_wrong_(at_.record != nullptr && at_.record == &failure_.transcript.back() && at_.step == failure_.step &&
                  !failure_.is_unfinished()) {}

  std::string write() {
    if (outcome_ == Outcome::inapplicable && !is_wrong_) {
      return "";
    }
    at_.declare(form_);
    if (at_.record == nullptr) {
      return braced("try", action()) + catch_clause(Outcome::other_throwable, "legal", "// Any outcome will do.");
    }
    gather_checks();
    if (!is_wrong_ && outcome_ == Outcome::ok) {
      return action();
    }
    if (!is_wrong_) {
      const bool must_throw = !failure_.is_unfinished();
      const bool rests_on_values = must_throw && form_.has("partial") && failure_.symptom == "wrong-value";
      const std::string premise = rests_on_values ? assume(at_.expand(form_["partial"])) : "";
      const std::string handler = lines({premise, lines(std::exchange(checks_, {}))});
      return braced("try", lines({action(), must_throw ? "finish(DIVERGED);" : ""})) +
             catch_clause(outcome_, "expected", handler);
    }
    return "// The fault: " + comment_text(failure_.summary) + ".\n" + wrong_step();
  }

 private:
  static std::string assume(const std::string& condition) {
    return condition == "true" ? "" : "assume(" + replace_all(condition, " && true", "") + ");";
  }

  // The one that the model expected instead, if any.
  std::optional<Outcome> throwable_due() const {
    for (auto code = static_cast<int>(Outcome::out_of_memory); code < static_cast<int>(Outcome::other_throwable);
         ++code) {
      const auto due = static_cast<Outcome>(code);
      if (due != outcome_ && !form_.has("catches") && failure_.expected.starts_with(name_of(due))) {
        return due;
      }
    }
    return std::nullopt;
  }

  std::string wrong_step() {
    std::vector<std::string> clauses;
    if (outcome_ != Outcome::ok) {
      clauses.push_back(catch_clause(outcome_, "thrown", lines(std::exchange(checks_, {}))));
    }
    // A small class library may lack the class that is due, so no clause names it.
    if (const std::optional<Outcome> due = throwable_due(); due && outcome_ != Outcome::other_throwable) {
      clauses.push_back(catch_clause(Outcome::other_throwable, "other", fmt::format("// {} is due.", name_of(*due))));
    }
    return clauses.empty() ? action() : braced("try", action()) + join(clauses, "");
  }

  // With the checks that are left. Those on `got` stand before the slot changes.
  std::string action() {
    std::vector<std::string> early;
    std::vector<std::string> late;
    for (const std::string& check : checks_) {
      (names_in(check).contains("got") ? early : late).push_back(check);
    }
    const std::string result = at_.expand(form_["gives"]);
    const std::string slot = result.empty() ? "" : at_.expand("$0");
    return lines({at_.expand(form_["do"]), has_read_ ? "" : at_.expand(form_["reads"]),
                  result.empty()  ? ""
                  : early.empty() ? fmt::format("{} = {};", slot, result)
                                  : fmt::format("got = {};\n{}\n{} = got;\ngot = null;", result, lines(early), slot),
                  lines(late), form_["after"]});
  }

  void gather_checks() {
    bool shows_fault = false;
    std::vector<std::string> comparisons;
    for (int ordinal = 0; const Expectation& each : at_.record->expectations) {
      if (const std::string check = each.matters ? compare(each, ordinal) : ""; !check.empty()) {
        comparisons.push_back(check);
        has_read_ = true;
        shows_fault |= !each.is_met;
      }
      ordinal += is_place(each.subject) ? 0 : 1;
    }
    if (form_.has("same")) {
      at_.given["same"] = at_.expand(form_["same"]);
    }
    if (const std::string condition = is_wrong_ && !shows_fault ? fault_condition() : ""; !condition.empty()) {
      checks_.push_back(fail_if(replace_all(condition, " && true", "")));
      shows_fault = true;
    } else if (form_.has("same") && !failure_.is_unfinished() && (gives() ? outcome_ == Outcome::ok : !shows_fault)) {
      checks_.push_back(assume(at_.given["same"]));
    }
    checks_.insert(checks_.end(), comparisons.begin(), comparisons.end());
    at_.draft.has_check |= shows_fault || !comparisons.empty();
  }

  bool gives() const { return !form_["gives"].empty(); }

  // Empty where the program has no way to tell.
  std::string fault_condition() const {
    const std::string& symptom = failure_.symptom;
    const std::string name(name_of(outcome_));
    const bool is_about_outcome = (symptom == "wrong-outcome" || symptom == "wrong-owner" || symptom == "accepted") &&
                                  (failure_.observed == name || failure_.observed.starts_with(name + ':') ||
                                   outcome_ == Outcome::other_throwable);
    if (!is_about_outcome) {
      const auto found = form_.faults.find(symptom);
      return found == form_.faults.end() ? "" : at_.expand(found->second);
    }
    if (failure_.expected == name_of(Outcome::inapplicable)) {
      return "";
    }
    if (outcome_ == Outcome::other_throwable) {
      return fmt::format("thrown.getClass().getName().equals({})",
                         string_literal(split(at_.record->seen.text, ":").front()));
    }
    return outcome_ == Outcome::linkage ? "thrown.getClass() == LinkageError.class" : "true";
  }

  // Empty where the form has no expression for the value.
  std::string compare(const Expectation& expected, int ordinal) const {
    if (form_["observes"] == "-") {
      return "";
    }
    const bool is_noted = form_["observes"] == "*";
    const bool is_cell = is_place(expected.subject);
    if (expected.kind == Kind::reference) {
      const bool is_result = gives() && (!is_cell || expected.position == 0);
      const std::string object = is_result  ? "got"
                                 : is_cell  ? place(expected.subject, expected.kind)
                                 : is_noted ? fmt::format("OBJECTS[{}]", ordinal)
                                            : "";
      // The slots go on changing while frames return.
      return object.empty() ? "" : fail_if(differs(object, expected.value, !is_noted));
    }
    if (is_cell) {
      return compare_cell(expected);
    }
    const std::vector<std::string_view> values = split(form_["observes"], "| ");
    const std::string value = is_noted                            ? fmt::format("WORDS[{}]", ordinal)
                              : expected.position < values.size() ? at_.expand(values[expected.position])
                                                                  : "";
    if (value.empty() || value.starts_with('-')) {
      return "";
    }
    return fmt::format("expect({}, {}); // {}", value.substr(0, value.find_last_not_of(" \n") + 1),
                       number(static_cast<std::int64_t>(expected.value)), expected.subject);
  }

  std::string compare_cell(const Expectation& expected) const {
    const std::size_t bracket = expected.subject.find('[');
    const std::string cell = at_.operation().is<op::ReadBuffer>()
                                 ? at_.expand("((ByteBuffer) $0).get(") +
                                       expected.subject.substr(bracket + 1, expected.subject.size() - bracket - 2) + ')'
                                 : place(expected.subject, expected.kind);
    const std::string value = literal(expected.kind, expected.value);
    return expected.kind == Kind::boolean
               ? fail_if(fmt::format("{} != {}", cell, value))
               : fmt::format("expect({}, {});", to_word(expected.kind, cell), to_word(expected.kind, value));
  }

  const Form& form_;
  Occasion at_;
  const Failure& failure_;
  Outcome outcome_;
  // Whether the record is the one that the model found wrong.
  bool is_wrong_;
  std::vector<std::string> checks_;
  bool has_read_ = false;
};

}  // namespace

std::string write_statement(const Form& form, Occasion at) { return Statement(form, std::move(at)).write(); }

}  // namespace jmemcheck::jvm::reproducer
