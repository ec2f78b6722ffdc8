package probe;

/** The operation `inspect`. Its queue is empty between calls, so it keeps nothing alive. */
final class Inspector {
  private final Object[] queue = new Object[Wire.INSPECT_MAX_OBJECTS];
  private Object[] slots;
  private int queued;
  private int limit;

  int inspect(Executor x, Object start, int objects) {
    if (start == null) {
      return Outcome.INAPPLICABLE;
    }
    slots = x.slots;
    queue[0] = start;
    queued = 1;
    limit = objects;
    try {
      for (int i = 0; i < queued; i++) {
        read(x.reply, queue[i]);
        x.reply.step();
      }
    } finally {
      while (queued > 0) {
        queue[--queued] = null;
      }
    }
    return Outcome.OK;
  }

  private void read(Reply reply, Object object) {
    int type = Slots.typeOf(object);
    if (ArrayTypes.isArray(type)) {
      readRuns(reply, object, ArrayTypes.elementKind(type));
    } else if (type != Wire.FOREIGN_TYPE) {
      readFields(reply, object, type - Wire.FIRST_CLASS_TYPE);
    }
  }

  private void readFields(Reply reply, Object object, int shape) {
    Shapes shapes = Shapes.current;
    int superclass = shapes.superclass(shape);
    if (superclass >= 0) {
      readFields(reply, object, superclass);
    }
    byte[] kinds = shapes.kinds[shape];
    for (int position = 0; position < kinds.length; position++) {
      if (kinds[position] == Kind.OBJECT) {
        meet(reply, shapes.getReference(shape, object, position));
      } else {
        reply.value(shapes.get(shape, object, position));
      }
    }
  }

  private void readRuns(Reply reply, Object array, int kind) {
    int length = Elements.length(array, kind);
    for (int runs = 0, from = 0; runs < Wire.INSPECT_MAX_RUNS && from < length; runs++) {
      int to = kind == Kind.OBJECT ? Elements.endOfRun((Object[]) array, from) : Elements.endOfRun(array, kind, from);
      reply.value(to - from);
      if (kind == Kind.OBJECT) {
        meet(reply, ((Object[]) array)[from]);
      } else {
        reply.value(Elements.get(array, kind, from));
      }
      from = to;
    }
  }

  private void meet(Reply reply, Object object) {
    long view = Slots.view(object, slots);
    reply.value(view);
    if (object != null && !Slots.isHeld(view) && queued < limit) {
      queue[queued++] = object;
    }
  }
}
