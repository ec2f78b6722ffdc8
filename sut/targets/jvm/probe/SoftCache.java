package probe;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;

/** The operations grow_soft_cache and release_soft_cache. */
final class SoftCache {
  private static final class Entry extends SoftReference<byte[]> {
    final int length;
    final byte stamp;
    Entry older;

    Entry(byte[] chunk, byte stamp, ReferenceQueue<byte[]> queue) {
      super(chunk, queue);
      this.length = chunk.length;
      this.stamp = stamp;
    }
  }

  // Tells of a cleared entry. Asking an entry itself would count as a use, and keep it through a concurrent cycle.
  private final ReferenceQueue<byte[]> losses = new ReferenceQueue<byte[]>();
  private Entry newest;

  int grow(Reply reply, int chunkBytes, int count) {
    forgetLosses();
    int added = 0;
    try {
      for (; added < count && losses.poll() == null; added++) {
        add(chunkBytes, (byte) (added | 1));
        reply.step();
      }
    } finally {
      reply.value(added);
      observeCensus(reply);
    }
    return Outcome.OK;
  }

  private void add(int chunkBytes, byte stamp) {
    byte[] chunk = new byte[chunkBytes];
    if (chunkBytes > 0) {
      chunk[0] = stamp;
      chunk[chunkBytes - 1] = stamp;
    }
    Entry entry = new Entry(chunk, stamp, losses);
    entry.older = newest;
    newest = entry;
  }

  void observeCensus(Reply reply) {
    int uncleared = 0;
    int damaged = 0;
    for (Entry entry = newest; entry != null; entry = entry.older) {
      byte[] chunk = entry.get();
      if (chunk != null) {
        int last = chunk.length - 1;
        boolean whole =
            chunk.length == entry.length && (last < 0 || chunk[0] == entry.stamp && chunk[last] == entry.stamp);
        uncleared++;
        damaged += whole ? 0 : 1;
      }
      reply.step();
    }
    reply.value(uncleared);
    reply.value(damaged);
  }

  void release() {
    while (newest != null) {
      Entry entry = newest;
      newest = entry.older;
      entry.older = null;
      entry.clear();
    }
    forgetLosses();
  }

  private void forgetLosses() {
    while (losses.poll() != null) {
    }
  }
}
