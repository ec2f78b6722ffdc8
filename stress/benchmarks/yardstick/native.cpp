// yardstick/* and shapes/*: the workloads on the native runtime, through its public interface and with its default
// configuration. no-tlab/*, free-list/* and handles/*: those of the heap under each other scheme.
#include <charconv>

#include "jmem/jmem.hpp"
#include "stress/benchmarks/yardstick/heap_workloads.hpp"
#include "stress/benchmarks/yardstick/shape_workloads.hpp"

namespace jmemcheck::yardstick::native {
namespace {

using jmem::DirectBuffer;
using jmem::Kind;
using jmem::Ref;

// class Node { Node left; Node right; int value; }
using Node = jmem::FixedClass<Kind::kReference, Kind::kReference, Kind::kInt>;
// class Entry { byte[] payload; long key; }
using Entry = jmem::FixedClass<Kind::kReference, Kind::kLong>;
// class Wide { Object r0, ... r3; long n0, ... n11; }
using Wide = jmem::FixedClass<Kind::kReference, Kind::kReference, Kind::kReference, Kind::kReference, Kind::kLong,
                              Kind::kLong, Kind::kLong, Kind::kLong, Kind::kLong, Kind::kLong, Kind::kLong, Kind::kLong,
                              Kind::kLong, Kind::kLong, Kind::kLong, Kind::kLong>;

std::unique_ptr<jmem::Runtime> create_runtime(std::size_t heap_bytes, jmem::Config config) {
  config.max_heap_bytes = config.initial_heap_bytes = heap_bytes;
  config.max_direct_bytes = 64 * jmem::kMiB;
  return jmem::Runtime::create(config).value();
}

struct Vm {
  explicit Vm(std::size_t heap_bytes, const jmem::Config& scheme = {}) : runtime(create_runtime(heap_bytes, scheme)) {}

  jmem::CollectionCounts collection_counts() const { return runtime->collection_counts(); }

  const std::unique_ptr<jmem::Runtime> runtime;
  jmem::ClassTable& classes = runtime->classes();
  const jmem::Class& node = *classes.define({.name = "Node", .fields = Node::kKinds}).value();
  const jmem::Class& entry = *classes.define({.name = "Entry", .fields = Entry::kKinds}).value();
  const jmem::Class& wide = *classes.define({.name = "Wide", .fields = Wide::kKinds}).value();
  const jmem::Class& nodes = *classes.array_of(node).value();
  const jmem::Class& bytes = *classes.array_of(Kind::kByte).value();
};

class Mutator : public jmem::Thread {
 public:
  using Ref = jmem::Ref;
  using Local = jmem::Local;

  explicit Mutator(const Vm& vm)
      : Thread(*vm.runtime), vm_(vm), node_(vm.node), entry_(vm.entry), wide_(vm.wide), bytes_(vm.bytes) {}

  const Vm& vm() const { return vm_; }
  void collect_fully() { collect(jmem::CollectionKind::kFull); }
  void join(std::thread& other) {
    const jmem::SafeRegion waiting(*this);
    other.join();
  }

  Ref new_node() { return new_instance(node_).value(); }
  Ref new_entry() { return new_instance(entry_).value(); }
  Ref new_wide() { return new_instance(wide_).value(); }
  Ref new_bytes(std::int32_t count) { return new_array<std::int8_t>(bytes_, count).value(); }
  Ref new_nodes(std::int32_t count) { return new_array<Ref>(vm_.nodes, count).value(); }
  Ref new_entries(std::int32_t count) { return new_array_of(vm_.entry, count); }
  Ref new_byte_arrays(std::int32_t count) { return new_array_of(bytes_, count); }
  Ref new_objects(std::int32_t count) { return new_array_of(vm_.classes.object_class(), count); }

  Ref left(Ref node) const { return get<Ref>(node, Node::field(0)); }
  Ref right(Ref node) const { return get<Ref>(node, Node::field(1)); }
  std::int32_t value(Ref node) const { return get<std::int32_t>(node, Node::field(2)); }
  Ref payload(Ref entry) const { return get<Ref>(entry, Entry::field(0)); }
  std::int64_t key(Ref entry) const { return get<std::int64_t>(entry, Entry::field(1)); }
  std::int64_t last_number(Ref wide) const { return get<std::int64_t>(wide, Wide::field(15)); }
  Ref at(Ref array, std::int32_t index) const { return get_element<Ref>(array, index); }
  std::int8_t byte_at(Ref array, std::int32_t index) const { return get_element<std::int8_t>(array, index); }

