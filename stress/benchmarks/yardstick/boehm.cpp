// boehm/*: the heap's workloads on the Boehm collector, as a C program would write them: no headers, barriers, roots
// or polls. It gets its whole heap at the start, huge pages and parallel marking.
#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "jmem/support/check.hpp"
#include "jmem/support/units.hpp"
#include "stress/benchmarks/yardstick/heap_workloads.hpp"
#include "stress/benchmarks/yardstick/shape_workloads.hpp"

namespace jmemcheck::yardstick::boehm {
namespace {

struct Node {
  void* left;
  void* right;
  std::int32_t value;
};

struct Entry {
  void* payload;
  std::int64_t key;
};

struct Wide {
  std::array<void*, 4> references;
  std::array<std::int64_t, 12> numbers;
};

// The elements follow.
struct Bytes {
  std::int32_t length;
};

// The collector is one for the whole process, so the first session sets its size.
class Vm {
 public:
  explicit Vm(std::size_t heap_bytes) {
    if (GC_is_init_called() == 0) start(heap_bytes);
    counts_ = {};
  }

  static jmem::CollectionCounts collection_counts() { return counts_; }

 private:
  static void start(std::size_t heap_bytes) {
    GC_set_all_interior_pointers(0);  // which would add a byte to each object
    GC_INIT();
    GC_allow_register_threads();
    GC_set_on_collection_event(count);
    // It may grow past that, because one stale pointer keeps the whole graph of an earlier round.
    GC_expand_hp(heap_bytes);
    // One object that spans nearly all of the heap shows where that lies.
    const std::size_t span_bytes = heap_bytes - heap_bytes / 64;
    void* const span = GC_malloc_atomic_ignore_off_page(span_bytes);
    madvise(span, span_bytes, MADV_HUGEPAGE);
    GC_free(span);
  }

  static void count(GC_EventType event) {
    static std::chrono::steady_clock::time_point began;
    if (event == GC_EVENT_START) began = std::chrono::steady_clock::now();
    if (event != GC_EVENT_END) return;
    const std::chrono::nanoseconds pause = std::chrono::steady_clock::now() - began;
    ++counts_.full;
    counts_.total_pause += pause;
    counts_.longest_pause = std::max(counts_.longest_pause, pause);
  }

  static inline jmem::CollectionCounts counts_;
};

class Mutator {
 public:
  using Ref = void*;

  class Local {
   public:
    Local(Mutator& /*mutator*/, Ref value) : value_(value) {}
    // Without interior pointers, the address of an element does not keep its array alive.
    ~Local() { GC_reachable_here(value_); }
    Local& operator=(Ref value) {
      value_ = value;
      return *this;
    }
    operator Ref() const { return value_; }

   private:
    Ref value_;
  };

  explicit Mutator(const Vm& vm) : vm_(vm) {
    GC_stack_base stack;
    registered_here_ = GC_get_stack_base(&stack) == GC_SUCCESS && GC_register_my_thread(&stack) == GC_SUCCESS;
  }
  Mutator(const Mutator&) = delete;
  Mutator& operator=(const Mutator&) = delete;
  ~Mutator() {
    if (registered_here_) GC_unregister_my_thread();
  }

  const Vm& vm() const { return vm_; }
  static void poll() {}
  static void collect_fully() { GC_gcollect(); }
  static void join(std::thread& other) { other.join(); }

  static Ref new_node() { return required(GC_malloc(sizeof(Node))); }
  static Ref new_entry() { return required(GC_malloc(sizeof(Entry))); }
  static Ref new_wide() { return required(GC_malloc(sizeof(Wide))); }
  static Ref new_nodes(std::int32_t count) { return required(GC_malloc(count * sizeof(Ref))); }
  static Ref new_entries(std::int32_t count) { return new_nodes(count); }
  static Ref new_byte_arrays(std::int32_t count) { return new_nodes(count); }
  static Ref new_objects(std::int32_t count) { return new_nodes(count); }
  static Ref new_bytes(std::int32_t count) {
    auto* const array = new (required(GC_malloc_atomic(sizeof(Bytes) + count))) Bytes{count};
    std::memset(elements(array), 0, count);
    return array;
  }

  static Ref left(Ref node) { return static_cast<Node*>(node)->left; }
  static Ref right(Ref node) { return static_cast<Node*>(node)->right; }
  static std::int32_t value(Ref node) { return static_cast<Node*>(node)->value; }
  static Ref payload(Ref entry) { return static_cast<Entry*>(entry)->payload; }
  static std::int64_t key(Ref entry) { return static_cast<Entry*>(entry)->key; }
  static std::int64_t last_number(Ref wide) { return static_cast<Wide*>(wide)->numbers.back(); }
  static Ref at(Ref array, std::int32_t index) { return static_cast<Ref*>(array)[index]; }
  static std::int32_t length(Ref array) { return static_cast<Bytes*>(array)->length; }
  static std::int8_t byte_at(Ref array, std::int32_t index) { return elements(array)[index]; }

  static void set_left(Ref node, Ref to) { static_cast<Node*>(node)->left = to; }
  static void set_right(Ref node, Ref to) { static_cast<Node*>(node)->right = to; }
  static void set_value(Ref node, std::int32_t to) { static_cast<Node*>(node)->value = to; }
  static void set_payload(Ref entry, Ref to) { static_cast<Entry*>(entry)->payload = to; }
  static void set_key(Ref entry, std::int64_t to) { static_cast<Entry*>(entry)->key = to; }
  static void set_last_number(Ref wide, std::int64_t to) { static_cast<Wide*>(wide)->numbers.back() = to; }
  static void set_at(Ref array, std::int32_t index, Ref to) { static_cast<Ref*>(array)[index] = to; }
  static void set_byte_at(Ref array, std::int32_t index, std::int8_t to) { elements(array)[index] = to; }

 private:
  static std::int8_t* elements(Ref array) { return static_cast<std::int8_t*>(array) + sizeof(Bytes); }
  static Ref required(Ref object) {
    JMEM_CHECK(object != nullptr, "the Boehm collector's heap is full");
    return object;
  }

  const Vm& vm_;
  bool registered_here_ = false;
};

[[maybe_unused]] const bool kAdded = [] {
  const auto add = [](const char* name, auto workload) { add_workload<Vm, Mutator>("boehm", name, workload); };
  HeapWorkloads<Mutator>::for_each(add);
  ShapeWorkloads<Mutator>::for_each(add);
  return true;
}();

}  // namespace
}  // namespace jmemcheck::yardstick::boehm
