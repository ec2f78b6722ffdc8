#include "properties/shrinking/shrinkable_trace.hpp"

#include <rapidcheck/Shrinkable.h>
#include <rapidcheck/shrinkable/Create.h>
#include <rapidcheck/shrinkable/Operations.h>

namespace jmemcheck {
namespace {

using Clock = std::chrono::steady_clock;

// The shrinks of one trace. RapidCheck starts afresh on each shrink that it accepts; so that this does not retry the
// bold candidates every time, the sequence of an accepted shrink resumes where its parent's stood, and goes round once.
class Shrinks {
 public:
  struct Position {
    std::size_t simplification = 0;
    std::size_t number = 0;
  };

  Shrinks(Trace trace, Position start, Clock::time_point deadline, shrinking::Amounts amounts)
      : trace_(std::move(trace)), start_(start), next_(start), amounts_(amounts), deadline_(deadline) {}

  rc::Maybe<rc::Shrinkable<Trace>> operator()() {
    const auto& all = shrinking::simplifications(amounts_);
    while (Clock::now() < deadline_ && (families_left_ > 0 || next_.number < start_.number)) {
      const shrinking::Simplification& family = all[next_.simplification];
      if (next_.number >= family.count(trace_)) {
        if (families_left_-- == 0) {
          break;
        }
        next_ = {(next_.simplification + 1) % all.size(), 0};
        continue;
      }
      const Position position = next_;
      if (auto candidate = family.make(trace_, next_.number++)) {
        return rc::shrinkable::shrink([simpler = std::move(*candidate)] { return simpler; },
                                      [position, deadline = deadline_, amounts = amounts_](Trace simpler) {
                                        return rc::makeSeq<Shrinks>(std::move(simpler), position, deadline, amounts);
                                      });
      }
    }
    families_left_ = start_.number = 0;
    return rc::Nothing;
  }

 private:
  Trace trace_;
  Position start_;
  Position next_;
  shrinking::Amounts amounts_;
  std::size_t families_left_ = shrinking::simplifications(amounts_).size();
  Clock::time_point deadline_;
};

}  // namespace

rc::Shrinkable<Trace> shrinkable_trace(Trace trace, std::chrono::milliseconds budget, shrinking::Amounts amounts) {
  return rc::shrinkable::shrink([whole = std::move(trace)] { return whole; },
                                [budget, amounts](Trace whole) {
                                  return rc::makeSeq<Shrinks>(std::move(whole), Shrinks::Position{},
                                                              Clock::now() + budget, amounts);
                                });
}

Trace shrink(Trace trace, std::chrono::milliseconds budget, const std::function<bool(const Trace&)>& still_fails,
             shrinking::Amounts amounts) {
  return rc::shrinkable::findLocalMin(shrinkable_trace(std::move(trace), budget, amounts), still_fails).first;
}

}  // namespace jmemcheck
