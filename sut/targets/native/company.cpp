// The threads that work beside the body of an op::Company.
//
// Each kind of work is a class, of which every thread has an instance. `make` leaves a new thing in a root and says
// whether it was right; `is_intact` looks at it again.
#include <fmt/core.h>

#include <atomic>
#include <numeric>

#include "sut/targets/native/class_area.hpp"
#include "sut/targets/native/crew.hpp"
#include "sut/targets/native/threads.hpp"

namespace jmemcheck::in_process {
namespace {

using jmem::Ref;
using jmem::Result;

// What a thread of the company works with.
struct Companion {
  jmem::Thread& thread;
  jmem::JvmStack& stack;
  std::int32_t length;
};

struct Allocating : Companion {
  Result<bool> make(std::int64_t mark, Ref& thing) const {
    const auto type = jmem::array_class_of(thread, jmem::Kind::kLong);
    const Result<Ref> array = type.ok() ? thread.new_array(*type.value(), length) : type.error();
    if (!array.ok()) {
      return array.error();
    }
    thing = array.value();
    const bool is_zeroed = is_intact(0, thing);
    std::ranges::fill(thread.elements<std::int64_t>(thing), mark);
    return is_zeroed;
  }

  bool is_intact(std::int64_t mark, Ref thing) const {
    return std::ranges::count(thread.elements<std::int64_t>(thing), mark) == length;
  }
};

struct Loading : Companion {
  static const jmem::StaticField& variable_of(const jmem::Class& type) {
    return type.statics()[static_cast<std::size_t>(Kind::long_int)];
  }

  Result<bool> make(std::int64_t mark, Ref& thing) const {
    const auto loader = native::new_trace_loader(thread, nullptr);
    if (!loader.ok()) {
      return loader.error();
    }
    const jmem::LoaderPin pin(*loader.value());
    const Result<const jmem::Class*> type = native::offer(thread, *loader.value(), file);
    const Result<Ref> object = type.ok() ? jmem::class_object(thread, *type.value()) : type.error();
    if (!object.ok()) {
      return object.error();
    }
    thing = object.value();
    const bool has_default = is_intact(0, thing);
    jmem::set_static<std::int64_t>(variable_of(*type.value()), mark);
    return has_default;
  }

  bool is_intact(std::int64_t mark, Ref thing) const {
    return jmem::get_static<std::int64_t>(variable_of(*jmem::class_behind(thread, thing))) == mark;
  }

  std::string file = jvm::loaded_class_file(0, 0, length).bytes;
};

struct Interning : Companion {
  Result<Ref> spell(std::int64_t mark) const {
    return jmem::new_latin1_string(thread, fmt::format("{:016x}", mark).append(length, '@'));
  }

  Result<bool> make(std::int64_t mark, Ref& thing) const {
    const Result<Ref> string = spell(mark);
    if (!string.ok()) {
      return string.error();
    }
    thing = jmem::intern(thread, string.value());
    return thing == string.value();
  }

  bool is_intact(std::int64_t mark, const Ref& thing) const {
    const Result<Ref> copy = spell(mark);
    return !copy.ok() || jmem::intern(thread, copy.value()) == thing;
  }
};

// The runtime pins nothing. The native method works on a copy while collections may run, and finds the second array
// again through its frame.
struct CallingNatively : Companion {
  std::span<std::uint8_t> bytes_of(Ref array) const { return thread.elements<std::uint8_t>(array); }

  jmem::Error prepare() {
    std::iota(contents.begin(), contents.end(), std::uint8_t{1});
    const auto type = jmem::array_class_of(thread, jmem::Kind::kByte);
    for (Ref& array : arrays.slots()) {
      const Result<Ref> created = type.ok() ? thread.new_array(*type.value(), length) : type.error();
      if (!created.ok()) {
        return created.error();
      }
      array = created.value();
    }
    std::ranges::copy(contents, bytes_of(arrays[0]).begin());
    method.native_body = [this](jmem::JvmStack& /*stack*/, jmem::NativeFrame& frame) {
      const std::span<const std::uint8_t> read = bytes_of(frame.argument(0).as_ref());
      const std::vector<std::uint8_t> reversed(read.rbegin(), read.rend());
      std::vector<std::uint8_t> restored;
      {
        const jmem::SafeRegion in_native_code(thread);
        restored.assign(reversed.rbegin(), reversed.rend());
      }
      std::ranges::copy(restored, bytes_of(frame.argument(1).as_ref()).begin());
      return jmem::Completion::returning();
    };
    return jmem::Error::kNone;
  }

