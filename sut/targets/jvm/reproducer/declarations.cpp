#include "sut/targets/jvm/reproducer/declarations.hpp"

#include <fmt/core.h>

#include "model/contract/operations/objects.hpp"
#include "sut/targets/jvm/bytecode/class_writer.hpp"
#include "sut/targets/jvm/reproducer/java_text.hpp"

namespace jmemcheck::jvm::reproducer {
namespace {

std::string declare_shape(const Draft& draft, int index) {
  const ClassShape& shape = draft.trace.classes[index];
  const std::string root = draft.has<op::Clone>() ? " extends Instance" : "";
  std::vector<std::string> fields;
  fields.reserve(shape.fields.size());
  for (const Kind kind : shape.fields) {
    fields.push_back(fmt::format("{} f{};", name_of(kind), fields.size()));
  }
  return braced(fmt::format("static class C{}{}{}", index,
                            shape.superclass ? fmt::format(" extends C{}", *shape.superclass) : root,
                            shape.cloneable ? " implements Cloneable" : ""),
                lines(fields));
}

std::string_view throwable_name(ThrowableKind kind) {
  constexpr std::array<std::string_view, static_cast<int>(ThrowableKind::other)> names{
      "RuntimeException",     "Exception",         "Throwable", "Error", "OutOfMemoryError",
      "NoClassDefFoundError", "InstantiationError"};
  return static_cast<std::size_t>(kind) < names.size() ? names[static_cast<std::size_t>(kind)] : "another throwable";
}

struct EventWording {
  std::string text;
  bool has_value;
};

EventWording wording_of(Event event) {
  const std::string type = scripted_name(event.type);
  const Caught caught = Caught::decode(event.value);
  switch (event.kind) {
    case EventKind::initialiser_began:
      return {type + " initialiser began", false};
    case EventKind::initialiser_ended:
      return {type + " initialiser ended", false};
    case EventKind::argument_evaluated:
      return {"new " + type + " evaluated its argument", false};
    case EventKind::constructor_began:
      return {type + " constructor began with", true};
    case EventKind::constructor_ended:
      return {type + " constructor ended", false};
    case EventKind::override_ran:
      return {type + ".describe saw", true};
    case EventKind::field_held:
      return {type + " field held", true};
    case EventKind::transient_held:
      return {type + " transient field held", true};
    case EventKind::use_completed:
      return {"use of " + type + " gave", true};
    case EventKind::throwing:
      return {fmt::format("throwing {}", throwable_name(caught.kind)), false};
    case EventKind::caught:
      return {fmt::format("caught {}{}", caught.wrapped ? "ExceptionInInitializerError around " : "",
                          throwable_name(caught.kind)),
              false};
    default:
      return {"", false};
  }
}

// A call that logs the event. With a value, it is an expression that has that value.
std::string log_call(Event event, std::string_view value = "") {
  return fmt::format("log({}{}{})", string_literal(wording_of(event).text), value.empty() ? "" : ", ", value);
}

std::string log_statement(Event event, std::string_view value = "") { return log_call(event, value) + ';'; }

// A compiler would put the constant in place of the getstatic, and refuses `new` on an abstract class.
std::string single_instruction(Draft& draft, Step use, const std::string& name) {
  const std::string type = "Repro$" + scripted_name(use.via);
  ClassWriter writer("Generated0", "Repro$Instruction");
  writer.add_default_constructor();
  writer.add_self_registration({"Repro$Generated", "registered", "LRepro$Generated;"});
  Assembler code = writer.new_code(1, 1);
  const std::string constant = fmt::format("c{}", use.target);
  if (use.verb == Verb::get_constant) {
    code.field(Opcode::getstatic, {type, constant, "I"});
  } else {
    code.with_class(Opcode::new_, type).emit(Opcode::pop).emit(Opcode::iconst_0);
  }
  writer.add_method(access::public_, "execute", "()I", code.emit(Opcode::ireturn));
  draft.files.add(fmt::format("/** Executes {} {}. */\nstatic final byte[] {}File = {};\nstatic Instruction {}Code;",
                              use.verb == Verb::get_constant ? "getstatic" : "new",
                              join({scripted_name(use.via), use.verb == Verb::get_constant ? constant : ""}, "."), name,
                              class_file_literal(writer.finish()), name));
  draft.setup.add(fmt::format("{0}Code = (Instruction) generated({0}File);", name));
  return name + "Code.execute()";
}

// A statement, and an expression for the result.
std::pair<std::string, std::string> use_text(Draft& draft, Step use, const std::string& name) {
  const std::string type = scripted_name(use.via);
  switch (use.verb) {
    case Verb::get:
      return {"", fmt::format("{}.v{}", type, use.target)};
    case Verb::put:
      return {fmt::format("{}.v{} = {};", type, use.target, ScriptedClass::put_value(use.target)), "0"};
    case Verb::invoke:
      return {"", fmt::format("{}.m{}()", type, use.target)};
    case Verb::new_:
      return {fmt::format("Scripted made = new {}(held, evaluateFor{}());\nmade.report();", type, type), "0"};
    case Verb::for_name:
    case Verb::load:
      return {fmt::format("forName(\"Repro${}\", {});", type, use.verb == Verb::for_name), "0"};
    case Verb::array:
      return {fmt::format("granted = new {}[1];", type), "0"};
    case Verb::literal:
      return {fmt::format("granted = {}.class;", type), "0"};
    case Verb::instance_of:
      return {"", fmt::format("(Object) program instanceof {} ? 1 : 0", type)};
    default:
      return {"", single_instruction(draft, use, name)};
  }
}

class ScriptedSource {
 public:
  ScriptedSource(Draft& draft, int index)
      : draft_(draft),
        index_(index),
        type_(draft.trace.scripted[index]),
        with_instances_(draft.has<op::Deserialise>() || draft.verbs.contains(Verb::new_)) {}

