package probe;

/** What the VM's own threads have done, for the operations that observe the news. Nothing here allocates. */
final class News {
  /** What a finaliser found. It is made with its object, because the heap may be full when the finaliser runs. */
  static final class Report {
    int runs;
    int serial;
    boolean intact;
    long payload;
    Report next;
  }

  /** Guards all that a finaliser shares with the operations. */
  static final Object lock = new Object();

  private static Report first;
  private static Report last;
  private static int strayCalls;

  /** Needs the lock. */
  static void add(Report report) {
    if (report.runs++ > 0) {
      return;
    }
    if (first == null) {
      first = report;
    } else {
      last.next = report;
    }
    last = report;
  }

  static void addStrayCall() {
    synchronized (lock) {
      strayCalls++;
    }
  }

  static int observe(Reply reply) {
    synchronized (lock) {
      while (first != null) {
        Report report = first;
        for (; report.runs > 0; report.runs--) {
          reply.value(report.serial);
          reply.value(report.intact ? 1 : 0);
          reply.value(report.payload);
        }
        first = report.next;
        report.next = null;
      }
      reply.value(0);
      reply.value(strayCalls);
      forget();
    }
    return Outcome.OK;
  }

  /** Needs the lock. */
  static void forget() {
    first = null;
    last = null;
    strayCalls = 0;
  }

  /** One unit of patience. Counting these, not reading a clock, leaves out the time for which the VM stood still. */
  static void pause(Reply reply) throws InterruptedException {
    Thread.sleep(1);
    if (reply != null) {
      reply.step();
    }
  }
}
