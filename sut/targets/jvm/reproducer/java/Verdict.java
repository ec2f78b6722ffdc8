/**
 * The files of this folder are parts of one class. A program gets the members that it names, and those that they name,
 * so each member declares one name and has a blank line after it. Text is joined with concat: for `+`, a newer compiler
 * writes code that loads classes when it first runs.
 */
class Repro {
  /** Being held here, the slots stay strongly reachable in compiled code too. */
  static Repro program;

  /** The line of the verdict, once there is one. */
  static volatile byte[] verdict;

  /** How far the last loop got. */
  int done;

  /** How many things the last step found wrong. */
  int wrong;

  /** Being stored here, an object cannot be optimised away. */
  Object newest;

  /** What a step has yielded, before a slot takes it. */
  Object got;

  static long sink;

  static volatile int stored;

  /** To some VMs, an int that comes from a field is not the same as a constant. */
  static int loaded(int value) {
    stored = value;
    return stored;
  }

  static void read(long value) {
    sink = value;
  }

  static void read(double value) {
    sink = (long) value;
  }

  static void read(boolean value) {
    sink = value ? 1 : 0;
  }

  static long bits(float value) {
    return Float.floatToIntBits(value) & 0xffffffffL;
  }

  static long bits(double value) {
    return Double.doubleToLongBits(value);
  }

  static void failIf(boolean faulty) {
    if (faulty) {
      finish(FAILED);
    }
  }

  static void expect(long value, long expected) {
    if (value != expected) {
      try {
        System.out.println("read ".concat(String.valueOf(value)));
      } finally {
        finish(FAILED);
      }
    }
  }

  /** The check holds only if the steps before it go as they did when the fault was found. */
  static void assume(boolean asBefore) {
    if (!asBefore) {
      finish(DIVERGED);
    }
  }

  static boolean isNear(long count, long before) {
    return count >= before - before / 20 && count <= before + before / 20;
  }

  static boolean hasMessage(Throwable thrown, String message) {
    return message.equals(thrown.getMessage() == null ? "" : thrown.getMessage());
  }

  /** Throws a checked exception where the compiler allows none. */
  @SuppressWarnings("unchecked")
  static <T extends Throwable> void raise(Throwable thrown) throws T {
    throw (T) thrown;
  }

  /** Fails once the program has made no progress for so long. */
  static void startWatchdog(final long millis) {
    Thread watchdog = new Thread() {
      public void run() {
        try {
          int before;
          do {
            before = program.done;
            Thread.sleep(millis);
          } while (program.done != before);
          finish(FAILED);
        } catch (InterruptedException unused) {
          // Nothing interrupts it.
        }
      }
    };
    watchdog.setDaemon(true);
    watchdog.start();
  }

  /** Ends the program before a heap without a limit takes the machine's memory. */
  static void failOnceHeapHolds(final long bytes) {
    Thread watchdog = new Thread() {
      public void run() {
        while (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() < bytes) {
          Thread.yield();
        }
        finish(FAILED);
      }
    };
    watchdog.setDaemon(true);
    watchdog.start();
  }

  /** A class cannot be loaded once memory is full. */
  static void preload(String... names) {
    for (String name : names) {
      try {
        Class.forName(name);
      } catch (Throwable missing) {
        // The step that needs it will say so.
      }
    }
  }

  /** Allocates nothing, since memory may be full. The first verdict stands. */
  static synchronized void finish(byte[] line) {
    verdict = verdict == null ? line : verdict;
    try {
      System.out.write(verdict, 0, verdict.length);
      System.out.flush();
      System.exit(verdict == FAILED ? 1 : 0);
    } catch (Throwable noRoom) {
      // The end of main gives the same status.
    }
  }

  public static void main(String[] arguments) throws Throwable {
    System.out.write(STARTED, 0, STARTED.length);
    System.out.flush();
    try {
      program = new Repro();
      program.steps();
      finish(PASSED);
    } catch (Throwable surprise) {
      try {
        surprise.printStackTrace();
      } catch (Throwable noRoom) {
        // The verdict matters more.
      }
      finish(DIVERGED);
    }
    if (verdict == FAILED) {
      throw new Error();
    }
  }
}
