#include "properties/shrinking/scripts.hpp"

#include <algorithm>

#include "model/contract/operations/initialisation.hpp"
#include "properties/shrinking/declarations.hpp"

namespace jmemcheck::shrinking {
namespace {

using Candidate = std::optional<Trace>;

void for_each_script(Trace& trace, const std::function<void(std::vector<Step>&)>& visit) {
  for (ScriptedClass& type : trace.scripted) {
    if (type.initialiser) {
      visit(*type.initialiser);
    }
    visit(type.constructor);
  }
}

void for_each_operand_use(Trace& trace, const std::function<void(Step&)>& visit) {
  for_each_operand(trace.operations, [&](OperandKind kind, std::int64_t& operand) {
    if (kind == OperandKind::class_use) {
      Step use = Step::from_code(operand);
      visit(use);
      operand = use.code();
    }
  });
}

// Lets `visit` see and change each mention of a class in an operation.
void for_each_operand_class(Trace& trace, const std::function<void(int&)>& visit) {
  for_each_operand_use(trace, [&](Step& use) {
    visit(use.target);
    visit(use.via);
  });
  for_each_operand(trace.operations, [&](OperandKind kind, std::int64_t& operand) {
    if (kind == OperandKind::scripted_type) {
      auto index = static_cast<int>(operand);
      visit(index);
      operand = index;
    }
  });
}

// Nothing unless the candidate is a new trace, and one that may exist.
Candidate if_sound(Trace candidate, const Trace& original) {
  bool sound = candidate != original;
  for (int index = 0; sound && index < std::ssize(candidate.scripted); ++index) {
    sound = !flaw_in_class(candidate.scripted, index);
  }
  for_each_operand_use(candidate, [&](const Step& use) { sound = sound && !flaw_in_use(candidate.scripted, use); });
  return sound ? Candidate(std::move(candidate)) : std::nullopt;
}

// Takes the steps that name the class with it. Its subclasses get its superclass.
bool erase_class(Trace& trace, int erased) {
  bool mentioned = false;
  for_each_operand_class(trace, [&](const int& index) { mentioned |= index == erased; });
  if (mentioned) {
    return false;
  }
  const auto renumber = [&](int& index) { index -= index > erased ? 1 : 0; };
  for_each_operand_class(trace, renumber);
  for_each_script(trace, [&](std::vector<Step>& script) {
    std::erase_if(script, [&](Step step) { return step.is_use() && (step.target == erased || step.via == erased); });
    for (Step& step : script) {
      renumber(step.target);
      renumber(step.via);
    }
  });
  const std::optional<int> heir = trace.scripted[erased].superclass;
  trace.scripted.erase(trace.scripted.begin() + erased);
  for (ScriptedClass& type : trace.scripted) {
    if (type.superclass == erased) {
      type.superclass = heir;
    } else if (type.superclass) {
      renumber(*type.superclass);
    }
    std::erase(type.interfaces, erased);
    std::ranges::for_each(type.interfaces, renumber);
  }
  return true;
}

// All at once, because most families have nothing to do with a failure.
Candidate remove_unreachable_classes(const Trace& trace, std::size_t /*number*/) {
  Trace candidate = trace;
  std::vector<bool> reached(trace.scripted.size());
  const std::function<void(int)> reach = [&](int index) {
    if (reached[index]) {
      return;
    }
    reached[index] = true;
    const ScriptedClass& type = trace.scripted[index];
    std::ranges::for_each(type.interfaces, reach);
    reach(type.superclass.value_or(index));
    for (const std::vector<Step>& script : {type.initialiser.value_or(std::vector<Step>{}), type.constructor}) {
      for (const Step step : script) {
        reach(step.is_use() ? step.via : index);
      }
    }
  };
  for_each_operand_class(candidate, reach);
  for (int index = static_cast<int>(reached.size()) - 1; index >= 0; --index) {
    if (!reached[index]) {
      erase_class(candidate, index);
    }
  }
  return if_sound(std::move(candidate), trace);
}

Candidate remove_scripted_class(const Trace& trace, std::size_t number) {
  Trace candidate = trace;
  erase_class(candidate, static_cast<int>(trace.scripted.size() - 1 - number));
  return if_sound(std::move(candidate), trace);
}

// `change(type, choice)` for each class and each of so many choices.
Simplification for_each_class(std::size_t choices, void (*change)(ScriptedClass&, std::size_t)) {
  return {[=](const Trace& trace) { return trace.scripted.size() * choices; },
          [=](const Trace& trace, std::size_t number) -> Candidate {
            ScriptedClass type = trace.scripted[number / choices];
            change(type, number % choices);
            if (type == trace.scripted[number / choices]) {
              return std::nullopt;
            }
            Trace candidate = trace;
            candidate.scripted[number / choices] = std::move(type);
            return if_sound(std::move(candidate), trace);
          }};
}

template <class Item>
void erase_at(std::vector<Item>& items, std::size_t position) {
  if (position < items.size()) {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(position));
  }
}

void remove_initialiser_step(ScriptedClass& type, std::size_t position) {
  if (type.initialiser) {
    erase_at(*type.initialiser, position);
  }
}
void remove_constructor_step(ScriptedClass& type, std::size_t position) { erase_at(type.constructor, position); }
void remove_interface(ScriptedClass& type, std::size_t position) { erase_at(type.interfaces, position); }
void remove_superclass(ScriptedClass& type, std::size_t /*choice*/) { type.superclass.reset(); }

constexpr std::array flags{&ScriptedClass::has_default_method, &ScriptedClass::is_abstract, &ScriptedClass::overrides,
                           &ScriptedClass::serializable};
void clear_flag(ScriptedClass& type, std::size_t choice) { type.*flags.at(choice) = false; }

// A race becomes one of its uses, and a construction the plain use `new`.
Candidate replace_by_use(const Trace& trace, std::size_t number) {
  const Operation& operation = trace.operations[number / 3];
  std::optional<Step> use;
  if (operation.is<op::Race>()) {
    use = operation.as<op::Race>().use_of(static_cast<int>(number % 3));
  } else if (operation.is<op::Construct>() && number % 3 == 0) {
    const auto type = static_cast<int>(operation.as<op::Construct>().type.index);
    use = Step{Verb::new_, type, type};
  }
  if (!use) {
    return std::nullopt;
  }
  Trace candidate = trace;
  candidate.operations[number / 3] = Operation::of(op::Use{*use});
  return if_sound(std::move(candidate), trace);
}

// Which lets the classes go that only its other uses name.
Candidate race_for_one_use(const Trace& trace, std::size_t number) {
  if (!trace.operations[number / 3].is<op::Race>()) {
    return std::nullopt;
  }
  auto race = trace.operations[number / 3].as<op::Race>();
  race.first = race.second = race.third = race.use_of(static_cast<int>(number % 3));
  Trace candidate = trace;
  candidate.operations[number / 3] = Operation::of(race);
  return if_sound(std::move(candidate), trace);
}

}  // namespace

std::vector<Simplification> script_simplifications() {
  const auto three_per_operation = [](const Trace& trace) {
    return trace.scripted.empty() ? 0 : trace.operations.size() * 3;
  };
  const auto class_count = [](const Trace& trace) { return trace.scripted.size(); };
  return {{three_per_operation, replace_by_use},
          {three_per_operation, race_for_one_use},
          {[](const Trace& trace) { return trace.scripted.empty() ? 0 : 1; }, remove_unreachable_classes},
          {class_count, remove_scripted_class},
          for_each_class(ScriptedClass::max_steps, remove_initialiser_step),
          for_each_class(ScriptedClass::max_steps, remove_constructor_step),
          for_each_class(ScriptedClass::max_interfaces, remove_interface),
          for_each_class(1, remove_superclass),
          for_each_class(flags.size(), clear_flag),
          {class_count, remove_scripted_class}};
}

}  // namespace jmemcheck::shrinking
