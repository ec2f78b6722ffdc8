import java.lang.ref.WeakReference;

/**
 * REF-01. Exits 1 if, within three seconds, a new weak reference to an object that a finaliser has resurrected gives
 * null.
 */
public class ResurrectedReferent {
  static final String[] interned = new String[300000];
  static volatile Object resurrected;
  static volatile boolean gaveNull;

  @Override
  protected void finalize() {
    resurrected = this;
    if (new WeakReference<Object>(this).get() == null) {
      gaveNull = true;
    }
  }

  public static void main(String[] arguments) {
    // These keep a concurrent collector at its weak roots until the finaliser has run.
    for (int i = 0; i < interned.length; i++) {
      interned[i] = Integer.toString(i).intern();
    }
    for (long end = System.currentTimeMillis() + 3000; System.currentTimeMillis() < end && !gaveNull;) {
      new ResurrectedReferent();
      System.gc();
    }
    if (gaveNull) {
      System.out.println("a weak reference to a strongly reachable object gave null");
      System.exit(1);
    }
  }
}
