// Linking (JVMS 5.4) and initialisation (JVMS 5.5). Statics are prepared when their class is defined, and symbolic
// references are resolved on first use, so what remains of linking is verification.
//
//   kLoaded -> kLinked -> kBeingInitialized -> kInitialized
//                                           -> kErroneous
//
// Threading: any attached thread outside a safe region. The functions may collect, and keep the class alive meanwhile.
// Initialisers that need each other deadlock if two threads start at different ends, as they do in Java.
#pragma once

#include "jmem/classes/class.hpp"
#include "jmem/lifecycle/class_behavior.hpp"

namespace jmem {

// Links the supertypes and then the class. Gives a verifier's refusal, or kStackOverflow.
Error link(Thread& thread, const Class& type);

inline bool is_initialized(const Class& type) {
  return type.init().state.load(std::memory_order_acquire) == InitState::kInitialized;
}

Thrown initialize_slow(Thread& thread, const Class& type);

// What precedes every active use; for a static member, pass the class that declares it. Returns at once if this thread
// is initialising the class, and waits in a safe region if another is. Gives the initialiser's Error, or
// kExceptionInInitializer around anything else that it throws, and kNoClassDefFound from then on.
inline Thrown initialize(Thread& thread, const Class& type) {
  if (is_initialized(type)) [[likely]] {
    return {};
  }
  return initialize_slow(thread, type);
}

// Aborts unless the states of all loaded classes agree with those of their supertypes.
void verify_initialization(Thread& thread);

}  // namespace jmem
