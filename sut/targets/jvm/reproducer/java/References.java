/** References and finalisers, which have serial numbers from 1 in the order of their creation. */
class Repro {
  /** How long the VM's own threads get for their work. */
  static final int PATIENCE_MILLIS = 4000;

  static int referenceCount;

  /** Calls of clear() and enqueue() that this program did not make. */
  static volatile int strayCalls;

  static final class Ticket {
    final int serial = ++referenceCount;
    final ReferenceQueue<Object> queue;
    boolean due;
    volatile boolean inCall;

    Ticket(ReferenceQueue<Object> queue, boolean due) {
      this.queue = queue;
      this.due = due;
    }

    void noteCall() {
      if (!inCall) {
        strayCalls++;
      }
    }
  }

  interface Numbered {
    Ticket ticket();
  }

  static void clear(Object reference) {
    Ticket ticket = ((Numbered) reference).ticket();
    ticket.inCall = true;
    ((Reference<?>) reference).clear();
    ticket.inCall = ticket.due = false;
  }

  boolean enqueued;

  static boolean enqueue(Object reference) {
    Ticket ticket = ((Numbered) reference).ticket();
    ticket.inCall = true;
    boolean added = ((Reference<?>) reference).enqueue();
    ticket.inCall = false;
    return added;
  }

  /** The serial number of what came last off a queue, or back from a finaliser; or 0. */
  int arrival;

  /** By serial number. */
  static final byte[] TIMES_POLLED = new byte[1 << 15];

  Object poll(ReferenceQueue<Object> queue, boolean patiently) throws InterruptedException {
    Object reference = queue.poll();
    for (int waited = 0; reference == null && patiently && waited < PATIENCE_MILLIS; waited++) {
      Thread.sleep(1);
      reference = queue.poll();
    }
    arrival = 0;
    if (reference != null) {
      arrival = ((Numbered) reference).ticket().serial;
      ((Numbered) reference).ticket().due = false;
      TIMES_POLLED[arrival]++;
    }
    return reference;
  }

  boolean cleared;

  /** Empties the reference's queue. Waits for so many arrivals, and for the reference if it is due. */
  void awaitReference(Object reference, int arrivals) throws InterruptedException {
    Ticket ticket = ((Numbered) reference).ticket();
    cleared = ((Reference<?>) reference).get() == null;
    done = 0;
    while (poll(ticket.queue, done < arrivals || (cleared && ticket.due)) != null) {
      done++;
    }
  }

  static int finalisableCount;

  static volatile int finaliserRuns;

  static volatile int damagedFinalisables;

  /** By serial number. */
  static final byte[] TIMES_FINALISED = new byte[1 << 15];

  static volatile Finalisable resurrected;

  static final class Finalisable {
    final int serial = ++finalisableCount;
    final int[] keepsake = {~serial};
    final Object payload;
    final Class<?> payloadClass;
    final boolean resurrects, throwing;
    Finalisable older;

    Finalisable(Object payload, boolean resurrects, boolean throwing) {
      this.payload = payload;
      payloadClass = payload == null ? null : payload.getClass();
      this.resurrects = resurrects;
      this.throwing = throwing;
    }

    protected void finalize() {
      synchronized (TIMES_FINALISED) {
        // Without a keepsake, the constructor has run out of memory.
        boolean hasPayload = payloadClass == (payload == null ? null : payload.getClass());
        damagedFinalisables += keepsake == null || (keepsake[0] == ~serial && hasPayload) ? 0 : 1;
        TIMES_FINALISED[serial]++;
        finaliserRuns++;
        if (resurrects) {
          older = resurrected;
          resurrected = this;
        }
      }
      if (throwing) {
        throw new RuntimeException();
      }
    }
  }

  /** Waits for the object's finaliser to have run so often. */
  static boolean wasFinalised(int serial, int times) throws InterruptedException {
    for (int waited = 0; waited < PATIENCE_MILLIS; waited++) {
      synchronized (TIMES_FINALISED) {
        if (TIMES_FINALISED[serial] >= times) {
          return true;
        }
      }
      Thread.sleep(1);
    }
    return false;
  }

