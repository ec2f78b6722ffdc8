package probe;

import java.lang.ref.WeakReference;

/**
 * Evidence of collections: a weak reference to an object that nothing else holds.
 *
 * <p>A dead canary is replaced only while the heap has room to spare, so it is never what exhausts the heap. Until
 * then collections go unnoticed, as do young ones once the canary has been promoted.
 */
final class Canary {
  private static final Runtime runtime = Runtime.getRuntime();
  static final long heapLimitBytes = heapLimit();
  /** Taken when canaries are replaced, and so after collections. */
  static long leastUsedBytes = Long.MAX_VALUE;

  private static WeakReference<Object> canary;
  private static boolean evidence;
  // Free room may be too scattered to use. Each refusal costs collections, so one ends the attempts until renew().
  private static boolean refused;
  // The class library has weak references and the figures of memory.
  private static boolean isPossible = true;

  private static long heapLimit() {
    try {
      return runtime.maxMemory();
    } catch (LinkageError missing) {
      return Long.MAX_VALUE;
    }
  }

  /** Starts over with a young canary. Returns whether there was room for one. */
  static boolean renew() {
    canary = null;
    evidence = false;
    refused = false;
    hatch();
    return canary != null;
  }

  static boolean hasDied() {
    if (canary != null && canary.get() == null) {
      canary = null;
      evidence = true;
    }
    return evidence;
  }

  /** Whether a collection is known to have run since the last call. */
  static boolean takeEvidence() {
    boolean died = hasDied();
    evidence = false;
    if (canary == null && !refused) {
      hatch();
    }
    return died;
  }

  private static void hatch() {
    try {
      if (isPossible) {
        hatchIfRoom();
      }
    } catch (LinkageError missing) {
      isPossible = false;
    }
  }

  private static void hatchIfRoom() {
    long usedBytes = runtime.totalMemory() - runtime.freeMemory();
    if (usedBytes < leastUsedBytes) {
      leastUsedBytes = usedBytes;
    }
    if (usedBytes < heapLimitBytes - heapLimitBytes / 8) {
      try {
        canary = new WeakReference<Object>(new Object());
      } catch (OutOfMemoryError full) {
        refused = true;
      }
    }
  }
}
