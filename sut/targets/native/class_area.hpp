// What the native handlers of operations/classes.hpp and operations/metadata.hpp share. They define the very class
// files that a JVM gets, and play their bytecode: where that has an instruction, they use its entry in the class's own
// pool.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sut/targets/jvm/classes/loaded_classes.hpp"
#include "sut/targets/native/native_memory.hpp"

namespace jmemcheck::native {

// What a loader of the trace knows beside its dictionary. It finds no class on its own.
struct TraceLoader final : jmem::ClassSource {
  jmem::Result<const jmem::Class*> find_class(jmem::Thread& thread, jmem::ClassLoader& loader,
                                              std::string_view name) override;

  // Shared by all loaders that are related by parents.
  std::shared_ptr<bool> is_spoilt;
  std::array<const jvm::LoadedClassFile*, op::class_name_count> files{};
};

// `parent` is null or a loader of the trace.
jmem::Result<jmem::ClassLoader*> new_trace_loader(jmem::Thread& thread, jmem::ClassLoader* parent);
// Null for any other loader, and for a spoilt one.
TraceLoader* usable(const jmem::ClassLoader* loader);

jmem::Result<const jmem::Class*> offer(jmem::Thread& thread, jmem::ClassLoader& loader, std::string_view file,
                                       std::string_view name = {});
// The file must outlast the loader.
jmem::Result<const jmem::Class*> define_loaded(jmem::Thread& thread, jmem::ClassLoader& loader, std::int64_t name,
                                               const jvm::LoadedClassFile& file);

// The rest take one of L0 to L3.
jmem::Result<jmem::Ref> create(jmem::Thread& thread, const jmem::Class& type, std::int64_t dimensions);
Word constant_of(const jmem::Class& type, Kind kind);
jmem::Result<const jmem::Class*> resolve_name(jmem::Thread& thread, const jmem::Class& type, std::int64_t name);
jmem::Result<Word> use_reference(jmem::Thread& thread, const jmem::Class& type, std::int64_t name, std::int64_t use);

// Weak references to Class objects, and the loaders that `fill_metadata` keeps.
class ClassArea final : public in_process::MachineArea, jmem::CollectionParticipant {
 public:
  explicit ClassArea(NativeMachine& machine);
  ~ClassArea() override;

  std::array<jmem::Ref, op::watch_count> watches{};
  std::array<bool, op::watch_count> is_watching{};
  std::vector<jmem::Ref> ballast;

 private:
  void visit_roots(jmem::SlotVisitor& visitor) override { visitor.visit(ballast); }
  void visit_weak_roots(jmem::SlotVisitor& visitor) override { visitor.visit(watches); }

  jmem::Runtime& runtime_;
};

void add_class_handlers(std::vector<NativeMachine::Handler>& handlers);
void add_metadata_handlers(std::vector<NativeMachine::Handler>& handlers);

}  // namespace jmemcheck::native
