// op::Escape and op::DiscardArray. The runtime has no compiler, so from its second call on, the method of an escape is
// what one would make of it: the object's cells are locals, and it is materialised only where it escapes.

#include "jmem/stack/removed_objects.hpp"
#include "sut/targets/in_process/inspector.hpp"
#include "sut/targets/native/frames.hpp"

namespace jmemcheck::native {
namespace {

using jmem::Completion;
using jmem::Error;
using jmem::Value;

// A method of a try block, a handler and a finally block.
class Attempts {
 public:
  // Gives the method's result or its error. `is_edge` tells the last call from those before.
  using TryBlock = std::function<Completion(jmem::JvmStack&, jmem::Frame&, bool is_edge)>;

  Attempts(NativeMachine& machine, std::size_t max_locals, TryBlock try_block)
      : machine_(machine), try_block_(std::move(try_block)) {
    method_.max_locals = static_cast<std::uint16_t>(max_locals);
    method_.body = [this](jmem::JvmStack& stack, jmem::Frame& frame) { return step(stack, frame); };
  }

  // Leaves the second record open.
  Error warm_then_try_edge(Count rounds, Body body) {
    finish(machine_, call(rounds.value));
    machine_.run(body);
    is_edge_ = true;
    return call(1);
  }

 private:
  enum Pc : jmem::Pc { in_try, in_catch, in_finally };

  Error call(std::int64_t rounds) {
    tries_ = catches_ = finallys_ = 0;
    Word sum = 0;
    Error error = Error::kNone;
    for (std::int64_t round = 0; round < rounds && error == Error::kNone; ++round) {
      const Completion end = invoke(machine_, method_);
      error = end.error;
      sum += end.ok() ? end.value.bits : 0;
      machine_.out.heartbeat();
    }
    for (const Word value : {tries_, catches_, finallys_, sum}) {
      machine_.out.value(value);
    }
    return error;
  }

  Completion step(jmem::JvmStack& stack, jmem::Frame& frame) {
    if (stack.pc() != in_try) {
      ++(stack.pc() == in_catch ? catches_ : finallys_);
      return Completion::raising(frame.caught());
    }
    ++tries_;
    const Completion end = try_block_(stack, frame, is_edge_);
    finallys_ += end.ok() ? 1 : 0;
    return end;
  }

  NativeMachine& machine_;
  TryBlock try_block_;
  jmem::Method method_{.name = "attempt",
                       .max_stack = 1,
                       .max_monitors = 1,
                       .handlers = {{in_try, in_catch, in_catch}, {in_try, in_finally, in_finally}}};
  bool is_edge_ = false;
  Word tries_ = 0;
  Word catches_ = 0;
  Word finallys_ = 0;
};

Completion returning_long(Word result) { return Completion::returning(Value::of(static_cast<std::int64_t>(result))); }

class Escaper {
 public:
  Escaper(const op::Escape& op, NativeMachine& machine) : op_(op), machine_(machine) {
    const Type type = op.type.type();
    removed_ = {&machine.memory.runtime_class(type), static_cast<std::int32_t>(op.length.value)};
    removed_.is_locked = op.locked.value == 1;
    for (int index = 0; type.is_array() && type.dimensions() == 1 && index < op.length.value; ++index) {
      if (op::Escape::writes(index)) {
        add_cell(index, type.base(), index);
      }
    }
    if (!type.is_array()) {
      int position = 0;
      in_process::for_each_field(machine.trace, type.class_index(), [&](FieldId field, Kind kind) {
        if (op.writes(field)) {
          add_cell(position, kind, field.position);
        }
        ++position;
      });
    }
  }

  // Two slots for each cell.
  std::size_t max_locals() const { return 2 * cells_.size(); }
  jmem::Ref escaped() const { return escaped_; }

