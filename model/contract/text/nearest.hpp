// Finds what a misspelt name was meant to be.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace jmemcheck {

// A word of the input for a message: in quotes, short, and free of control characters.
std::string quote(std::string_view word);

// How many single-character edits turn one into the other. Only the start of a very long `typed` counts.
std::size_t edit_distance(std::string_view typed, std::string_view known);

// The entry whose `name` is `typed`, or else the one whose name is closest. Requires at least one entry.
template <class Entries>
const auto& nearest_named(std::string_view typed, const Entries& entries) {
  const auto exact = std::ranges::find_if(entries, [&](const auto& entry) { return entry.name == typed; });
  const auto distance = [&](const auto& entry) { return edit_distance(typed, entry.name); };
  return exact != std::ranges::end(entries) ? *exact : *std::ranges::min_element(entries, {}, distance);
}

// The entry whose `name` is `typed`. If there is none, calls `refuse`, which must throw, with a message that names the
// closest.
template <class Entries, class Refuse>
const auto& known_entry(std::string_view what, std::string_view typed, const Entries& entries, const Refuse& refuse) {
  const auto& closest = nearest_named(typed, entries);
  if (closest.name != typed) {
    refuse("unknown " + std::string(what) + " " + quote(typed) + "; did you mean '" + std::string(closest.name) + "'?");
  }
  return closest;
}

}  // namespace jmemcheck
