#include "model/oracle/initialisation/event_log.hpp"

#include <fmt/core.h>

#include <array>

namespace jmemcheck::model {
namespace {

std::string describe_caught(Caught caught) {
  constexpr std::array<std::string_view, static_cast<int>(ThrowableKind::other)> names{"the script's RuntimeException",
                                                                                       "the script's checked exception",
                                                                                       "the script's plain Throwable",
                                                                                       "the script's Error",
                                                                                       "OutOfMemoryError",
                                                                                       "NoClassDefFoundError",
                                                                                       "InstantiationError"};
  const auto index = static_cast<std::size_t>(caught.kind);
  return fmt::format("{}{}", caught.wrapped ? "ExceptionInInitializerError around " : "",
                     index < names.size() ? names[index] : "another throwable");
}

}  // namespace

std::string describe(std::optional<Event> event) {
  if (!event) {
    return "no further event";
  }
  const std::string type = scripted_name(event->type);
  switch (event->kind) {
    case EventKind::initialiser_began:
      return fmt::format("the initialiser of {} began", type);
    case EventKind::initialiser_ended:
      return fmt::format("the initialiser of {} ended", type);
    case EventKind::argument_evaluated:
      return fmt::format("the argument of new {} was evaluated", type);
    case EventKind::constructor_began:
      return fmt::format("the constructor of {} began with {}", type, event->value);
    case EventKind::constructor_ended:
      return fmt::format("the constructor of {} ended", type);
    case EventKind::override_ran:
      return fmt::format("the method of {} ran and saw {}", type, event->value);
    case EventKind::field_held:
      return fmt::format("the field of {} held {}", type, event->value);
    case EventKind::transient_held:
      return fmt::format("the transient field of {} held {}", type, event->value);
    case EventKind::use_completed:
      return fmt::format("the use of {} gave {}", type, event->value);
    case EventKind::throwing:
      return "a script went to throw " + describe_caught(Caught::decode(event->value));
    case EventKind::caught:
      return describe_caught(Caught::decode(event->value)) + " was caught";
    case EventKind::arrived:
      return "the thread arrived";
  }
  return fmt::format("the unknown event {:#x}", event->encode());
}

std::string EventCursor::context() const {
  constexpr int most_events = 3;
  std::string text;
  int events = 0;
  for (std::size_t at = std::min(position_, log_.size()); at > 0 && events < most_events; --at) {
    if (const Event event = Event::decode(log_[at - 1]); event.thread == thread_) {
      text.insert(0, describe(event) + (events++ == 0 ? "" : "; "));
    }
  }
  return (thread_ == 0 ? "" : fmt::format(", on thread {}", thread_)) + (text.empty() ? "" : " (after: " + text + ')');
}

}  // namespace jmemcheck::model
