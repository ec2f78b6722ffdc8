#include "sut/targets/jvm/reproducer/program.hpp"

#include <fmt/core.h>

#include <cctype>

#include "model/contract/operations/frames.hpp"
#include "sut/targets/jvm/reproducer/declarations.hpp"
#include "sut/targets/jvm/reproducer/java_text.hpp"
#include "sut/targets/jvm/reproducer/library.hpp"
#include "sut/targets/jvm/reproducer/steps.hpp"

namespace jmemcheck::jvm::reproducer {
namespace {

// All that forms and members may name outside java.lang.
constexpr std::string_view importable =
    "java.io.ByteArrayInputStream java.io.ByteArrayOutputStream java.io.DataOutputStream java.io.File "
    "java.io.IOException java.io.ObjectInputStream java.io.ObjectOutputStream java.io.Serializable "
    "java.lang.management.ManagementFactory java.lang.management.MemoryPoolMXBean java.lang.ref.PhantomReference "
    "java.lang.ref.Reference java.lang.ref.ReferenceQueue java.lang.ref.SoftReference java.lang.ref.WeakReference "
    "java.lang.reflect.Array java.lang.reflect.Field java.nio.Buffer java.nio.ByteBuffer java.nio.ByteOrder "
    "java.util.Enumeration java.util.Hashtable java.util.concurrent.atomic.AtomicReference "
    "java.util.zip.DataFormatException java.util.zip.Deflater java.util.zip.Inflater";

// Empty for any other name.
std::string import_of(std::string_view name) {
  for (const std::string_view each : split(importable, " ")) {
    if (each.substr(each.rfind('.') + 1) == name) {
      return std::string(each);
    }
  }
  return "";
}

std::set<std::int64_t> slots_of(const Trace& trace) {
  std::set<std::int64_t> slots;
  for (const Operation& operation : trace.operations) {
    for (std::size_t i = 0; i < operation.info().operands.size(); ++i) {
      if (operation.info().operands[i].kind == OperandKind::slot) {
        slots.insert(operation.operands[i]);
      }
    }
    for (int n = 0; operation.is<op::Call>() && n < op::Call::held_slots; ++n) {
      slots.insert(operation.as<op::Call>().held(n).index);
    }
  }
  return slots;
}

std::string declare_slots(const Draft& draft, const std::set<std::string>& names) {
  std::vector<std::string> slots;
  std::vector<std::string> tests{"false"};
  for (const std::int64_t index : draft.slots) {
    if (names.contains(slot_name(index))) {
      tests.push_back("object == " + slots.emplace_back(slot_name(index)));
    }
  }
  const std::string test = join({tests.begin() + (tests.size() > 1 ? 1 : 0), tests.end()}, " || ");
  return join({slots.empty() ? "" : "Object " + join(slots, ", ") + ';',
               names.contains("isInSlot") ? braced("boolean isInSlot(Object object)", "return " + test + ';') : ""},
              "\n\n");
}

// They are bytes from the start, because nothing can be allocated once memory is full.
std::string declare_verdicts(const Failure& failure) {
  const auto line = [](std::string_view name, const std::string& text) {
    return fmt::format("static final byte[] {} =\n    {}.getBytes();", name, string_literal(text + '\n'));
  };
  const std::string id = failure.requirement.id();
  return replace_all(
      lines({line("STARTED", std::string(started_mark) + id),
             line("FAILED", fmt::format("{}{}: {}", failed_mark, id, comment_text(failure.summary))),
             line("PASSED", fmt::format("{}: the fault did not show", passed_mark)),
             line("DIVERGED", fmt::format("{}: the steps went another way than when it was found", diverged_mark))}),
      "\\012\"", "\\n\"");
}

bool may_fill_memory(const Failure& failure) {
  return failure.is_unfinished() || std::ranges::any_of(failure.transcript, [](const TranscribedRecord& record) {
           return record.seen.outcome == Outcome::out_of_memory;
         });
}

// Every class that the code names or leaves without a name, but the scripted ones, whose loading is under test.
std::string preloading(const std::string& code) {
  std::vector<std::string> classes{"java.lang.Shutdown"};
  for (const std::string& name : names_in(code)) {
    const bool is_own = code.find("class " + name + ' ') != std::string::npos;
    const bool is_type = name.size() > 1 && std::isupper(name[0]) != 0 && std::islower(name[1]) != 0;
    if (is_own && (is_type || name[0] == 'C')) {
      classes.push_back("Repro$" + name);
    } else if (is_type && name != "Repro" && name != "SuppressWarnings") {
      classes.push_back(import_of(name).empty() ? "java.lang." + name : import_of(name));
    }
  }
  for (std::size_t n = 1; n < split(code, " work() ").size(); ++n) {
    classes.push_back(fmt::format("Repro${}", n));
  }
  std::string text = "preload(";
  std::size_t line_start = 0;
  for (const std::string& each : classes) {
    constexpr std::size_t line_bytes = 105;
    const bool wraps = text.size() - line_start + each.size() > line_bytes;
    text += &each == &classes.front() ? "" : wraps ? ",\n    " : ", ";
    line_start = wraps ? text.size() : line_start;
    text += string_literal(each);
  }
  return text + ");";
}

// Breaks the text at spaces, and lines the rest up under its start.
std::string header_field(std::string_view label, std::string_view text) {
  constexpr std::size_t width = 105;
  std::vector<std::string> rows{""};
  const std::string safe = comment_text(text);
  for (const std::string_view word : split(safe, " ")) {
    if (!rows.back().empty() && rows.back().size() + word.size() >= width) {
      rows.emplace_back();
    }
    rows.back().append(rows.back().empty() ? "" : " ").append(word);
  }
  return fmt::format("// {:<10}{}", label, join(rows, "\n//           "));
}

// A word of a command that has any of these is in single quotes, so the shell can be asked for each in ASCII.
std::string command_in_comment(std::string_view command) {
  std::string line;
  for (const char c : replace_all(command, "\\u", "\\''u")) {
    if (c >= ' ' && c <= '~') {
      line += c;
    } else {
      line +=
          c == '\n' ? R"('"${IFS#??}"')" : fmt::format(R"x('"$(printf '\{:03o}')"')x", static_cast<unsigned char>(c));
    }
  }
  return line;
}

}  // namespace

Program write_program(const Trace& trace, const Failure& failure, std::chrono::milliseconds silence) {
  Draft draft{trace, failure, silence.count(), slots_of(trace)};
  if (failure.symptom == "limit-ignored") {
    draft.setup.add(fmt::format("failOnceHeapHolds({}L);", 4 * trace.settings.max_heap_bytes()));
  }
  const std::string steps = write_steps(draft);
  const std::string classes = join(declare_classes(draft), "\n\n");
  const std::string written = join(draft.members.texts(), "\n\n");
  const std::string files = join(draft.files.texts(), "\n\n");
  std::string preparation = lines(draft.setup.texts());
  const auto all_code = [&] { return lines({classes, steps, written, files, preparation}); };
  if (may_fill_memory(failure)) {
    const std::string rehearsal = lines(draft.rehearsal.texts());
    preparation = lines(
        {rehearsal.empty() ? "" : braced("try", rehearsal) + " catch (OutOfMemoryError refused) {}", preparation});
    preparation = lines({preloading(all_code() + '\n' + lines(members_for(all_code()))), preparation});
  }
  const std::string helpers = join(members_for(all_code()), "\n\n");
  const std::set<std::string> names = names_in(all_code() + '\n' + helpers);

  std::set<std::string> imports;
  for (const std::string& name : names) {
    imports.insert(import_of(name).empty() ? "" : "import " + import_of(name) + ';');
  }
  const std::string members =
      join({classes, declare_slots(draft, names),
            braced("void steps() throws Throwable", lines({preparation.empty() ? "" : "prepare();", steps})), written,
            "// What the steps use.", preparation.empty() ? "" : braced("void prepare() throws Throwable", preparation),
            declare_verdicts(failure), helpers, files},
           "\n\n");
  std::string code = join({lines({imports.begin(), imports.end()}), braced("public class Repro", members)}, "\n\n");
  return {code + '\n', draft.has_check || failure.is_unfinished(),
          std::ranges::any_of(trace.scripted, &ScriptedClass::has_default_method)};
}

std::string write_header(const Failure& failure, std::string_view vm, const std::vector<std::string>& commands) {
  const CatalogueEntry& entry = catalogue_entry(failure.requirement);
  std::vector<std::string> rows{header_field(failure.requirement.id(), entry.statement),
                                header_field("Level", fmt::format("{} ({})", name_of(entry.level), entry.source)),
                                header_field("VM", vm),
                                header_field("Fault", failure.summary),
                                header_field("Expected", failure.expected),
                                header_field("Observed", failure.observed),
                                "//",
                                "// Save this as Repro.java, and run:",
                                "//"};
  for (const std::string& command : commands) {
    rows.push_back("//   " + command_in_comment(command));
  }
  rows.emplace_back("//");
  rows.emplace_back(failure.symptom == "crash"
                        ? "// The fault shows if the VM dies before the program prints a verdict."
                        : "// It exits 1 if the fault shows, and 0 otherwise.");
  return lines(rows) + "\n\n";
}

}  // namespace jmemcheck::jvm::reproducer
