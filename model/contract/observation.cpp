#include "model/contract/observation.hpp"

#include <fmt/core.h>

#include "model/contract/text/values.hpp"

namespace jmemcheck {
namespace {

bool is_nameable(Type type) {
  if (!type.is_array()) {
    return type.code() != Type::foreign_code;
  }
  return type.dimensions() > 0 && static_cast<int>(type.base()) < kind_count;
}

std::string describe_reference(Word word) {
  if (word == 0) {
    return "null";
  }
  const ReferenceView view = ReferenceView::decode(word);
  std::string text = is_nameable(view.type) ? name_of(view.type) : "object of a foreign class";
  if (const std::size_t bracket = text.find('['); bracket != std::string::npos) {
    text.insert(bracket + 1, std::to_string(view.length));
  }
  return view.slot == ReferenceView::no_slot ? text + " that no slot holds"
                                             : fmt::format("{} that s{} holds", text, view.slot);
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::ok:
      return "ok";
    case Outcome::inapplicable:
      return "inapplicable";
    case Outcome::out_of_memory:
      return "OutOfMemoryError";
    case Outcome::negative_array_size:
      return "NegativeArraySizeException";
    case Outcome::clone_not_supported:
      return "CloneNotSupportedException";
    case Outcome::stack_overflow:
      return "StackOverflowError";
    case Outcome::illegal_argument:
      return "IllegalArgumentException";
    case Outcome::illegal_monitor_state:
      return "IllegalMonitorStateException";
    case Outcome::linkage:
      return "LinkageError";
    case Outcome::class_format:
      return "ClassFormatError";
    case Outcome::no_class_def_found:
      return "NoClassDefFoundError";
    case Outcome::exception_in_initializer:
      return "ExceptionInInitializerError";
    case Outcome::instantiation:
      return "InstantiationError";
    case Outcome::no_such_field:
      return "NoSuchFieldError";
    case Outcome::no_such_method:
      return "NoSuchMethodError";
    case Outcome::other_throwable:
      return "Throwable";
  }
  return "an outcome that does not exist";
}

std::string describe_value(Kind kind, Word value) {
  if (kind == Kind::reference) {
    return describe_reference(value);
  }
  return canonical_value(kind, value) == value ? format_value(kind, value) : fmt::format("the bits {:#x}", value);
}

}  // namespace jmemcheck
