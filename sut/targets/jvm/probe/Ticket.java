package probe;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/** What the probe knows of one reference of the trace, and the three classes of reference that carry it. */
final class Ticket {
  interface Holder {
    Ticket ticket();
  }

  final int serial;
  final ReferenceQueue<Object> queue;
  /** It has a queue and a referent that the program has not cleared, and has not been polled. */
  boolean due;
  /** Set while an operation calls clear() or enqueue(), one of which may call the other. */
  volatile boolean inCall;

  Ticket(int serial, ReferenceQueue<Object> queue, boolean due) {
    this.serial = serial;
    this.queue = queue;
    this.due = due;
  }

  void noteCall() {
    if (!inCall) {
      News.addStrayCall();
    }
  }

  static final class Soft extends SoftReference<Object> implements Holder {
    private final Ticket ticket;

    Soft(Object referent, Ticket ticket) {
      super(referent, ticket.queue);
      this.ticket = ticket;
    }

    public Ticket ticket() {
      return ticket;
    }

    public void clear() {
      ticket.noteCall();
      super.clear();
    }

    public boolean enqueue() {
      ticket.noteCall();
      return super.enqueue();
    }
  }

  static final class Weak extends WeakReference<Object> implements Holder {
    private final Ticket ticket;

    Weak(Object referent, Ticket ticket) {
      super(referent, ticket.queue);
      this.ticket = ticket;
    }

    public Ticket ticket() {
      return ticket;
    }

    public void clear() {
      ticket.noteCall();
      super.clear();
    }

    public boolean enqueue() {
      ticket.noteCall();
      return super.enqueue();
    }
  }

  static final class Phantom extends PhantomReference<Object> implements Holder {
    private final Ticket ticket;

    Phantom(Object referent, Ticket ticket) {
      super(referent, ticket.queue);
      this.ticket = ticket;
    }

    public Ticket ticket() {
      return ticket;
    }

    public void clear() {
      ticket.noteCall();
      super.clear();
    }

    public boolean enqueue() {
      ticket.noteCall();
      return super.enqueue();
    }
  }
}
