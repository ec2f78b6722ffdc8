// The events of one operation, as each thread logged them, and what the model holds them against.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/contract/operations/initialisation.hpp"
#include "model/contract/requirement.hpp"

namespace jmemcheck::model {

// Thrown where the log leaves the only course that the specification allows.
struct Departure {
  Requirement requirement;
  std::string_view symptom;
  std::string expected;
  std::string observed;
};

// "the initialiser of K2 began". Nothing stands for the end of the log.
std::string describe(std::optional<Event> event);

// Reads the events of one thread in order.
class EventCursor {
 public:
  EventCursor(std::span<const Word> log, int thread) : log_(log), thread_(thread) { skip_other_threads(); }

  int thread() const { return thread_; }
  // Where the next event lies in the log of all threads.
  std::size_t position() const { return position_; }

  std::optional<Event> next() const {
    return position_ < log_.size() ? std::optional(Event::decode(log_[position_])) : std::nullopt;
  }
  void advance() {
    ++position_;
    skip_other_threads();
  }

  // The thread's last few events, in words that can follow the description of the next.
  std::string context() const;

 private:
  void skip_other_threads() {
    while (position_ < log_.size() && Event::decode(log_[position_]).thread != thread_) {
      ++position_;
    }
  }

  std::span<const Word> log_;
  int thread_;
  std::size_t position_ = 0;
};

}  // namespace jmemcheck::model
