package probe;

final class MonitorOperations extends Operations {
  static {
    register(new MonitorOperations());
  }

  // A contender that is not yet blocked is still a contender, so this need not be long.
  private static final int MOST_YIELDS_FOR_A_CONTENDER = 20;

  int execute(int operation, Executor x) throws Throwable {
    switch (operation) {
      case Op.SYNCHRONIZED:
        return lock(x, x.object(), x.number());
      case Op.WAIT:
        return await(x.object());
      case Op.NOTIFY:
        return signal(x.object());
      default:
        return NOT_MINE;
    }
  }

  private static final class Contender extends Worker {
    Object monitor;
    volatile boolean bodyEnded;
    boolean intruded;

    Contender(Object monitor) {
      this.monitor = monitor;
    }

    void work() {
      synchronized (monitor) {
        intruded = !bodyEnded;
      }
      // The VM may hold on to a thread for a while after its end.
      monitor = null;
    }
  }

  private static int lock(Executor x, Object object, int contenders) throws Throwable {
    if (object == null) {
      return Outcome.INAPPLICABLE;
    }
    boolean contended = contenders > 0 && !Threads.holdsLock(object);
    Worker crew;
    synchronized (object) {
      crew = contended ? startContenders(x, object, contenders) : null;
      x.reply.record(Outcome.OK);
      x.run(x.at, x.end);
      for (Worker each = crew; each != null; each = each.earlier) {
        ((Contender) each).bodyEnded = true;
      }
    }
    Crew.outcome(Crew.join(crew, x.reply));
    x.reply.value(Crew.size(crew));
    int intruders = 0;
    for (; crew != null; crew = crew.earlier) {
      intruders += ((Contender) crew).intruded ? 1 : 0;
    }
    return x.observe(intruders);
  }

  private static Worker startContenders(Executor x, Object object, int count) {
    Worker crew = null;
    try {
      for (int i = 0; i < count; i++) {
        crew = Crew.add(crew, new Contender(object), 0);
      }
      for (int yields = 0; yields < MOST_YIELDS_FOR_A_CONTENDER && !crew.isBlocked(); yields++) {
        Thread.yield();
      }
    } catch (OutOfMemoryError fewerWillDo) {
      x.ranOutOfMemory = true;
    }
    return crew;
  }

  private static int await(Object object) throws InterruptedException {
    if (object == null) {
      return Outcome.INAPPLICABLE;
    }
    object.wait(1);
    return Outcome.OK;
  }

  private static int signal(Object object) {
    if (object == null) {
      return Outcome.INAPPLICABLE;
    }
    object.notifyAll();
    return Outcome.OK;
  }
}
