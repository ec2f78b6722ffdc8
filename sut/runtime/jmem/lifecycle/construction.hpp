// The creation of an instance (JLS 15.9.4 and 12.5), in five steps:
//
//   class check -> allocation -> zeroing -> header  |  arguments  |  constructor
//   \_____________________ new_object ___________/                  run_constructor
//
// Threading: any attached thread outside a safe region. Everything here may collect. As with
// Thread::new_instance, the caller keeps the class alive until there is an instance.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "jmem/lifecycle/initialization.hpp"
#include "jmem/threads/roots.hpp"

namespace jmem {

// The bits of a primitive, or a reference in a Local of the caller's.
class Argument {
 public:
  Argument(std::int64_t bits) : bits_(bits) {}
  Argument(const Local& root) : root_(&root) {}

  std::int64_t bits() const { return bits_; }
  Ref reference() const { return root_ != nullptr ? root_->get() : kNull; }

 private:
  std::int64_t bits_ = 0;
  const Local* root_ = nullptr;
};

using Arguments = std::span<const Argument>;

// One call of one constructor. Constructors are told apart by the number of their parameters.
class Construction {
 public:
  // Runs the constructor of `type`, which is the object's class or a superclass. kNoSuchMethod if none fits.
  static Thrown run(Thread& thread, const Class& type, const Local& self, Arguments arguments);

  Thread& thread() const { return thread_; }
  const Local& self() const { return self_; }
  const Argument& operator[](std::size_t position) const { return arguments_[position]; }

  // super(...), and then this class's instance initialiser.
  Thrown call_super(std::initializer_list<Argument> arguments = {});
  // this(...).
  Thrown call_this(std::initializer_list<Argument> arguments);

 private:
  Construction(Thread& thread, const Class& type, const Local& self, Arguments arguments)
      : thread_(thread), type_(type), self_(self), arguments_(arguments) {}

  void note_call();
  Thrown run_instance_initializer();
  void fill_own_primitives(std::uint64_t bits);

  Thread& thread_;
  const Class& type_;
  const Local& self_;
  Arguments arguments_;
  bool has_called_ = false;
};

// The instruction `new`: initialises the class, and puts a zeroed instance in `made`. kInstantiation for an abstract
// class or an interface, which stays uninitialised.
inline Thrown new_object(Thread& thread, const Class& type, Local& made) {
  if (JMEM_PLANTED(thread.runtime().config(), kAbstractInstance) ? type.is_interface() : type.is_abstract()) {
    return Error::kInstantiation;
  }
  if (!JMEM_PLANTED(thread.runtime().config(), kNewSkipsInitialization)) {
    if (const Thrown thrown = initialize(thread, type)) return thrown;
  }
  const Result<Ref> instance = thread.new_instance(type);
  if (instance.ok()) made = instance.value();
  return instance.error();
}

inline Thrown run_constructor(Thread& thread, const Local& self, Arguments arguments = {}) {
  return Construction::run(thread, thread.class_of(self), self, arguments);
}

// A whole `new` expression. `evaluate()` returns an array of Argument, and is not called unless there is an instance.
// Where an argument may throw, use the two functions above.
template <typename Evaluate>
Thrown create(Thread& thread, const Class& type, Local& made, Evaluate evaluate) {
  if (JMEM_PLANTED(thread.runtime().config(), kArgumentsFirst) && is_initialized(type)) {
    const auto arguments = evaluate();
    const Thrown thrown = new_object(thread, type, made);
    return thrown ? thrown : run_constructor(thread, made, arguments);
  }
  const Thrown thrown = new_object(thread, type, made);
  return thrown ? thrown : run_constructor(thread, made, evaluate());
}

}  // namespace jmem
