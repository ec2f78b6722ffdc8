package probe;

final class FrameOperations extends Operations {
  static {
    register(new FrameOperations());
  }

  /** Found out by the first trip of a process, which is part of the rehearsal. */
  private static boolean tripsAreNative;

  private final Frames frames = new Frames();
  /** "starts", which driver/starts.cpp describes. */
  private byte[] starts;

  int execute(int operation, Executor x) throws Throwable {
    switch (operation) {
      case Op.CALL:
        return call(x, (Frames.Chain) Generated.find(operation, x, 6));
      case Op.CALL_NATIVE:
        return callNative(x, x.number());
      case Op.STACK_TRACE:
        return StackLines.observe(x.reply);
      case Op.RECURSE:
        frames.x = x;
        return ((Recursion) Generated.find(operation, x, 6)).claim().run(frames);
      case Op.START_VM:
        return startVm(x.reply, x.number());
      default:
        return NOT_MINE;
    }
  }

  void beginCase(Attachments attachments) throws Exception {
    Generated.load(attachments);
    starts = attachments.data("starts");
  }

  void endCase() {
    Generated.forget();
    starts = null;
  }

  private int call(Executor x, Frames.Chain chain) throws Throwable {
    frames.x = x;
    frames.firstSlot = x.number();
    x.at += 5;
    try {
      chain.run(frames);
    } catch (Throwable thrown) {
      return x.observe(1 + Frames.kindOf(thrown));
    }
    return x.observe(0);
  }

  private int callNative(Executor x, int slot) {
    x.at++;
    frames.x = x;
    Holder holder = new Holder(slot);
    holder.depart();
    if (!holder.arrived) {
      throw new UnsupportedOperationException("Class.forName has no native frame");
    }
    Frames.observe(holder.held, frames, slot);
    return Outcome.OK;
  }

  /** The native method's argument. It stands in for both kinds of handle, which Java code cannot make. */
  private final class Holder extends NativeTrip {
    private final int slot;
    Object held;
    boolean arrived;

    Holder(int slot) {
      this.slot = slot;
    }

    void arrive() {
      if (!tripsAreNative && !StackLines.hasNativeCaller()) {
        return;
      }
      tripsAreNative = true;
      arrived = true;
      held = frames.x.slots[slot];
      frames.x.slots[slot] = null;
      frames.recordAndRunBody();
    }
  }

  private int startVm(Reply reply, int stackKib) {
    for (int at = 0;; at += 6 + number(at + 4, 2)) {
      if (number(at, 3) == stackKib) {
        for (int i = 0; i < number(at + 4, 2); i++) {
          reply.letter((char) (starts[at + 6 + i] & 0xff));
        }
        reply.value(starts[at + 3]);
        return Outcome.OK;
      }
    }
  }

  private int number(int at, int bytes) {
    return bytes == 0 ? 0 : number(at, bytes - 1) << 8 | starts[at + bytes - 1] & 0xff;
  }
}
