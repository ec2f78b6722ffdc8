// What must hold of a race under any interleaving.
//
// The steps that a race leaves out make the end state of every class independent of the schedule, so one thread that
// makes all the uses arrives at it. The log tells which thread ran each initialiser. Each thread is then followed by
// itself: it runs its own initialisers, and finds the others' classes in their end state, but only once they are.
#pragma once

#include "model/oracle/initialisation/script_thread.hpp"

namespace jmemcheck::model {

// Advances `states` without evidence. Says whether no use throws.
bool predict_race(const op::Race& race, ScriptedClasses classes, std::span<ClassState> states);

// The same against the log. Throws a Departure.
void judge_race(const op::Race& race, ScriptedClasses classes, std::span<ClassState> states, std::span<const Word> log,
                std::vector<Requirement>& checks);

}  // namespace jmemcheck::model
