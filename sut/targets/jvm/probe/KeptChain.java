package probe;

/** Objects that are held outside the slots, each by an Object[2] of the previous link and the object. */
final class KeptChain {
  Object[] newest;

  void add(Object object) {
    newest = new Object[] {newest, object};
  }

  /** Returns the newest object, or null. Its link is emptied, so that one stale pointer cannot keep the rest. */
  Object take() {
    Object[] link = newest;
    if (link == null) {
      return null;
    }
    Object object = link[1];
    newest = (Object[]) link[0];
    link[0] = null;
    link[1] = null;
    return object;
  }

  /** Returns how many objects it held. */
  long clear() {
    long count = 0;
    while (take() != null) {
      count++;
    }
    return count;
  }
}
