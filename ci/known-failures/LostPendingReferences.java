import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** REF-05. Exits 1 if enqueue() on one cleared reference keeps others from ever reaching their queue. */
public class LostPendingReferences {
  public static void main(String[] arguments) throws InterruptedException {
    for (int round = 0; round < 100; round++) {
      ReferenceQueue<Object> queue = new ReferenceQueue<Object>();
      List<WeakReference<Object>> references = new ArrayList<WeakReference<Object>>();
      for (int i = 0; i < 10000; i++) {
        references.add(new WeakReference<Object>(new Object(), queue));
      }
      System.gc();
      references.get(references.size() / 2).enqueue();
      int missing = 0;
      for (WeakReference<Object> each : references) {
        missing += each.get() == null ? 1 : 0;
      }
      while (missing > 0 && queue.remove(5000) != null) {
        missing--;
      }
      if (missing > 0) {
        System.out.println(missing + " of " + references.size() + " cleared references were never enqueued");
        System.exit(1);
      }
    }
  }
}
