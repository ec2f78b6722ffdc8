package probe;

/**
 * Calls back into Java from a native method, without a library of our own: Class.forName asks this loader for a class.
 * That is native in HotSpot 7 to 25, whereas reflection stops being so after a few calls, and is not at all from 21 on.
 */
abstract class NativeTrip extends ClassLoader {
  private static final ClassNotFoundException RETURN = new ClassNotFoundException();

  private int trips;
  /** How the latest arrival ended. */
  private boolean whole;
  private Error escaped;

  NativeTrip() {
    super(null);
  }

  abstract void arrive();

  final void depart() {
    try {
      // Asking a loader for a class that it is already loading would be a ClassCircularityError.
      Class.forName("Trip".concat(Integer.toString(trips++)), false, this);
    } catch (ClassNotFoundException returned) {
      // Some VMs turn whatever ends a loader's work into this exception.
      Error lost = escaped;
      boolean wasWhole = whole;
      escaped = null;
      whole = false;
      if (lost != null) {
        throw lost;
      }
      if (!wasWhole) {
        throw new NoClassDefFoundError(returned.toString());
      }
    }
  }

  public final Class<?> loadClass(String name) throws ClassNotFoundException {
    return loadClass(name, false);
  }

  protected final Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("Trip")) {
      return super.loadClass(name, resolve);
    }
    try {
      arrive();
    } catch (Error thrown) {
      escaped = thrown;
      throw thrown;
    }
    escaped = null;
    whole = true;
    throw RETURN;
  }
}
