// Executes operations on a memory manager that lives in this process. The files beside this one hold an `execute`
// overload for each operation of the contract header of the same name.
//
// A Memory has a type `Ref`, whose default value is null. A Ref is valid until the next creation or collection; only
// those in roots() last longer. sut/targets/native/native_memory.hpp shows the functions that a Memory needs.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/contract/area_store.hpp"
#include "model/contract/trace.hpp"
#include "sut/targets/in_process/observation_writer.hpp"

namespace jmemcheck::in_process {

// A Memory's roots are the trace's slots and then these.
enum ExtraRoot : int { ballast_root = slot_count, scratch_root, root_count };

// A new object, or the throwable in its place.
template <class Ref>
struct Created {
  bool ok() const { return outcome == Outcome::ok; }

  Ref object{};
  Outcome outcome = Outcome::ok;
  std::string_view message;
};

// What the operations of one memory area keep between them.
struct MachineArea {
  virtual ~MachineArea() = default;
};

template <class Memory>
class Machine {
 public:
  using Ref = typename Memory::Ref;
  using Handler = void (*)(const Operation&, Machine&);

  // `handlers` is indexed by OpCode.
  Machine(const Trace& executed, Memory& managed, ObservationWriter& writer, std::span<const Handler> handlers)
      : trace(executed), memory(managed), out(writer), handlers_(handlers), roots_(managed.roots().data()) {}

  void run(std::span<const Operation> block) {
    for_each_outermost(block, [this](const Operation& operation) { handlers_[operation.code](operation, *this); });
  }

  std::span<const Handler> handlers() const { return handlers_; }

  template <class Area>
  Area& area() {
    return areas_.template get<Area>(*this);
  }

  Ref& operator[](Slot slot) { return roots_[slot.index]; }
  Ref& operator[](ExtraRoot root) { return roots_[root]; }

  ReferenceView view(Ref object) const {
    // Branch-free, and in a type whose minimum every vector unit has, so that many slots are compared at once.
    std::int16_t lowest = slot_count;
    for (std::int16_t slot = 0; slot < slot_count; ++slot) {
      lowest = std::min<std::int16_t>(lowest, roots_[slot] == object ? slot : slot_count);
    }
    const Type type = memory.type_of(object);
    return {type, type.is_array() ? memory.length(object) : 0, lowest == slot_count ? ReferenceView::no_slot : lowest};
  }

  void observe(Ref object) { out.value(object == Ref{} ? 0 : view(object).encode()); }

  // Ends an operation whose result is a reference.
  void yield(Slot to, Ref object) {
    observe(object);
    (*this)[to] = object;
    out.finish();
  }
  void yield(Slot to, const Created<Ref>& created) {
    if (created.ok()) {
      observe(created.object);
      (*this)[to] = created.object;
    }
    finish_allocating(created);
  }

  // Ends an operation during which a collection may have run, with the outcome of its last creation.
  void finish_allocating(const Created<Ref>& last = {}) {
    if (const std::uint64_t count = memory.collections(); count != collections_) {
      collections_ = count;
      out.collected();
    }
    out.finish(last.outcome, last.message);
  }

  // Ends the operation as inapplicable unless the condition holds.
  bool applicable(bool condition) {
    if (!condition) {
      out.finish(Outcome::inapplicable);
    }
    return condition;
  }

  // `length` is ignored for a class.
  Created<Ref> create(Type type, std::int64_t length) {
    return type.is_array() ? memory.new_array(type, static_cast<std::int32_t>(length)) : memory.new_instance(type);
  }

  // Calls `create_one(n)` until it fails or has run `count` times. Observes how many succeeded, and gives the last.
  template <class Create>
  Created<Ref> create_many(std::int64_t count, Create create_one) {
    Created<Ref> last;
    std::int64_t done = 0;
    while (done < count && (last = create_one(done)).ok()) {
      ++done;
      out.heartbeat();
    }
    out.value(done);
    return last;
  }

  const Trace& trace;
  Memory& memory;
  ObservationWriter& out;

 private:
  std::span<const Handler> handlers_;
  Ref* roots_;
  std::uint64_t collections_ = 0;
  AreaStore<MachineArea> areas_;
};

// An operation with a body gets it as the second argument of its `execute`.
template <class Memory, class... Ops>
void add_handlers(std::vector<typename Machine<Memory>::Handler>& handlers, OperationList<Ops...> /*list*/) {
  handlers.resize(operation_table().size());
  ((handlers[code_of<Ops>()] =
        [](const Operation& operation, Machine<Memory>& machine) {
          if constexpr (requires { Ops::has_body; }) {
            execute(operation.as<Ops>(), operation.body(), machine);
          } else {
            execute(operation.as<Ops>(), machine);
          }
        }),
   ...);
}

}  // namespace jmemcheck::in_process
