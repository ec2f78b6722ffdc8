package probe;

/** What the methods of a `call` take their references from, and tell their observations to. One for each thread. */
public final class Frames {
  /** The classes of Thrown in model/contract/frame_plan.hpp. */
  @SuppressWarnings("serial")
  public static class Base extends RuntimeException {}

  @SuppressWarnings("serial")
  public static final class Derived extends Base {}

  @SuppressWarnings("serial")
  public static final class Unrelated extends Error {}

  /** Enters the oldest frame. */
  public abstract static class Chain extends Generated {
    public abstract void run(Frames frames);
  }

  /**
   * Always true. Methods throw only under this condition, so no compiler can conclude that their callers' references
   * will never be used.
   */
  public static volatile boolean throwing = true;

  private static final Throwable[] THROWN = {new Base(), new Derived(), new Unrelated()};

  private final Inspector inspector = new Inspector();
  Executor x;
  int firstSlot;

  public static Throwable thrown(int kind) {
    return THROWN[kind];
  }

  /** Throws on what is not one of ours, such as a StackOverflowError. */
  static int kindOf(Throwable thrown) throws Throwable {
    for (int kind = 0; kind < THROWN.length; kind++) {
      if (thrown == THROWN[kind]) {
        return kind;
      }
    }
    throw thrown;
  }

  public static Object take(Frames frames, int slot) {
    return frames.x.slots[slot];
  }

  public static void observe(long word, Frames frames) {
    frames.x.reply.value(word);
  }

  public static void observe(Object object, Frames frames, int slot) {
    frames.x.deliver(slot, object);
    frames.inspector.inspect(frames.x, object, 1);
  }

  public static void caught(Throwable thrown, Frames frames, int mark) throws Throwable {
    int kind = kindOf(thrown);
    frames.x.reply.value(mark);
    frames.x.reply.value(kind);
  }

  /** Called by the newest frame. */
  public static void runBody(Frames frames) {
    for (int i = 0; i < Wire.CALL_HELD_SLOTS; i++) {
      frames.x.slots[(frames.firstSlot + i) % Wire.SLOT_COUNT] = null;
    }
    frames.recordAndRunBody();
  }

  /** Requires that the operation's operands have been read, and that no other operation has run since. */
  void recordAndRunBody() {
    Executor own = x;
    own.reply.record(Outcome.OK);
    own.run(own.at, own.end);
    x = own;
  }
}
