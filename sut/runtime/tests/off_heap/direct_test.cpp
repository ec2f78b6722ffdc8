#include <unistd.h>

#include <map>
#include <thread>

#include "../test_vm.hpp"
#include "jmem/direct/block_pool.hpp"

// RapidCheck's adapter needs GoogleTest's header first.
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

namespace jmem {
namespace {

struct DirectVm : TestVm {
  explicit DirectVm(std::optional<std::size_t> limit_bytes = 64 * kKiB)
      : TestVm({.max_heap_bytes = kMiB, .max_direct_bytes = limit_bytes, .verify_after_collection = true}) {}

  Ref allocate(std::int32_t capacity) { return allocate_direct(thread, capacity).value(); }
  DirectBuffer open(Ref buffer) { return {thread, buffer}; }
  std::size_t used_bytes() { return direct_usage(thread).used_bytes; }
};

bool holds_only(std::span<const std::byte> bytes, int value) {
  return std::ranges::count(bytes, static_cast<std::byte>(value)) == std::ssize(bytes);
}

TEST(DirectBuffer, StartsAsJavaSays) {
  DirectVm vm;
  DirectBuffer buffer = vm.open(vm.allocate(6));
  EXPECT_EQ(std::tuple(buffer.position(), buffer.limit(), buffer.capacity()), std::tuple(0, 6, 6));
  EXPECT_EQ(buffer.put<std::int32_t>(2, 0x01020304), Error::kNone);
  EXPECT_EQ(buffer.get<std::int8_t>(2).value(), 1);
  buffer.set_order(std::endian::little);
  EXPECT_EQ(buffer.get<std::int32_t>(2).value(), 0x04030201);
  EXPECT_EQ(allocate_direct(vm.thread, -1).error(), Error::kIllegalArgument);
  EXPECT_FALSE(is_direct_buffer(vm.thread, vm.new_node(1)));
}

TEST(DirectBuffer, ChecksEveryIndexAgainstItsLimit) {
  DirectVm vm;
  const Local held(vm.thread, vm.allocate(8));
  DirectBuffer buffer = vm.open(held);
  EXPECT_EQ(buffer.set_window(0, 9), Error::kIllegalArgument);
  EXPECT_EQ(buffer.set_window(0, 6), Error::kNone);
  for (const std::int32_t index : {-1, 3, INT32_MAX}) {
    EXPECT_EQ(buffer.get<std::int32_t>(index).error(), Error::kBufferIndex);
    EXPECT_EQ(buffer.put<float>(index, 1), Error::kBufferIndex);
    EXPECT_EQ(slice(vm.thread, held, index, 4).error(), Error::kBufferIndex);
  }
  EXPECT_EQ(slice(vm.thread, held, 2, -1).error(), Error::kBufferIndex);
}

TEST(DirectMemory, HasAnExactLimit) {
  DirectVm vm(1000);
  const Local first(vm.thread, vm.allocate(999));
  EXPECT_EQ(allocate_direct(vm.thread, 2).error(), Error::kDirectMemory);
  EXPECT_EQ(direct_memory_message(vm.thread, 2),
            "Cannot reserve 2 bytes of direct buffer memory (allocated: 999, limit: 1000)");
  const Local last(vm.thread, vm.allocate(1));
  EXPECT_EQ(allocate_direct(vm.thread, 1).error(), Error::kDirectMemory);
  EXPECT_TRUE(allocate_direct(vm.thread, 0).ok());

  DirectVm by_default(std::nullopt);
  EXPECT_EQ(direct_usage(by_default.thread).limit_bytes, kMiB);
  DirectVm without(0);
  EXPECT_EQ(allocate_direct(without.thread, 1).error(), Error::kDirectMemory);
}

TEST(DirectMemory, ReleasesDeadBuffersLongBeforeALargeLimit) {
  DirectVm vm(kGiB);
  for (int i = 0; i < 2000; ++i) {
    vm.allocate(16 * kKiB);
    ASSERT_LE(vm.used_bytes(), 4 * kMiB);
  }
  EXPECT_EQ(vm.runtime->collection_counts().full, 0U);
}

TEST(DirectMemory, RefusesNoThreadForAnothersGarbage) {
  DirectVm vm;
  const auto churn = [&] {
    Thread thread(*vm.runtime);
    for (int i = 0; i < 2000; ++i) {
      const Result<Ref> made = allocate_direct(thread, 20 * kKiB);
      ASSERT_TRUE(made.ok());
      const std::span<std::byte> bytes = DirectBuffer(thread, made.value()).bytes();
      ASSERT_TRUE(holds_only(bytes.first(64), 0));
      std::ranges::fill(bytes.first(64), std::byte{1});
    }
  };
  const SafeRegion waiting(vm.thread);
  const std::jthread threads[] = {std::jthread(churn), std::jthread(churn), std::jthread(churn)};
}

TEST(Channel, UsesABufferInPlaceWhileOthersCollect) {
  DirectVm vm;
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const Local buffer(vm.thread, vm.allocate(8));
  const Local array(vm.thread, vm.new_array(vm.bytes, 8));
  // Each collection can only run once this thread is blocked in its read.
  const auto read_after_collection = [&](Ref holder, std::int32_t offset) {
    const std::jthread writer([&] {
      Thread(*vm.runtime).collect(CollectionKind::kFull);
      EXPECT_EQ(write(ends[1], "abc", 3), 3);
    });
    return channel_read(vm.thread, ends[0], holder, offset).value();
  };
  EXPECT_EQ(read_after_collection(array, 5), 3);
  EXPECT_EQ(vm.thread.elements<char>(array)[7], 'c');
  EXPECT_EQ(read_after_collection(buffer, 0), 3);
  EXPECT_EQ(vm.open(buffer).position(), 3);
  EXPECT_EQ(direct_usage(vm.thread).staged_bytes, 3U);

  EXPECT_EQ(channel_write(vm.thread, ends[1], array, 6).value(), 2);
  EXPECT_EQ(channel_read(vm.thread, ends[0], buffer).value(), 2);
  EXPECT_STREQ(reinterpret_cast<const char*>(vm.open(buffer).bytes().data()), "abcbc");
  EXPECT_EQ(channel_write(vm.thread, ends[0], buffer).error(), Errno{EBADF});
  EXPECT_EQ(channel_write(vm.thread, ends[1], array, 9).error(), Errno{EINVAL});
  for (const int end : ends) close(end);
}

TEST(BlockPool, ReusesABlockOnlyForSizesThatItHolds) {
  for (std::size_t size_bytes = 33; size_bytes <= BlockPool::kLargestPooledBytes; size_bytes += size_bytes / 9) {
    BlockPool pool;
    pool.give_back(BlockPool::allocate(size_bytes), size_bytes);
    const std::size_t block_bytes = pool.idle_bytes();
    ASSERT_TRUE(size_bytes <= block_bytes && block_bytes <= size_bytes + size_bytes / 4) << size_bytes;
    ASSERT_EQ(pool.reuse(block_bytes + 1), nullptr);
    std::byte* const block = pool.reuse(block_bytes);
    ASSERT_NE(block, nullptr);
    pool.give_back(block, block_bytes);
    pool.verify();
  }
}

// Each slot holds a buffer or a view. Every byte of a buffer is its number, which no other has.
constexpr std::size_t kBufferSlots = 6;
constexpr std::size_t kModelLimitBytes = 4000;

struct BufferModel {
  struct Held {
    int number = 0;
    std::size_t owned_bytes = 0;
    std::size_t visible_bytes = 0;
  };
  std::size_t live_bytes() const {
    std::map<int, std::size_t> owners;
    for (const Held& held : slots) owners[held.number] = held.owned_bytes;
    std::size_t sum = 0;
    for (const auto& [number, size_bytes] : owners) sum += size_bytes;
    return sum;
  }
  std::array<Held, kBufferSlots> slots;
  int made = 0;
};

struct Buffers : DirectVm {
  Buffers() : DirectVm(kModelLimitBytes) {}
  void check(const BufferModel& model) {
    for (std::size_t i = 0; i < kBufferSlots; ++i) {
      if (slots[i] == kNull) continue;
      RC_ASSERT(open(slots[i]).bytes().size() == model.slots[i].visible_bytes);
      RC_ASSERT(holds_only(open(slots[i]).bytes(), model.slots[i].number));
    }
  }
  RootBlock slots{*runtime, kBufferSlots};
};

struct BufferCommand : rc::state::Command<BufferModel, Buffers> {
  std::size_t slot = *rc::gen::inRange<std::size_t>(0, kBufferSlots);
};

struct AllocateBuffer : BufferCommand {
  bool fits(const BufferModel& model) const { return model.live_bytes() + size_bytes <= kModelLimitBytes; }
  void apply(BufferModel& model) const override {
    if (fits(model)) model.slots[slot] = {++model.made, size_bytes, size_bytes};
  }
  void run(const BufferModel& model, Buffers& vm) const override {
    const Result<Ref> made = allocate_direct(vm.thread, static_cast<std::int32_t>(size_bytes));
    RC_ASSERT(made.ok() == fits(model));
    if (made.ok()) {
      RC_ASSERT(holds_only(vm.open(made.value()).bytes(), 0));
      std::ranges::fill(vm.open(made.value()).bytes(), static_cast<std::byte>(model.made + 1));
      vm.slots[slot] = made.value();
    }
    vm.check(nextState(model));
  }
  std::size_t size_bytes = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, 1500));
};

