package probe;

import java.lang.ref.WeakReference;

/** The fields that finalisers use are guarded by News.lock. */
final class FinalisationOperations extends Operations {
  private static final FinalisationOperations group = new FinalisationOperations();
  static final RuntimeException thrownByFinalisers = new RuntimeException();
  static final Object[] noSlots = {};

  static {
    register(group);
  }

  static final class Finalisable {
    final News.Report report;
    final int[] keepsake;
    final int serial;
    final int inCase = group.currentCase;
    final Object payload;
    final boolean resurrects;
    final boolean throwing;
    Finalisable nextResurrected;

    Finalisable(News.Report report, int[] keepsake, int serial, Object payload, boolean resurrects, boolean throwing) {
      this.report = report;
      this.keepsake = keepsake;
      this.serial = serial;
      this.payload = payload;
      this.resurrects = resurrects;
      this.throwing = throwing;
    }

    protected void finalize() {
      group.finalise(this);
    }
  }

  static final class Sentinel {
    final int number = group.sentinelsMade;

    protected void finalize() {
      synchronized (News.lock) {
        group.runs++;
        group.newestFinalisedSentinel = Math.max(group.newestFinalisedSentinel, number);
      }
    }
  }

  int currentCase = 1;
  int sentinelsMade;
  int newestFinalisedSentinel;
  int runs;
  private int made;
  private boolean hasMadePayloads;
  private Finalisable resurrected;
  private WeakReference<Object> toSentinel;

  int execute(int operation, Executor x) throws InterruptedException {
    switch (operation) {
      case Op.NEW_FINALISABLE:
        return x.deliver(x.number(), create(x.object(), x.number() != 0, x.number() != 0));
      case Op.GET_PAYLOAD:
        return getPayload(x, x.number(), x.object());
      case Op.AWAIT_FINALISERS:
        return await(x.reply);
      case Op.TAKE_RESURRECTED:
        return takeResurrected(x, x.number());
      default:
        return NOT_MINE;
    }
  }

  /** The payloads of the last case would take room in this one until their finalisers had run. */
  void beginCase(Attachments attachments) throws InterruptedException {
    made = 0;
    if (hasMadePayloads && killSentinel()) {
      awaitSentinel(null);
    }
    hasMadePayloads = false;
  }

  void endCase() {
    synchronized (News.lock) {
      currentCase++;
      resurrected = null;
      News.forget();
    }
  }

  private Object create(Object payload, boolean resurrects, boolean throwing) {
    int serial = made + 1;
    Object object = new Finalisable(new News.Report(), new int[] {~serial}, serial, payload, resurrects, throwing);
    made = serial;
    hasMadePayloads |= payload != null;
    return object;
  }

  void finalise(Finalisable object) {
    synchronized (News.lock) {
      runs++;
      // A constructor that ran out of memory has left 0 here.
      if (object.inCase != currentCase) {
        return;
      }
      News.Report report = object.report;
      report.serial = object.serial;
      report.intact = object.keepsake != null && object.keepsake[0] == ~object.serial;
      report.payload = Slots.view(object.payload, noSlots);
      News.add(report);
      if (object.resurrects) {
        object.nextResurrected = resurrected;
        resurrected = object;
      }
    }
    if (object.throwing) {
      throw thrownByFinalisers;
    }
  }

  private static int getPayload(Executor x, int to, Object object) {
    return object instanceof Finalisable ? x.deliver(to, ((Finalisable) object).payload) : Outcome.INAPPLICABLE;
  }

  private int takeResurrected(Executor x, int to) {
    synchronized (News.lock) {
      Finalisable taken = resurrected;
      if (taken != null) {
        resurrected = taken.nextResurrected;
        taken.nextResurrected = null;
      }
      x.reply.value(taken == null ? 0 : taken.serial);
      x.deliver(to, taken);
      return News.observe(x.reply);
    }
  }

  private int await(Reply reply) throws InterruptedException {
    boolean died = killSentinel();
    boolean finalised = died && awaitSentinel(reply);
    // The first sentinel of a process is that of the trial.
    if (died && !finalised && sentinelsMade == 1) {
      throw new UnsupportedOperationException("no finaliser ran");
    }
    reply.value(died ? 1 : 0);
    reply.value(finalised ? 1 : 0);
    return News.observe(reply);
  }

  private void makeSentinel() {
    sentinelsMade++;
    toSentinel = new WeakReference<Object>(new Sentinel());
  }

  /** Returns whether the collector has found a new sentinel dead. */
  private boolean killSentinel() {
    try {
      makeSentinel();
      System.gc();
      return toSentinel.get() == null;
    } catch (OutOfMemoryError noRoom) {
      return false;
    }
  }

  /** Returns whether the sentinel was finalised. Finalisers have no order, so others may still follow it. */
  private boolean awaitSentinel(Reply reply) throws InterruptedException {
    boolean finalised = false;
    for (int waited = 0, seenRuns = -1; waited < Wire.PATIENCE_MILLIS; waited++) {
      synchronized (News.lock) {
        finalised = newestFinalisedSentinel == sentinelsMade;
        if (finalised && runs == seenRuns) {
          break;
        }
        seenRuns = runs;
      }
      News.pause(reply);
    }
    return finalised;
  }
}
