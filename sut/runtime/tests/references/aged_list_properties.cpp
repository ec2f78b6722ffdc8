// The list of tracked objects against two plain sets, under random commands.
#include <gtest/gtest.h>

// RapidCheck's adapter needs GoogleTest's header first.
#include <rapidcheck/gtest.h>
#include <rapidcheck/state.h>

#include <set>

#include "jmem/references/aged_list.hpp"

namespace jmem {
namespace {

struct Ages {
  std::set<int> young;
  std::set<int> old;
  int added = 0;
};
using List = AgedList<int>;
using ListCommand = rc::state::Command<Ages, List>;

void assert_same(const Ages& ages, List& list) {
  const std::span<int> young = list.affected_by(CollectionKind::kYoung);
  RC_ASSERT(std::ranges::is_permutation(young, ages.young));
  RC_ASSERT(std::ranges::is_permutation(list.old(), ages.old));
  list.verify();
}

struct AddEntry : ListCommand {
  void apply(Ages& ages) const override { ages.young.insert(ages.added++); }
  void run(const Ages& ages, List& list) const override {
    list.add(ages.added);
    assert_same(nextState(ages), list);
  }
};

// Which entry goes is open, so it is added again.
struct TakeAndAdd : ListCommand {
  void checkPreconditions(const Ages& ages) const override { RC_PRE(!ages.young.empty() || ages.old.size() == 1U); }
  void apply(Ages& ages) const override {
    if (ages.young.empty()) ages.young.swap(ages.old);
  }
  void run(const Ages& ages, List& list) const override {
    list.add(list.take().value_or(-1));
    assert_same(nextState(ages), list);
  }
};

struct Sift : ListCommand {
  EntryFate fate_of(int entry) const { return fates[entry % fates.size()]; }
  void apply(Ages& ages) const override {
    std::set<int> affected = std::exchange(ages.young, {});
    if (kind == CollectionKind::kFull) affected.merge(ages.old);
    for (const int entry : affected) {
      if (fate_of(entry) != EntryFate::kDropped)
        (fate_of(entry) == EntryFate::kOld ? ages.old : ages.young).insert(entry);
    }
  }
  void run(const Ages& ages, List& list) const override {
    list.sift(kind, [&](int entry) { return fate_of(entry); });
    assert_same(nextState(ages), list);
  }

  CollectionKind kind = *rc::gen::element(CollectionKind::kYoung, CollectionKind::kFull);
  std::vector<EntryFate> fates = *rc::gen::container<std::vector<EntryFate>>(
      7, rc::gen::element(EntryFate::kDropped, EntryFate::kYoung, EntryFate::kOld));
};

RC_GTEST_PROP(AgedList, FilesEachEntryAsItWasTold, ()) {
  List list;
  rc::state::check(Ages{}, list, rc::state::gen::execOneOfWithArgs<AddEntry, AddEntry, AddEntry, TakeAndAdd, Sift>());
}

}  // namespace
}  // namespace jmem
