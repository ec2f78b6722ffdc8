// Stack depth and thread count.

#include "stress/scenarios/programme.hpp"

namespace jmemcheck::stress {
namespace {

constexpr const char* stack_area = "JVM stack and frames";

struct Recursion {
  std::int64_t locals = 0;
  std::int64_t native_trips = 0;
  int locking = 0;
  // Compiled frames are smaller by a factor that varies, so depths are measured on interpreted ones.
  bool compilable = false;
  std::int64_t distance = 0;
};

// Has two records beside those of the body. No frame takes less than eight bytes, so a stack without a limit ends the
// recursion too.
std::string overflow(std::int64_t stack_bytes, const Recursion& how, const std::string& body = "") {
  return fmt::format("recurse {} {} {} {} {:d} {} {{\n{}}}\n", stack_bytes / 8, how.locals, how.native_trips,
                     how.locking, how.compilable, how.distance, body);
}

std::int64_t native_trips(const Programme& programme) {
  return programme.traits.capabilities.has(Capability::native_frames) ? int_max : 0;
}

std::string stack_of(const Programme& programme, std::int64_t stack_bytes) {
  return Programme::heap_of(programme.usual_heap_bytes()) + fmt::format("set stack_size {}\n", stack_bytes);
}

Reading depth(const std::string& title, const char* x_name, std::int64_t x, std::int64_t stack_bytes,
              std::size_t record) {
  return {{stack_area, title, x_name, static_cast<double>(x), "frames", stack_bytes}, record, 1, Reading::recursion};
}

void sweep_stack_size(Programme& programme) {
  for (std::int64_t bytes = programme.traits.least_stack_bytes; bytes <= 8 * mib; bytes *= 2) {
    const auto add = [&](const std::string& title, const Recursion& how) {
      programme.add(stack_of(programme, bytes) + overflow(bytes, how) + overflow(bytes, how),
                    {depth(title, "stack size (bytes)", bytes, bytes, 0),
                     depth(title + " after an overflow", "stack size (bytes)", bytes, bytes, 2)});
    };
    add("Stack depth", {});
    if (native_trips(programme) > 0) {
      add("Stack depth through native frames", {.native_trips = int_max});
    }
  }
}

void sweep_frame_size(Programme& programme) {
  const std::int64_t bytes = std::max(mib, programme.traits.least_stack_bytes);
  std::string steps;
  std::vector<Reading> readings;
  for (const char* title : {"Stack depth by frame size", "Stack depth by frame size after an overflow"}) {
    for (const std::int64_t locals : {1, 10, 100, 1000, 10'000, 65'000}) {
      readings.push_back(depth(title, "locals", locals, bytes, 2 * readings.size()));
      steps += overflow(bytes, {.locals = locals});
    }
  }
  programme.add(stack_of(programme, bytes) + steps, std::move(readings));
}

// The recursion gets hot as it goes on. The interpreted depth before and after shows whether any stack was lost.
void overflow_again_and_again(Programme& programme) {
  const std::int64_t bytes = 2 * programme.traits.least_stack_bytes;
  for (int locking = 0; locking <= 2; ++locking) {
    std::string round;
    for (const std::int64_t distance : {0, 1, 50}) {
      round += overflow(bytes, {programme.dice.size_up_to(40), programme.dice.size_up_to(4), locking, true, distance});
    }
    const std::int64_t rounds = programme.traits.is_quick() ? 200 : 24;
    programme.add(
        fmt::format("{0}{1}repeat {2} {{\n{3}}}\n{1}", stack_of(programme, bytes), overflow(bytes, {}), rounds, round));
    programme.add_in_company(stack_of(programme, bytes), fmt::format("repeat {} {{\n{}}}\n", rounds / 4, round));
  }
}

// Afterwards another thread must be able to enter the monitor.
void use_monitors_near_the_end(Programme& programme) {
  const std::int64_t bytes = programme.traits.least_stack_bytes;
  std::string steps;
  for (const bool compilable : {false, true}) {
    for (std::int64_t distance = 0; distance < 1000; distance += 1 + distance / 2) {
      steps +=
          overflow(bytes, {.locking = static_cast<int>(distance % 3), .compilable = compilable, .distance = distance},
                   "synchronized s0 0 {\nwait s0\nnotify s0\n}\nnotify s0\n");
    }
  }
  programme.add(fmt::format("{}new_array s0 int[] 1\n{}on_thread 0 {{\nsynchronized s0 1 {{\nnotify s0\n}}\n}}\n",
                            stack_of(programme, bytes), steps));
}

// The stacks' common budget ends long before their own limit. What one has taken must come back for the next thread.
void outgrow_the_budget_for_stacks(Programme& programme) {
  // These stacks are touched, so the budget must be one that can be small.
  if (programme.traits.capabilities.has(Capability::fixed_stacks) || programme.traits.stack_granule_bytes > mib) {
    return;
  }
  for (const std::int64_t budget : {6 * mib, 12 * mib, 24 * mib}) {
    const std::int64_t bytes = 8 * budget;
    // The second recursion leaves the native stack no room to grow in.
    const std::string round =
        overflow(bytes, {}) +
        overflow(bytes, {.distance = 100}, overflow(bytes, {.native_trips = native_trips(programme)}));
    programme.add(
        fmt::format("{0}set max_thread_stacks {1}\n{2}repeat 2 {{\non_thread 0 {{\n{2}}}\n}}\n",
                    stack_of(programme, bytes), budget, round),
        {depth("Depth of a growable stack", "room for stacks (bytes)", budget, budget, 0),
         depth("Depth of a growable stack, on a later thread", "room for stacks (bytes)", budget, budget, 7)});
  }
}

// Stacks are large and never touched, so the limit is met long before any of the machine's.
void sweep_thread_count(Programme& programme) {
  const std::int64_t granule = programme.traits.stack_granule_bytes;
  const std::int64_t stack_bytes = (16 * mib + granule - 1) / granule * granule;
  for (const std::int64_t stacks : {4, 8, 16}) {
    const std::int64_t limit = stacks * stack_bytes;
    const auto reading = [&](const char* title, std::size_t record) {
      return Reading{{stack_area, title, "room, in stacks", static_cast<double>(stacks), "threads", limit}, record};
    };
    const std::string settings =
        fmt::format("{}set max_thread_stacks {}\n", Programme::heap_of(programme.usual_heap_bytes()), limit);
    const std::string round = fmt::format("hold_threads {0} {1}\ncycle_threads 200 {1}\n", 4 * stacks, stack_bytes);
    programme.add(fmt::format("{}repeat 4 {{\n{}}}\n", settings, round),
                  {reading("Thread count", 0), reading("Thread count after release", 2)});
    if (stacks == 8) {
      programme.add_in_company(settings, round);
    }
  }
}

}  // namespace

std::vector<Scenario> stack_scenarios() {
  return {
      {sweep_stack_size, {"STK-04", "STK-12", "NAT-01"}, {Capability::stack_limit}},
      {sweep_frame_size, {"STK-04", "STK-12"}, {Capability::stack_limit}},
      {overflow_again_and_again, {"STK-04", "STK-05", "STK-12"}, {Capability::stack_limit}},
      {use_monitors_near_the_end, {"STK-05"}, {Capability::stack_limit}},
      {outgrow_the_budget_for_stacks, {"STK-06", "NAT-02"}, {Capability::stack_limit}},
      {sweep_thread_count, {"STK-06", "STK-11", "NAT-02"}, {Capability::thread_limit}},
  };
}

}  // namespace jmemcheck::stress