  Object takeResurrected(boolean patiently) throws InterruptedException {
    for (int waited = 0; resurrected == null && patiently && waited < PATIENCE_MILLIS; waited++) {
      Thread.sleep(1);
    }
    synchronized (TIMES_FINALISED) {
      Finalisable taken = resurrected;
      arrival = taken == null ? 0 : taken.serial;
      if (taken != null) {
        resurrected = taken.older;
        taken.older = null;
      }
      return taken;
    }
  }

  static volatile boolean sentinelFinalised;

  static WeakReference<Object> dropSentinel() {
    sentinelFinalised = false;
    return new WeakReference<Object>(new Object() {
      protected void finalize() {
        sentinelFinalised = true;
      }
    });
  }

  /** Collects, and waits for the finaliser of an object that is known to have died. */
  void awaitFinalisers() throws InterruptedException {
    try {
      WeakReference<Object> sentinel = dropSentinel();
      System.gc();
      cleared = sentinel.get() == null;
    } catch (OutOfMemoryError full) {
      cleared = false;
    }
    for (int waited = 0; cleared && !sentinelFinalised && waited < PATIENCE_MILLIS; waited++) {
      Thread.sleep(1);
    }
  }

  static final class Entry extends SoftReference<byte[]> {
    final int length;
    Entry older;

    Entry(byte[] chunk, ReferenceQueue<byte[]> queue) {
      super(chunk, queue);
      length = chunk.length;
      if (length > 0) {
        chunk[0] = chunk[length - 1] = 1;
      }
    }
  }

  Entry cache;

  /** Tells of a cleared entry. Asking an entry itself would count as a use. */
  final ReferenceQueue<byte[]> losses = new ReferenceQueue<byte[]>();

  int uncleared;

  /** Stops early once the collector has cleared an entry. */
  void growSoftCache(int chunkBytes, int count) {
    while (losses.poll() != null) {
      continue;
    }
    try {
      for (done = 0; done < count && losses.poll() == null; done++) {
        addEntry(chunkBytes);
      }
    } finally {
      countUncleared();
    }
  }

  void addEntry(int chunkBytes) {
    Entry entry = new Entry(new byte[chunkBytes], losses);
    entry.older = cache;
    cache = entry;
  }

  void countUncleared() {
    uncleared = wrong = 0;
    for (Entry entry = cache; entry != null; entry = entry.older) {
      byte[] chunk = entry.get();
      if (chunk != null) {
        uncleared++;
        wrong += chunk.length == entry.length && (chunk.length == 0 || chunk[0] + chunk[chunk.length - 1] == 2) ? 0 : 1;
      }
    }
  }

  void releaseSoftCache() {
    countUncleared();
    for (; cache != null; cache = cache.older) {
      cache.clear();
    }
  }

  /** Counts the references that are cleared while their arrays are held, and those that are afterwards. */
  void abandonWeakly(int count, int chunkBytes, int ageing) {
    Object[] strong = new Object[count];
    Reference<?>[] weak = new Reference<?>[count];
    for (done = 0; done < count; done++) {
      weak[done] = new WeakReference<Object>(strong[done] = new byte[chunkBytes]);
    }
    newest = strong;
    for (int i = 0; i < ageing; i++) {
      System.gc();
    }
    wrong = countCleared(weak);
    for (int i = 0; i < count; i++) {
      strong[i] = null;
    }
    newest = null;
    done = 0;
    for (int attempt = 0; attempt < 3 && done < count; attempt++) {
      System.gc();
      done = countCleared(weak);
    }
  }

  static int countCleared(Reference<?>[] references) {
    int count = 0;
    for (Reference<?> reference : references) {
      count += reference.get() == null ? 1 : 0;
    }
    return count;
  }

  void fenceInHotCode(int rounds) {
    wrong = 0;
    for (int attempt = 0; attempt < 4 && rounds > 0; attempt++) {
      for (done = 0; done <= rounds; done++) {
        fenceOnce(done == rounds);
      }
    }
  }

  void fenceOnce(boolean collecting) {
    Object fenced = new Object();
    WeakReference<Object> reference = new WeakReference<Object>(fenced);
    newest = reference;
    if (collecting) {
      System.gc();
      wrong += reference.get() == null ? 1 : 0;
    }
    Reference.reachabilityFence(fenced);
  }
}
