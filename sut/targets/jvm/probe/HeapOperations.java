package probe;

final class HeapOperations extends Operations {
  static {
    register(new HeapOperations());
  }

  // Small enough to count as an ordinary young object in every collector.
  private static final int GARBAGE_BYTES = 8192;
  // Reading a weak reference during concurrent marking keeps its referent alive, so the canary is read seldom.
  private static final int GARBAGE_BYTES_PER_LOOK = 512 * 1024;
  // For a VM that reports no limit.
  private static final long MOST_GARBAGE_BYTES = 16L << 30;

  /** The newest piece of garbage. Being stored here, its allocation cannot be optimised away. */
  private Object newest;
  private Object[] ballast;

  int execute(int operation, Executor x) {
    switch (operation) {
      case Op.COLLECT_YOUNG:
        // The canary belongs to the trace's own thread.
        return collect(x.reply, !x.isFork());
      case Op.COLLECT_FULL:
        return collect(x.reply, false);
      case Op.CHURN:
        return churn(x.reply, x.number(), x.number(), x.number());
      case Op.FILL_HEAP:
        return fillHeap(x.reply, x.number(), x.number());
      case Op.RELEASE_BALLAST:
        return releaseBallast(x.reply);
      default:
        return NOT_MINE;
    }
  }

  void endCase() {
    while (ballast != null) {
      unlink();
    }
  }

  private int collect(Reply reply, boolean young) {
    try {
      if (!young || !Canary.renew() || !litter(reply)) {
        System.gc();
      }
    } catch (OutOfMemoryError full) {
      // The VM has collected all that it could.
    }
    newest = null;
    return Outcome.OK;
  }

  /** Returns whether the canary died. A heap's worth of garbage forces a collection even if it misses that. */
  private boolean litter(Reply reply) {
    long limit = Canary.heapLimitBytes < MOST_GARBAGE_BYTES ? Canary.heapLimitBytes : MOST_GARBAGE_BYTES;
    for (long bytes = 0; bytes < limit && !Canary.hasDied(); bytes += GARBAGE_BYTES_PER_LOOK) {
      for (int i = 0; i < GARBAGE_BYTES_PER_LOOK / GARBAGE_BYTES; i++) {
        newest = new byte[GARBAGE_BYTES];
        reply.step();
      }
    }
    return Canary.hasDied();
  }

  private int churn(Reply reply, int type, int length, int count) {
    int created = 0;
    int unzeroed = 0;
    try {
      for (; created < count; created++) {
        if (!(ArrayTypes.isArray(type) ? churnArray(type, length) : churnInstance(type - Wire.FIRST_CLASS_TYPE))) {
          unzeroed++;
        }
        reply.step();
      }
    } finally {
      newest = null;
      reply.value(created);
      reply.value(unzeroed);
    }
    return Outcome.OK;
  }

  /** Returns whether the new object arrived zeroed, as does churnArray. */
  private boolean churnInstance(int shape) {
    Shapes shapes = Shapes.current;
    newest = shapes.create(shape);
    boolean zeroed = true;
    for (; shape >= 0; shape = shapes.superclass(shape)) {
      zeroed &= shapes.dirtyOwnFields(shape, newest);
    }
    return zeroed;
  }

  private boolean churnArray(int type, int length) {
    newest = ArrayTypes.makers.create(type, length);
    int kind = ArrayTypes.elementKind(type);
    if (length == 0) {
      return true;
    }
    if (kind != Kind.OBJECT) {
      boolean zeroed = Elements.get(newest, kind, 0) == 0 && Elements.endOfRun(newest, kind, 0) == length;
      Elements.fill(newest, kind, 0, length, -1);
      return zeroed;
    }
    Object[] array = (Object[]) newest;
    boolean zeroed = array[0] == null && Elements.endOfRun(array, 0) == length;
    for (int i = 0; i < length && type == ArrayTypes.OBJECT_ARRAY; i++) {
      array[i] = array;
    }
    return zeroed;
  }

  private int fillHeap(Reply reply, int chunkBytes, int count) {
    int added = 0;
    try {
      for (; added < count; added++) {
        link(chunkBytes, (byte) (added % Wire.STAMP_PERIOD + 1));
        reply.step();
      }
    } finally {
      reply.value(added);
    }
    return Outcome.OK;
  }

  private void link(int chunkBytes, byte stamp) {
    byte[] chunk = null;
    if (chunkBytes > 0) {
      chunk = new byte[chunkBytes];
      chunk[0] = stamp;
      chunk[chunkBytes - 1] = stamp;
    }
    ballast = new Object[] {ballast, chunk};
  }

  /** Returns the chunk of the newest link. */
  private byte[] unlink() {
    Object[] link = ballast;
    byte[] chunk = (byte[]) link[1];
    ballast = (Object[]) link[0];
    link[0] = null;
    link[1] = null;
    return chunk;
  }

  private int releaseBallast(Reply reply) {
    long links = 0;
    long bytes = 0;
    long stamps = 0;
    for (; ballast != null; links++) {
      byte[] chunk = unlink();
      if (chunk != null) {
        bytes += chunk.length;
        stamps += chunk[0] + chunk[chunk.length - 1];
      }
      reply.step();
    }
    reply.value(links);
    reply.value(bytes);
    reply.value(stamps);
    return Outcome.OK;
  }
}
