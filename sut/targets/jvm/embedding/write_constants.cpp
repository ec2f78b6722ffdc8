// A build step: writes what the probe must know of the contract as Java, so that the two cannot disagree.
#include <fmt/core.h>

#include <cctype>
#include <fstream>

#include "model/contract/observation.hpp"
#include "model/contract/operations/direct.hpp"
#include "model/contract/operations/escapes.hpp"
#include "model/contract/operations/frames.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/initialisation.hpp"
#include "model/contract/operations/measures.hpp"
#include "model/contract/operations/metadata.hpp"
#include "model/contract/operations/objects.hpp"
#include "model/contract/operations/references.hpp"
#include "model/contract/operations/strings.hpp"
#include "model/contract/operations/threads.hpp"
#include "sut/targets/jvm/classes/loaded_classes.hpp"
#include "sut/targets/jvm/wire/reply.hpp"

namespace jmemcheck::jvm {
namespace {

// "new_array" gives NEW_ARRAY, and "OutOfMemoryError" gives OUT_OF_MEMORY_ERROR.
std::string constant_name(std::string_view name) {
  std::string result;
  for (const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && !result.empty()) {
      result += '_';
    }
    result += static_cast<char>(std::toupper(letter));
  }
  return result;
}

template <class Value>
std::string constant(std::string_view name, Value value) {
  return fmt::format("  static final int {} = {};\n", constant_name(name), static_cast<int>(value));
}

std::string operations() {
  std::string members = constant("count", operation_table().size());
  for (const OperationInfo& operation : operation_table()) {
    members += constant(operation.name, code_named(operation.name));
  }
  return members;
}

std::string kinds() {
  std::string members = constant("count", kind_count);
  for (int kind = 0; kind < kind_count; ++kind) {
    members += constant(name_of(static_cast<Kind>(kind)), kind);
  }
  return members;
}

// An outcome that is named like a class stands for that throwable of java.lang. A subclass must follow its superclass.
// A small class library may lack some, and to look for one again would take memory.
std::string outcomes() {
  std::string members = constant("other_throwable", Outcome::other_throwable);
  std::string tests;
  for (int outcome = 0; outcome < static_cast<int>(Outcome::other_throwable); ++outcome) {
    const std::string_view name = name_of(static_cast<Outcome>(outcome));
    members += constant(name, outcome);
    if (std::isupper(name.front()) != 0) {
      members += fmt::format("  private static final boolean HAS_{} = Library.has(\"java.lang.{}\");\n", outcome, name);
      tests.insert(0, fmt::format("    if (HAS_{0} && thrown instanceof {1}) return {0};\n", outcome, name));
    }
  }
  return members + "  static int of(Throwable thrown) {\n" + tests + "    return OTHER_THROWABLE;\n  }\n";
}

std::string dump_results() {
  using Op = op::ExhaustAndDump;
  return constant("dumped", Op::dumped) + constant("not_dumped", Op::not_dumped) +
         constant("dumped_before", Op::dumped_before) + constant("granted", Op::granted) +
         constant("too_large", Op::too_large) + constant("most_dump_bytes", Op::most_bytes);
}

std::string wire() {
  return constant("letter", Tag::letter) + constant("beat", Tag::beat) + constant("started", Tag::started) +
         constant("case_end", Tag::case_end) + constant("end", Tag::end) + constant("gave_up", Tag::gave_up) +
         constant("record", Tag::record) + constant("max_text_bytes", RecordHeader::max_text_bytes) +
         constant("most_dense_bytes", op::ChurnDirect::most_dense_bytes) + constant("letters", op::Text::letters) +
         constant("latin1", op::Text::latin1) + constant("utf16", op::Text::utf16) +
         constant("max_text_length", op::Text::max_length) + constant("serial_digits", op::serial_digits) +
         constant("literal_holder_count", op::literal_holder_count) + constant("slot_count", slot_count) +
         constant("max_dimensions", Type::max_dimensions) + constant("first_class_type", Type::first_class_code) +
         constant("foreign_type", Type::foreign_code) + constant("inspect_max_objects", op::Inspect::max_objects) +
         constant("inspect_max_runs", op::Inspect::max_runs) + constant("stamp_period", op::FillHeap::stamp_period) +
         constant("max_operands", max_operands) + constant("call_held_slots", op::Call::held_slots) +
         constant("ordinary_length", op::DiscardArray::ordinary_length) + constant("queue_count", queue_count) +
         constant("patience_millis", patience_millis) + constant("abandon_attempts", op::AbandonWeakly::attempts) +
         constant("max_helpers", op::max_helpers) + constant("company_kept", op::WithCompany::kept) +
         constant("descent_multiplier", op::Descent::multiplier) +
         constant("descent_increment", op::Descent::increment) +
         constant("descent_max_frames", op::DescendToOverflow::max_frames) +
         fmt::format("  static final long ABSENT = {}L;\n", OptionalLength::absent);
}

std::string script() {
  using enum EventKind;
  return constant("put", Verb::put) + constant("new", Verb::new_) + constant("new_abstract", Verb::new_abstract) +
         constant("for_name", Verb::for_name) + constant("load", Verb::load) + constant("collect", Verb::collect) +
         constant("throw", Verb::throw_) + constant("out_of_memory", ThrowableKind::out_of_memory) +
         constant("no_class_def_found", ThrowableKind::no_class_def_found) +
         constant("instantiation", ThrowableKind::instantiation) + constant("other", ThrowableKind::other) +
         constant("wrapped", Caught::wrapped_bit) + constant("initialiser_began", initialiser_began) +
         constant("argument_evaluated", argument_evaluated) + constant("use_completed", use_completed) +
         constant("throwing", throwing) + constant("caught", caught) + constant("arrived", arrived) +
         constant("constructor_argument", constructor_argument);
}

std::string method_area() {
  using Rejection = op::RejectDefinitions;
  return constant("watch_count", op::watch_count) + constant("use_count", op::Resolve::use_count) +
         constant("damage_truncated", op::DefineDamaged::truncated) +
         constant("bulk_serial_offset", bulk_serial_offset) + constant("bulk_serial_digits", bulk_serial_digits) +
         constant("reason_defined_already", Rejection::defined_already) +
         constant("reason_last_byte_missing", Rejection::last_byte_missing) +
         constant("reason_superclass_missing", Rejection::superclass_missing) +
         constant("reason_wrong_name", Rejection::wrong_name) + constant("heat_max_rounds", op::HeatCode::max_rounds);
}

std::string java_class(std::string_view name, const std::string& members) {
  return fmt::format("final class {} {{\n{}}}\n", name, members);
}

}  // namespace
}  // namespace jmemcheck::jvm

int main(int argc, char** argv) {
  using namespace jmemcheck::jvm;
  if (argc != 2) {
    return 2;
  }
  std::ofstream file(argv[1]);
  file << "package probe;\n"
       << java_class("Op", operations()) << java_class("Kind", kinds()) << java_class("Outcome", outcomes())
       << java_class("Wire", wire() + method_area() + dump_results()) << java_class("Script", script()) << std::flush;
  return file ? 0 : 1;
}
