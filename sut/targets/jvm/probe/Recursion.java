package probe;

/**
 * One run of `recurse`. classes/recursion_classes.cpp writes the subclass, whose frames keep these counts themselves,
 * because near the end of the stack they cannot call anything.
 */
public abstract class Recursion extends Generated implements Cloneable {
  public int frames;
  public int nativeTrips;
  public int distance;

  public int depth;
  /** What ended the descent. */
  public Throwable thrown;
  public int threwOn;
  /** The depth of the frame that left last, or 0. */
  public int left;
  public int leftInTurn;
  public int intact;
  /** How many frames from the end the body is next tried. */
  public int bodyDistance;

  private Frames context;
  private Trip trip;
  private boolean bodyRan;
  /** What kept the executor from recording an operation of the body. No frame may take it for its own. */
  private Throwable unrecorded;
  private boolean busy;

  private final class Trip extends NativeTrip {
    int level;

    void arrive() {
      down(level);
    }
  }

  public abstract void down(int level);

  public final void downNatively(int level) {
    trip.level = level;
    trip.depart();
  }

  /** Another thread, or an outer operation with the same operands, may be using this one. */
  final Recursion claim() throws CloneNotSupportedException {
    synchronized (Recursion.class) {
      Recursion free = busy ? (Recursion) clone() : this;
      free.busy = true;
      return free;
    }
  }

  final int run(Frames own) throws Throwable {
    Executor x = own.x;
    try {
      prepare(own);
      try {
        down(1);
      } catch (Throwable escaped) {
        thrown = thrown == null ? escaped : thrown;
      }
      if (!bodyRan) {
        runBody(0);
      }
      if (unrecorded != null) {
        throw unrecorded;
      }
      x.reply.value(leftInTurn);
      x.reply.value(intact);
      return x.observe(holdsMonitor());
    } finally {
      thrown = unrecorded = null;
      context = null;
      trip = null;
      synchronized (Recursion.class) {
        busy = false;
      }
    }
  }

  private void prepare(Frames own) {
    Executor x = own.x;
    context = own;
    frames = x.number();
    x.number();
    nativeTrips = x.number();
    x.at += 2;
    distance = x.number();
    bodyDistance = distance;
    depth = threwOn = left = leftInTurn = intact = 0;
    bodyRan = false;
    thrown = unrecorded = null;
    trip = nativeTrips > 0 ? new Trip() : null;
  }

  public final void runBody(int level) {
    Executor x = context.x;
    bodyDistance = Integer.MAX_VALUE;
    bodyRan = true;
    try {
      x.reply.value(depth);
      x.reply.value(thrown == null ? Outcome.OK : x.describe(thrown));
      x.reply.value(threwOn);
      x.reply.value(level);
      x.reply.value(holdsMonitor());
      context.recordAndRunBody();
    } catch (Throwable trouble) {
      unrecorded = trouble;
    }
  }

  private int holdsMonitor() {
    return Threads.mayNotify(this) ? 1 : 0;
  }
}
