package probe;

import java.io.IOException;

final class ThreadOperations extends Operations {
  static {
    register(new ThreadOperations());
  }

  // Thread.join returns before the system has taken the stack back.
  private static final int STACK_RELEASE_TRIES = 100;
  private static final int STACK_RELEASE_PAUSE_MILLIS = 10;

  /** The forks that have not been joined, and how many of them belong to the nearest `concurrently`: -1 if none. */
  private Worker forks;
  private int forksInScope = -1;
  private long grantedStackBytes;
  private ClassFiles files;

  int execute(int operation, Executor x) throws Throwable {
    switch (operation) {
      case Op.ON_THREAD:
        return onThread(x, x.word());
      case Op.CONCURRENTLY:
        return concurrently(x);
      case Op.FORK:
        return fork(x, x.number(), x.number());
      case Op.WITH_COMPANY:
      case Op.WITH_LOADING_COMPANY:
      case Op.WITH_INTERNING_COMPANY:
      case Op.WITH_NATIVE_COMPANY:
        return Company.keep(operation, x, files);
      case Op.RACE_FINAL_FIELDS:
        return FinalFieldRace.run(x.reply, x.number(), x.number());
      case Op.HOLD_THREADS:
        return hold(x.reply, x.number(), x.word());
      case Op.CYCLE_THREADS:
        return cycle(x.reply, x.number(), x.word());
      default:
        return NOT_MINE;
    }
  }

  void beginCase(Attachments attachments) {
    grantedStackBytes = -1;
    files = new ClassFiles(attachments);
  }

  void endCase() {
    files = null;
  }

  private static int onThread(final Executor x, long stackBytes) throws Throwable {
    final int from = x.at;
    final int to = x.end;
    Worker worker = new Worker() {
      void work() {
        x.reply.record(Outcome.OK);
        x.run(from, to);
      }
    };
    worker.start(stackBytes);
    return Crew.outcome(worker.join(x.reply));
  }

  private int fork(Executor x, int to, int result) throws IOException {
    if (forksInScope < 0 || forksInScope == Wire.MAX_HELPERS) {
      return Outcome.INAPPLICABLE;
    }
    Fork fork = new Fork(x, to, result);
    try {
      fork.open(Crew.size(forks));
      forks = Crew.add(forks, fork, 0);
      forksInScope++;
    } finally {
      if (forks != fork) {
        fork.close();
      }
    }
    return Outcome.OK;
  }

  private int concurrently(Executor x) throws Throwable {
    int outerForks = forksInScope;
    forksInScope = 0;
    x.run(x.at, x.end);
    Worker started = forks;
    int count = forksInScope;
    forksInScope = outerForks;
    for (int i = 0; i < count; i++) {
      forks.join(x.reply);
      forks = forks.earlier;
    }
    x.reply.record(Outcome.OK);
    report(x, started, count);
    return NO_RECORD;
  }

  /** The oldest first. */
  private static void report(Executor x, Worker fork, int count) throws Throwable {
    if (count > 0) {
      report(x, fork.earlier, count - 1);
      ((Fork) fork).report(x);
    }
  }

  /** Ends as soon as it gets the monitor of `gate`. */
  private static final class Idler extends Worker {
    private final Object gate;

    Idler(Object gate) {
      this.gate = gate;
    }

    void work() {
      synchronized (gate) {
        steps++;
      }
    }
  }

  private int hold(Reply reply, int count, long stackBytes) throws Throwable {
    Worker crew = null;
    try {
      synchronized (this) {
        for (int i = 0; i < count; i++) {
          crew = Crew.add(crew, new Idler(this), stackBytes);
          grantedStackBytes = stackBytes;
          reply.step();
        }
      }
    } finally {
      Crew.join(crew, reply);
      reply.value(Crew.size(crew));
    }
    return Outcome.OK;
  }

  private int cycle(Reply reply, int count, long stackBytes) throws Throwable {
    int started = 0;
    try {
      for (; started < count; started++) {
        startPatiently(stackBytes).join(reply);
        reply.step();
      }
    } finally {
      reply.value(started);
    }
    return Outcome.OK;
  }

  private Worker startPatiently(long stackBytes) throws InterruptedException {
    Worker worker = new Idler(this);
    for (int tries = 1;; tries++) {
      try {
        worker.start(stackBytes);
        grantedStackBytes = stackBytes;
        return worker;
      } catch (OutOfMemoryError refused) {
        if (stackBytes != grantedStackBytes || tries == STACK_RELEASE_TRIES) {
          throw refused;
        }
        Thread.sleep(STACK_RELEASE_PAUSE_MILLIS);
      }
    }
  }
}
