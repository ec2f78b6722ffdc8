import java.lang.ref.SoftReference;

/** REF-03. Run with -Xmx32m. Exits 1 if memory runs out while soft references still hold arrays. */
public class UnclearedSoftReferences {
  public static void main(String[] arguments) {
    SoftReference<?>[] cache = new SoftReference<?>[2000];
    int count = 0;
    try {
      for (; count < cache.length; count++) {
        cache[count] = new SoftReference<byte[]>(new byte[100000]);
      }
    } catch (OutOfMemoryError error) {
      int uncleared = 0;
      for (int i = 0; i < count; i++) {
        uncleared += cache[i].get() == null ? 0 : 1;
        cache[i] = null;
      }
      System.out.println(uncleared + " of " + count + " were not cleared");
      System.exit(uncleared > 0 ? 1 : 0);
    }
  }
}
