#include "model/oracle/initialisation/race.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace jmemcheck::model {
namespace {

class NoRivals final : public Rivals {
  std::optional<ClassState> wait_for(int /*type*/, int /*thread*/, std::size_t /*resumed_at*/) override { return {}; }
  void finished(int /*type*/, std::size_t /*position*/) override {}
};

class LoggedRace final : public Rivals {
 public:
  LoggedRace(std::span<const Word> log, int threads, std::span<const ClassState> end_states)
      : log_(log), end_states_(end_states), runs_(end_states.size()) {
    for (std::size_t position = 0; position < log.size(); ++position) {
      const Event event = Event::decode(log[position]);
      if (event.thread < 1 || event.thread > threads || event.type >= std::ssize(runs_)) {
        throw Departure{only_once, "wrong-event", "an event of a racing thread", describe(event)};
      }
      if (event.kind == EventKind::arrived) {
        arrivals_.at(event.thread) = position;
      } else if (event.kind == EventKind::initialiser_began) {
        note_beginning(event);
      }
    }
  }

  std::optional<ClassState> wait_for(int type, int thread, std::size_t resumed_at) override {
    // A class without a run of its own has only its supertypes to show for it, and each of those has one owner.
    if (runs_[type].thread == 0 || runs_[type].thread == thread) {
      return std::nullopt;
    }
    waits_.push_back({type, thread, resumed_at});
    return end_states_[type];
  }

  void finished(int type, std::size_t position) override {
    Run& run = runs_[type];
    const bool logs_its_end = end_states_[type].status == ClassStatus::initialised && position < log_.size();
    run.last_event = logs_its_end ? position : last_event_before(position, run.thread);
  }

  void judge_waits(std::vector<Requirement>& checks) const {
    for (const Wait& wait : waits_) {
      const Run& run = runs_[wait.type];
      if (wait.resumed_at < run.last_event) {
        throw Departure{only_once, "no-wait",
                        fmt::format("thread {} waits while thread {} initialises {}", wait.thread, run.thread,
                                    scripted_name(wait.type)),
                        describe(Event::decode(log_[wait.resumed_at])) + " meanwhile"};
      }
      if (arrivals_.at(wait.thread) < run.last_event) {
        checks.push_back(end_states_[wait.type].status == ClassStatus::erroneous ? failure_is_final : only_once);
      }
    }
  }

 private:
  struct Run {
    int thread = 0;
    std::size_t last_event = 0;
  };
  struct Wait {
    int type;
    int thread;
    std::size_t resumed_at;
  };

  void note_beginning(const Event& event) {
    Run& run = runs_[event.type];
    if (run.thread != 0) {
      const bool fails = end_states_[event.type].status == ClassStatus::erroneous;
      throw Departure{fails ? failure_is_final : only_once, "wrong-event",
                      fmt::format("the initialiser of {} runs once", scripted_name(event.type)),
                      fmt::format("it began on thread {} and on thread {}", run.thread, event.thread)};
    }
    run.thread = event.thread;
  }

  std::size_t last_event_before(std::size_t position, int thread) const {
    do {
      --position;
    } while (position > 0 && Event::decode(log_[position]).thread != thread);
    return position;
  }

  std::span<const Word> log_;
  std::span<const ClassState> end_states_;
  std::vector<Run> runs_;
  std::array<std::size_t, op::Race::max_threads + 1> arrivals_{};
  std::vector<Wait> waits_;
};

}  // namespace

bool predict_race(const op::Race& race, ScriptedClasses classes, std::span<ClassState> states) {
  NoRivals nobody;
  bool completes = true;
  for (int thread = 1; thread <= race.threads.value; ++thread) {
    completes &= ScriptThread(classes, states, std::nullopt, &nobody).race(race.use_of(thread));
  }
  return completes;
}

void judge_race(const op::Race& race, ScriptedClasses classes, std::span<ClassState> states, std::span<const Word> log,
                std::vector<Requirement>& checks) {
  const std::vector<ClassState> before(states.begin(), states.end());
  predict_race(race, classes, states);
  const auto threads = static_cast<int>(race.threads.value);
  LoggedRace rivals(log, threads, states);
  for (int thread = 1; thread <= threads; ++thread) {
    std::vector<ClassState> own = before;
    ScriptThread(classes, own, ScriptThread::Evidence{{log, thread}, checks}, &rivals).race(race.use_of(thread));
  }
  rivals.judge_waits(checks);
}

}  // namespace jmemcheck::model
