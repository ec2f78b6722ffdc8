package probe;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

final class DirectOperations extends Operations {
  static {
    register(new DirectOperations());
  }

  private static final long EVERY_BYTE = 0x0101010101010101L;
  private static final int SPARSE_STRIDE = 1024;

  private final KeptChain kept = new KeptChain();
  /** A buffer that no slot holds yet, or any more. A local variable need not keep it alive to its last access. */
  private ByteBuffer inUse;

  int execute(int operation, Executor x) {
    try {
      return dispatch(operation, x);
    } finally {
      inUse = null;
    }
  }

  private int dispatch(int operation, Executor x) {
    switch (operation) {
      case Op.ALLOCATE_DIRECT:
        return allocate(x, x.number(), x.number());
      case Op.SLICE_BUFFER:
        return slice(x, x.number(), x.object(), x.number(), x.number());
      case Op.FILL_BUFFER:
        return fill(x.object(), x.number(), x.number(), (byte) x.number());
      case Op.PUT_BUFFER_INT:
        return putInt(x.object(), x.number(), x.number());
      case Op.READ_BUFFER:
        return read(x.reply, x.object());
      case Op.CHURN_DIRECT:
        return churn(x.reply, x.number(), x.number());
      case Op.FILL_DIRECT:
        return keep(x.reply, x.number(), x.number(), (byte) x.number());
      case Op.RELEASE_DIRECT:
        return release(x.reply);
      default:
        return NOT_MINE;
    }
  }

  void endCase() {
    kept.clear();
  }

  private static boolean holds(Object object, int start, int count) {
    return object instanceof ByteBuffer && (long) start + count <= ((ByteBuffer) object).capacity();
  }

  private int allocate(Executor x, int to, int capacity) {
    inUse = ByteBuffer.allocateDirect(capacity);
    x.deliver(to, inUse);
    x.reply.value(inUse.capacity());
    x.reply.value(inUse.position());
    x.reply.value(inUse.limit());
    x.reply.value(inUse.order() == ByteOrder.BIG_ENDIAN ? 1 : 0);
    return x.observe(isZeroed(inUse) ? 1 : 0);
  }

  private static int slice(Executor x, int to, Object object, int start, int count) {
    if (!holds(object, start, count)) {
      return Outcome.INAPPLICABLE;
    }
    ByteBuffer window = ((ByteBuffer) object).duplicate();
    // ByteBuffer has these two methods of its own only from Java 9.
    Buffer bounds = window;
    bounds.limit(start + count).position(start);
    ByteBuffer view = window.slice();
    x.deliver(to, view);
    return x.observe(view.capacity());
  }

  private static int fill(Object object, int start, int count, byte value) {
    if (!holds(object, start, count)) {
      return Outcome.INAPPLICABLE;
    }
    ByteBuffer buffer = (ByteBuffer) object;
    int end = start + count;
    for (; end - start >= 8; start += 8) {
      buffer.putLong(start, (value & 0xff) * EVERY_BYTE);
    }
    for (; start < end; start++) {
      buffer.put(start, value);
    }
    return Outcome.OK;
  }

  private static int putInt(Object object, int index, int value) {
    if (!holds(object, index, 4)) {
      return Outcome.INAPPLICABLE;
    }
    ((ByteBuffer) object).putInt(index, value);
    return Outcome.OK;
  }

  private static int read(Reply reply, Object object) {
    if (!holds(object, 0, 0)) {
      return Outcome.INAPPLICABLE;
    }
    ByteBuffer buffer = (ByteBuffer) object;
    for (int runs = 0, from = 0; runs < Wire.INSPECT_MAX_RUNS && from < buffer.capacity(); runs++) {
      int to = endOfRun(buffer, from);
      reply.value(to - from);
      reply.value(buffer.get(from));
      from = to;
    }
    return Outcome.OK;
  }

  private static int endOfRun(ByteBuffer buffer, int from) {
    byte value = buffer.get(from);
    int end = buffer.capacity();
    while (end - from >= 8 && buffer.getLong(from) == (value & 0xff) * EVERY_BYTE) {
      from += 8;
    }
    while (from < end && buffer.get(from) == value) {
      from++;
    }
    return from;
  }

  private static boolean isZeroed(ByteBuffer buffer) {
    return buffer.capacity() <= 0 || buffer.get(0) == 0 && endOfRun(buffer, 0) == buffer.capacity();
  }

  private int churn(Reply reply, int capacity, int count) {
    int created = 0;
    int unzeroed = 0;
    try {
      for (; created < count; created++) {
        unzeroed += churnOne(capacity, (long) capacity * count > Wire.MOST_DENSE_BYTES) ? 0 : 1;
        reply.step();
      }
    } finally {
      reply.value(created);
      reply.value(unzeroed);
    }
    return Outcome.OK;
  }

  /** Returns whether the buffer arrived zeroed. No frame holds it afterwards. */
  private boolean churnOne(int capacity, boolean sparsely) {
    inUse = ByteBuffer.allocateDirect(capacity);
    boolean zeroed = sparsely || isZeroed(inUse);
    fill(inUse, 0, sparsely ? 0 : capacity, (byte) -1);
    for (int at = capacity - 1; sparsely && at >= 0; at -= SPARSE_STRIDE) {
      zeroed &= inUse.get(at) == 0;
      inUse.put(at, (byte) -1);
    }
    inUse = null;
    return zeroed;
  }

  private int keep(Reply reply, int capacity, int count, byte stamp) {
    int added = 0;
    try {
      for (; added < count; added++) {
        kept.add(ByteBuffer.allocateDirect(capacity).put(0, stamp).put(capacity - 1, stamp));
        reply.step();
      }
    } finally {
      reply.value(added);
    }
    return Outcome.OK;
  }

  private int release(Reply reply) {
    long capacities = 0;
    long stamps = 0;
    while ((inUse = (ByteBuffer) kept.take()) != null) {
      capacities += inUse.capacity();
      stamps += inUse.get(0) + inUse.get(inUse.capacity() - 1);
      reply.step();
    }
    reply.value(capacities);
    reply.value(stamps);
    return Outcome.OK;
  }
}
