#pragma once

#include "jmem/object/ref.hpp"
#include "jmem/support/error.hpp"

namespace jmem {

// How an initialiser or a constructor ended: true if by a throwable. Wrapping one in another needs no memory.
struct [[nodiscard]] Thrown {
  Thrown() = default;
  Thrown(Error raised) : error(raised) {}
  // It counts as an Error if its class or a superclass is named java.lang.Error.
  static Thrown object_of_program(Ref throwable) {
    Thrown thrown(Error::kThrown);
    thrown.object = throwable;
    return thrown;
  }

  explicit operator bool() const { return error != Error::kNone; }

  Thrown wrapped_in(Error wrapper) const {
    Thrown outer = *this;
    outer.error = wrapper;
    outer.cause = error;
    return outer;
  }

  Error error = Error::kNone;
  // What kExceptionInInitializer or kInvalidClass stands for.
  Error cause = Error::kNone;
  // The program's own throwable at the bottom of it, if any. Valid until the next collection.
  Ref object = kNull;
};

}  // namespace jmem
