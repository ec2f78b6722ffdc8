#include "sut/targets/jvm/driver/trials.hpp"

#include "model/contract/operations/arrays.hpp"
#include "model/contract/operations/classes.hpp"
#include "model/contract/operations/control.hpp"
#include "model/contract/operations/direct.hpp"
#include "model/contract/operations/escapes.hpp"
#include "model/contract/operations/finalisation.hpp"
#include "model/contract/operations/frames.hpp"
#include "model/contract/operations/heap.hpp"
#include "model/contract/operations/measures.hpp"
#include "model/contract/operations/metadata.hpp"
#include "model/contract/operations/monitors.hpp"
#include "model/contract/operations/objects.hpp"
#include "model/contract/operations/references.hpp"
#include "model/contract/operations/strings.hpp"
#include "sut/targets/jvm/driver/script_trials.hpp"

namespace jmemcheck::jvm {
namespace {

constexpr Slot s0{0};
constexpr Slot s1{1};
constexpr Type plain = Type::of_class(0);
constexpr Type cloneable = Type::of_class(1);
constexpr FieldId number_field{0, 0};
constexpr FieldId link{0, 1};

template <class... Ops>
void add(Trace& trace, const Ops&... operations) {
  (trace.operations.push_back(Operation::of(operations)), ...);
}

template <class Op, class... Ops>
void add_with_body(Trace& trace, const Op& operation, const Ops&... body) {
  add(trace, operation);
  trace.operations.back().body_size = sizeof...(body);
  add(trace, body...);
}

template <class Visit>
void for_each_kind(Visit visit) {
  for (int kind = 0; kind < kind_count; ++kind) {
    visit(static_cast<Kind>(kind));
  }
}

// The two collections are left out. They would cost each process milliseconds, and end `ok` whatever they meet.
void try_objects(Trace& trace) {
  add(trace, op::New{s0, cloneable}, op::PutField{s0, number_field, {1}}, op::GetField{s0, number_field},
      op::PutFieldRef{s0, link, s0}, op::GetFieldRef{s1, s0, link}, op::GrowList{s0, link, {2}},
      op::Follow{s1, s0, link, {2}}, op::Inspect{s0, {4}}, op::Churn{cloneable, {0}, {32}});
  for_each_kind([&](Kind kind) {
    add(trace, op::NewArray{s0, Type::array_of(kind), {2}}, op::Inspect{s0, {1}}, op::ArrayCopy{s0, {0}, s0, {1}, {1}},
        op::Churn{Type::array_of(kind), {2}, {1}});
  });
  add(trace, op::Populate{s0, {0}, {1}, plain}, op::GetElementRef{s1, s0, {0}}, op::PutElementRef{s0, {1}, s1},
      op::NewArray{s0, Type::array_of(Kind::integer), {2}}, op::PutElement{s0, Kind::integer, {0}, {1}},
      op::FillArray{s0, Kind::integer, {0}, {2}, {1}}, op::GetElement{s0, Kind::integer, {0}},
      op::NewArray{s0, object_array, {-1}}, op::Move{s1, s0}, op::Drop{s0}, op::Repeat{{1}});
}

void try_multi_arrays(Trace& trace) { add(trace, op::NewMultiArray{s0, Type::array_of(Kind::integer, 2), {1}, {1}}); }

void try_cloning(Trace& trace) {
  add(trace, op::New{s0, cloneable}, op::Clone{s1, s0}, op::New{s0, plain}, op::Clone{s1, s0});
  for_each_kind([&](Kind kind) { add(trace, op::NewArray{s0, Type::array_of(kind), {1}}, op::Clone{s1, s0}); });
}

void try_identity_hashes(Trace& trace) { add(trace, op::New{s0, plain}, op::IdentityHash{s0}); }

void try_direct_memory(Trace& trace) {
  add(trace, op::AllocateDirect{s0, {9}}, op::FillBuffer{s0, {0}, {9}, {1}}, op::PutBufferInt{s0, {0}, {1}},
      op::SliceBuffer{s1, s0, {0}, {1}}, op::ReadBuffer{s0}, op::ChurnDirect{{1}, {1}}, op::FillDirect{{1}, {1}, {1}},
      op::ReleaseDirect{}, op::AllocateDirect{s0, {-1}});
}

void try_strings(Trace& trace) {
  constexpr op::SerialLength length{op::SerialLength::info.min};
  add(trace, op::NewString{s0, {op::Text::utf16}, {0}, {2}}, op::LoadLiteral{s1, {0}, {op::Text::latin1}, {0}, {2}},
      op::ReloadLiteral{s1, {0}}, op::Concatenate{s0, s1, s0}, op::Intern{s0, s0}, op::ReadString{s0},
      op::FloodInterned{length, {1}, {1}}, op::ReinternFlood{}, op::ReleaseFlood{});
}

void try_interning_races(Trace& trace) { add(trace, op::RaceToIntern{{1}, {1}}); }

void try_ballast(Trace& trace) { add(trace, op::FillHeap{{1}, {2}}, op::ReleaseBallast{}); }

void try_heap_usage(Trace& trace) { add(trace, op::ReadHeapUsage{}); }

void try_measuring(Trace& trace) { add(trace, op::Measure{cloneable, {0}}); }

// The recursion's frames are so large that it overflows at once.
void try_frames(Trace& trace) {
  add(trace, op::New{s0, plain}, op::Call{s0, {2}, {8}, {2}, {8}, {0}},
      op::Recurse{{int_max}, {60'000}, {0}, {op::Recurse::synchronized_method}, {0}, {int_max}},
      op::Escape{s0, plain, {0}, {0}, {2}, {0}}, op::DiscardArray{object_array, {-1}, {0}});
}

void try_native_frames(Trace& trace) {
  add(trace, op::CallNative{s0, {0}}, op::Recurse{{2}, {0}, {1}, {op::Recurse::unlocked}, {0}, {0}});
}

void try_stack_traces(Trace& trace) {
  add(trace, op::Call{s0, {1}, {0}, {0}, {0}, {0}}, op::StackTrace{});
  trace.operations.front().body_size = 1;
}

template <Strength Which>
void use_reference(Trace& trace) {
  add(trace, op::New{s0, plain}, op::NewReference<Which>{s1, s0, {1}}, op::GetReferent{s0, s1},
      op::EnqueueReference{s1}, op::AwaitReference{s1}, op::ClearReference{s1}, op::PollQueue{s1, {1}});
}

void try_references(Trace& trace) {
  use_reference<Strength::weak>(trace);
  add(trace, op::AbandonWeakly{{0}, {0}, {0}});
}

void try_soft_references(Trace& trace) {
  use_reference<Strength::soft>(trace);
  add(trace, op::GrowSoftCache{{1}, {2}}, op::ReleaseSoftCache{});
}

void try_phantoms(Trace& trace) { use_reference<Strength::phantom>(trace); }

void try_fence(Trace& trace) { add(trace, op::FenceInHotCode{{0}}); }

void try_finalisation(Trace& trace) {
  add(trace, op::Drop{s0}, op::NewFinalisable{s1, s0, {1}, {1}}, op::GetPayload{s1, s1}, op::AwaitFinalisers{},
      op::TakeResurrected{s1});
}

// The races stop short of what would cost each process milliseconds.
void try_threads(Trace& trace) {
  add_with_body(trace, op::OnThread{{mib}});
  add_with_body(trace, op::Concurrently{}, op::Fork{s0, s0});
  add_with_body(trace, op::WithCompany{{1}, {1}, {1}});
  add_with_body(trace, op::Descend{{0}, {1}});
  add(trace, op::RaceFinalFields{{1}, {0}}, op::RaceFinalFields{{0}, {1}}, op::HoldThreads{{1}, {0}},
      op::CycleThreads{{1}, {0}}, op::DescendToOverflow{{0}});
}

void try_loading_company(Trace& trace) { add(trace, op::WithLoadingCompany{{1}, {1}, {1}}); }

void try_interning_company(Trace& trace) { add(trace, op::WithInterningCompany{{1}, {1}, {1}}); }

void try_native_company(Trace& trace) { add(trace, op::WithNativeCompany{{1}, {1}, {1}}); }

void try_monitors(Trace& trace) {
  add(trace, op::New{s0, plain}, op::Wait{s0});
  add_with_body(trace, op::Synchronized{s0, {1}}, op::Notify{s0});
}

void try_atomics(Trace& trace) { add(trace, op::PushAtomically{{1}, {1}}, op::DrainChain{}); }

void try_locked_updates(Trace& trace) { add(trace, op::PushLocked{{1}, {1}}, op::DrainChain{}); }

// Leaves no ballast, because releasing that would cost each process a collection.
void try_class_loading(Trace& trace) {
  add(trace, op::NewLoader{s0, s0}, op::DefineDamaged{s0, {0}, {op::DefineDamaged::trailing_byte}, {0}},
      op::DefineClass{s1, s0, {0}, {0}}, op::DefineClass{s1, s0, {0}, {0}}, op::WatchClass{{0}, s1}, op::IsLoaded{{0}},
      op::GetStatic{s1, Kind::single}, op::PutStatic{s1, Kind::single, {0}}, op::GetStatic{s1, Kind::double_},
      op::PutStatic{s1, Kind::double_, {0}}, op::LoadConstant{s1, Kind::integer}, op::PutStaticRef{s1, s0},
      op::GetStaticRef{s0, s1}, op::Resolve{s0, s1, {0}, {0}}, op::NewOfClass{s0, s1, {1}}, op::InstanceOf{s0, s1},
      op::ClassOf{s1, s0}, op::LoaderOf{s0, s0}, op::FillMetadata{{0}, {0}, {0}, {1}}, op::ReleaseMetadata{},
      op::ChurnLoaders{{1}, {0}}, op::RejectDefinitions{{1}, {0}, {op::RejectDefinitions::superclass_missing}});
}

}  // namespace

std::vector<Trace> trials() {
  std::vector<Trace> all;
  // Each needs at most one capability that no earlier one does, which is the one that its failure takes away.
  for (const auto write :
       {try_objects,         try_multi_arrays,    try_cloning,           try_identity_hashes, try_class_loading,
        try_ballast,         try_direct_memory,   try_strings,           try_frames,          try_threads,
        try_interning_races, try_native_frames,   try_stack_traces,      try_references,      try_soft_references,
        try_phantoms,        try_fence,           try_finalisation,      try_initialisation,  try_default_methods,
        try_serialisation,   try_monitors,        try_atomics,           try_locked_updates,  try_heap_usage,
        try_measuring,       try_loading_company, try_interning_company, try_native_company}) {
    Trace& trace = all.emplace_back();
    trace.classes = {{.fields = {Kind::integer, Kind::reference}}, {.superclass = 0, .cloneable = true}};
    write(trace);
  }
  return all;
}

}  // namespace jmemcheck::jvm
