package probe;

/** The references that a trace holds, and how a reference is observed. */
final class Slots {
  /** Those of every thread but a fork, which has its own. */
  static final Object[] held = new Object[Wire.SLOT_COUNT];

  static int typeOf(Object object) {
    return object instanceof Instance ? ((Instance) object).type() : ArrayTypes.typeOf(object);
  }

  /** ReferenceView in model/contract/observation.hpp. */
  static long view(Object object) {
    return view(object, held);
  }

  static long view(Object object, Object[] slots) {
    if (object == null) {
      return 0;
    }
    int type = typeOf(object);
    long view = (long) type << 32;
    if (ArrayTypes.isArray(type)) {
      view |= Elements.length(object, ArrayTypes.elementKind(type)) & 0xffffffffL;
    }
    for (int slot = 0; slot < slots.length; slot++) {
      if (slots[slot] == object) {
        return view | (long) (slot + 1) << 48;
      }
    }
    return view;
  }

  static boolean isHeld(long view) {
    return view >> 48 != 0;
  }
}