  Result<bool> make(std::int64_t mark, Ref& thing) {
    jmem::Error error = method.is_native() ? jmem::Error::kNone : prepare();
    if (error == jmem::Error::kNone) {
      std::ranges::fill(bytes_of(arrays[1]), 0);
      const std::array arguments{jmem::Value::of(arrays[0]), jmem::Value::of(arrays[1])};
      error = stack.invoke(thread, method, arguments).error;
    }
    if (error != jmem::Error::kNone) {
      return error;
    }
    thing = arrays[0];
    return is_intact(mark, arrays[1]);
  }

  bool is_intact(std::int64_t /*mark*/, Ref thing) const { return std::ranges::equal(bytes_of(thing), contents); }

  std::vector<std::uint8_t> contents = std::vector<std::uint8_t>(length);
  jmem::RootBlock arrays{thread.runtime(), 2};
  jmem::Method method{.name = "transfer", .argument_slots = 2, .max_locals = 2};
};

struct CompanyCounts {
  std::atomic<Word> made = 0;
  std::atomic<Word> wrong = 0;
  std::atomic<Word> changed = 0;
  // What stopped a thread, if that was no lack of memory.
  std::atomic<jmem::Error> trouble = jmem::Error::kNone;
};

// Gives every thread of a case marks of its own.
struct Companions final : MachineArea {
  std::int64_t started = 0;
};

template <class Work>
void keep_company(Work& work, std::int64_t first_mark, std::int64_t count, const std::atomic<bool>& dismissed,
                  CompanyCounts& counts) {
  constexpr std::int64_t kept_count = op::WithCompany::kept;
  jmem::RootBlock kept(work.thread.runtime(), kept_count + 1);
  Ref& newest = kept[kept_count];
  const auto let_go = [&](std::int64_t number) {
    counts.changed += number >= 0 && !work.is_intact(first_mark + number, kept[number % kept_count]) ? 1 : 0;
  };
  std::int64_t made = 0;
  for (; made < count && (made < kept_count || !dismissed); ++made) {
    const Result<bool> is_right = work.make(first_mark + made, newest);
    if (!is_right.ok()) {
      if (native::NativeMemory::thrown(is_right.error()).outcome != Outcome::out_of_memory) {
        counts.trouble.store(is_right.error());
      }
      break;
    }
    counts.wrong += is_right.value() ? 0 : 1;
    let_go(made - kept_count);
    kept[made % kept_count] = newest;
  }
  for (std::int64_t number = made - kept_count; number < made; ++number) {
    let_go(number);
  }
  counts.made += made;
}

template <class Work, class Op>
void run_in_company(const Op& op, std::span<const Operation> body, NativeMachine& machine) {
  CompanyCounts counts;
  std::atomic<bool> dismissed = false;
  native::Crew crew(machine.memory.thread());
  {
    const native::Dismissal dismissal{dismissed};
    for (std::int64_t i = 0; i < op.threads.value; ++i) {
      crew.start([&, number = ++machine.area<Companions>().started](jmem::Thread& thread, jmem::JvmStack& stack) {
        Work work{{thread, stack, static_cast<std::int32_t>(op.length.value)}};
        keep_company(work, number << 32, op.count.value, dismissed, counts);
      });
    }
    machine.run(body);
  }
  crew.join();
  if constexpr (std::is_same_v<Work, Loading>) {
    // The runtime's other users define classes without collecting, so they must not find dead ones in their way.
    machine.memory.collect_full();
  }
  machine.out.value(counts.made);
  machine.out.value(counts.wrong);
  machine.out.value(counts.changed);
  native::finish(machine, counts.trouble);
}

}  // namespace

void execute(const op::WithCompany& op, std::span<const Operation> body, NativeMachine& machine) {
  run_in_company<Allocating>(op, body, machine);
}

void execute(const op::WithLoadingCompany& op, std::span<const Operation> body, NativeMachine& machine) {
  run_in_company<Loading>(op, body, machine);
}

void execute(const op::WithInterningCompany& op, std::span<const Operation> body, NativeMachine& machine) {
  run_in_company<Interning>(op, body, machine);
}

void execute(const op::WithNativeCompany& op, std::span<const Operation> body, NativeMachine& machine) {
  run_in_company<CallingNatively>(op, body, machine);
}

}  // namespace jmemcheck::in_process
