// No collection can run while the thread that reads the heap's insides is running, so each reading is of one epoch.

#include <latch>
#include <thread>

#include "jmem/runtime/runtime_parts.hpp"
#include "sut/targets/in_process/inspector.hpp"
#include "sut/targets/native/measures.hpp"

namespace jmemcheck::in_process {
namespace {

using native::NativeMemory;

// Values that are gathered first and observed later.
class Readings {
 public:
  explicit Readings(jmem::Runtime& runtime) : runtime_(&runtime) {}

  void number(Word value) { values_.push_back(value); }
  void address(std::size_t word) { number(word * jmem::kWordBytes); }
  void range(jmem::WordRange words) {
    address(words.start);
    address(words.end);
  }
  void epoch() {
    const jmem::CollectionCounts counts = runtime_->collection_counts();
    number(counts.young);
    number(counts.full);
  }

  jmem::WordRange words_of(jmem::Ref object) const {
    const jmem::ObjectMemory memory = heap().objects();
    const std::size_t start = jmem::word_index(memory.locate(object));
    return {start, start + memory.size_words(object)};
  }

  void place(jmem::Ref object) {
    const jmem::WordRange words = words_of(object);
    const jmem::AddressMap& map = heap().map();
    const std::array spaces{map.eden, map.survivors[0], map.survivors[1], map.old, map.large};
    address(words.start);
    address(words.size_words());
    number(
        std::ranges::find_if(spaces, [&](jmem::WordRange space) { return space.contains(jmem::ref_at(words.start)); }) -
        spaces.begin());
  }

  void allocator(const jmem::Thread& thread) {
    epoch();
    jmem::Safepoint& safepoint = runtime_->parts().safepoint;
    const auto lock = safepoint.exclude_collections();
    number(safepoint.threads().size());
    range(thread.unused_buffer());
    address(heap().eden().used().end);
    address(heap().large().used().end);
  }

  void observe(ObservationWriter& out) const {
    for (const Word value : values_) {
      out.value(value);
    }
  }

  jmem::Heap& heap() const { return runtime_->parts().heap; }

 private:
  jmem::Runtime* runtime_;
  std::vector<Word> values_;
};

struct Race {
  struct Racer {
    Readings arrays;
    Word count = 0;
    const jmem::Thread* thread = nullptr;
  };

  Race(const op::RaceAllocations& given, jmem::Runtime& shared, const jmem::Class& arrays)
      : op(given), runtime(shared), type(arrays), racers(op.threads.value, Racer{Readings(runtime)}) {}

  void run(Racer& racer) {
    jmem::Thread thread(runtime);
    racer.thread = &thread;
    {
      const jmem::SafeRegion waiting(thread);
      ready.arrive_and_wait();
    }
    for (; racer.count < static_cast<Word>(op.count.value); ++racer.count) {
      const jmem::Result<jmem::Ref> array = thread.new_array(type, static_cast<std::int32_t>(op.length.value));
      if (!array.ok()) {
        break;
      }
      const jmem::WordRange words = racer.arrays.words_of(array.value());
      racer.arrays.epoch();
      racer.arrays.range(words);
      racer.arrays.number(thread.unused_buffer().start == words.end ? 1 : 0);
    }
    const jmem::SafeRegion waiting(thread);
    finished.count_down();
    released.wait();
  }

  void read_buffers(Readings& into) const {
    into.epoch();
    for (const Racer& racer : racers) {
      into.range(racer.thread->unused_buffer());
    }
  }

  const op::RaceAllocations op;
  jmem::Runtime& runtime;
  const jmem::Class& type;
  std::vector<Racer> racers;
  std::latch ready{op.threads.value};
  std::latch finished{op.threads.value};
  std::latch released{1};
};

}  // namespace

void execute(const op::Locate& op, Machine<NativeMemory>& machine) {
  NativeMemory& memory = machine.memory;
  const jmem::Ref object = machine[op.object];
  if (!machine.applicable(object != jmem::kNull && memory.type_of(object) != foreign_type)) {
    return;
  }
  const ReferenceView header = machine.view(object);
  const jmem::MarkWord mark = memory.thread().mark_word(object).load();
  Readings seen(memory.runtime());
  seen.epoch();
  seen.place(object);
  seen.address(jmem::word_index(object));
  seen.number(mark.age());
  seen.number(mark.hash());
  seen.number(header.type.code());
  seen.number(header.length);

  int references = 0;
  if (!header.type.is_array()) {
    for_each_field(machine.trace, header.type.class_index(), [&](FieldId field, Kind kind) {
      if (kind == Kind::reference && references++ < op::Locate::max_references) {
        seen.address(jmem::word_index(memory.get_field_ref(object, field)));
      }
    });
  } else if (header.type.element_kind() == Kind::reference) {
    for (; references < std::min(header.length, op::Locate::max_references); ++references) {
      seen.address(jmem::word_index(memory.get_element_ref(object, references)));
    }
  }
  seen.observe(machine.out);
  machine.finish_allocating();
}

void execute(const op::WatchAllocation& op, Machine<NativeMemory>& machine) {
  Readings allocators(machine.memory.runtime());
  allocators.allocator(machine.memory.thread());
  const NativeMemory::Created created = machine.create(op.type.type(), op.length.value);
  if (created.ok()) {
    allocators.allocator(machine.memory.thread());
    Readings object(machine.memory.runtime());
    object.place(created.object);
    machine.observe(created.object);
    machine[op.to] = created.object;
    object.observe(machine.out);
    allocators.observe(machine.out);
  }
  machine.finish_allocating(created);
}

void execute(const op::RaceAllocations& op, Machine<NativeMemory>& machine) {
  jmem::Runtime& runtime = machine.memory.runtime();
  jmem::Thread& thread = machine.memory.thread();
  const auto type = runtime.classes().array_of(jmem::Kind::kLong);
  if (!type.ok()) {
    machine.finish_allocating(NativeMemory::thrown(type.error()));
    return;
  }
  Race race(op, runtime, *type.value());
  std::vector<std::jthread> threads;
  {
    const jmem::SafeRegion waiting(thread);
    for (Race::Racer& racer : race.racers) {
      threads.emplace_back([&] { race.run(racer); });
    }
    race.finished.wait();
  }
  Readings buffers(runtime);
  race.read_buffers(buffers);
  machine.memory.collect_young();
  race.read_buffers(buffers);
  {
    const jmem::SafeRegion waiting(thread);
    race.released.count_down();
    threads.clear();
  }
  for (const Race::Racer& racer : race.racers) {
    machine.out.value(racer.count);
    racer.arrays.observe(machine.out);
  }
  buffers.observe(machine.out);
  machine.finish_allocating();
}

void execute(const op::ReadFreeLists& /*op*/, Machine<NativeMemory>& machine) {
  Readings seen(machine.memory.runtime());
  jmem::Heap& heap = seen.heap();
  std::size_t used_words = 0;
  heap.for_each_object(heap.old(), [&](jmem::Ref object) { used_words += heap.objects().size_words(object); });
  std::vector<jmem::WordRange> blocks;
  heap.free_list().for_each_block([&](jmem::WordRange block) { blocks.push_back(block); });

  seen.epoch();
  seen.range(heap.old().used());
  seen.address(used_words);
  seen.number(blocks.size());
  for (const jmem::WordRange block : blocks) {
    seen.range(block);
  }
  seen.observe(machine.out);
  machine.finish_allocating();
}

}  // namespace jmemcheck::in_process
