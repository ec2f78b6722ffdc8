import java.lang.ref.SoftReference;

/** REF-03. Run with -Xmx32m. Exits 1 if memory runs out within ten seconds, although only soft references hold it. */
public class RacingSoftReferences {
  public static void main(String[] arguments) {
    Thread collector = new Thread() {
      @Override
      public void run() {
        for (;;) {
          System.gc();
        }
      }
    };
    collector.setDaemon(true);
    collector.start();
    SoftReference<?>[] cache = new SoftReference<?>[2000];
    long end = System.currentTimeMillis() + 10000;
    try {
      for (int i = 0; System.currentTimeMillis() < end; i = (i + 1) % cache.length) {
        cache[i] = new SoftReference<byte[]>(new byte[32768]);
      }
    } catch (OutOfMemoryError error) {
      int uncleared = 0;
      for (int i = 0; i < cache.length; i++) {
        uncleared += cache[i] == null || cache[i].get() == null ? 0 : 1;
        cache[i] = null;
      }
      System.out.println(uncleared + " were not cleared");
      System.exit(uncleared > 0 ? 1 : 0);
    }
  }
}
