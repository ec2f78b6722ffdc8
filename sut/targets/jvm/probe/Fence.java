package probe;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** The operation fence_in_hot_code. */
final class Fence {
  // A compiler works in the background, so the code may still be interpreted at first.
  private static final int ATTEMPTS = 4;

  private WeakReference<Object> toFenced;
  private WeakReference<Object> toUnfenced;
  private boolean collecting;
  private boolean fencedDied;
  private boolean unfencedDied;

  int run(Reply reply, int rounds) {
    try {
      round();
    } catch (NoSuchMethodError beforeJava9) {
      throw new UnsupportedOperationException("no Reference.reachabilityFence");
    }
    for (int attempt = 0; attempt < ATTEMPTS && rounds > 0 && !unfencedDied; attempt++) {
      for (int i = 1; i <= rounds + 1; i++) {
        collecting = i > rounds;
        round();
        reply.step();
      }
    }
    reply.value(fencedDied ? 1 : 0);
    reply.value(unfencedDied ? 1 : 0);
    return Outcome.OK;
  }

  private void round() {
    Object fenced = new Object();
    Object unfenced = new Object();
    toFenced = new WeakReference<Object>(fenced);
    toUnfenced = new WeakReference<Object>(unfenced);
    if (collecting) {
      System.gc();
      fencedDied |= toFenced.get() == null;
      unfencedDied |= toUnfenced.get() == null;
    }
    Reference.reachabilityFence(fenced);
  }
}
