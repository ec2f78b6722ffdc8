package probe;

/**
 * Runs blocks of operations on one thread, and hands each operation its operands in order.
 *
 * <pre>
 * | code + (words &lt;&lt; 16) | operands ... | body ... |      words counts all three parts
 * </pre>
 *
 * No frame that outlasts an operation holds an object of the trace.
 */
public final class Executor {
  private static final Throwable unsupported = new UnsupportedOperationException("its classes cannot be loaded");

  private final Operations[] owners = new Operations[Op.COUNT];
  private final Operations groups;
  private Throwable lack = unsupported;
  final Object[] slots;
  public final Reply reply;
  boolean ranOutOfMemory;
  long[] code;

  /** The next operand. Once all are read, the body lies between this and `end`. */
  int at;
  int end;

  Executor(Reply reply) {
    this.reply = reply;
    groups = Operations.first;
    slots = Slots.held;
  }

  /** For a fork, which shares neither slots nor groups with any other thread. */
  Executor(Reply reply, long[] code, Operations[] ownGroups) {
    this.reply = reply;
    this.code = code;
    for (int i = 1; i < ownGroups.length; i++) {
      ownGroups[i - 1].next = ownGroups[i];
    }
    groups = ownGroups[0];
    slots = new Object[Wire.SLOT_COUNT];
  }

  /** A group that cannot begin costs only its own operations, each of which then throws what kept it from that. */
  void begin(Attachments attachments) {
    lack = unsupported;
    for (Operations group = groups; group != null; group = group.next) {
      group.unready = false;
      try {
        group.beginCase(attachments);
      } catch (VirtualMachineError exhausted) {
        throw exhausted;
      } catch (Throwable trouble) {
        group.unready = true;
        lack = trouble;
        for (int operation = 0; operation < owners.length; operation++) {
          owners[operation] = null;
        }
      }
    }
  }

  boolean isFork() {
    return slots != Slots.held;
  }

  /** Lets go of all that the case has made. */
  void end() {
    for (Operations group = groups; group != null; group = group.next) {
      group.endCase();
    }
    for (int slot = 0; slot < slots.length; slot++) {
      slots[slot] = null;
    }
  }

  long[] reserve(int words) {
    if (code == null || code.length != words) {
      code = new long[words];
    }
    return code;
  }

  long word() {
    return code[at++];
  }

  int number() {
    return (int) code[at++];
  }

  /** What the slot that the next operand names holds. */
  Object object() {
    return slots[(int) code[at++]];
  }

  /** Observes a reference, then stores it. */
  int deliver(int slot, Object object) {
    reply.value(Slots.view(object, slots));
    slots[slot] = object;
    return Outcome.OK;
  }

  int observe(long value) {
    reply.value(value);
    return Outcome.OK;
  }

  /** Executes and records the operations between two positions. A body may call it in turn. */
  public void run(int from, int to) {
    while (from < to) {
      from = runOne(from);
    }
  }

  private int runOne(int position) {
    long head = code[position];
    int next = position + (int) (head >> 16);
    at = position + 1;
    end = next;
    int outcome;
    try {
      outcome = dispatch((int) head & 0xffff);
    } catch (Throwable thrown) {
      outcome = describe(thrown);
    }
    if (outcome != Operations.NO_RECORD) {
      reply.record(outcome);
    }
    return next;
  }

  private int dispatch(int operation) throws Throwable {
    if (owners[operation] != null) {
      return owners[operation].execute(operation, this);
    }
    for (Operations group = groups; group != null; group = group.next) {
      int outcome = group.unready ? Operations.NOT_MINE : group.execute(operation, this);
      if (outcome != Operations.NOT_MINE) {
        owners[operation] = group;
        return outcome;
      }
    }
    throw lack;
  }

  /** Writes the text of the record and returns its outcome. */
  int describe(Throwable thrown) {
    int outcome = Outcome.of(thrown);
    ranOutOfMemory |= outcome == Outcome.OUT_OF_MEMORY_ERROR;
    try {
      String message = thrown.getMessage();
      if (outcome == Outcome.OTHER_THROWABLE) {
        reply.text(thrown.getClass().getName());
        if (message != null) {
          reply.letter(':');
          reply.letter(' ');
        }
      }
      reply.text(message);
    } catch (OutOfMemoryError noRoomForTheText) {
      ranOutOfMemory = true;
    }
    return outcome;
  }
}
