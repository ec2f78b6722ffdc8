import java.nio.ByteBuffer;

/**
 * DIR-04. Run with -Xmx32m -XX:MaxDirectMemorySize=16m. Exits 1 if direct memory runs out while nearly all is dead.
 *
 * <p>It takes a live, finalisable owner of a buffer that the collector reaches through its list of finalisable objects
 * before it does so from a root. The buffer leads to the cleaners of all others.
 */
public class BuffersBehindAFinaliser {
  static class Owner {
    ByteBuffer buffer = ByteBuffer.allocateDirect(0);

    @Override
    protected void finalize() {
      buffer = null;
    }
  }

  static Object[] held;

  public static void main(String[] arguments) {
    held = new Object[] {new Owner()};
    try {
      for (int i = 0; i < 200; i++) {
        ByteBuffer.allocateDirect(1 << 20);
      }
    } catch (OutOfMemoryError error) {
      System.out.println(error);
      System.exit(1);
    }
  }
}
