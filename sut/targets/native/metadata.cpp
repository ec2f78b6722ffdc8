#include "model/contract/operations/metadata.hpp"

#include <cstring>

#include "sut/targets/native/class_area.hpp"

namespace jmemcheck::native {
namespace {

using Created = NativeMemory::Created;
using jmem::Class;
using jmem::Result;

template <class T>
Created ending_of(const Result<T>& result) {
  return result.ok() ? Created{} : NativeMemory::thrown(result.error());
}

// A new loader that has defined the file, unless that is empty. `holder` gets its object.
Result<jmem::ClassLoader*> loader_with(jmem::Thread& thread, std::string_view file, jmem::Local& holder) {
  const Result<jmem::ClassLoader*> loader = new_trace_loader(thread, nullptr);
  if (!loader.ok()) {
    return loader;
  }
  holder = loader.value()->object();
  const jmem::Error error = file.empty() ? jmem::Error::kNone : offer(thread, *loader.value(), file).error();
  return error == jmem::Error::kNone ? loader : error;
}

// The runtime's other users define classes without collecting, so they must not find dead ones in their way.
void finish_and_unload(NativeMachine& machine, const Created& last) {
  machine.memory.collect_full();
  machine.finish_allocating(last);
}

Created use_once(jmem::Thread& thread, const jvm::LoadedClassFile& file) {
  jmem::Local holder(thread);
  const auto loader = loader_with(thread, {}, holder);
  const Result<const Class*> defined = loader.ok() ? define_loaded(thread, *loader.value(), 0, file) : loader.error();
  if (!defined.ok()) {
    return ending_of(defined);
  }
  const Class& type = *defined.value();
  Result<jmem::Ref> object = class_object(thread, type);
  for (const int dimensions : {2, 0}) {
    object = object.ok() ? create(thread, type, dimensions) : object;
  }
  if (!object.ok()) {
    return ending_of(object);
  }
  jmem::set_static<jmem::Ref>(type.statics().back(), object.value());
  for (int key = 0; key <= op::Resolve::use_count + 1; ++key) {
    const Created used =
        ending_of(use_reference(thread, type, key / op::Resolve::use_count, key % op::Resolve::use_count));
    if (used.outcome == Outcome::out_of_memory) {
      return used;
    }
  }
  return {};
}

// The runtime has no compiler of its own. This one folds a method's steps into a factor and a term, and pads them to
// the size of the bytecode. It gets each method in the second round.
Word call_heated(jmem::ClassTable& table, const jmem::MethodInfo& method, Word value, bool is_hot) {
  const auto interpret = [](Word argument) {
    for (int i = 0; i < op::HeatCode::steps; ++i) {
      argument = op::HeatCode::step(argument);
    }
    return argument;
  };
  std::array<Word, 2> folded{};
  if (const std::byte* const code = jmem::ClassTable::compiled_code(method)) {
    std::memcpy(folded.data(), code, sizeof folded);
    return value * folded[0] + folded[1];
  }
  if (is_hot) {
    folded = {interpret(1) - interpret(0), interpret(0)};
    std::vector<std::byte> code(method.code.size());
    std::memcpy(code.data(), folded.data(), sizeof folded);
    table.install_code(method, code);
  }
  return interpret(value);
}

}  // namespace

void execute(const op::FillMetadata& op, NativeMachine& machine) {
  jmem::Thread& thread = machine.memory.thread();
  std::vector<jmem::Ref>& ballast = machine.area<ClassArea>().ballast;
  jmem::Local holder(thread);
  const auto base = loader_with(thread, jvm::bulk_base_file(op.inherited_methods.value), holder);
  std::string file = jvm::bulk_class_file(op.constants.value);
  Result<jmem::ClassLoader*> loader = base;
  machine.finish_allocating(machine.create_many(op.count.value, [&](std::int64_t n) {
    if (base.ok() && n % op.per_loader.value == 0) {
      loader = new_trace_loader(thread, base.value());
      if (loader.ok()) {
        ballast.push_back(loader.value()->object());
      }
    }
    file.replace(jvm::bulk_serial_offset, jvm::bulk_serial_digits, fmt::format("{:0{}}", n, jvm::bulk_serial_digits));
    return loader.ok() ? ending_of(offer(thread, *loader.value(), file)) : ending_of(loader);
  }));
}

void execute(const op::ReleaseMetadata& /*op*/, NativeMachine& machine) {
  machine.area<ClassArea>().ballast.clear();
  finish_and_unload(machine, {});
}

void execute(const op::ChurnLoaders& op, NativeMachine& machine) {
  const jvm::LoadedClassFile file = jvm::loaded_class_file(0, 0, op.constants.value);
  finish_and_unload(machine, machine.create_many(op.count.value, [&](std::int64_t /*n*/) {
    return use_once(machine.memory.thread(), file);
  }));
}

void execute(const op::RejectDefinitions& op, NativeMachine& machine) {
  using Op = op::RejectDefinitions;
  jmem::Thread& thread = machine.memory.thread();
  std::string file = jvm::bulk_class_file(op.constants.value);
  jmem::Local holder(thread);
  const auto loader =
      loader_with(thread, op.reason.value == Op::superclass_missing ? "" : jvm::bulk_base_file(0), holder);
  Created prepared = ending_of(loader);
  if (prepared.ok() && op.reason.value == Op::defined_already) {
    prepared = ending_of(offer(thread, *loader.value(), file));
  } else if (op.reason.value == Op::last_byte_missing) {
    file.pop_back();
  }
  Outcome first = Outcome::ok;
  Word others = 0;
  const Created last = machine.create_many(op.count.value, [&](std::int64_t n) {
    const Created round =
        prepared.ok() ? ending_of(offer(thread, *loader.value(), file, op.reason.value == Op::wrong_name ? "L0" : ""))
                      : prepared;
    if (round.outcome == Outcome::out_of_memory) {
      return round;
    }
    first = n == 0 ? round.outcome : first;
    others += round.outcome == first ? 0 : 1;
    return Created{};
  });
  machine.out.value(static_cast<Word>(first));
  machine.out.value(others);
  holder = jmem::kNull;
  finish_and_unload(machine, last);
}

void execute(const op::HeatCode& op, NativeMachine& machine) {
  jmem::Thread& thread = machine.memory.thread();
  jmem::ClassTable& table = machine.memory.runtime().classes();
  const std::string file = jvm::heated_class_file();
  std::vector<const jmem::MethodInfo*> methods;
  Created last;
  {
    jmem::RootBlock held(machine.memory.runtime(), op.classes.value);
    while (last.ok() && std::ssize(methods) < op.classes.value) {
      jmem::Local holder(thread);
      const auto loader = loader_with(thread, file, holder);
      if (last = ending_of(loader); last.ok()) {
        held[methods.size()] = holder;
        methods.push_back(table.find_loaded(*loader.value(), "Heated")->methods().data());
      }
    }
    Word value = 0;
    for (std::int64_t round = 0; last.ok() && round < op.rounds.value; ++round) {
      for (const jmem::MethodInfo* method : methods) {
        value = call_heated(table, *method, value, round == 1);
      }
      machine.out.heartbeat();
    }
    if (last.ok()) {
      machine.out.value(op.rounds.value);
      machine.out.value(value);
      machine.out.value(table.usage().code_bytes);
    }
  }
  finish_and_unload(machine, last);
}

void add_metadata_handlers(std::vector<NativeMachine::Handler>& handlers) {
  in_process::add_handlers<NativeMemory>(handlers, op::MetadataOperations{});
}

}  // namespace jmemcheck::native
