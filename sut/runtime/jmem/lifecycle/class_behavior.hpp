// The code of a class, as C++ callables. Each may be empty, may collect, and must not throw a C++ exception.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "jmem/classes/members.hpp"
#include "jmem/lifecycle/thrown.hpp"

namespace jmem {

class Construction;
class Local;

struct Constructor {
  std::size_t parameter_count = 0;
  // Calls Construction::call_super or call_this once, returns what that throws, and otherwise runs the body.
  std::function<Thrown(Construction&)> code;
};

struct ClassBehavior {
  // Linking's check of the class. It may run more than once, and runs again after a refusal.
  std::function<Error(Thread&, const Class&)> verifier;
  // <clinit>.
  std::function<Thrown(Thread&, const Class&)> static_initializer;
  // The field initialisers and instance initialiser blocks.
  std::function<Thrown(Thread&, const Local& self)> instance_initializer;
  // Without any, the class has one that takes nothing and passes nothing to the superclass's.
  std::vector<Constructor> constructors;

  // Whether the class or interface itself names Serializable. Subtypes inherit that.
  bool serializable = false;
  // Positions in Class::declared_fields().
  std::vector<std::size_t> transient_fields;
};

}  // namespace jmem
