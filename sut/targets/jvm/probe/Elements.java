package probe;

/** The array instructions for each kind of element. Primitive values travel as words. */
final class Elements {
  static int length(Object array, int kind) {
    switch (kind) {
      case Kind.BOOLEAN:
        return ((boolean[]) array).length;
      case Kind.BYTE:
        return ((byte[]) array).length;
      case Kind.CHAR:
        return ((char[]) array).length;
      case Kind.SHORT:
        return ((short[]) array).length;
      case Kind.INT:
        return ((int[]) array).length;
      case Kind.LONG:
        return ((long[]) array).length;
      case Kind.FLOAT:
        return ((float[]) array).length;
      case Kind.DOUBLE:
        return ((double[]) array).length;
      default:
        return ((Object[]) array).length;
    }
  }

  static Object copy(Object array, int kind) {
    switch (kind) {
      case Kind.BOOLEAN:
        return ((boolean[]) array).clone();
      case Kind.BYTE:
        return ((byte[]) array).clone();
      case Kind.CHAR:
        return ((char[]) array).clone();
      case Kind.SHORT:
        return ((short[]) array).clone();
      case Kind.INT:
        return ((int[]) array).clone();
      case Kind.LONG:
        return ((long[]) array).clone();
      case Kind.FLOAT:
        return ((float[]) array).clone();
      case Kind.DOUBLE:
        return ((double[]) array).clone();
      default:
        return ((Object[]) array).clone();
    }
  }

  /** For primitive kinds, as are the methods below. */
  static long get(Object array, int kind, int index) {
    switch (kind) {
      case Kind.BOOLEAN:
        return ((boolean[]) array)[index] ? 1 : 0;
      case Kind.BYTE:
        return ((byte[]) array)[index];
      case Kind.CHAR:
        return ((char[]) array)[index];
      case Kind.SHORT:
        return ((short[]) array)[index];
      case Kind.INT:
        return ((int[]) array)[index];
      case Kind.LONG:
        return ((long[]) array)[index];
      case Kind.FLOAT:
        return Float.floatToIntBits(((float[]) array)[index]) & 0xffffffffL;
      default:
        return Double.doubleToLongBits(((double[]) array)[index]);
    }
  }

  static void fill(Object array, int kind, int from, int to, long word) {
    switch (kind) {
      case Kind.BOOLEAN:
        for (boolean value = (word & 1) != 0; from < to; from++) {
          ((boolean[]) array)[from] = value;
        }
        return;
      case Kind.BYTE:
        for (byte value = (byte) word; from < to; from++) {
          ((byte[]) array)[from] = value;
        }
        return;
      case Kind.CHAR:
        for (char value = (char) word; from < to; from++) {
          ((char[]) array)[from] = value;
        }
        return;
      case Kind.SHORT:
        for (short value = (short) word; from < to; from++) {
          ((short[]) array)[from] = value;
        }
        return;
      case Kind.INT:
        for (int value = (int) word; from < to; from++) {
          ((int[]) array)[from] = value;
        }
        return;
      case Kind.LONG:
        for (long value = word; from < to; from++) {
          ((long[]) array)[from] = value;
        }
        return;
      case Kind.FLOAT:
        for (float value = Float.intBitsToFloat((int) word); from < to; from++) {
          ((float[]) array)[from] = value;
        }
        return;
      default:
        for (double value = Double.longBitsToDouble(word); from < to; from++) {
          ((double[]) array)[from] = value;
        }
        return;
    }
  }

  /** The first index after `from` with another value, or the length. */
  static int endOfRun(Object array, int kind, int from) {
    long word = get(array, kind, from);
    int length = length(array, kind);
    int at = from + 1;
    switch (kind) {
      case Kind.BOOLEAN:
        while (at < length && (((boolean[]) array)[at] ? 1 : 0) == word) {
          at++;
        }
        return at;
      case Kind.BYTE:
        while (at < length && ((byte[]) array)[at] == word) {
          at++;
        }
        return at;
      case Kind.CHAR:
        while (at < length && ((char[]) array)[at] == word) {
          at++;
        }
        return at;
      case Kind.SHORT:
        while (at < length && ((short[]) array)[at] == word) {
          at++;
        }
        return at;
      case Kind.INT:
        while (at < length && ((int[]) array)[at] == word) {
          at++;
        }
        return at;
      case Kind.LONG:
        while (at < length && ((long[]) array)[at] == word) {
          at++;
        }
        return at;
      case Kind.FLOAT:
        while (at < length && (Float.floatToIntBits(((float[]) array)[at]) & 0xffffffffL) == word) {
          at++;
        }
        return at;
      default:
        while (at < length && Double.doubleToLongBits(((double[]) array)[at]) == word) {
          at++;
        }
        return at;
    }
  }

  static int endOfRun(Object[] array, int from) {
    Object element = array[from];
    int at = from + 1;
    while (at < array.length && array[at] == element) {
      at++;
    }
    return at;
  }
}
