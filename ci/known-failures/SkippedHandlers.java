/** HEAP-15. Run with -Xmx16m. Exits 1 if an OutOfMemoryError leaves a try block without running its handlers. */
public class SkippedHandlers {
  /** Larger than the links of the ballast, so that it fits into no gap that they leave. */
  static final class Box {
    long value;
    long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;
  }

  static Object sink;
  static Object[] ballast;
  static int catches;
  static int finallies;

  static long attempt(long value, boolean escapes) {
    try {
      Box box = new Box();
      box.value = value;
      if (escapes) {
        sink = box;
      }
      return box.value;
    } catch (OutOfMemoryError error) {
      catches++;
      throw error;
    } finally {
      finallies++;
    }
  }

  static void fill(int bytes) {
    try {
      for (;;) {
        ballast = new Object[] {ballast, bytes == 0 ? null : new byte[bytes]};
      }
    } catch (OutOfMemoryError full) {
      // The heap stays full.
    }
  }

  public static void main(String[] arguments) throws Exception {
    Throwable seen = new OutOfMemoryError(); // Loads the class while there is room.
    for (int i = 0; i < 200000; i++) {
      attempt(i, false);
      if (i % 4096 == 0) {
        Thread.sleep(2); // Lets the compiler work.
      }
    }
    fill(65536);
    fill(256);
    // Finalisers, and a collector that gives up early, leave room after the first error.
    for (Object[] before = null; before != ballast;) {
      before = ballast;
      Thread.sleep(10);
      fill(0);
    }
    finallies = 0;
    boolean thrown = false;
    try {
      attempt(1, true);
    } catch (OutOfMemoryError error) {
      seen = error;
      thrown = true;
    }
    ballast = null;
    System.out.println((thrown ? seen : "no error") + "; catch ran " + catches + " times, finally " + finallies);
    System.exit(thrown && (catches == 0 || finallies == 0) ? 1 : 0);
  }
}
