// The free list and the handle pool, each against a plain model under random commands.
#include <gtest/gtest.h>

// RapidCheck's adapter needs GoogleTest's header first.
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

#include <algorithm>
#include <map>

#include "jmem/heap/free_list.hpp"
#include "jmem/heap/handle_pool.hpp"

namespace jmem {
namespace {

// Which block serves a request is the list's choice, so the system under test keeps the record of free words.
struct ListedWords {
  static constexpr WordRange kWords{1, 4096};

  std::size_t largest_block_words() const {
    std::size_t largest = 0;
    list.for_each_block([&](WordRange block) { largest = std::max(largest, block.size_words()); });
    return largest;
  }

  void compare() const {
    list.verify(kWords);
    std::vector<bool> listed(kWords.end);
    list.for_each_block([&](WordRange block) {
      for (std::size_t word = block.start; word < block.end; ++word) listed[word] = true;
    });
    RC_ASSERT(listed == is_free);
    RC_ASSERT(list.free_words() == static_cast<std::size_t>(std::count(is_free.begin(), is_free.end(), true)));
  }

  Config config;
  std::vector<std::uint64_t> memory = std::vector<std::uint64_t>(kWords.end);
  std::vector<bool> is_free = std::vector<bool>(kWords.end);
  FreeList list{config, reinterpret_cast<std::byte*>(memory.data())};
};
struct NoModel {};
using ListCommand = rc::state::Command<NoModel, ListedWords>;

std::size_t any_size_words() { return *rc::gen::inRange<std::size_t>(1, *rc::gen::element(4, 40, 700)); }

struct FreeWords : ListCommand {
  void run(const NoModel& /*model*/, ListedWords& space) const override {
    WordRange block{start, start};
    while (block.size_words() < size_words && block.end < ListedWords::kWords.end && !space.is_free[block.end]) {
      space.is_free[block.end++] = true;
    }
    space.list.add(block);
    space.compare();
  }

  std::size_t start = *rc::gen::resize(100, rc::gen::inRange(ListedWords::kWords.start, ListedWords::kWords.end));
  std::size_t size_words = any_size_words();
};

struct TakeWords : ListCommand {
  void run(const NoModel& /*model*/, ListedWords& space) const override {
    const WordRange block = space.list.take(size_words);
    RC_ASSERT(!block.empty() || space.largest_block_words() < 2 * size_words);
    RC_ASSERT(block.empty() || block.size_words() == size_words);
    for (std::size_t word = block.start; word < block.end; ++word) {
      RC_ASSERT(static_cast<bool>(space.is_free[word]));
      space.is_free[word] = false;
      space.memory[word] = ~std::uint64_t{0};
    }
    space.compare();
  }

  std::size_t size_words = any_size_words();
};

RC_GTEST_PROP(FreeList, HandsOutEachFreeWordOnceAndLosesNone, ()) {
  ListedWords space;
  rc::state::check(NoModel{}, space, rc::state::gen::execOneOfWithArgs<FreeWords, TakeWords>());
}

constexpr Ref kYoungStart = ref_at(1 << 20);

// The places of the living objects, by the number that each got when it was made.
struct Places {
  std::map<std::size_t, Ref> by_number;
  std::size_t made = 0;
  std::size_t most_alive = 0;
};

struct Pool {
  static constexpr std::size_t kFirstHandle = 1 << 30;
  static constexpr std::size_t kMostSpare = 3;

  void compare(const Places& model) {
    pool.renew(batch, 0);
    pool.verify(kYoungStart);
    RC_ASSERT(pool.size() == model.by_number.size());
    for (const auto& [number, place] : model.by_number) {
      const std::size_t index = word_index(handles.at(number)) - kFirstHandle;
      RC_ASSERT(index < model.most_alive + kMostSpare);
      RC_ASSERT(word_index(entries[index]) == word_index(place));
    }
  }

  std::vector<Ref> entries = std::vector<Ref>(4096);
  HandlePool pool{entries.data(), kFirstHandle};
  HandlePool::Batch batch;
  std::vector<Ref> handles;
};
using PoolCommand = rc::state::Command<Places, Pool>;

struct AddObject : PoolCommand {
  Ref place(const Places& model) const { return ref_at(1 + model.made + (is_young ? word_index(kYoungStart) : 0)); }
  void apply(Places& model) const override {
    model.by_number[model.made] = place(model);
    ++model.made;
    model.most_alive = std::max(model.most_alive, model.by_number.size());
  }
  void run(const Places& model, Pool& pool) const override {
    pool.pool.renew(pool.batch, 1 + spare);
    pool.handles.push_back(pool.pool.add(place(model), pool.batch));
    pool.compare(nextState(model));
  }

  bool is_young = *rc::gen::weightedElement<bool>({{4, true}, {1, false}});
  std::size_t spare = *rc::gen::inRange<std::size_t>(0, Pool::kMostSpare + 1);
};

struct CollectObjects : PoolCommand {
  Ref current(Ref place) const {
    if (!is_full && place < kYoungStart) return place;
    const std::size_t fate = (word_index(place) + salt) % 5;
    if (fate == 0) return kNull;
    const std::size_t moved = word_index(place) % word_index(kYoungStart) + 4096;
    return ref_at(is_full || fate == 1 ? moved : moved + word_index(kYoungStart));
  }
  void apply(Places& model) const override {
    for (auto& [number, place] : model.by_number) place = current(place);
    std::erase_if(model.by_number, [](const auto& entry) { return entry.second == kNull; });
  }
  void run(const Places& model, Pool& pool) const override {
    const auto move = [this](Ref place) { return current(place); };
    is_full ? pool.pool.update_all(move) : pool.pool.update_young(kYoungStart, move);
    pool.compare(nextState(model));
  }

  bool is_full = *rc::gen::arbitrary<bool>();
  std::size_t salt = *rc::gen::inRange<std::size_t>(0, 5);
};

RC_GTEST_PROP(HandlePool, FollowsEveryObjectAndReusesTheHandlesOfDeadOnes, ()) {
  Pool pool;
  rc::state::check(Places{}, pool,
                   rc::state::gen::execOneOfWithArgs<AddObject, AddObject, AddObject, CollectObjects>());
}

}  // namespace
}  // namespace jmem
