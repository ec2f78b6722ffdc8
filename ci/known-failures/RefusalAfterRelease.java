/** HEAP-07. Run with -Xmx16m. Exits 1 if a small object is refused although nearly all of the heap is garbage. */
public class RefusalAfterRelease {
  static Object[] ballast;

  static void fill(int bytes) {
    try {
      for (;;) {
        ballast = new Object[] {ballast, bytes == 0 ? null : new byte[bytes]};
      }
    } catch (OutOfMemoryError full) {
      // The heap stays full.
    }
  }

  public static void main(String[] arguments) {
    fill(65536);
    fill(256);
    for (int refusals = 0; refusals < 20; refusals++) {
      fill(0);
    }
    ballast = null;
    ballast = new Object[1000]; // An OutOfMemoryError ends the program.
  }
}
