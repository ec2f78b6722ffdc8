#include "properties/generators/moves/family.hpp"

#include <algorithm>

namespace jmemcheck::generators {
namespace {

constexpr int most_classes_in_trace = 48;
constexpr int most_classes_in_family = 7;

ScriptedClass draw_header(TraceBuilder& builder, const Family& family, int index) {
  Dice& dice = builder.dice;
  const ScriptedClasses classes = builder.scripted();
  // The last is a class, so that the interfaces before it have a purpose.
  ScriptedClass type{.is_interface = index + 1 < family.first + family.size && dice.below(5) < 2};
  type.has_default_method = type.is_interface && builder.target_has(Capability::default_methods) && dice.below(5) < 3;
  type.is_abstract = !type.is_interface && dice.one_in(6);
  type.overrides = !type.is_interface && !dice.one_in(3);
  type.serializable = dice.one_in(type.is_interface ? 8 : 3);
  if (!dice.one_in(8)) {
    type.initialiser.emplace();
  }
  for (int earlier = index - 1; earlier >= family.first; --earlier) {
    if (classes[earlier].is_interface) {
      if (type.interfaces.size() < 2 && dice.one_in(2)) {
        type.interfaces.insert(dice.one_in(2) ? type.interfaces.begin() : type.interfaces.end(), earlier);
      }
    } else if (!type.is_interface && !type.superclass && !dice.one_in(4)) {
      type.superclass = earlier;
    }
  }
  return type;
}

Step draw_throw(TraceBuilder& builder) {
  // A VM without a limit might grant the array.
  const Exhaustion exhaustion = builder.state().traits.exhaustion;
  const bool can_refuse =
      builder.target_has(Capability::heap_limit) && exhaustion != Exhaustion::absent && exhaustion != Exhaustion::fatal;
  const int kinds = scripted_throwable_count - (can_refuse ? 0 : 1);
  return {.verb = Verb::throw_, .thrown = static_cast<ThrowableKind>(builder.dice.below(kinds))};
}

// `throw_odds` of 0 means never.
std::vector<Step> draw_script(TraceBuilder& builder, const Family& family, bool of_constructor, int throw_odds) {
  Dice& dice = builder.dice;
  std::vector<Step> script;
  for (std::int64_t steps = dice.between(0, 4); steps > 0; --steps) {
    if (dice.one_in(3)) {
      script.push_back({Verb::assign});
    } else if (dice.one_in(100)) {
      script.push_back({Verb::collect});
    } else if (of_constructor && !dice.one_in(3)) {
      script.push_back({Verb::call});
    } else if (Step use = use_of(builder, family.any(dice)); !of_constructor || use.verb != Verb::new_) {
      use.caught = use.verb == Verb::new_abstract ? !dice.one_in(4) : dice.one_in(4);
      script.push_back(use);
    }
  }
  if (throw_odds > 0 && dice.one_in(throw_odds)) {
    script.push_back(draw_throw(builder));
  }
  return script;
}

}  // namespace

std::optional<Family> declare_family(TraceBuilder& builder) {
  Dice& dice = builder.dice;
  std::vector<ScriptedClass>& classes = builder.scripted();
  const Family family{static_cast<int>(classes.size()), static_cast<int>(dice.between(2, most_classes_in_family))};
  if (family.first + family.size > most_classes_in_trace) {
    return std::nullopt;
  }
  for (int index = family.first; index < family.first + family.size; ++index) {
    classes.push_back(draw_header(builder, family, index));
    if (flaw_in_class(classes, index)) {
      classes.back().interfaces.clear();
      classes.back().superclass.reset();
    }
  }
  const int throw_odds = dice.one_of({0, 0, 6, 2});
  for (int index = family.first; index < family.first + family.size; ++index) {
    if (classes[index].initialiser) {
      classes[index].initialiser = draw_script(builder, family, false, throw_odds);
    }
    if (!classes[index].is_interface) {
      classes[index].constructor = draw_script(builder, family, true, 8);
    }
  }
  return family;
}

Step use_of(TraceBuilder& builder, int type) {
  using enum Verb;
  Dice& dice = builder.dice;
  const ScriptedClasses classes = builder.scripted();
  Step use{dice.one_of({get, get, get, get, get_constant, get_constant, put, invoke, new_, new_, new_, for_name, array,
                        literal, instance_of, load}),
           type, type};
  if (use.verb == new_ && !classes[type].is_instantiable()) {
    use.verb = new_abstract;
  }
  if (use.names_member() && dice.one_in(3)) {
    const auto ancestor = static_cast<int>(type - dice.below(std::min(type + 1, most_classes_in_family)));
    use.target = is_subtype(classes, type, ancestor) ? ancestor : type;
  }
  if (flaw_in_use(classes, use)) {
    use.verb = get;
  }
  return use;
}

}  // namespace jmemcheck::generators
