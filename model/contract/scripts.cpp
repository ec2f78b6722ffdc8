#include "model/contract/scripts.hpp"

#include <algorithm>

namespace jmemcheck {
namespace {

using Flaw = std::optional<std::string_view>;

std::size_t count_supertypes(ScriptedClasses classes, int index) {
  const ScriptedClass& type = classes[index];
  std::size_t count = type.superclass ? 1 + count_supertypes(classes, *type.superclass) : 0;
  for (const int parent : type.interfaces) {
    count += 1 + count_supertypes(classes, parent);
  }
  return count;
}

Flaw flaw_in_header(ScriptedClasses classes, int index) {
  const ScriptedClass& type = classes[index];
  if (type.is_interface && (type.superclass || type.is_abstract || type.overrides || !type.constructor.empty())) {
    return "an interface has no superclass, no constructor, and neither 'abstract' nor 'overrides'";
  }
  if (!type.is_interface && type.has_default_method) {
    return "only an interface has a default method";
  }
  if (type.superclass && classes[*type.superclass].is_interface) {
    return "the superclass is an interface";
  }
  for (const int parent : type.interfaces) {
    if (!classes[parent].is_interface || std::ranges::count(type.interfaces, parent) > 1) {
      return "'implements' takes interfaces, each once";
    }
  }
  static_assert(ScriptedClass::max_interfaces == 4 && ScriptedClass::max_supertypes == 32);
  if (type.interfaces.size() > ScriptedClass::max_interfaces ||
      count_supertypes(classes, index) > ScriptedClass::max_supertypes) {
    return "a scripted class has at most 4 direct superinterfaces, and 32 supertypes along all paths";
  }
  return std::nullopt;
}

Flaw flaw_in_script(ScriptedClasses classes, std::span<const Step> script, Verb forbidden, std::string_view reason) {
  static_assert(ScriptedClass::max_steps == 8);
  if (script.size() > ScriptedClass::max_steps) {
    return "a script has at most 8 steps";
  }
  for (const Step step : script) {
    if (step.verb == forbidden) {
      return reason;
    }
    if (!step.is_use() && step.caught) {
      return "only a use of a class can be tried";
    }
    if (const Flaw flaw = step.is_use() ? flaw_in_use(classes, step) : std::nullopt) {
      return flaw;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string scripted_name(int index) { return 'K' + std::to_string(index); }

bool is_subtype(ScriptedClasses classes, int type, int ancestor) {
  const auto leads_there = [&](int parent) { return is_subtype(classes, parent, ancestor); };
  const ScriptedClass& start = classes[type];
  return type == ancestor || (start.superclass && leads_there(*start.superclass)) ||
         std::ranges::any_of(start.interfaces, leads_there);
}

bool is_serializable(ScriptedClasses classes, int type) {
  for (int ancestor = 0; ancestor <= type; ++ancestor) {
    if (classes[ancestor].serializable && is_subtype(classes, type, ancestor)) {
      return true;
    }
  }
  return false;
}

Flaw flaw_in_use(ScriptedClasses classes, Step use) {
  if (!use.is_use()) {
    return "this step is no use of a class, so it stands only in a script";
  }
  const ScriptedClass& type = classes[use.target];
  if (use.names_member() ? !is_subtype(classes, use.via, use.target) : use.via != use.target) {
    return "'via' takes a class that inherits the member";
  }
  if ((use.verb == Verb::put || use.verb == Verb::invoke) && type.is_interface) {
    return "put and invoke take a class, not an interface";
  }
  if (use.verb == Verb::new_ && !type.is_instantiable()) {
    return "an abstract class or an interface takes new_abstract, not new";
  }
  // The initialiser's events tell whether the VM initialises the class before it refuses the instance.
  if (use.verb == Verb::new_abstract && (type.is_instantiable() || !type.initialiser)) {
    return "new_abstract takes an abstract class or an interface that has an initialiser";
  }
  return std::nullopt;
}

Flaw flaw_in_class(ScriptedClasses classes, int index) {
  const ScriptedClass& type = classes[index];
  Flaw flaw = flaw_in_header(classes, index);
  if (!flaw && type.initialiser) {
    flaw = flaw_in_script(classes, *type.initialiser, Verb::call, "only a constructor has an object to call");
  }
  return flaw ? flaw
              : flaw_in_script(classes, type.constructor, Verb::new_,
                               "a constructor cannot use new, which might never end");
}

}  // namespace jmemcheck
