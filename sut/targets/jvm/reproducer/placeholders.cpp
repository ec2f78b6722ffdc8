#include "sut/targets/jvm/reproducer/placeholders.hpp"

#include <fmt/core.h>

#include <cctype>
#include <ranges>

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/escapes.hpp"
#include "model/contract/operations/metadata.hpp"
#include "model/contract/operations/references.hpp"
#include "model/contract/operations/strings.hpp"
#include "sut/targets/jvm/classes/generated_code.hpp"
#include "sut/targets/jvm/classes/literal_holder.hpp"
#include "sut/targets/jvm/classes/loaded_classes.hpp"
#include "sut/targets/jvm/reproducer/declarations.hpp"
#include "sut/targets/jvm/reproducer/java_text.hpp"

namespace jmemcheck::jvm::reproducer {
namespace {

std::int64_t operand(const Occasion& at, int n) { return at.operation().operands[n]; }
Type type_operand(const Occasion& at, int n) { return Type::from_code(operand(at, n)); }

// Of the nearest field or element kind before a value.
Kind kind_before(const Occasion& at, int n) {
  const OperandKind kind = at.operation().info().operands[n].kind;
  if (kind == OperandKind::primitive_field) {
    return at.draft.trace.kind_of(FieldId::from_code(operand(at, n)));
  }
  return kind == OperandKind::element_kind ? static_cast<Kind>(operand(at, n)) : kind_before(at, n - 1);
}

std::string operand_text(const Occasion& at, int n) {
  const std::int64_t code = operand(at, n);
  switch (at.operation().info().operands.at(n).kind) {
    case OperandKind::slot:
      return slot_name(code);
    case OperandKind::value:
      return literal(kind_before(at, n), code);
    case OperandKind::element_kind:
      return std::string(name_of(static_cast<Kind>(code)));
    case OperandKind::class_type:
    case OperandKind::array_type:
    case OperandKind::any_type:
      return name_of(Type::from_code(code));
    case OperandKind::primitive_field:
    case OperandKind::reference_field:
      return fmt::format("f{}", FieldId::from_code(code).position);
    case OperandKind::scripted_type:
      return scripted_name(static_cast<int>(code));
    default:
      return number(code);
  }
}

// A count is shrunk to the least with which the probe ran out of memory, and the program takes less memory than that.
std::string ample_count(const Occasion& at, int n) {
  const bool ran_out = at.record == nullptr || at.record->seen.outcome == Outcome::out_of_memory;
  return number(ran_out ? std::min<std::int64_t>(4 * operand(at, n), int_max) : operand(at, n));
}

template <class Items, class Write>
std::string line_for_each(const Items& items, Write write) {
  std::vector<std::string> all;
  std::ranges::transform(items, std::back_inserter(all), write);
  return lines(all);
}

std::string field_text(std::string_view object, Type type, FieldId field) {
  const std::string owner(field.class_index == type.class_index()
                              ? std::string(object)
                              : fmt::format("((C{}) {})", field.class_index, object));
  return fmt::format("{}.f{}", owner, field.position);
}

std::string dirtying(const Occasion& at, int /*n*/) {
  const Type type = type_operand(at, 0);
  const auto dirty = [&](const std::string& cell, Kind kind) {
    if (kind != Kind::reference) {
      return fmt::format("zeroed &= {} == 0;\n{} = {};", to_word(kind, cell), cell,
                         literal(kind, canonical_value(kind, ~Word{0})));
    }
    const bool takes_itself = !type.is_array() || type == object_array;
    return lines({fmt::format("zeroed &= {} == null;", cell), takes_itself ? cell + " = fresh;" : ""});
  };
  if (type.is_array()) {
    return braced("for (int i = 0; i < fresh.length; i++)", dirty("fresh[i]", type.element_kind()));
  }
  return line_for_each(fields_of(at.draft.trace, type), [&](FieldId field) {
    return dirty(field_text("fresh", type, field), at.draft.trace.kind_of(field));
  });
}

std::string escaping(const Occasion& at, int /*n*/) {
  const auto escape = at.operation().as<op::Escape>();
  const Type type = escape.type.type();
  std::vector<std::string> writes;
  std::vector<std::string> reads;
  const auto use = [&](const std::string& cell, Kind kind, int n) {
    const std::string value = from_word(kind, fmt::format("seed * {:#x}L", op::Escape::factor(n)));
    writes.push_back(fmt::format("{} = {};", cell, kind == Kind::reference ? "held" : value));
    reads.push_back(kind == Kind::reference ? "" : to_word(kind, cell));
  };
  for (int index = 0; type.is_array() && type.dimensions() == 1 && index < escape.length.value; ++index) {
    if (op::Escape::writes(index)) {
      use(fmt::format("object[{}]", index), type.base(), index);
    }
  }
  for (const FieldId field : type.is_array() ? std::vector<FieldId>() : fields_of(at.draft.trace, type)) {
    if (escape.writes(field)) {
      use(field_text("object", type, field), at.draft.trace.kind_of(field), field.position);
    }
  }
  reads.insert(reads.begin(), "0L");
  const std::string text =
      lines({lines(writes), braced("if (input != 0)", "escaped = object;"), "return " + join(reads, " + ") + ';'});
  return escape.locked.value == 1 ? braced("synchronized (object)", text) : text;
}

std::string declare_file(const Occasion& at, const std::string& name, std::string_view what, std::string_view bytes) {
  at.draft.files.add(fmt::format("/** {} */\nstatic final byte[] {} = {};", what, name, class_file_literal(bytes)));
  return name;
}

std::string_view damage_of(const Occasion& at) {
  constexpr std::array<std::string_view, op::DefineDamaged::damage_count> damages{
      "is cut short",
      "has a wrong magic number",
      "has a byte after its end",
      "has a constant of an unknown tag",
      "has a constant index out of range",
      "has a string constant that refers to a number",
      "has malformed UTF-8",
      "has a malformed descriptor",
      "declares a field twice",
      "declares a method twice",
      "has a method without code",
      "has a field that is public and private"};
  return damages[at.operation().as<op::DefineDamaged>().damage.value];
}

Bytes damaged_file(const Occasion& at) {
  return damaged_class_file(operand(at, 1), static_cast<op::DefineDamaged::Damage>(operand(at, 2)));
}

std::string file_of(const Occasion& at, int /*n*/) {
  const Operation& operation = at.operation();
  if (operation.is<op::HeatCode>()) {
    return declare_file(at, "HEATED", "A subclass of Hot.", heated_class_file());
  }
  if (operation.is<op::LoadLiteral>()) {
    std::vector<Attachment> parts;
    attach_literal_holder(parts);
    return declare_file(at, "HEAD", "Of a subclass of LiteralHolder.", parts.at(0).bytes) + ", " +
           declare_file(at, "TAIL", "The rest of it.", parts.at(1).bytes);
  }
  if (operation.is<op::DefineDamaged>()) {
    return declare_file(at, fmt::format("L{}_DAMAGE_{}", operand(at, 1), operand(at, 2)), "A subclass of Loaded.",
                        damaged_file(at));
  }
  const auto define = operation.is<op::DefineClass>() ? operation.as<op::DefineClass>() : op::DefineClass{};
  return declare_file(at, fmt::format("L{}_VERSION_{}", define.class_name.value, define.seed.value),
                      "A subclass of Loaded.", loaded_class_file(define.class_name.value, define.seed.value).bytes);
}

// The probe's own classes for a step whose frames no compiler would write.
template <class Op>
std::string generated_code(const Occasion& at, std::string_view type, std::string_view what) {
  std::vector<Attachment> attachments;
  GeneratedClasses classes(attachments);
  write_classes(at.operation().as<Op>(), classes);
  std::vector<std::string> files;
  files.reserve(attachments.size());
  for (const Attachment& each : attachments) {
    files.push_back(class_file_literal(each.bytes));
  }
  at.draft.files.add(fmt::format("/** {0} */\nstatic final byte[][] FILES_{1} = {{{2}}};\nstatic {3} code{1};", what,
                                 at.step + 1, arguments(files), type));
  at.draft.setup.add(fmt::format("code{0} = ({1}) generated(FILES_{0});", at.step + 1, type));
  return fmt::format("code{}", at.step + 1);
}

// Source cannot keep a method in the interpreter, on which a depth depends, nor have thousands of locals.
std::string recursion(const Occasion& at, int /*n*/) {
  constexpr int most_locals_in_source = 64;
  const auto recurse = at.operation().as<op::Recurse>();
  if (recurse.locals.value > most_locals_in_source || at.draft.failure.symptom.starts_with("depth-")) {
    return generated_code<op::Recurse>(
        at, "Recursion", fmt::format("A subclass of Recursion whose method has {} int locals.", recurse.locals.value));
  }
  std::vector<std::string> locals;
  std::vector<std::string> intact{"level > 0"};
  for (int n = 0; n < recurse.locals.value; ++n) {
    locals.push_back(fmt::format("int local{} = level * {};", n, 2 * n + 3));
    intact.push_back(fmt::format("local{} == level * {}", n, 2 * n + 3));
  }
  Occasion{at.draft,
           at.step,
           at.record,
           {{"locals", lines(locals)},
            {"intact", join(intact, "\n    && ")},
            {"modifiers", recurse.locking.value == op::Recurse::synchronized_method ? "public synchronized" : "public"},
            {"lock", recurse.locking.value == op::Recurse::synchronized_block ? "synchronized (this) " : ""}}}
      .declare(form_named("recurse/source", [](std::string_view) { return false; }));
  return fmt::format("new Recursion{}()", at.step + 1);
}

std::string racers(const Occasion& at, int /*n*/) {
  const auto race = at.operation().as<op::Race>();
  std::vector<std::string> all;
  for (int thread = 1; thread <= race.threads.value; ++thread) {
    const Step use = race.use_of(thread);
    all.push_back(fmt::format("new Racer() {{ void use() {{ {} }} }},",
                              use.is_skipped_in_race(use.target) ? "" : use_method(at.draft, use) + "();"));
  }
  return lines(all);
}

std::string stories(const Occasion& at, int /*n*/) {
  std::vector<std::string> all;
  for (int thread = 1; thread <= op::Race::max_threads; ++thread) {
    all.push_back(replace_all(join(events_of(at.values(), thread), "; "), "\"; \"", "; "));
  }
  return arguments(all);
}

std::string ancestors(const Occasion& at, int /*n*/) {
  std::vector<std::string> uses;
  for (std::optional<int> each = operand(at, 0); each; each = at.draft.trace.scripted[*each].superclass) {
    uses.push_back(use_method(at.draft, {Verb::for_name, *each, *each}) + "();");
  }
  return lines(uses);
}

// Of the probe's process, on which its texts depend.
std::string epoch(const Occasion& at, int /*n*/) {
  for (const TranscribedRecord& record : at.draft.failure.transcript) {
    const Operation& operation = at.draft.trace.operations[record.step];
    if ((operation.is<op::NewString>() || operation.is<op::LoadLiteral>()) && !record.seen.values.empty()) {
      return number(static_cast<std::int64_t>(record.seen.values.front()));
    }
  }
  return "0";
}

std::string numbers(const auto& values) {
  std::vector<std::string> all;
  for (const auto value : values) {
    all.push_back(number(static_cast<std::int64_t>(value)));
  }
  return arguments(all);
}

using Filler = std::string (*)(const Occasion& at, int n);

const std::map<std::string_view, Filler>& fillers() {
  using At = const Occasion&;
  static const std::map<std::string_view, Filler> all{
      // From the operation.
      {"", operand_text},
      {"step", [](At at, int) { return std::to_string(at.step + 1); }},
      {"owner", [](At at, int n) { return fmt::format("C{}", FieldId::from_code(operand(at, n)).class_index); }},
      {"word", [](At at, int n) { return number(operand(at, n)); }},
      {"kind", [](At at, int n) { return fmt::format("/* {} */ {}", operand_text(at, n), operand(at, n)); }},
      {"new", [](At at, int n) { return creation(type_operand(at, n), {number(operand(at, n + 1))}); }},
      {"array", [](At at, int n) { return creation(type_operand(at, n), {"length"}); }},
      {"multi",
       [](At at, int) {
         const auto multi = at.operation().as<op::NewMultiArray>();
         std::vector<std::string> lengths(multi.rank());
         std::ranges::transform(
             multi.lengths() | std::views::take(multi.rank()), lengths.begin(),
             [](std::int64_t length) { return length < 0 ? "loaded(" + number(length) + ")" : number(length); });
         return creation(multi.type.type(), lengths);
       }},
      {"more", ample_count},
      {"dirty", dirtying},
      {"writes", escaping},
      {"heap", [](At at, int) { return fmt::format("{}L", at.draft.trace.settings.max_heap_bytes()); }},
      {"clones",
       [](At, int) {
         return line_for_each(std::views::iota(0, kind_count), [](int kind) {
           return fmt::format("if (original instanceof {0}[]) return (({0}[]) original).clone();",
                              name_of(static_cast<Kind>(kind)));
         });
       }},
      {"longs",
       [](At, int) {
         constexpr int per_line = 20;
         return line_for_each(std::views::iota(0, op::ConstructUntilFull::long_fields / per_line), [](int line) {
           std::vector<std::string> names(per_line);
           std::ranges::generate(names, [n = line * per_line]() mutable { return fmt::format("f{}", n++); });
           return "long " + join(names, ", ") + ';';
         });
       }},
      {"strength",
       [](At at, int) {
         return std::string(at.operation().is<op::NewSoft>()   ? "Soft"
                            : at.operation().is<op::NewWeak>() ? "Weak"
                                                               : "Phantom");
       }},
      {"queue",
       [](At at, int n) {
         std::string name = operand(at, n) == 0 ? "null" : fmt::format("queue{}", operand(at, n));
         if (operand(at, n) != 0) {
           at.draft.members.add("final ReferenceQueue<Object> " + name + " = new ReferenceQueue<Object>();");
         }
         return name;
       }},
      {"held",
       [](At at, int) {
         std::vector<std::string> names(op::Call::held_slots);
         std::ranges::generate(
             names, [&, n = 0]() mutable { return slot_name(at.operation().as<op::Call>().held(n++).index); });
         return join(names, " = ");
       }},
      {"getters",
       [](At at, int) {
         return line_for_each(at.draft.slots, [](auto n) { return fmt::format("if (number == {0}) return s{0};", n); });
       }},
      {"setters",
       [](At at, int) {
         return line_for_each(at.draft.slots,
                              [](auto n) { return fmt::format("if (number == {0}) s{0} = value;", n); });
       }},
      {"code",
       [](At at, int) {
         return generated_code<op::Call>(
             at, "Generated",
             "A chain of calls, one class a frame, with pending operands, subroutines and chosen handler ranges.");
       }},
      {"recursion", recursion},
      {"file", file_of},
      {"damage", [](At at, int) { return fmt::format("The class file {}.", damage_of(at)); }},
      {"length",
       [](At at, int) {
         const std::int64_t size = std::ssize(damaged_file(at));
         return number(operand(at, 2) == op::DefineDamaged::truncated ? operand(at, 3) % size : size);
       }},
      {"member",
       [](At at, int) {
         constexpr std::array<std::string_view, op::Resolve::use_count> uses{
             "the class", "a static field", "a static method", "a missing field", "a missing method"};
         return fmt::format("/* {} */ {}", uses[operand(at, 3)], operand(at, 3));
       }},
      {"reason",
       [](At at, int) {
         constexpr std::array<std::string_view, op::RejectDefinitions::reason_count> reasons{
             "defined already", "last byte missing", "superclass missing", "wrong name"};
         return string_literal(reasons[operand(at, 2)]);
       }},
      {"use", [](At at, int n) { return use_method(at.draft, Step::from_code(operand(at, n))); }},
      {"construct",
       [](At at, int) {
         const auto type = static_cast<int>(operand(at, 2));
         return use_method(at.draft, {Verb::new_, type, type});
       }},
      {"racers", racers},
      {"ancestors", ancestors},
      // From the record.
      {"v", [](At at, int n) { return number(at.value(n)); }},
      {"z", [](At at, int n) { return std::string(at.value(n) == 0 ? "==" : "!="); }},
      {"values", [](At at, int) { return numbers(at.values()); }},
      {"view",
       [](At at, int n) {
         const int slot = ReferenceView::decode(at.value(n)).slot;
         return slot == ReferenceView::no_slot ? "!isInSlot(got)" : "got == " + slot_name(slot);
       }},
      {"outcome",
       [](At at, int n) {
         const auto outcome = static_cast<Outcome>(at.value(n));
         return std::string(outcome < Outcome::other_throwable ? name_of(outcome) : "Throwable");
       }},
      {"message", [](At at, int) { return string_literal(at.record->seen.text); }},
      {"events",
       [](At at, int) {
         const std::size_t spared = at.operation().is<op::Construct>() && !at.values().empty() ? 1 : 0;
         return arguments(events_of(at.values().first(at.values().size() - spared), 0));
       }},
      {"stories", stories},
      {"epoch", epoch},
      // From the model.
      {"least", [](At at, int n) { return number(at.draft.failure.failing_range(n).least); }},
      {"most", [](At at, int n) { return number(at.draft.failure.failing_range(n).most); }},
  };
  return all;
}

}  // namespace

std::string Occasion::expand(std::string_view text) const {
  std::string result;
  for (const std::string_view line : split(text, "\n")) {
    const std::string margin = '\n' + std::string(std::min(line.find_first_not_of(' '), line.size()), ' ');
    const std::vector<std::string_view> parts = split(line, "$");
    std::string filled(parts.front());
    for (std::string_view part : std::span(parts).subspan(1)) {
      const std::string_view name = part.substr(0, part.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
      part.remove_prefix(name.size());
      const bool has_digit = !part.empty() && std::isdigit(part.front()) != 0;
      const auto found = given.find(name);
      const std::string filling =
          found != given.end() ? found->second : fillers().at(name)(*this, has_digit ? part.front() - '0' : 0);
      filled.append(replace_all(filling, "\n", margin)).append(part.substr(has_digit ? 1 : 0));
    }
    if (line.empty() || filled.find_first_not_of(' ') != std::string::npos) {
      result.append(filled).append("\n");
    }
  }
  return result.substr(0, result.find_last_not_of('\n') + 1);
}

void Occasion::declare(const Form& form) const {
  for (const std::string& member : form.declarations) {
    draft.members.add(expand(member));
  }
  draft.rehearsal.add(form["prepare"]);
}

}  // namespace jmemcheck::jvm::reproducer
