// The subclass of probe/Recursion.java for one op::Recurse. Its method is, with the locking left out:
//
//   void down(int level) {
//     fill the locals; depth = level;
//     try {
//       if (level < frames) { if (level <= nativeTrips) downNatively(level + 1); else down(level + 1); }
//     } catch (any t) {
//       if (thrown == null) thrown = t;
//       if (depth - level < distance) { threwOn++; leave; throw t; }
//     }
//     if (depth - level >= bodyDistance) {
//       bodyDistance = 2 * bodyDistance - distance + 8;
//       if (reserve() does not throw) runBody(level);
//     }
//     leave;
//   }

#include "sut/targets/jvm/classes/generated_code.hpp"

namespace jmemcheck::jvm {
namespace {

using enum Opcode;

constexpr std::string_view base_class = "probe/Recursion";
constexpr int self = 0;
constexpr int level = 1;
constexpr int first_local = 2;

// reserve() proves that there is room for so many interpreted frames of so many locals, which is enough for the
// executor to record an operation.
constexpr int reserve_frames = 24;
constexpr int reserve_locals = 24;

constexpr Member counter(std::string_view name) { return {base_class, name, "I"}; }
constexpr Member thrown{base_class, "thrown", "Ljava/lang/Throwable;"};

// HotSpot's compilers refuse a method that can return with a monitor held. The argument in local 1 is never negative.
void keep_interpreted(Assembler& code) {
  const Label go_on = code.new_label();
  code.emit(iload_1).jump(ifge, go_on).emit(aload_0).emit(monitorenter).emit(return_).bind(go_on);
}

void add_reserve(ClassWriter& writer) {
  Assembler code = writer.new_code(3, reserve_locals);
  const Label done = code.new_label();
  keep_interpreted(code);
  code.emit(iload_1).jump(ifeq, done).emit(aload_0).emit(iload_1).emit(iconst_1).emit(isub);
  code.invoke(invokevirtual, {writer.name(), "reserve", "(I)V"}).bind(done).emit(return_);
  writer.add_method(0, "reserve", "(I)V", code);
}

class DownWriter {
 public:
  DownWriter(ClassWriter& writer, const op::Recurse& recurse)
      : writer_(writer),
        op_(recurse),
        code_(writer.new_code(4, first_local + static_cast<int>(recurse.locals.value))) {}

  void write() {
    if (op_.compilable.value == 0) {
      keep_interpreted(code_);
    }
    for (int n = 0; n < op_.marked_locals(); ++n) {
      push_mark(n).local(istore, first_local + op_.marked_local(n));
    }
    const auto block = [&] {
      descend();
      try_body();
      leave();
    };
    op_.locking.value == op::Recurse::synchronized_block ? emit_synchronized(code_, self, block) : block();
    const bool is_synchronized = op_.locking.value == op::Recurse::synchronized_method;
    writer_.add_method(access::public_ | (is_synchronized ? access::synchronized : 0), "down", "(I)V",
                       code_.emit(return_));
  }

 private:
  Assembler& get(std::string_view name) { return code_.emit(aload_0).field(getfield, counter(name)); }
  Assembler& push_mark(int n) { return code_.emit(iload_1).push_int(2 * n + 3).emit(imul); }
  Assembler& push_frames_from_end() { return get("depth").emit(iload_1).emit(isub); }

  void call_next(const Member& method) {
    code_.emit(aload_0).emit(iload_1).emit(iconst_1).emit(iadd).invoke(invokevirtual, method);
  }

  void descend() {
    const Label start = code_.new_label();
    const Label direct = code_.new_label();
    const Label handler = code_.new_label();
    const Label known = code_.new_label();
    const Label keep = code_.new_label();
    const Label after = code_.new_label();
    code_.emit(aload_0).emit(iload_1).field(putfield, counter("depth")).bind(start).emit(iload_1);
    get("frames").jump(if_icmpge, after).emit(iload_1);
    get("nativeTrips").jump(if_icmpgt, direct);
    call_next({base_class, "downNatively", "(I)V"});
    code_.jump(goto_, after).bind(direct);
    call_next({writer_.name(), "down", "(I)V"});
    code_.jump(goto_, after).handle(start, handler, handler).bind(handler);

    code_.emit(aload_0).field(getfield, thrown).jump(ifnonnull, known);
    code_.emit(Opcode::dup).emit(aload_0).emit(swap).field(putfield, thrown).bind(known);
    push_frames_from_end();
    get("distance").jump(if_icmpge, keep);
    increment_field(code_, self, counter("threwOn"));
    leave();
    code_.emit(athrow).bind(keep).emit(pop).bind(after);
  }

  void try_body() {
    const Label start = code_.new_label();
    const Label end = code_.new_label();
    const Label no_room = code_.new_label();
    const Label after = code_.new_label();
    push_frames_from_end();
    get("bodyDistance").jump(if_icmplt, after).emit(aload_0);
    get("bodyDistance").emit(Opcode::dup).emit(iadd);
    get("distance").emit(isub).push_int(8).emit(iadd).field(putfield, counter("bodyDistance"));
    code_.bind(start).emit(aload_0).push_int(reserve_frames);
    code_.invoke(invokevirtual, {writer_.name(), "reserve", "(I)V"}).bind(end);
    code_.emit(aload_0).emit(iload_1).invoke(invokevirtual, {base_class, "runBody", "(I)V"}).jump(goto_, after);
    code_.handle(start, end, no_room).bind(no_room).emit(pop).bind(after);
  }

  // A frame is in turn if it is the deepest and the first to leave, or if the one above it left last.
  void leave() {
    const Label not_first = code_.new_label();
    const Label compare = code_.new_label();
    const Label out_of_turn = code_.new_label();
    const Label damaged = code_.new_label();
    get("left").jump(ifne, not_first);
    get("depth").jump(goto_, compare).bind(not_first);
    get("left").emit(iconst_1).emit(isub).bind(compare).emit(iload_1).jump(if_icmpne, out_of_turn);
    increment_field(code_, self, counter("leftInTurn"));
    code_.bind(out_of_turn).emit(aload_0).local(iload, level).field(putfield, counter("left"));
    for (int n = 0; n < op_.marked_locals(); ++n) {
      push_mark(n).local(iload, first_local + op_.marked_local(n)).jump(if_icmpne, damaged);
    }
    increment_field(code_, self, counter("intact"));
    code_.bind(damaged);
  }

  ClassWriter& writer_;
  const op::Recurse& op_;
  Assembler code_;
};

}  // namespace

void write_classes(const op::Recurse& recurse, GeneratedClasses& classes) {
  ClassWriter writer(classes.next_name(), std::string(base_class));
  writer.add_default_constructor();
  add_reserve(writer);
  DownWriter(writer, recurse).write();
  classes.add_entry(writer);
}

}  // namespace jmemcheck::jvm
