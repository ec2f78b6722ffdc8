package probe;

import java.util.concurrent.atomic.AtomicReference;

/** The operations on the shared chain. They are a group of their own because a VM may lack java.util.concurrent. */
final class ChainOperations extends Operations {
  static {
    register(new ChainOperations());
  }

  final AtomicReference<Object[]> holder = new AtomicReference<Object[]>();
  /** The head while threads push under the monitor: a plain field, so that the monitor alone orders their accesses. */
  Object[] lockedHead;
  private long added;

  int execute(int operation, Executor x) throws Throwable {
    switch (operation) {
      case Op.PUSH_LOCKED:
        lockedHead = holder.getAndSet(null);
        try {
          return push(x.reply, true, x.number(), x.number());
        } finally {
          holder.set(lockedHead);
          lockedHead = null;
        }
      case Op.PUSH_ATOMICALLY:
        return push(x.reply, false, x.number(), x.number());
      case Op.DRAIN_CHAIN:
        return x.observe(drain());
      default:
        return NOT_MINE;
    }
  }

  void endCase() {
    drain();
  }

  private final class Pusher extends Worker {
    private final boolean locked;
    private final int rounds;

    Pusher(boolean locked, int rounds) {
      this.locked = locked;
      this.rounds = rounds;
    }

    void work() {
      for (; steps < rounds; steps++) {
        if (locked) {
          synchronized (holder) {
            lockedHead = new Object[] {lockedHead};
          }
        } else {
          Object[] link = new Object[1];
          do {
            link[0] = holder.get();
          } while (!holder.compareAndSet((Object[]) link[0], link));
        }
      }
    }
  }

  private int push(Reply reply, boolean locked, int threads, int rounds) throws Throwable {
    Worker crew = null;
    Throwable thrown;
    try {
      for (int i = 0; i < threads; i++) {
        crew = Crew.add(crew, new Pusher(locked, rounds), 0);
      }
    } finally {
      thrown = Crew.join(crew, reply);
      long links = 0;
      for (; crew != null; crew = crew.earlier) {
        links += crew.steps;
      }
      added += links;
      reply.value(links);
    }
    return Crew.outcome(thrown);
  }

  private long drain() {
    long links = 0;
    for (Object[] link = holder.getAndSet(null); link != null && links <= added; links++) {
      Object[] next = (Object[]) link[0];
      link[0] = null;
      link = next;
    }
    added = 0;
    return links;
  }
}
