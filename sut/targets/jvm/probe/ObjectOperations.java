package probe;

final class ObjectOperations extends Operations {
  static {
    register(new ObjectOperations());
  }

  private final Inspector inspector = new Inspector();

  int execute(int operation, Executor x) throws CloneNotSupportedException {
    switch (operation) {
      case Op.NEW:
        return x.deliver(x.number(), Shapes.current.create(x.number() - Wire.FIRST_CLASS_TYPE));
      case Op.CLONE:
        return copy(x, x.number(), x.object());
      case Op.GET_FIELD:
        return get(x, x.object(), x.number());
      case Op.PUT_FIELD:
        return put(x.object(), x.number(), x.word());
      case Op.GET_FIELD_REF:
        return getReference(x, x.number(), x.object(), x.number());
      case Op.PUT_FIELD_REF:
        return putReference(x.object(), x.number(), x.object());
      case Op.IDENTITY_HASH:
        return identityHash(x, x.object());
      case Op.GROW_LIST:
        return growList(x, x.number(), x.number(), x.number());
      case Op.FOLLOW:
        return follow(x, x.number(), x.object(), x.number(), x.number());
      case Op.INSPECT:
        return inspector.inspect(x, x.object(), x.number());
      default:
        return NOT_MINE;
    }
  }

  void beginCase(Attachments attachments) throws ClassNotFoundException {
    Shapes.prepare(attachments);
  }

  void endCase() {
    Shapes.current = null;
  }

  // FieldId in model/contract/operands.hpp.
  private static int shape(int field) {
    return field >> 16;
  }

  private static int position(int field) {
    return field & 0xffff;
  }

  private static boolean has(Object object, int field) {
    return Shapes.current.isInstance(shape(field), object);
  }

  private static int copy(Executor x, int to, Object original) throws CloneNotSupportedException {
    if (original == null || Slots.typeOf(original) == Wire.FOREIGN_TYPE) {
      return Outcome.INAPPLICABLE;
    }
    if (original instanceof Instance) {
      return x.deliver(to, ((Instance) original).copy());
    }
    return x.deliver(to, Elements.copy(original, ArrayTypes.elementKind(ArrayTypes.typeOf(original))));
  }

  private static int get(Executor x, Object object, int field) {
    if (!has(object, field)) {
      return Outcome.INAPPLICABLE;
    }
    return x.observe(Shapes.current.get(shape(field), object, position(field)));
  }

  private static int put(Object object, int field, long value) {
    if (!has(object, field)) {
      return Outcome.INAPPLICABLE;
    }
    Shapes.current.put(shape(field), object, position(field), value);
    return Outcome.OK;
  }

  private static int getReference(Executor x, int to, Object object, int field) {
    if (!has(object, field)) {
      return Outcome.INAPPLICABLE;
    }
    return x.deliver(to, Shapes.current.getReference(shape(field), object, position(field)));
  }

  private static int putReference(Object object, int field, Object value) {
    if (!has(object, field)) {
      return Outcome.INAPPLICABLE;
    }
    Shapes.current.putReference(shape(field), object, position(field), value);
    return Outcome.OK;
  }

  private static int identityHash(Executor x, Object object) {
    return object == null ? Outcome.INAPPLICABLE : x.observe(System.identityHashCode(object));
  }

  private static int growList(Executor x, int head, int link, int count) {
    int created = 0;
    try {
      for (; created < count; created++) {
        prepend(x.slots, head, link);
        x.reply.step();
      }
    } finally {
      x.reply.value(created);
    }
    return Outcome.OK;
  }

  private static void prepend(Object[] slots, int head, int link) {
    Object node = Shapes.current.create(shape(link));
    Shapes.current.putReference(shape(link), node, position(link), slots[head]);
    slots[head] = node;
  }

  private static int follow(Executor x, int to, Object at, int link, int count) {
    int followed = 0;
    for (; followed < count && has(at, link); followed++) {
      at = Shapes.current.getReference(shape(link), at, position(link));
      x.reply.step();
    }
    x.reply.value(followed);
    return x.deliver(to, at);
  }
}
