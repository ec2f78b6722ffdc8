package probe;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

final class ReferenceOperations extends Operations {
  static {
    register(new ReferenceOperations());
  }

  /** Entry 0 stays null, which is no queue. */
  private final Object[] queues = new Object[Wire.QUEUE_COUNT + 1];
  private final SoftCache cache = new SoftCache();
  private int made;

  int execute(int operation, Executor x) throws InterruptedException {
    switch (operation) {
      case Op.NEW_SOFT:
      case Op.NEW_WEAK:
      case Op.NEW_PHANTOM:
        return x.deliver(x.number(), create(operation, x.object(), queue(x.number())));
      case Op.GET_REFERENT:
        return get(x, x.number(), x.object());
      case Op.CLEAR_REFERENCE:
      case Op.ENQUEUE_REFERENCE:
        return retire(x, x.object(), operation == Op.ENQUEUE_REFERENCE);
      case Op.POLL_QUEUE:
        return poll(x, x.number(), queue(x.number()));
      case Op.AWAIT_REFERENCE:
        return await(x.reply, x.object());
      case Op.GROW_SOFT_CACHE:
        return cache.grow(x.reply, x.number(), x.number());
      case Op.RELEASE_SOFT_CACHE:
        cache.observeCensus(x.reply);
        cache.release();
        return Outcome.OK;
      case Op.ABANDON_WEAKLY:
        return abandon(x.reply, x.number(), x.number(), x.number());
      case Op.FENCE_IN_HOT_CODE:
        return new Fence().run(x.reply, x.number());
      default:
        return NOT_MINE;
    }
  }

  void beginCase(Attachments attachments) {
    made = 0;
    for (int i = 1; i < queues.length; i++) {
      queues[i] = new ReferenceQueue<Object>();
    }
  }

  void endCase() {
    cache.release();
    for (int i = 1; i < queues.length; i++) {
      queues[i] = null;
    }
  }

  @SuppressWarnings("unchecked")
  private ReferenceQueue<Object> queue(int number) {
    return (ReferenceQueue<Object>) queues[number];
  }

  private Object create(int operation, Object referent, ReferenceQueue<Object> queue) {
    Ticket ticket = new Ticket(made + 1, queue, referent != null && queue != null);
    Object reference;
    if (operation == Op.NEW_SOFT) {
      reference = new Ticket.Soft(referent, ticket);
    } else if (operation == Op.NEW_WEAK) {
      reference = new Ticket.Weak(referent, ticket);
    } else {
      reference = new Ticket.Phantom(referent, ticket);
    }
    made++;
    return reference;
  }

  private static int get(Executor x, int to, Object reference) {
    if (!(reference instanceof Ticket.Holder)) {
      return Outcome.INAPPLICABLE;
    }
    return x.deliver(to, ((Reference<?>) reference).get());
  }

  private static int retire(Executor x, Object reference, boolean enqueue) {
    if (!(reference instanceof Ticket.Holder)) {
      return Outcome.INAPPLICABLE;
    }
    Ticket ticket = ((Ticket.Holder) reference).ticket();
    ticket.inCall = true;
    if (enqueue) {
      x.reply.value(((Reference<?>) reference).enqueue() ? 1 : 0);
    } else {
      ((Reference<?>) reference).clear();
      ticket.due = false;
    }
    ticket.inCall = false;
    return Outcome.OK;
  }

  private static void observeArrival(Reply reply, Object reference) {
    Ticket ticket = ((Ticket.Holder) reference).ticket();
    ticket.due = false;
    reply.value(ticket.serial);
  }

  private static int poll(Executor x, int to, ReferenceQueue<Object> queue) {
    Object reference = queue.poll();
    if (reference == null) {
      x.reply.value(0);
    } else {
      observeArrival(x.reply, reference);
    }
    x.deliver(to, reference);
    return News.observe(x.reply);
  }

  private static int await(Reply reply, Object reference) throws InterruptedException {
    Ticket ticket = reference instanceof Ticket.Holder ? ((Ticket.Holder) reference).ticket() : null;
    if (ticket == null || ticket.queue == null || reference instanceof Ticket.Phantom) {
      return Outcome.INAPPLICABLE;
    }
    boolean cleared = ((Reference<?>) reference).get() == null;
    reply.value(cleared ? 1 : 0);
    for (int waited = 0;; waited++) {
      for (Object arrival = ticket.queue.poll(); arrival != null; arrival = ticket.queue.poll()) {
        observeArrival(reply, arrival);
      }
      if (!cleared || !ticket.due || waited == Wire.PATIENCE_MILLIS) {
        break;
      }
      News.pause(reply);
    }
    reply.value(0);
    return News.observe(reply);
  }

  private static int abandon(Reply reply, int count, int chunkBytes, int ageing) {
    Object[] strong = new Object[count];
    Reference<?>[] weak = new Reference<?>[count];
    for (int i = 0; i < count; i++) {
      strong[i] = new byte[chunkBytes];
      weak[i] = new WeakReference<Object>(strong[i]);
      reply.step();
    }
    for (int round = 0; round < ageing; round++) {
      System.gc();
    }
    reply.value(countCleared(weak));
    // A static field makes the array escape, so that a compiler must keep it and its elements until here.
    escaped = strong;
    for (int i = 0; i < count; i++) {
      strong[i] = null;
    }
    escaped = null;
    int cleared = 0;
    for (int attempt = 0; attempt < Wire.ABANDON_ATTEMPTS && cleared < count; attempt++) {
      System.gc();
      cleared = countCleared(weak);
    }
    reply.value(cleared);
    return Outcome.OK;
  }

  static volatile Object escaped;

  private static int countCleared(Reference<?>[] references) {
    int cleared = 0;
    for (int i = 0; i < references.length; i++) {
      cleared += references[i].get() == null ? 1 : 0;
    }
    return cleared;
  }
}
