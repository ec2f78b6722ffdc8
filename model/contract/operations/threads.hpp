// Operations that start threads. A thread that cannot be started is an OutOfMemoryError.
//
// Two threads that run at the same time never share a slot or an object of the trace, so every observation has one
// right value under any interleaving. What threads do share, they share inside a single operation.
#pragma once

#include "model/contract/operation.hpp"

namespace jmemcheck::op {

// A hint, as in the constructor of java.lang.Thread. 0 asks for the default.
using StackBytes = Number<0, std::int64_t{1} << 50>;

inline constexpr int max_helpers = 16;
using Helpers = Number<0, max_helpers>;

// Runs its body on a new thread while this one waits for it to end. The body has the same slots and may hold any
// operation. Has one record before the body, which is left out if the thread cannot be started, and one after it.
struct OnThread {
  static constexpr std::string_view name = "on_thread";
  static constexpr CapabilitySet needs{Capability::threads};
  static constexpr bool has_body = true;
  StackBytes stack_bytes;
};

// Runs its body, and then waits for every `fork` that the body started. After the body's records comes one for the
// wait, and then, for each fork in the order of starting, its body's records and one that observes its result.
struct Concurrently {
  static constexpr std::string_view name = "concurrently";
  static constexpr CapabilitySet needs{Capability::threads};
  static constexpr bool has_body = true;
};

// Starts a thread that runs the body beside this one, with slots and a ballast of its own, all empty at first. When the
// nearest `concurrently` ends, what the thread's slot `result` holds goes to this thread's slot `to`.
// Inapplicable outside a `concurrently`, and where that has started `max_helpers` forks already.
// The records of the body never say that a collection ran. nesting.hpp tells which operations it may hold.
struct Fork {
  static constexpr std::string_view name = "fork";
  static constexpr CapabilitySet needs{Capability::threads};
  static constexpr bool has_body = true;
  Slot to;
  Slot result;
};

// The things that the threads of a company make.
enum class Work : std::uint8_t {
  // Arrays long[length]. A new one is zeroed, and is then filled with the mark.
  allocating,
  // The class L0 of classes.hpp with `length` more constants, each time in a new loader. The static long of a new one
  // is 0, and then gets the mark.
  loading,
  // Strings that equal no other: the mark in 16 hexadecimal digits, and `length` times '@'. Interning a new one gives
  // that string, and so does interning a copy for as long as it is kept.
  interning,
  // Calls of native methods that read one byte[length] in place and leave its contents in another; on a JVM, those of
  // Deflater and Inflater. A call is wrong if the two then differ, and has changed if the first has. A thread allocates
  // only before its first call: three arrays, the longest of which has `length` + `length` / 8 + 128 bytes.
  native_calls,
};

// Runs its body while `threads` others work. Each makes up to `count` things, at least `kept` of them and more only
// while the body lasts. It marks each with a value that no other has, keeps the last `kept`, and looks at each again
// as it lets go. One that cannot be started or runs out of memory just stops. After the body's records comes one that
// observes how many things were made, how many of them were wrong when new, and how many changed while they were kept.
template <Work Which>
struct Company {
  static constexpr auto work = static_cast<std::size_t>(Which);
  static constexpr std::string_view name = std::array<std::string_view, 4>{
      "with_company", "with_loading_company", "with_interning_company", "with_native_company"}[work];
  static constexpr CapabilitySet needs{Capability::threads,
                                       std::array{Capability::threads, Capability::class_loading, Capability::strings,
                                                  Capability::native_array_access}[work]};
  static constexpr bool has_body = true;
  static constexpr int kept = 8;
  Helpers threads;
  Number<1, std::array{int_max, 8192, 16384, 1 << 24}[work]> length;
  Count count;
};

using WithCompany = Company<Work::allocating>;
using WithLoadingCompany = Company<Work::loading>;
using WithInterningCompany = Company<Work::interning>;
using WithNativeCompany = Company<Work::native_calls>;

// Creates `count` objects with final fields, and stores each in a plain field that `readers` threads keep reading.
// Observes how many objects the readers saw while the race lasted, and then in how many a final field, or the array
// that one refers to, lacked its value; both also when it runs out of memory.
struct RaceFinalFields {
  static constexpr std::string_view name = "race_final_fields";
  static constexpr CapabilitySet needs{Capability::threads};
  Helpers readers;
  Count count;
};

// Starts up to `count` threads that all stay alive, and then lets them end and waits for them. Observes how many it
// started, also when it runs out of memory.
struct HoldThreads {
  static constexpr std::string_view name = "hold_threads";
  static constexpr CapabilitySet needs{Capability::threads};
  static constexpr int max_count = 256;
  Number<0, max_count> count;
  StackBytes stack_bytes;
};

// `count` times: starts a thread that does nothing, and waits for it to end. Observes how many it started, also when it
// runs out of memory. A target whose stacks outlast the wait gives them a second to go before it reports that.
struct CycleThreads {
  static constexpr std::string_view name = "cycle_threads";
  static constexpr CapabilitySet needs{Capability::threads};
  Count count;
  StackBytes stack_bytes;
};

// A recursion whose course depends on its values. The first frame's value is the seed. A frame keeps its value in a
// local, and passes next(value) on from the one of four call sites that site(value) names. On the way back each frame
// folds the number of the site at which it resumes into one sum, and its local into another; both start at 0.
// The record of a descent observes the number of frames that took part, the sum of the sites, and that of the locals.
struct Descent {
  static constexpr std::uint32_t multiplier = 1664525;
  static constexpr std::uint32_t increment = 1013904223;
  static constexpr std::uint32_t next(std::uint32_t value) { return value * multiplier + increment; }
  static constexpr std::uint32_t site(std::uint32_t value) { return value >> 30; }
  static constexpr std::uint32_t fold(std::uint32_t sum, std::uint32_t term) { return sum * 31 + term; }
};

// Runs its body at the bottom of a descent. Has one record on arriving there, and the descent's after the body. If the
// stack is too small to get there, the first record has that error and is the only one.
struct Descend {
  static constexpr std::string_view name = "descend";
  static constexpr CapabilitySet needs{Capability::threads};
  static constexpr bool has_body = true;
  Count seed;
  Number<0, 64> frames;
};

// A descent that turns back where the stack has no room for another frame, or after `max_frames`.
struct DescendToOverflow {
  static constexpr std::string_view name = "descend_to_overflow";
  static constexpr CapabilitySet needs{Capability::threads};
  static constexpr int max_frames = 1 << 20;
  Count seed;
};

using ThreadOperations =
    OperationList<OnThread, Concurrently, Fork, WithCompany, WithLoadingCompany, WithInterningCompany,
                  WithNativeCompany, RaceFinalFields, HoldThreads, CycleThreads, Descend, DescendToOverflow>;

}  // namespace jmemcheck::op
