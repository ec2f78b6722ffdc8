package probe;

/**
 * A loader that finds its own classes by name, and all others where the probe's are. It keeps its own list, because
 * some class libraries have no working findLoadedClass.
 */
class Definer extends ClassLoader {
  private static final ClassLoader PROBE = Definer.class.getClassLoader();

  private static final class Entry {
    String name;
    Class<?> type;
    Entry older;
  }

  private Entry newest;

  Definer() {
    super(PROBE);
  }

  final Class<?> define(String name, byte[] file) {
    // Made first, so that no class is defined and then forgotten for want of room.
    Entry entry = new Entry();
    entry.name = name;
    entry.type = defineClass(name, file, 0, file.length);
    entry.older = newest;
    newest = entry;
    return entry.type;
  }

  /** Links and initialises a class. */
  final void initialise(String name) throws ClassNotFoundException {
    Class.forName(name, true, this);
  }

  /** The file of a class that is defined only when the VM asks for it, or null. */
  byte[] fileOnDemand(String name) {
    return null;
  }

  protected final synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    for (Entry entry = newest; entry != null; entry = entry.older) {
      if (entry.name.equals(name)) {
        return entry.type;
      }
    }
    byte[] file = fileOnDemand(name);
    return file != null ? define(name, file) : super.loadClass(name, resolve);
  }
}
