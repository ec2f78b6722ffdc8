// What a Java program would see as a throwable, the runtime returns as a value. It stays usable after each.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "jmem/support/check.hpp"

namespace jmem {

enum class [[nodiscard]] Error : std::uint32_t {
  kNone,
  kHeapSpace,
  kArraySizeLimit,
  kClassSpace,
  kMetaspace,
  kPermGenSpace,
  kClassFormat,
  kUnsupportedClassVersion,
  kDuplicateClass,
  kClassCircularity,
  kNoClassDefFound,
  kIncompatibleClassChange,
  kNoSuchField,
  kNoSuchMethod,
  kExceptionInInitializer,
  kInstantiation,
  kNotSerializable,
  kInvalidClass,
  kNegativeArraySize,
  kNullPointer,
  kIndexOutOfBounds,
  kBufferIndex,
  kIllegalArgument,
  kDirectMemory,
  kArrayStore,
  kCloneNotSupported,
  kIllegalMonitorState,
  kThreadStack,
  kStackOverflow,
  kStackGrowth,
  kLocalHandles,
  kThrown,  // an object that a method threw
  kTooManyFields,
  kTooManyDimensions,
  kArraySuperclass,
};

struct ErrorText {
  std::string_view throwable;  // "java.lang.OutOfMemoryError"
  std::string_view message;    // "Java heap space"; empty where HotSpot's only repeats the operands
};

ErrorText describe(Error error);

[[noreturn, gnu::cold]] void abort_on_unhandled(Error error);
[[noreturn, gnu::cold]] void abort_on_unhandled(std::string_view error);

// A value, or the reason why there is none. A default-constructed `Failure` means success.
template <typename T, typename Failure = Error>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Failure error) : error_(std::move(error)) {}

  bool ok() const { return error_ == Failure{}; }
  const Failure& error() const { return error_; }

  // Aborts if there is no value.
  const T& value() const& {
    require_value();
    return value_;
  }
  T value() && {
    require_value();
    return std::move(value_);
  }

 private:
  void require_value() const {
    if (!ok()) [[unlikely]] {
      abort_on_unhandled(error_);
    }
  }

  T value_{};
  Failure error_{};
};

}  // namespace jmem
