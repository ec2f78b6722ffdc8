#include "jmem/support/error.hpp"

namespace jmem {

ErrorText describe(Error error) {
  constexpr std::string_view kOutOfMemory = "java.lang.OutOfMemoryError";
  switch (error) {
    case Error::kNone:
      break;
    case Error::kHeapSpace:
      return {kOutOfMemory, "Java heap space"};
    case Error::kArraySizeLimit:
      return {kOutOfMemory, "Requested array size exceeds VM limit"};
    case Error::kClassSpace:
      return {kOutOfMemory, "Compressed class space"};
    case Error::kMetaspace:
      return {kOutOfMemory, "Metaspace"};
    case Error::kPermGenSpace:
      return {kOutOfMemory, "PermGen space"};
    case Error::kClassFormat:
      return {"java.lang.ClassFormatError"};
    case Error::kUnsupportedClassVersion:
      return {"java.lang.UnsupportedClassVersionError"};
    case Error::kDuplicateClass:
      return {"java.lang.LinkageError", "attempted duplicate class definition"};
    case Error::kClassCircularity:
      return {"java.lang.ClassCircularityError"};
    case Error::kNoClassDefFound:
      return {"java.lang.NoClassDefFoundError"};
    case Error::kIncompatibleClassChange:
      return {"java.lang.IncompatibleClassChangeError"};
    case Error::kNoSuchField:
      return {"java.lang.NoSuchFieldError"};
    case Error::kNoSuchMethod:
      return {"java.lang.NoSuchMethodError"};
    case Error::kExceptionInInitializer:
      return {"java.lang.ExceptionInInitializerError"};
    case Error::kInstantiation:
      return {"java.lang.InstantiationError"};
    case Error::kNotSerializable:
      return {"java.io.NotSerializableException"};
    case Error::kInvalidClass:
      return {"java.io.InvalidClassException"};
    case Error::kNegativeArraySize:
      return {"java.lang.NegativeArraySizeException"};
    case Error::kNullPointer:
      return {"java.lang.NullPointerException"};
    case Error::kIndexOutOfBounds:
      return {"java.lang.ArrayIndexOutOfBoundsException"};
    case Error::kBufferIndex:
      return {"java.lang.IndexOutOfBoundsException"};
    case Error::kIllegalArgument:
      return {"java.lang.IllegalArgumentException"};
    case Error::kDirectMemory:
      return {kOutOfMemory, "Direct buffer memory"};
    case Error::kArrayStore:
      return {"java.lang.ArrayStoreException"};
    case Error::kCloneNotSupported:
      return {"java.lang.CloneNotSupportedException"};
    case Error::kIllegalMonitorState:
      return {"java.lang.IllegalMonitorStateException", "current thread is not owner"};
    case Error::kStackOverflow:
      return {"java.lang.StackOverflowError"};
    case Error::kStackGrowth:
      return {kOutOfMemory, "unable to grow the stack"};
    case Error::kLocalHandles:
      return {kOutOfMemory, "too many local handles"};
    case Error::kThrown:
      return {"java.lang.Throwable"};
    case Error::kThreadStack:
      return {kOutOfMemory,
              "unable to create native thread: possibly out of memory or process/resource limits reached"};
    case Error::kTooManyFields:
      return {"java.lang.ClassFormatError", "Too many fields"};
    case Error::kTooManyDimensions:
      return {"java.lang.IllegalArgumentException", "Array type has more than 255 dimensions"};
    case Error::kArraySuperclass:
      return {"java.lang.ClassFormatError", "Superclass is an array class"};
  }
  return {};
}

void abort_on_unhandled(Error error) {
  const ErrorText text = describe(error);
  abort_on_unhandled(fmt::format("{} {}", text.throwable, text.message));
}

void abort_on_unhandled(std::string_view error) { fail_check(__FILE__, __LINE__, "unhandled error: {}", error); }

}  // namespace jmem
