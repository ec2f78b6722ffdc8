#include "sut/targets/jvm/reproducer/steps.hpp"

#include <fmt/core.h>

#include <deque>
#include <stdexcept>
#include <utility>

#include "model/contract/operations/control.hpp"
#include "model/contract/operations/finalisation.hpp"
#include "model/contract/operations/references.hpp"
#include "model/contract/operations/threads.hpp"
#include "sut/targets/jvm/reproducer/java_text.hpp"
#include "sut/targets/jvm/reproducer/statement.hpp"

namespace jmemcheck::jvm::reproducer {
namespace {

constexpr std::size_t most_statement_bytes = 2 << 20;
// Keeps a method well below the 64 KiB of code that it may have.
constexpr std::size_t most_method_bytes = 32 << 10;

// What the VM's own threads have done so far, as references.hpp has the operations observe it.
class News {
 public:
  Texts take(const Operation& operation, std::span<const Word> values) {
    const bool awaits = operation.is<op::AwaitReference>();
    if (values.size() < 2 || !(awaits || operation.is<op::PollQueue>() || operation.is<op::AwaitFinalisers>() ||
                               operation.is<op::TakeResurrected>())) {
      return {{"news", "true"}, {"arrivals", "0"}, {"runs", "0"}};
    }
    times_polled_[operation.is<op::PollQueue>() ? values[0] : 0]++;
    std::vector<std::string> conditions;
    std::size_t at = 1;
    for (; awaits && at < values.size() && values[at] != 0; ++at) {
      conditions.push_back(fmt::format("TIMES_POLLED[{}] == {}", values[at], ++times_polled_[values[at]]));
    }
    const std::size_t arrivals = conditions.size();
    for (++at; at < values.size() && values[at] != 0; at += 3, ++runs_) {
      conditions.push_back(fmt::format("wasFinalised({}, {})", values[at], ++times_finalised_[values[at]]));
    }
    return {{"news", conditions.empty() ? "true" : join(conditions, " && ")},
            {"arrivals", std::to_string(arrivals)},
            {"runs", std::to_string(runs_)}};
  }

 private:
  std::map<Word, int> times_polled_;
  std::map<Word, int> times_finalised_;
  int runs_ = 0;
};

class Walk {
 public:
  explicit Walk(Draft& draft) : draft_(draft), operations_(draft.trace.operations), records_(operations_.size()) {
    for (const TranscribedRecord& record : draft.failure.transcript) {
      records_[record.step].push_back(&record);
    }
  }

  std::string block(std::size_t from, std::size_t to) {
    std::vector<std::string> statements;
    for (std::size_t step = from; step < to; step += 1 + operations_[step].body_size) {
      if (goes_on_unrecorded() || has_records(step)) {
        append(statements, write(step));
      }
    }
    return in_methods(statements);
  }

 private:
  // What a fork did is known only once it has been joined, and what a VM did as it died is not known at all.
  bool goes_on_unrecorded() const { return open_forks_ > 0 || draft_.failure.is_unfinished(); }

  bool has_records(std::size_t step) const {
    return !std::ranges::all_of(std::span(records_).subspan(step, 1 + operations_[step].body_size),
                                [](const auto& records) { return records.empty(); });
  }

  const TranscribedRecord* take(std::size_t step) {
    if (records_[step].empty()) {
      return nullptr;
    }
    const TranscribedRecord* const record = records_[step].front();
    records_[step].pop_front();
    const Outcome outcome = record->seen.outcome;
    unrefused_ += outcome == Outcome::ok || outcome == Outcome::out_of_memory ? 1 : 0;
    return record;
  }

  std::string body(std::size_t step) { return block(step + 1, step + 1 + operations_[step].body_size); }

  void append(std::vector<std::string>& statements, std::string statement) const {
    statements.push_back(std::move(statement));
    if (statements.size() > most_statement_bytes / 64 || method_bytes_ > most_statement_bytes) {
      throw std::length_error("the trace has too many steps for a program");
    }
  }

  std::string in_methods(const std::vector<std::string>& statements) {
    std::vector<std::string> calls;
    std::string open;
    for (const std::string& statement : statements) {
      if (open.size() + statement.size() > most_method_bytes && !open.empty()) {
        method_bytes_ += open.size();
        draft_.members.add(braced(fmt::format("void part{}() throws Throwable", ++parts_), std::exchange(open, "")));
        append(calls, fmt::format("part{}();", parts_));
      }
      open.append(open.empty() || statement.empty() ? "" : "\n").append(statement);
    }
    calls.push_back(open);
    return lines(calls);
  }

  Form form_for(std::string_view name, std::size_t step, const TranscribedRecord* record) const {
    return form_named(name, [&](std::string_view guard) {
      if (guard.size() > 2 && guard[1] == '=') {
        return std::to_string(operations_[step].operands.at(guard[0] - '0')) == guard.substr(2);
      }
      return guard == draft_.failure.symptom || (record != nullptr && guard == name_of(record->seen.outcome));
    });
  }

  std::string statement(std::string_view name, std::size_t step, const TranscribedRecord* record, Texts given = {}) {
    Occasion at{draft_, step, record, std::move(given)};
    at.given.merge(news_.take(operations_[step], at.values()));
    return write_statement(form_for(name, step, record), std::move(at));
  }

