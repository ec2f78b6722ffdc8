// Stack depth, thread count, and handlers in compiled code.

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

// Has two records. No frame takes less than eight bytes, so a stack without a limit ends the recursion too.
std::string overflow(std::int64_t stack_bytes, const Recursion& how) {
  return fmt::format("recurse {} {} {} {} {:d} {} {{\n}}\n", stack_bytes / 8, how.locals, how.native_trips, how.locking,
                     how.compilable, how.distance);
}

std::string stack_of(const Programme& programme, std::int64_t stack_bytes) {
  return Programme::heap_of(programme.usual_heap_bytes()) + fmt::format("set stack_size {}\n", stack_bytes);
}

Reading depth(const char* title, const char* x_name, std::int64_t x, std::int64_t stack_bytes, std::size_t record) {
  return {{stack_area, title, x_name, static_cast<double>(x), "frames", stack_bytes, "StackOverflowError"}, record};
}

void sweep_stack_size(Programme& programme) {
  for (std::int64_t bytes = programme.traits.least_stack_bytes; bytes <= 8 * mib; bytes *= 2) {
    programme.add(stack_of(programme, bytes) + overflow(bytes, {}) + overflow(bytes, {}),
                  {depth("Stack depth", "stack size (bytes)", bytes, bytes, 0)});
    programme.add(stack_of(programme, bytes) + overflow(bytes, {.native_trips = int_max}),
                  {depth("Stack depth through native frames", "stack size (bytes)", bytes, bytes, 0)});
  }
}

void sweep_frame_size(Programme& programme) {
  const std::int64_t bytes = std::max(mib, programme.traits.least_stack_bytes);
  std::string steps;
  std::vector<Reading> readings;
  for (const std::int64_t locals : {1, 10, 100, 1000, 10'000, 65'000}) {
    readings.push_back(depth("Stack depth by frame size", "locals", locals, bytes, 2 * readings.size()));
    steps += overflow(bytes, {.locals = locals});
  }
  programme.add(stack_of(programme, bytes) + steps, std::move(readings));
}

// The recursion gets hot as it goes on. The interpreted depth before and after shows whether any stack was lost.
void overflow_again_and_again(Programme& programme) {
  const std::int64_t bytes = 2 * programme.traits.least_stack_bytes;
  for (int locking = 0; locking <= 2; ++locking) {
    std::string steps = overflow(bytes, {});
    for (const std::int64_t distance : {0, 1, 50}) {
      const Recursion hot{programme.dice.size_up_to(40), programme.dice.size_up_to(4), locking, true, distance};
      steps += fmt::format("repeat {} {{\n{}}}\n", programme.is_nimble() ? 300 : 30, overflow(bytes, hot));
    }
    steps += overflow(bytes, {});
    programme.add(stack_of(programme, bytes) + steps);
    programme.add_in_company(stack_of(programme, bytes), steps);
  }
}

// Each kind of removable allocation is warmed up, and then becomes real in a heap with no room at all.
void exhaust_under_hot_handlers(Programme& programme) {
  const std::int64_t heap = programme.traits.least_heap_bytes;
  std::string fill;
  for (const std::int64_t chunk : {heap / 256, 256L, 0L}) {
    fill += fill_heap(programme.traits, heap, chunk);
  }
  const std::int64_t rounds = 8 * programme.traits.hot_rounds;
  for (const std::string start : {"escape s0 Small 0 0 {} 1", "escape s0 Small 0 1 {} 2", "escape s0 long[] 4 0 {} 3",
                                  "discard_array int[] 100000 {}"}) {
    programme.add(fmt::format("{}class Small fields long Object int\n{} {{\n{}}}\nrelease_ballast\n",
                              Programme::heap_of(heap), fmt::format(fmt::runtime(start), rounds), fill));
  }
}

// Stacks are large and never touched, so the limit is met long before any of the machine's.
void sweep_thread_count(Programme& programme) {
  const std::int64_t granule = programme.traits.stack_granule_bytes;
  const std::int64_t stack_bytes = (16 * mib + granule - 1) / granule * granule;
  for (const std::int64_t stacks : {4, 8, 16}) {
    const std::int64_t limit = stacks * stack_bytes;
    programme.add(
        fmt::format("{0}set max_thread_stacks {1}\nrepeat 4 {{\nhold_threads {2} {3}\ncycle_threads 200 {3}\n}}\n",
                    Programme::heap_of(programme.usual_heap_bytes()), limit, 4 * stacks, stack_bytes),
        {{{stack_area, "Thread count", "room, in stacks", static_cast<double>(stacks), "threads", limit}}});
  }
}

}  // namespace

std::vector<Scenario> stack_scenarios() {
  return {
      {sweep_stack_size, {"STK-04", "STK-12", "NAT-01"}, {Capability::stack_limit}},
      {sweep_frame_size, {"STK-04", "STK-12"}, {Capability::stack_limit}},
      {overflow_again_and_again, {"STK-04", "STK-05", "STK-12"}, {Capability::stack_limit}},
      {exhaust_under_hot_handlers, {"HEAP-13", "HEAP-15"}},
      {sweep_thread_count, {"STK-06", "STK-11", "NAT-02"}, {Capability::thread_limit}},
  };
}

}  // namespace jmemcheck::stress
