// The parts of a runtime, each built from those above it. Embedders do not need this header.
#pragma once

#include <atomic>
#include <utility>

#include "jmem/classes/class_table.hpp"
#include "jmem/classes/library_class.hpp"
#include "jmem/direct/direct_memory.hpp"
#include "jmem/gc/collector.hpp"
#include "jmem/gc/root_set.hpp"
#include "jmem/heap/address_map.hpp"
#include "jmem/heap/heap.hpp"
#include "jmem/lifecycle/initialization_lock.hpp"
#include "jmem/monitors/monitor_table.hpp"
#include "jmem/runtime/config.hpp"
#include "jmem/strings/intern_table.hpp"
#include "jmem/support/virtual_memory.hpp"
#include "jmem/threads/safepoint.hpp"
#include "jmem/threads/stack_budget.hpp"

namespace jmem {

struct RuntimeParts {
  RuntimeParts(const Config& resolved, const AddressMap& map, VirtualMemory reservation)
      : config(resolved),
        heap(config, map, std::move(reservation)),
        classes(config, heap.table<Layout>(map.layouts)),
        roots(safepoint),
        collector(config, heap, classes, safepoint, roots) {
    roots.add(classes.participant());
  }

  const Config config;
  Heap heap;
  ClassTable classes;
  Safepoint safepoint;
  RootSet roots;
  Collector collector;
  LibraryClass string_class;
  InternTable interned{config};
  LibraryClass buffer_class;
  DirectMemory direct_memory{config};
  std::atomic<bool> has_been_exhausted = false;
  MonitorTable monitors;
  InitializationLock initialization;
  StackBudget stack_budget{config.max_thread_stacks_bytes};
};

}  // namespace jmem