  void write_scripts() {
    initialiser(type_.initialiser.value_or(std::vector<Step>()));
    instance_members();
  }

  std::string write() {
    std::vector<std::string> parents;
    std::ranges::transform(type_.interfaces, std::back_inserter(parents), scripted_name);
    parents.emplace_back(type_.serializable ? "Serializable" : "");
    const std::string interfaces = join(parents, ", ");
    const std::string constant =
        draft_.verbs.contains(Verb::get_constant)
            ? own("public static final int c# = ") + number(ScriptedClass::constant_value(index_)) + ';'
            : "";
    if (type_.is_interface) {
      return braced(
          own("public interface K#") + (interfaces.empty() ? "" : " extends ") + interfaces,
          lines({constant, interface_initialiser(), type_.has_default_method ? own("default void d#() {}") : ""}));
    }
    const std::string root = with_instances_ ? " extends Scripted" : "";
    const std::string head =
        fmt::format("public {}static class K{}{}{}{}", type_.is_abstract ? "abstract " : "", index_,
                    type_.superclass ? fmt::format(" extends K{}", *type_.superclass) : root,
                    interfaces.empty() ? "" : " implements ", interfaces);
    return braced(head, lines({constant, own("static int v#;"),
                               draft_.verbs.contains(Verb::invoke) ? own("static int m#() { return 0; }") : "",
                               type_.initialiser ? braced("static", lines(initialiser(*type_.initialiser))) : "",
                               with_instances_ ? instance_members() : ""}));
  }

 private:
  std::string own(std::string_view text) const { return replace_all(text, "#", std::to_string(index_)); }
  std::string assigned() const { return number(ScriptedClass::assigned_value(index_)); }

  // One entry for each step, between those for the beginning and the end.
  std::vector<std::string> initialiser(const std::vector<Step>& steps) {
    const bool races = draft_.has<op::Race>();
    std::vector<std::string> statements{
        lines({log_statement({EventKind::initialiser_began, index_}), races ? own("linger(#);") : ""})};
    for (const Step step : steps) {
      statements.push_back(step.verb == Verb::assign ? own("v# = ") + assigned() + ';' : statement(step, false));
    }
    statements.push_back(
        lines({races ? own("INITIALISERS[#] = null;") : "", log_statement({EventKind::initialiser_ended, index_})}));
    return statements;
  }

  // An interface has no static block, so the steps before and after the assignment give two fields their values.
  std::string interface_initialiser() {
    if (!type_.initialiser) {
      return own("int v# = 0;");
    }
    const std::vector<Step>& steps = *type_.initialiser;
    const auto assignment = std::ranges::find(steps, Verb::assign, &Step::verb);
    std::vector<std::string> before = initialiser(steps);
    if (assignment == steps.end()) {
      draft_.members.add(braced(own("static int initialiseK#()"), lines(before) + "\nreturn 0;"));
      return own("int v# = initialiseK#();");
    }
    std::vector<std::string> after(before.begin() + (assignment - steps.begin()) + 1, before.end());
    before.resize(before.size() - after.size());
    std::erase(after, own("v# = ") + assigned() + ';');
    draft_.members.add(braced(own("static int initialiseK#()"), lines(before) + "\nreturn " + assigned() + ';'));
    draft_.members.add(braced(own("static int finishK#()"), lines(after) + "\nreturn 0;"));
    return own("int v# = initialiseK#();\nint rest# = finishK#();");
  }

  std::string statement(Step step, bool in_constructor) {
    std::string text = "System.gc();";
    if (step.verb == Verb::throw_) {
      text = lines({log_statement({EventKind::throwing, 0, static_cast<int>(step.thrown)}),
                    step.thrown == ThrowableKind::out_of_memory
                        ? "runOutOfMemory();"
                        : fmt::format("Repro.<Error>raise(new {}());", throwable_name(step.thrown))});
    } else if (step.is_use()) {
      text = use_method(draft_, step) + "();";
    }
    if (step.caught) {
      text = braced("try", text) + braced(" catch (Throwable thrown)", "logCaught(thrown);");
    }
    const std::string guard = join({in_constructor && draft_.has<op::Deserialise>() ? "!quiet" : "",
                                    step.is_skipped_in_race(index_) && draft_.has<op::Race>() ? "!racing" : ""},
                                   " && ");
    return guard.empty() ? text : braced("if (" + guard + ')', text);
  }