  Completion try_block(jmem::JvmStack& stack, jmem::Frame& frame, bool is_edge) {
    const bool is_optimised = std::exchange(has_run_, true);
    const Completion end = is_optimised ? with_locals(stack, frame, is_edge) : with_object(stack);
    const Error error =
        end.ok() && removed_.is_locked && escaped_ != jmem::kNull ? stack.exit_monitor(escaped_) : end.error;
    if (!is_edge) {
      escaped_ = jmem::kNull;
    }
    return error == Error::kNone ? end : Completion::raising(error);
  }

 private:
  struct Cell {
    Kind kind;
    Word bits;
  };

  void add_cell(int position, Kind kind, int n) {
    removed_.variables.push_back({static_cast<std::uint32_t>(position), static_cast<std::uint16_t>(max_locals())});
    const Word bits = static_cast<Word>(op_.seed.value) * op::Escape::factor(n);
    cells_.push_back({kind, kind == Kind::reference ? 0 : canonical_value(kind, bits)});
  }

  Completion with_locals(jmem::JvmStack& stack, jmem::Frame& frame, bool escapes) {
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      frame.set_local(2 * i, cells_[i].kind == Kind::reference ? Value::of(machine_[op_.slot])
                                                               : Value{cells_[i].bits, jmem::ValueType::kLong});
    }
    if (escapes) {
      const jmem::Result<jmem::Ref> object = jmem::materialise(stack, removed_);
      if (!object.ok()) {
        return Completion::raising(object.error());
      }
      escaped_ = object.value();
    }
    Word sum = 0;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      sum += cells_[i].kind == Kind::reference ? 0 : frame.local(2 * i).bits;
    }
    return returning_long(sum);
  }

  Completion with_object(jmem::JvmStack& stack) {
    jmem::Thread& thread = stack.thread();
    const jmem::Class& type = *removed_.type;
    const auto created = type.is_array() ? thread.new_array(type, removed_.length) : thread.new_instance(type);
    if (!created.ok()) {
      return Completion::raising(created.error());
    }
    escaped_ = created.value();
    if (const Error error = removed_.is_locked ? stack.enter_monitor(escaped_) : Error::kNone; error != Error::kNone) {
      return Completion::raising(error);
    }
    Word sum = 0;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const auto [kind, bits] = cells_[i];
      const std::uint32_t position = removed_.variables[i].position;
      jmem::write_variable(
          thread, escaped_, position,
          kind == Kind::reference ? Value::of(machine_[op_.slot]) : Value{bits, jmem::ValueType::kLong});
      if (kind != Kind::reference) {
        sum += in_process::widen(kind, type.is_array()
                                           ? thread.get_element_bits(escaped_, static_cast<std::int32_t>(position))
                                           : thread.get_bits(escaped_, type.field(position)));
      }
    }
    return returning_long(sum);
  }

  const op::Escape& op_;
  NativeMachine& machine_;
  jmem::RemovedObject removed_;
  std::vector<Cell> cells_;
  jmem::Local escaped_{machine_.memory.thread()};
  bool has_run_ = false;
};

}  // namespace

void execute(const op::Escape& op, Body body, NativeMachine& machine) {
  Escaper escaper(op, machine);
  Attempts attempts(machine, escaper.max_locals(), std::bind_front(&Escaper::try_block, &escaper));
  const Error error = attempts.warm_then_try_edge(op.rounds, body);
  if (error == Error::kNone) {
    hand_back(machine, op.slot, escaper.escaped());
  }
  finish(machine, error);
}

void execute(const op::DiscardArray& op, Body body, NativeMachine& machine) {
  const jmem::Class& type = machine.memory.runtime_class(op.type.type());
  Attempts attempts(machine, 0, [&](jmem::JvmStack& stack, jmem::Frame& /*frame*/, bool is_edge) {
    const auto length = is_edge ? static_cast<std::int32_t>(op.length.value) : op::DiscardArray::ordinary_length;
    const jmem::Result<jmem::Ref> array = stack.thread().new_array(type, length);
    return array.ok() ? returning_long(stack.thread().length(array.value())) : Completion::raising(array.error());
  });
  finish(machine, attempts.warm_then_try_edge(op.rounds, body));
}

}  // namespace jmemcheck::native
