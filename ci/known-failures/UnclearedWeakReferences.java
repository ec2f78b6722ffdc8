import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** REF-08. Run with -Xmx16m. Exits 1 if three calls of System.gc() leave a weak reference to garbage. */
public class UnclearedWeakReferences {
  static volatile Object sink;

  public static void main(String[] arguments) {
    for (int round = 0; round < 200; round++) {
      for (int i = 0; i < 3000; i++) {
        sink = new byte[1000];
      }
      Reference<Object> weak = new WeakReference<Object>(new byte[8]);
      int calls = 0;
      do {
        if (calls++ == 3) {
          System.out.println("not cleared in round " + round);
          System.exit(1);
        }
        System.gc();
      } while (weak.get() != null);
    }
  }
}