  std::string write(std::size_t step) {
    const Operation& operation = operations_[step];
    const bool hangs = draft_.failure.symptom == "hang" && step == draft_.failure.step;
    const std::size_t left = records_[step].size();
    std::string text = operation.is<op::Repeat>()  ? repeat(step)
                       : operation.info().has_body ? nest(step)
                                                   : statement(operation.info().name, step, take(step));
    if (hangs && left <= (operation.info().has_body ? 1 : 0)) {
      text.insert(0, fmt::format("startWatchdog({});\n", draft_.silence_millis));
    }
    return text;
  }

  // Whether the failure is a needless exhaustion in the loop's next round.
  bool is_about_to_run_out(std::size_t loop) const {
    const Failure& failure = draft_.failure;
    return failure.symptom == "needless-exhaustion" && failure.step > loop &&
           failure.step <= loop + operations_[loop].body_size && records_[failure.step].size() == 1;
  }

  // Neighbouring rounds that went the same way share a loop.
  std::string repeat(std::size_t step) {
    std::vector<std::string> loops;
    std::string last;
    std::int64_t rounds = 0;
    const auto close = [&](std::string_view form = "repeat") {
      const Occasion at{draft_, step, nullptr, {{"body", last}, {"rounds", std::to_string(rounds)}}};
      append(loops, rounds == 1 || last.empty() ? last : at.expand(form_for(form, step, nullptr)["do"]));
    };
    bool was_refused = false;
    for (std::int64_t left = operations_[step].as<op::Repeat>().times.value; left > 0;) {
      // In which round a leak tells depends on what else is in memory, and a program has less there than the probe.
      if (was_refused && rounds > 1 && is_about_to_run_out(step)) {
        close("repeat/leaking");
        body(step);
        return in_methods(loops);
      }
      const std::int64_t alike = has_records(step) ? 1 : left;
      const std::size_t unrefused_before = unrefused_;
      if (std::string text = body(step); text != last) {
        close();
        last = std::move(text);
        rounds = 0;
      }
      was_refused = unrefused_ == unrefused_before;
      rounds += alike;
      left -= alike;
    }
    close();
    return in_methods(loops);
  }

  std::string nest(std::size_t step) {
    const Operation& operation = operations_[step];
    const std::string name(operation.info().name);
    if (has_form(name + "/1")) {
      const std::string before = statement(name + "/1", step, take(step));
      const std::string inside = body(step);
      const bool ends = goes_on_unrecorded() || !records_[step].empty();
      return lines({before, inside, ends ? statement(name + "/2", step, take(step)) : ""});
    }
    const TranscribedRecord* record = form_for(name, step, nullptr).has("single") ? nullptr : take(step);
    if (record != nullptr && record->seen.outcome != Outcome::ok) {
      return statement(name, step, record, {{"body", ""}});
    }
    if (operation.is<op::Fork>()) {
      return fork(step, record);
    }
    Texts given = operation.is<op::Concurrently>() ? scope(step) : Texts{{"body", body(step)}};
    const TranscribedRecord* const closing = take(step);
    return statement(name, step, closing != nullptr ? closing : record, std::move(given));
  }

  std::string fork(std::size_t step, const TranscribedRecord* record) {
    if (forks_ == nullptr) {
      return "";
    }
    forks_->push_back(step);
    ++open_forks_;
    const std::string inside = body(step);
    --open_forks_;
    return statement("fork", step, record, {{"body", inside}});
  }

  // The forks' results come after the wait for them.
  Texts scope(std::size_t step) {
    std::vector<std::size_t> forks;
    auto* const outer = std::exchange(forks_, &forks);
    const std::string inside = body(step);
    forks_ = outer;
    std::vector<std::string> results;
    results.reserve(forks.size());
    for (const std::size_t each : forks) {
      results.push_back(statement("fork/result", each, take(each), {{"scope", std::to_string(step + 1)}}));
    }
    return {{"body", inside}, {"results", lines(results)}, {"forks", std::to_string(forks.size())}};
  }

  Draft& draft_;
  std::span<const Operation> operations_;
  // For each step, those that no statement has been written for.
  std::vector<std::deque<const TranscribedRecord*>> records_;
  News news_;
  // Those that the nearest `concurrently` has started.
  std::vector<std::size_t>* forks_ = nullptr;
  int open_forks_ = 0;
  // Records taken so far of steps that took effect or ran out of memory.
  std::size_t unrefused_ = 0;
  int parts_ = 0;
  std::size_t method_bytes_ = 0;
};

}  // namespace

bool has_java_form(const OperationInfo& operation) {
  return has_form(operation.name) || has_form(std::string(operation.name) + "/1");
}

std::string write_steps(Draft& draft) {
  const std::vector<Operation>& operations = draft.trace.operations;
  if (operations.size() > most_statement_bytes / 16) {
    throw std::length_error("the trace has too many steps for a program");
  }
  return Walk(draft).block(0, end_of_outermost(operations, draft.failure.step));
}

}  // namespace jmemcheck::jvm::reproducer