  std::string instance_members() {
    std::vector<std::string> constructor{
        fmt::format("super(held, {} + 1);", log_call({EventKind::constructor_began, index_}, "argument"))};
    for (const Step step : type_.constructor) {
      constructor.push_back(step.verb == Verb::assign ? own("f# = t# = ") + assigned() + ';'
                            : step.verb == Verb::call ? "describe();"
                                                      : statement(step, true));
    }
    constructor.push_back(log_statement({EventKind::constructor_ended, index_}));
    const std::string describe = log_statement({EventKind::override_ran, index_}, own("f#"));
    const std::string stamp = own("f# = t# = ") + number(ScriptedClass::serialised_value(index_)) + ";\nsuper.stamp();";
    return lines({own("int f#;\ntransient int t#;"), braced(own("K#(Object held, int argument)"), lines(constructor)),
                  type_.overrides || !type_.superclass ? braced("void describe()", describe) : "",
                  braced("void report()",
                         lines({log_statement({EventKind::field_held, index_}, own("f#")),
                                log_statement({EventKind::transient_held, index_}, own("t#")), "super.report();"})),
                  draft_.has<op::Deserialise>()
                      ? lines({"private static final long serialVersionUID = 1;",
                               braced(own("public K#()"), "this(null, 0);"), braced("void stamp()", stamp)})
                      : ""});
  }

  Draft& draft_;
  int index_;
  const ScriptedClass& type_;
  bool with_instances_;
};

}  // namespace

std::vector<std::string> declare_classes(Draft& draft) {
  std::vector<std::string> classes;
  classes.reserve(draft.trace.classes.size() + draft.trace.scripted.size());
  for (int index = 0; index < std::ssize(draft.trace.classes); ++index) {
    classes.push_back(declare_shape(draft, index));
  }
  // Writing the scripts adds their uses to those of the steps. A class then gets the members that some use needs.
  for (int index = 0; index < std::ssize(draft.trace.scripted); ++index) {
    ScriptedSource(draft, index).write_scripts();
  }
  for (int index = 0; index < std::ssize(draft.trace.scripted); ++index) {
    classes.push_back(ScriptedSource(draft, index).write());
  }
  return classes;
}

std::vector<FieldId> fields_of(const Trace& trace, Type type) {
  std::vector<FieldId> fields;
  for (std::optional<int> each = type.class_index(); each; each = trace.classes[*each].superclass) {
    for (int position = 0; position < std::ssize(trace.classes[*each].fields); ++position) {
      fields.push_back({*each, position});
    }
  }
  return fields;
}

// Scripts and steps share each method, as they share the probe's instructions.
std::string use_method(Draft& draft, Step use) {
  constexpr std::array<std::string_view, static_cast<int>(Verb::assign)> verbs{
      "get",     "getConstantOf", "put",     "invoke",     "new", "newAbstract",
      "forName", "arrayOf",       "literal", "instanceOf", "load"};
  const std::string type = scripted_name(use.target);
  draft.verbs.insert(use.verb);
  std::string name = fmt::format("{}{}{}", verbs[static_cast<std::size_t>(use.verb)], type,
                                 use.via == use.target ? "" : "Via" + scripted_name(use.via));
  const auto [statement, result] = use_text(draft, use, name);
  const bool must_wait = draft.failure.symptom == "no-wait" && use.is_active_use();
  const std::string body = lines({statement, log_statement({EventKind::use_completed, use.target}, result),
                                  must_wait ? fmt::format("noteUse({});", use.target) : ""});
  if (use.verb != Verb::new_) {
    draft.members.add(braced(fmt::format("static void {}()", name), body));
    return name;
  }
  draft.members.add(braced(fmt::format("static void {}()", name), name + "(null);"));
  draft.members.add(braced(fmt::format("static Object {}(Object held)", name), body + "\nreturn made.held;"));
  draft.members.add(braced(
      fmt::format("static int evaluateFor{}()", type),
      fmt::format("{}\nreturn {};", log_statement({EventKind::argument_evaluated, use.target}), constructor_argument)));
  return name;
}

std::vector<std::string> events_of(std::span<const Word> log, int thread) {
  std::vector<std::string> events;
  for (const Word word : log) {
    const Event event = Event::decode(word);
    if (const auto [text, has_value] = wording_of(event); event.thread == thread && !text.empty()) {
      events.push_back(string_literal(has_value ? fmt::format("{} {}", text, event.value) : text));
    }
  }
  return events;
}

}  // namespace jmemcheck::jvm::reproducer
