// What the model knows of threads and monitors. A fork has a State of its own, and so one of these.
#pragma once

#include <map>
#include <vector>

#include "model/oracle/state/state.hpp"

namespace jmemcheck::model {

struct ThreadArea final : AreaState {
  // An entry of a monitor whose `synchronized` has not ended.
  struct Entry {
    ObjectId object;
    int thread;
    // Its monitor was released meanwhile, by a wait.
    bool released = false;
  };

  struct Chain {
    std::int64_t links = 0;
    Footprint footprint;
    // Whether the last link came by compare-and-set, and how many collections were known by then.
    bool pushed_atomically = false;
    std::uint32_t collections = 0;
  };

  void add_roots(std::vector<ObjectId>& roots) const override {
    for (const Entry& entry : entries) {
      roots.push_back(entry.object);
    }
  }

  // Threads that allocate beside this one may take any part of the heap at any moment, so while there are some, the
  // heap is never known to have room.
  Footprint heap_footprint() const override {
    const bool has_rivals = companies > native_companies || has_forks();
    return chain.footprint + Footprint{0, has_rivals ? Footprint::ceiling_bytes : native_company_bytes};
  }

  bool has_forks() const { return forks != nullptr && !forks->empty(); }
  bool has_company() const { return companies > 0 || has_forks(); }

  // The enclosing operations, `concurrently` aside, that have other threads running.
  int companies = 0;
  // Those of them whose threads only make native calls, and the most that these hold.
  int native_companies = 0;
  std::int64_t native_company_bytes = 0;
  // Those that the nearest `concurrently` has started. Null outside one.
  std::vector<const Operation*>* forks = nullptr;
  // Whether one of the threads beside this one makes a descent.
  bool has_rival_descent = false;

  // How many `on_thread` enclose the current operation, which tells their threads apart.
  int thread = 0;
  // Counts of what has ended: bodies of `on_thread`, descents, and such bodies with a descent.
  std::uint64_t threads_ended = 0;
  std::uint64_t descents = 0;
  std::uint64_t threads_that_descended = 0;

  // The stack size of the last thread that was started for its own sake. Earlier ones say less, because the system may
  // keep a stack of another size for reuse.
  std::optional<std::int64_t> granted_stack;
  // By stack size, how many threads were alive when one more was refused.
  std::map<std::int64_t, std::int64_t> most_at_once;

  std::vector<Entry> entries;
  Chain chain;
};

}  // namespace jmemcheck::model
