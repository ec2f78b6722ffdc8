package probe;

final class ArrayOperations extends Operations {
  static {
    register(new ArrayOperations());
  }

  /**
   * A VM with wide slots may leave the sign out of the upper half of an int that it loads from a field, but not of one
   * that it computes. So a negative length that was refused is tried once more, by way of this.
   */
  private volatile int stored;

  int execute(int operation, Executor x) {
    switch (operation) {
      case Op.NEW_ARRAY:
        return x.deliver(x.number(), create(x.number(), x.number()));
      case Op.NEW_MULTI_ARRAY:
        return x.deliver(x.number(), createMulti(x.number(), x.number(), x.word(), x.word(), x.word()));
      case Op.GET_ELEMENT:
        return get(x, x.object(), x.number(), x.number());
      case Op.PUT_ELEMENT:
        return fill(x.object(), x.number(), x.number(), 1, x.word());
      case Op.GET_ELEMENT_REF:
        return getReference(x, x.number(), x.object(), x.number());
      case Op.PUT_ELEMENT_REF:
        return putReference(x.object(), x.number(), x.object());
      case Op.FILL_ARRAY:
        return fill(x.object(), x.number(), x.number(), x.number(), x.word());
      case Op.ARRAY_COPY:
        return copy(x.object(), x.number(), x.object(), x.number(), x.number());
      case Op.POPULATE:
        return populate(x, x.object(), x.number(), x.number(), x.number() - Wire.FIRST_CLASS_TYPE);
      default:
        return NOT_MINE;
    }
  }

  void beginCase(Attachments attachments) throws ClassNotFoundException {
    ArrayTypes.prepare();
  }

  /** Whether the object is an array of exactly that type in which the range lies. */
  private static boolean covers(Object array, int type, int start, int count) {
    return array != null && ArrayTypes.isArray(type) && Slots.typeOf(array) == type
        && count <= Elements.length(array, ArrayTypes.elementKind(type)) - start;
  }

  private static boolean hasReferenceAt(Object array, int index) {
    return array instanceof Object[] && index < ((Object[]) array).length;
  }

  private int loaded(int length) {
    stored = length;
    return stored;
  }

  private Object create(int type, int length) {
    try {
      return ArrayTypes.makers.create(type, length);
    } catch (NegativeArraySizeException refused) {
      return ArrayTypes.makers.create(type, loaded(length));
    }
  }

  private Object createMulti(int type, int first, long second, long third, long fourth) {
    int given = second == Wire.ABSENT ? 1 : third == Wire.ABSENT ? 2 : fourth == Wire.ABSENT ? 3 : 4;
    int rank = given < ArrayTypes.dimensions(type) ? given : ArrayTypes.dimensions(type);
    try {
      return ArrayTypes.makers.createMulti(type, rank, first, (int) second, (int) third, (int) fourth);
    } catch (NegativeArraySizeException refused) {
      return ArrayTypes.makers.createMulti(
          type, rank, loaded(first), loaded((int) second), loaded((int) third), loaded((int) fourth));
    }
  }

  private static int get(Executor x, Object array, int kind, int index) {
    if (!covers(array, ArrayTypes.arrayOf(kind), index, 1)) {
      return Outcome.INAPPLICABLE;
    }
    return x.observe(Elements.get(array, kind, index));
  }

  private static int fill(Object array, int kind, int start, int count, long value) {
    if (!covers(array, ArrayTypes.arrayOf(kind), start, count)) {
      return Outcome.INAPPLICABLE;
    }
    Elements.fill(array, kind, start, start + count, value);
    return Outcome.OK;
  }

  private static int getReference(Executor x, int to, Object array, int index) {
    return hasReferenceAt(array, index) ? x.deliver(to, ((Object[]) array)[index]) : Outcome.INAPPLICABLE;
  }

  private static int putReference(Object array, int index, Object value) {
    if (!hasReferenceAt(array, index)) {
      return Outcome.INAPPLICABLE;
    }
    int type = ArrayTypes.typeOf(array);
    if (value != null && type != ArrayTypes.OBJECT_ARRAY && Slots.typeOf(value) != ArrayTypes.component(type)) {
      return Outcome.INAPPLICABLE;
    }
    ((Object[]) array)[index] = value;
    return Outcome.OK;
  }

  private static int copy(Object source, int sourceStart, Object destination, int destinationStart, int count) {
    int type = source == null ? Wire.FOREIGN_TYPE : Slots.typeOf(source);
    if (!covers(source, type, sourceStart, count) || !covers(destination, type, destinationStart, count)) {
      return Outcome.INAPPLICABLE;
    }
    System.arraycopy(source, sourceStart, destination, destinationStart, count);
    return Outcome.OK;
  }

  private static int populate(Executor x, Object array, int start, int count, int shape) {
    if (!covers(array, ArrayTypes.OBJECT_ARRAY, start, count)) {
      return Outcome.INAPPLICABLE;
    }
    int stored = 0;
    try {
      for (; stored < count; stored++) {
        ((Object[]) array)[start + stored] = Shapes.current.create(shape);
        x.reply.step();
      }
    } finally {
      x.reply.value(stored);
    }
    return Outcome.OK;
  }
}
