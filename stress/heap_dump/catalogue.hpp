// The first pass over a dump: everything but the contents of objects. A dump may describe a class after its instances,
// so those can be understood only once this pass is over.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/hprof/hprof_scanner.hpp"
#include "stress/heap_dump/heap_graph.hpp"
#include "stress/heap_dump/id_index.hpp"

namespace jmemcheck::heap_dump {

class Catalogue final : public HprofScanner::Visitor {
 public:
  // The scan fills the graph's ids.
  explicit Catalogue(HeapGraph& graph) : graph_(graph) {}

  void on_string(Id id, std::string_view text) override { strings_[id].modified_utf8 = text; }
  void on_class_name(std::uint32_t class_serial, Id class_id, Id name) override;
  void on_frame(Id frame, Id method_name, std::uint32_t class_serial) override {
    frames_[frame] = {method_name, class_serial};
  }
  void on_stack(std::uint32_t thread_serial, std::vector<Id>&& frames) override {
    stacks_[thread_serial] = std::move(frames);
  }
  void on_root(const RootRecord& root) override { roots_.push_back(root); }
  void on_class(ClassRecord&& record) override;
  void on_object(const ObjectRecord& record, ByteStream& in) override;

  // Fills the graph's classes and roots, and the class and length of each class object. Reserves its slots.
  void finish(const IdIndex& index);

 private:
  // Each string is converted once, however many classes and fields use it.
  struct String {
    std::string modified_utf8;
    std::string_view as_member_name;
    std::string_view as_class_name;
  };

  struct Frame {
    Id method_name;
    std::uint32_t class_serial;
  };

  void add_node(Id id, std::uint64_t offset_bytes);
  std::string_view member_name(Id string);
  std::string_view class_name(Id string);
  void add_classes(const IdIndex& index);
  void add_class(const ClassRecord& record, ClassIndex superclass, const IdIndex& index);
  void add_roots(const IdIndex& index);

  HeapGraph& graph_;
  std::unordered_map<Id, String> strings_;
  std::unordered_map<Id, Id> name_by_class_;
  std::unordered_map<std::uint32_t, Id> name_by_class_serial_;
  std::unordered_map<Id, Frame> frames_;
  std::unordered_map<std::uint32_t, std::vector<Id>> stacks_;
  std::vector<RootRecord> roots_;
  std::vector<ClassRecord> classes_;
  std::uint64_t likely_slots_ = 0;
};

// The bootstrap class of this name, which is added if the dump does not describe it.
ClassIndex require_bootstrap_class(HeapGraph& graph, const std::string& name);

}  // namespace jmemcheck::heap_dump
