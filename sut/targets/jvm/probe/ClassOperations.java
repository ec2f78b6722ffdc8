package probe;

import java.lang.ref.WeakReference;

final class ClassOperations extends Operations {
  static {
    register(new ClassOperations());
  }

  private final WeakReference<?>[] watches = new WeakReference<?>[Wire.WATCH_COUNT];
  private ClassFiles files;

  void beginCase(Attachments attachments) {
    files = new ClassFiles(attachments);
  }

  void endCase() {
    files = null;
    for (int i = 0; i < watches.length; i++) {
      watches[i] = null;
    }
  }

  int execute(int operation, Executor x) throws ClassNotFoundException {
    switch (operation) {
      case Op.NEW_LOADER:
        return x.deliver(x.number(), new TraceLoader(TraceLoader.usable(x.object())));
      case Op.DEFINE_CLASS:
        return define(x, x.number(), TraceLoader.usable(x.object()), x.number(), x.number());
      case Op.DEFINE_DAMAGED:
        return defineDamaged(TraceLoader.usable(x.object()), x.number(), x.number(), x.number());
      case Op.CLASS_OF:
        return classOf(x, x.number(), x.object());
      case Op.LOADER_OF:
        return loaderOf(x, x.number(), x.object());
      case Op.INSTANCE_OF:
        return instanceOf(x, x.object(), TraceLoader.codeOf(x.object()));
      case Op.GET_STATIC:
      case Op.PUT_STATIC:
      case Op.PUT_STATIC_REF:
      case Op.LOAD_CONSTANT:
        return inClass(operation, x, 0, TraceLoader.codeOf(x.object()));
      case Op.NEW_OF_CLASS:
      case Op.GET_STATIC_REF:
      case Op.RESOLVE:
      case Op.WATCH_CLASS:
        return inClass(operation, x, x.number(), TraceLoader.codeOf(x.object()));
      case Op.IS_LOADED:
        WeakReference<?> watch = watches[x.number()];
        return watch == null ? Outcome.INAPPLICABLE : x.observe(watch.get() == null ? 0 : 1);
      default:
        return NOT_MINE;
    }
  }

  /** `first` is the operand before the class, if there is one. */
  private int inClass(int operation, Executor x, int first, Loaded code) {
    if (code == null) {
      return Outcome.INAPPLICABLE;
    }
    switch (operation) {
      case Op.GET_STATIC:
        return x.observe(code.get(x.number()));
      case Op.PUT_STATIC:
        code.put(x.number(), x.word());
        return Outcome.OK;
      case Op.GET_STATIC_REF:
        return x.deliver(first, code.getReference());
      case Op.PUT_STATIC_REF:
        code.putReference(x.object());
        return Outcome.OK;
      case Op.LOAD_CONSTANT:
        return x.observe(code.constant(x.number()));
      case Op.NEW_OF_CLASS:
        return x.deliver(first, code.create(x.number()));
      case Op.RESOLVE:
        return resolve(x, first, code, x.number(), x.number());
      default:
        watches[first] = new WeakReference<Object>(code.getClass());
        return Outcome.OK;
    }
  }

  private int define(Executor x, int to, TraceLoader loader, int name, int seed) throws ClassNotFoundException {
    if (loader == null) {
      return Outcome.INAPPLICABLE;
    }
    try {
      return x.deliver(to, loader.defineAndInitialise(name, files.get(Op.DEFINE_CLASS, name, seed)).getClass());
    } catch (OutOfMemoryError full) {
      loader.spoil();
      throw full;
    }
  }

  private int defineDamaged(TraceLoader loader, int name, int damage, int length) {
    if (loader == null) {
      return Outcome.INAPPLICABLE;
    }
    byte[] file = files.get(Op.DEFINE_DAMAGED, name, damage);
    try {
      loader.offer(TraceLoader.NAMES[name], file, damage == Wire.DAMAGE_TRUNCATED ? length % file.length : file.length);
      Probe.spent = true;
      return Outcome.OK;
    } catch (OutOfMemoryError full) {
      loader.spoil();
      throw full;
    }
  }

  /** Null unless the object is an instance or an array of a class in a usable loader. */
  private static Class<?> loadedClassOf(Object object) {
    if (object == null) {
      return null;
    }
    Class<?> type = object.getClass();
    while (type.isArray()) {
      type = type.getComponentType();
    }
    return TraceLoader.codeOf(type) == null ? null : type;
  }

  private static int classOf(Executor x, int to, Object object) {
    Class<?> type = loadedClassOf(object);
    return type == null ? Outcome.INAPPLICABLE : x.deliver(to, type);
  }

  private static int loaderOf(Executor x, int to, Object object) {
    if (TraceLoader.codeOf(object) != null) {
      return x.deliver(to, ((Class<?>) object).getClassLoader());
    }
    if (object == null || loadedClassOf(object) == null && !ArrayTypes.isArray(Slots.typeOf(object))) {
      return Outcome.INAPPLICABLE;
    }
    return x.deliver(to, object.getClass().getClassLoader());
  }

  private static int instanceOf(Executor x, Object object, Loaded code) {
    return code == null ? Outcome.INAPPLICABLE : x.observe(code.isInstance(object) ? 1 : 0);
  }

  private static int resolve(Executor x, int to, Loaded code, int name, int use) {
    TraceLoader loader = (TraceLoader) code.getClass().getClassLoader();
    long result;
    Class<?> found;
    try {
      result = code.use(name * Wire.USE_COUNT + use);
      found = code.named(name);
    } catch (OutOfMemoryError full) {
      loader.spoil();
      throw full;
    }
    long parents = 0;
    for (; loader != null && loader != found.getClassLoader(); loader = loader.parent) {
      parents++;
    }
    x.reply.value(loader == null ? -1 : parents);
    x.reply.value(result);
    return x.deliver(to, found);
  }
}
