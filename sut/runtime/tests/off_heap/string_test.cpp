#include <map>
#include <set>
#include <thread>

#include "../test_vm.hpp"
#include "jmem/class_file/modified_utf8.hpp"

// RapidCheck's adapter needs GoogleTest's header first.
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

namespace jmem {
namespace {

Ref numbered(Thread& thread, int number) { return new_latin1_string(thread, std::to_string(number)).value(); }

TEST(Strings, AreWideOnlyWhereTheyMustBe) {
  TestVm vm;
  const Local narrow(vm.thread, new_string(vm.thread, u"a\xFF").value());
  const Local wide(vm.thread, new_string(vm.thread, u"\xFF61").value());
  EXPECT_EQ(StringView(vm.thread, narrow).bytes(), StringView(vm.thread, wide).bytes());
  EXPECT_NE(intern(vm.thread, narrow), intern(vm.thread, wide));
  EXPECT_EQ(intern(vm.thread, new_latin1_string(vm.thread, "a\xFF").value()), narrow.get());
  EXPECT_EQ(StringView(vm.thread, concatenate(vm.thread, narrow, wide).value()).to_utf16(), u"a\xFF\xFF61");
  EXPECT_EQ(string_hash(vm.thread, narrow), 31 * 'a' + 0xFF);
  EXPECT_EQ(string_hash(vm.thread, wide), 0xFF61);
  EXPECT_TRUE(is_string(vm.thread, wide));
  EXPECT_FALSE(is_string(vm.thread, vm.new_node(1)));
}

TEST(Strings, DoubleUntilTheHeapRefuses) {
  TestVm vm;
  Local text(vm.thread, new_latin1_string(vm.thread, "x").value());
  Result<Ref> doubled = text.get();
  for (; doubled.ok(); doubled = concatenate(vm.thread, text, text)) text = doubled.value();
  EXPECT_EQ(doubled.error(), Error::kHeapSpace);
  EXPECT_EQ(StringView(vm.thread, text).bytes(), std::string(kMiB / 2, 'x'));
}

TEST(Strings, AreOneObjectForEqualLiteralsWhileAClassHoldsThem) {
  TestVm vm;
  ConstantPoolBuilder pool;
  const std::uint16_t index = pool.string("\xC0\x80\xE2\x82\xAC");
  const auto load_literal = [&](Local& loader_object) {
    ClassLoader* const loader = new_loader(vm.thread).value();
    loader_object = loader->object();
    const auto holder = define_class(vm.thread, {.name = "Holder", .loader = loader, .constants = pool.constants()});
    return RuntimePool(*holder.value()).resolve_string(vm.thread, index).value();
  };
  Local first(vm.thread);
  Local second(vm.thread);
  const std::int32_t hash = vm.thread.identity_hash(load_literal(first));
  vm.collect_young();
  vm.collect_full();
  const Ref again = load_literal(second);
  EXPECT_EQ(vm.thread.identity_hash(again), hash);
  EXPECT_EQ(StringView(vm.thread, again).to_utf16(), (std::u16string{0, 0x20AC}));
  EXPECT_EQ(to_modified_utf8(std::u16string{0, 0x20AC, 'a'}),
            "\xC0\x80\xE2\x82\xAC"
            "a");
  first = kNull;
  second = kNull;
  vm.collect_full();
  EXPECT_EQ(interned_count(vm.thread), 0U);
}

TEST(InternTable, GivesRacingThreadsTheSameStrings) {
  constexpr int kStrings = 3000;
  constexpr std::size_t kThreads = 3;
  TestVm vm({.max_heap_bytes = 4 * kMiB, .young_bytes = 64 * kKiB, .verify_after_collection = true});
  RootBlock results(*vm.runtime, kThreads * kStrings);
  {
    const SafeRegion waiting(vm.thread);
    std::array<std::jthread, kThreads> threads;
    for (std::size_t t = 0; t < kThreads; ++t) {
      threads[t] = std::jthread([&, t] {
        Thread thread(*vm.runtime);
        for (int i = 0; i < kStrings; ++i) results[t * kStrings + i] = intern(thread, numbered(thread, i));
      });
    }
  }
  for (std::size_t i = 0; i < kThreads * kStrings; ++i) ASSERT_EQ(results[i], results[i % kStrings]);
  EXPECT_EQ(interned_count(vm.thread), kStrings);
}

// The number whose interned string each slot holds.
constexpr std::size_t kStringSlots = 200;
using InternModel = std::map<std::size_t, int>;

struct Interned : TestVm {
  RootBlock slots{*runtime, kStringSlots};
};
using InternCommand = rc::state::Command<InternModel, Interned>;

struct InternRun : InternCommand {
  void apply(InternModel& model) const override {
    for (int i = 0; i < count; ++i) model[(slot + i) % kStringSlots] = number + i;
  }
  void run(const InternModel& model, Interned& vm) const override {
    for (int i = 0; i < count; ++i) {
      vm.slots[(slot + i) % kStringSlots] = intern(vm.thread, numbered(vm.thread, number + i));
    }
    std::map<int, Ref> first_seen;
    for (const auto& [holder, held] : nextState(model)) {
      RC_ASSERT(StringView(vm.thread, vm.slots[holder]).bytes() == std::to_string(held));
      RC_ASSERT(first_seen.emplace(held, vm.slots[holder]).first->second == vm.slots[holder]);
    }
  }
  std::size_t slot = *rc::gen::inRange<std::size_t>(0, kStringSlots);
  int number = *rc::gen::inRange(0, 300);
  int count = *rc::gen::inRange(1, 150);
};

struct CollectStrings : InternCommand {
  void run(const InternModel& model, Interned& vm) const override {
    vm.thread.collect(is_full ? CollectionKind::kFull : CollectionKind::kYoung);
    std::set<int> live;
    for (const auto& [holder, held] : model) live.insert(held);
    RC_ASSERT(interned_count(vm.thread) >= live.size());
    if (is_full) RC_ASSERT(interned_count(vm.thread) == live.size());
  }
  bool is_full = *rc::gen::element(true, false, false, false);
};

RC_GTEST_PROP(InternTable, HoldsOneOfEachReachableString, ()) {
  Interned vm;
  rc::state::check(InternModel(), vm, rc::state::gen::execOneOfWithArgs<InternRun, CollectStrings>());
}

}  // namespace
}  // namespace jmem