  void set_left(Ref node, Ref to) { set<Ref>(node, Node::field(0), to); }
  void set_right(Ref node, Ref to) { set<Ref>(node, Node::field(1), to); }
  void set_value(Ref node, std::int32_t to) { set<std::int32_t>(node, Node::field(2), to); }
  void set_payload(Ref entry, Ref to) { set<Ref>(entry, Entry::field(0), to); }
  void set_key(Ref entry, std::int64_t to) { set<std::int64_t>(entry, Entry::field(1), to); }
  void set_last_number(Ref wide, std::int64_t to) { set<std::int64_t>(wide, Wide::field(15), to); }
  void set_at(Ref array, std::int32_t index, Ref to) { set_element<Ref>(array, index, to); }
  void set_byte_at(Ref array, std::int32_t index, std::int8_t to) { set_element<std::int8_t>(array, index, to); }

 private:
  Ref new_array_of(const jmem::Class& element, std::int32_t count) {
    return new_array(*vm_.classes.array_of(element).value(), count).value();
  }

  const Vm& vm_;
  const Node node_;
  const Entry entry_;
  const Wide wide_;
  const jmem::Class& bytes_;
};

[[gnu::flatten]] std::int64_t intern(Mutator& m, const Round& round) {
  constexpr std::int32_t kRingLength = 100'000;
  Rng rng;
  const jmem::Local ring(m, m.new_objects(kRingLength));
  std::int64_t sum = 0;
  for (std::int32_t i = 0, count = round.scaled(2'000'000); i < count; ++i) {
    // Compiled Java code also builds "key-" + n as one string, with no intermediate one.
    char key[16] = "key-";
    const char* const end = std::to_chars(key + 4, std::end(key), rng.below(500'000)).ptr;
    const Ref interned = jmem::intern(m, jmem::new_latin1_string(m, {key, end}).value());
    m.set_at(ring, i % kRingLength, interned);
    sum += jmem::StringView(m, interned).length();
  }
  return sum;
}

[[gnu::flatten]] std::int64_t direct(Mutator& m, const Round& round) {
  const jmem::Local ring(m, m.new_objects(256));
  std::int64_t sum = 0;
  for (std::int32_t i = 0, count = round.scaled(300'000); i < count; ++i) {
    if (const Ref evicted = m.at(ring, i & 255); evicted != jmem::kNull) {
      const DirectBuffer buffer(m, evicted);
      sum += buffer.get<std::int32_t>(0).value() + buffer.get<std::int8_t>(4095).value();
    }
    const Ref fresh = jmem::allocate_direct(m, 4096).value();
    const jmem::Error error = DirectBuffer(m, fresh).put<std::int32_t>(0, i);
    if (error != jmem::Error::kNone) jmem::abort_on_unhandled(error);
    m.set_at(ring, i & 255, fresh);
  }
  return sum;
}

void add_scheme(const char* family, const jmem::Config& scheme) {
  HeapWorkloads<Mutator>::for_each(
      [&](const char* name, auto body) { add_workload<Vm, Mutator>(family, name, body, scheme); });
}

[[maybe_unused]] const bool kAdded = [] {
  if (jmem::kHandlesBuilt) {
    add_scheme("handles", {.use_handles = true});
    return true;
  }
  const auto add = [](const char* name, auto workload) { add_workload<Vm, Mutator>("yardstick", name, workload); };
  HeapWorkloads<Mutator>::for_each(add);
  add("intern", intern);
  add("direct", direct);
  ShapeWorkloads<Mutator>::for_each(
      [](const char* name, auto body) { add_workload<Vm, Mutator>("shapes", name, body); });
  add_scheme("no-tlab", {.use_tlabs = false});
  add_scheme("free-list", {.use_free_lists = true});
  return true;
}();

}  // namespace
}  // namespace jmemcheck::yardstick::native
