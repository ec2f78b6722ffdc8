// What a heap dump says about where the memory went. "Live" means strongly reachable.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stress/heap_dump/heap_graph.hpp"
#include "stress/heap_dump/strong_paths.hpp"

namespace jmemcheck::heap_dump {

struct Amount {
  std::uint64_t objects = 0;
  std::uint64_t bytes = 0;

  void add(std::uint64_t object_bytes) {
    ++objects;
    bytes += object_bytes;
  }
};

struct ClassAmount {
  std::string class_name;
  Amount amount;
  std::uint64_t retained_bytes = 0;  // in the histogram: by its instances, none of it counted twice
};

// An object near the top of the dominator tree. No holder dominates another.
struct Holder {
  std::string object;
  std::uint64_t id = 0;
  std::string held_by;                    // a static field if one refers to it, and otherwise the last step of its path
  std::vector<std::string> also_held_by;  // some of the other static fields and roots that refer to it
  Amount retained;
  std::vector<ClassAmount> contents;  // the largest classes in what it retains
  Path path;                          // to it, and on to the object where what it retains fans out
};

// A few holders that reach the same data, so that together they retain what none does alone.
struct Sharing {
  struct Member {
    std::string held_by;
    std::string object;
    std::uint64_t retained_bytes = 0;  // by it alone
  };

  std::vector<Member> members;
  std::uint64_t retained_bytes = 0;  // by all together
  std::uint64_t shared_bytes = 0;    // the part of that which no member retains alone
  Path path;                         // to where the first member fans out
};

struct LoaderSummary {
  std::uint64_t loaders = 0;  // live ones that have defined a class, less those that reflection makes
  std::uint64_t classes = 0;  // defined by them, arrays left out
  ClassAmount commonest;      // the class of most of them
  std::string most_defined_class;
  std::uint64_t most_definitions = 0;
  std::uint64_t most_classes_in_one_loader = 0;
  Path path;  // to a loader that stands for the many loaders, or else to the one with most classes
};

struct DirectSummary {
  Amount buffers;  // the bytes are their capacity, which lies outside the heap
  Amount live_buffers;
  std::optional<Holder> holder;  // of most of the capacity
  std::uint64_t held_bytes = 0;
};

struct Diagnosis {
  enum class Kind { one_holder, shared_holders, spread_out, many_classes, direct_buffers };

  Kind kind;
  std::string summary;
  std::vector<std::string> evidence;
  std::string advice;
  Path path;
};

struct Analysis {
  layout::VmLayout vm;
  bool vm_fits_addresses = false;
  Amount all;
  Amount live;
  std::uint64_t class_count = 0;
  std::uint64_t missing_objects = 0;
  std::vector<ClassAmount> histogram;       // all objects, by falling shallow size
  std::vector<Holder> holders;              // by falling retained size
  std::vector<ClassAmount> other_contents;  // the largest classes in the rest of the live heap
  ClassAmount largest_class;                // the class object that retains most
  std::optional<Sharing> sharing;           // of most of the heap; within the first holder, if that retains most of it
  LoaderSummary loaders;
  DirectSummary direct;
  std::vector<Diagnosis> diagnoses;  // at least one, the likeliest first

  bool has_main_holder() const { return !holders.empty() && holders.front().retained.bytes > live.bytes / 2; }
};

Analysis analyse(const HeapGraph& graph);

}  // namespace jmemcheck::heap_dump
