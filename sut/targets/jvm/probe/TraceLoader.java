package probe;

/** A loader of the trace. It finds a generated class in itself or in the nearest ancestor that has defined one. */
final class TraceLoader extends ClassLoader {
  static final String[] NAMES = {"L0", "L1", "L2", "L3", "BulkBase"};
  static final int BULK_BASE = 4;
  private static final ClassLoader PROBE = TraceLoader.class.getClassLoader();

  final TraceLoader parent;
  /** Only that of the ancestor without a parent counts. */
  private boolean spoilt;
  private final TraceLoader root;
  private final Class<?>[] defined = new Class<?>[NAMES.length];
  /** An instance of each class, through which its code is run. */
  private final Loaded[] code = new Loaded[NAMES.length];
  /** Links the loaders of the ballast. */
  TraceLoader older;

  TraceLoader(TraceLoader parent) {
    super(parent == null ? PROBE : parent);
    this.parent = parent;
    root = parent == null ? this : parent.root;
  }

  /** Null for any other object, and for a spoilt loader. */
  static TraceLoader usable(Object object) {
    return object instanceof TraceLoader && !((TraceLoader) object).root.spoilt ? (TraceLoader) object : null;
  }

  /** Null unless the object is the Class object of one of L0 to L3 in a usable loader. */
  static Loaded codeOf(Object object) {
    TraceLoader loader = object instanceof Class ? usable(((Class<?>) object).getClassLoader()) : null;
    for (int name = 0; loader != null && name < NAMES.length; name++) {
      if (loader.defined[name] == object) {
        return loader.code[name];
      }
    }
    return null;
  }

  void spoil() {
    root.spoilt = true;
  }

  /** The name may be null. */
  Class<?> offer(String name, byte[] file, int length) {
    return defineClass(name, file, 0, length);
  }

  Class<?> define(int name, byte[] file) {
    return defined[name] = offer(NAMES[name], file, file.length);
  }

  Loaded defineAndInitialise(int name, byte[] file) throws ClassNotFoundException {
    define(name, file);
    // All threads hand their instance over through the same variable.
    synchronized (NAMES) {
      try {
        Class.forName(NAMES[name], true, this);
        return code[name] = Loaded.fresh;
      } finally {
        Loaded.fresh = null;
      }
    }
  }

  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    for (int i = 0; i < NAMES.length; i++) {
      if (NAMES[i].equals(name)) {
        return nearest(i);
      }
    }
    return Class.forName(name, false, PROBE);
  }

  private Class<?> nearest(int name) throws ClassNotFoundException {
    for (TraceLoader loader = this; loader != null; loader = loader.parent) {
      if (loader.defined[name] != null) {
        return loader.defined[name];
      }
    }
    throw new ClassNotFoundException(NAMES[name]);
  }
}
