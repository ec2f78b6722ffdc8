import java.lang.ref.WeakReference;

/**
 * REF-01 and REF-06. Exits 1 if, within a minute, a new weak reference to an object that a finaliser has
 * resurrected is taken for a cleared one: get() gives null, or clear() does nothing.
 */
public class ResurrectedReferent {
  static final String[] interned = new String[300000];
  static volatile Object resurrected;
  static volatile WeakReference<Object> cleared = new WeakReference<Object>(null);
  static volatile String fault;

  @Override
  protected void finalize() {
    resurrected = this;
    WeakReference<Object> reference = new WeakReference<Object>(this);
    if (reference.get() == null) {
      fault = "a weak reference to a strongly reachable object gave null";
    }
    reference.clear();
    cleared = reference;
  }

  public static void main(String[] arguments) {
    // These keep a concurrent collector at its weak roots until the finaliser has run.
    for (int i = 0; i < interned.length; i++) {
      interned[i] = Integer.toString(i).intern();
    }
    for (long end = System.currentTimeMillis() + 60000; System.currentTimeMillis() < end && fault == null;) {
      new ResurrectedReferent();
      System.gc();
      if (cleared.get() != null) {
        fault = "a weak reference gave its referent after clear()";
      }
    }
    if (fault != null) {
      System.out.println(fault);
      System.exit(1);
    }
  }
}
