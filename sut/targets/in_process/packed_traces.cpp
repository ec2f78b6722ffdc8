#include "sut/targets/in_process/packed_traces.hpp"

#include <algorithm>
#include <concepts>
#include <type_traits>

namespace jmemcheck::in_process {
namespace {

template <class T, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;

// The bindings stop compiling when a type gets another member.
template <class Carrier>
void carry_members(Carrier& carrier, MaybeConst<Trace> auto& trace) {
  auto& [settings, classes, scripted, operations] = trace;
  carrier.carry_all(settings, classes, scripted, operations);
}
template <class Carrier>
void carry_members(Carrier& carrier, MaybeConst<ClassShape> auto& shape) {
  auto& [superclass, cloneable, fields] = shape;
  carrier.carry_all(superclass, cloneable, fields);
}
template <class Carrier>
void carry_members(Carrier& carrier, MaybeConst<ScriptedClass> auto& type) {
  auto& [is_interface, has_default_method, is_abstract, overrides, serializable, superclass, interfaces, initialiser,
         constructor] = type;
  carrier.carry_all(is_interface, has_default_method, is_abstract, overrides, serializable, superclass, interfaces,
                    initialiser, constructor);
}

// One walk serves both ways, so they cannot disagree. With `Byte` const it reads, and else it writes.
template <class Byte>
struct Carrier {
  static constexpr bool reads = std::is_const_v<Byte>;

  void carry_all(auto&... values) { (carry(values), ...); }

  template <class T>
  void carry(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      carry_bytes(std::span(&value, 1));
    } else if constexpr (requires { value.size(); }) {
      carry_vector(value);
    } else if constexpr (requires { value.has_value(); }) {
      carry_optional(value);
    } else {
      carry_members(*this, value);
    }
  }

  template <class Vector>
  void carry_vector(Vector& items) {
    std::size_t size = items.size();
    carry(size);
    if constexpr (reads) {
      items.resize(size);
    }
    if constexpr (std::is_trivially_copyable_v<typename Vector::value_type>) {
      carry_bytes(std::span(items));
    } else {
      std::ranges::for_each(items, [this](auto& item) { carry(item); });
    }
  }

  template <class Optional>
  void carry_optional(Optional& value) {
    bool is_present = value.has_value();
    carry(is_present);
    if constexpr (reads) {
      value = is_present ? Optional(std::in_place) : Optional();
    }
    if (value) {
      carry(*value);
    }
  }

  template <class T>
  void carry_bytes(std::span<T> items) {
    fits &= items.size_bytes() <= rest.size();
    if (!fits) {
      return;
    }
    if constexpr (reads) {
      std::copy_n(rest.data(), items.size_bytes(), std::as_writable_bytes(items).data());
    } else {
      std::copy_n(std::as_bytes(items).data(), items.size_bytes(), rest.data());
    }
    rest = rest.subspan(items.size_bytes());
  }

  std::span<Byte> rest;
  bool fits = true;
};

}  // namespace

bool pack(std::span<const Trace> traces, std::span<std::byte> room) {
  Carrier<std::byte> writer{room};
  for (const Trace& trace : traces) {
    writer.carry(trace);
  }
  return writer.fits;
}

void unpack(std::span<const std::byte>& bytes, Trace& trace) {
  Carrier<const std::byte> reader{bytes};
  reader.carry(trace);
  bytes = reader.rest;
}

}  // namespace jmemcheck::in_process