struct SliceBuffer : BufferCommand {
  void checkPreconditions(const BufferModel& model) const override { RC_PRE(model.slots[source].number != 0); }
  void apply(BufferModel& model) const override {
    model.slots[slot] = model.slots[source];
    model.slots[slot].visible_bytes /= 2;
  }
  void run(const BufferModel& model, Buffers& vm) const override {
    const auto half = static_cast<std::int32_t>(model.slots[source].visible_bytes / 2);
    vm.slots[slot] = slice(vm.thread, vm.slots[source], half, half).value();
    vm.check(nextState(model));
  }
  std::size_t source = *rc::gen::inRange<std::size_t>(0, kBufferSlots);
};

struct CollectBuffers : BufferCommand {
  void run(const BufferModel& model, Buffers& vm) const override {
    vm.thread.collect(slot == 0 ? CollectionKind::kFull : CollectionKind::kYoung);
    RC_ASSERT(vm.used_bytes() >= model.live_bytes());
    if (slot == 0) RC_ASSERT(vm.used_bytes() == model.live_bytes());
    vm.check(model);
  }
};

RC_GTEST_PROP(DirectMemory, ChargesAndKeepsExactlyWhatIsReachable, ()) {
  Buffers vm;
  rc::state::check(BufferModel(), vm, rc::state::gen::execOneOfWithArgs<AllocateBuffer, SliceBuffer, CollectBuffers>());
}

}  // namespace
}  // namespace jmem
