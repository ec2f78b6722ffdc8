package probe;

/** A thread of the probe. Creating and starting one may run out of memory; waiting for it allocates nothing. */
abstract class Worker implements Runnable {
  private static final String NAME = "worker";
  private static final int BEAT_MILLIS = 50;

  /** The one that its crew started before it. */
  Worker earlier;
  /** Rises while the work gets on. It is read without synchronisation, as a sign of life only. */
  int steps;

  private Thread thread;
  private Throwable thrown;

  abstract void work() throws Throwable;

  int progress() {
    return steps;
  }

  public final void run() {
    try {
      work();
    } catch (Throwable trouble) {
      thrown = trouble;
    }
  }

  final void start(long stackBytes) {
    thread = Threads.create(this, NAME, stackBytes);
    thread.start();
  }

  final boolean isBlocked() {
    return Threads.isBlocked(thread);
  }

  /** Waits for the end, with a heartbeat for as long as the work gets on. Returns what the work threw, or null. */
  final Throwable join(Reply reply) throws InterruptedException {
    for (int seen = progress(); thread.isAlive();) {
      thread.join(BEAT_MILLIS);
      if (progress() != seen && thread.isAlive()) {
        seen = progress();
        reply.mark(Wire.BEAT);
      }
    }
    return thrown;
  }
}
