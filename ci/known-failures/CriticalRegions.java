import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Deflater;

/**
 * REF-03 or DIR-04, by the argument "soft" or "direct". Run with -Xmx32m. Exits 1 if memory that no strong reference
 * holds runs out while other threads compress, which they do in critical regions of JNI. It depends on their timing.
 */
public class CriticalRegions extends Thread {
  private static final int CHUNK_BYTES = 360000;

  private final Deflater deflater = new Deflater();
  private final byte[] input = new byte[16384];
  private final byte[] output = new byte[65536];

  public void run() {
    new Random(1).nextBytes(input);
    while (!isInterrupted()) {
      deflater.reset();
      deflater.setInput(input);
      deflater.finish();
      deflater.deflate(output);
    }
    deflater.end();
  }

  static void allocate(String kind, Object[] held) {
    for (int i = 0; i < held.length; i++) {
      held[i] = kind.equals("soft") ? new SoftReference<byte[]>(new byte[CHUNK_BYTES])
                                    : ByteBuffer.allocateDirect(CHUNK_BYTES);
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    String kind = arguments[0];
    for (int round = 0; round < 20; round++) {
      Object[] old = new Object[60];
      allocate(kind, old); // Alone, this works every time.
      Object[] fresh = new Object[kind.equals("soft") ? 4000 : 60];
      System.gc();
      Thread[] others = {new CriticalRegions(), new CriticalRegions(), new CriticalRegions()};
      for (Thread other : others) {
        other.start();
      }
      Thread.sleep(20);
      Arrays.fill(old, null);
      try {
        allocate(kind, fresh);
      } catch (OutOfMemoryError error) {
        int uncleared = 0;
        for (Object each : fresh) {
          uncleared += each instanceof SoftReference && ((SoftReference<?>) each).get() != null ? 1 : 0;
        }
        Arrays.fill(fresh, null);
        System.out.println(error + ", in round " + round + ", with " + uncleared + " soft references not cleared");
        System.exit(1);
      }
      for (Thread other : others) {
        other.interrupt();
        other.join();
      }
    }
  }
}
