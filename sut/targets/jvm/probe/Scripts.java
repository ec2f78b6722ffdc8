package probe;

/**
 * What the scripted classes of model/contract/scripts.hpp call, and the way to them. classes/scripted_classes.cpp
 * generates them, and the subclass that holds one instruction for each use. Scripts and operations share those
 * instructions, so a VM that patches one while its class is still being initialised is found out later.
 */
public abstract class Scripts {
  /** Set by the generated subclass when it is initialised. */
  public static Scripts current;

  /** The throwables that steps throw, by kind. They are told apart by identity, and need no room when thrown. */
  private static final Throwable[] scripted = {new RuntimeException(), new Exception(), new Throwable(), new Error()};

  private static final Object lock = new Object();
  static Reply reply;
  /** Turns steps and events off. */
  static boolean quiet;
  /** The first throwable of the operation that no script explains. */
  static Throwable unexplained;
  static int countedArguments;
  private static Object neverGranted;

  /** A use other than new, for_name and load. `classes` is `target + (via << 8)`. */
  public abstract int perform(int verb, int classes);

  public abstract Object create(int type, Object held);

  /** new Bulky(held, countArgument()). */
  public abstract Object createBulky(Object held);

  public abstract boolean isInstantiable(int type);

  /** -1 for a root. */
  public abstract int superclass(int type);

  public static void log(int kind, int type, int value) {
    if (quiet) {
      return;
    }
    int thread = Racer.currentNumber();
    synchronized (lock) {
      reply.value(kind | type << 8 | thread << 16 | (long) value << 32);
    }
    if (thread != 0 && kind == Script.INITIALISER_BEGAN) {
      Racer.linger();
    }
  }

  public static int argument(int type) {
    log(Script.ARGUMENT_EVALUATED, type, 0);
    return Script.CONSTRUCTOR_ARGUMENT;
  }

  public static int countArgument() {
    return ++countedArguments;
  }

  /** Any step but assign and call, which are instructions of the class `owner` itself. */
  public static void step(int step, int owner) throws Throwable {
    int verb = step & 0xff;
    if (quiet || Racer.currentNumber() != 0 && isSkippedInRace(step, owner)) {
      return;
    }
    if (verb == Script.COLLECT) {
      System.gc();
    } else if (verb == Script.THROW) {
      raise(step >> 24 & 0xf);
    } else if (step >> 28 == 0) {
      use(step, null);
    } else {
      attempt(step, null);
    }
  }

  /** Step::is_skipped_in_race. */
  static boolean isSkippedInRace(int step, int owner) {
    int verb = step & 0xff;
    return (step >> 8 & 0xff) > owner || verb == Script.PUT || verb == Script.NEW_ABSTRACT;
  }

  /**
   * Makes a use and logs what it throws. Returns whether it completed. For `new`, a `parcel` holds the reference to
   * pass, and afterwards the one that the instance holds.
   */
  static boolean attempt(int use, Object[] parcel) {
    try {
      use(use, parcel);
      return true;
    } catch (Throwable thrown) {
      logCaught(thrown);
      return false;
    }
  }

  static void logCaught(Throwable thrown) {
    boolean wrapped = Outcome.of(thrown) == Outcome.EXCEPTION_IN_INITIALIZER_ERROR;
    int kind = kindOf(wrapped ? thrown.getCause() : thrown);
    if (kind == Script.OTHER && unexplained == null) {
      unexplained = thrown;
    }
    log(Script.CAUGHT, 0, wrapped ? kind | Script.WRAPPED : kind);
  }

  static int stepOf(int verb, int type) {
    return verb | type << 8 | type << 16;
  }

  static Class<?> forName(int type, boolean initialise) throws ClassNotFoundException {
    return Class.forName("K".concat(Integer.toString(type)), initialise, current.getClass().getClassLoader());
  }

  private static void use(int use, Object[] parcel) throws ClassNotFoundException {
    int verb = use & 0xff;
    int type = use >> 8 & 0xff;
    int value = 0;
    if (verb == Script.NEW) {
      ScriptedObject made = (ScriptedObject) current.create(type, parcel == null ? null : parcel[0]);
      made.report();
      if (parcel != null) {
        parcel[0] = made.held;
      }
    } else if (verb == Script.FOR_NAME || verb == Script.LOAD) {
      forName(type, verb == Script.FOR_NAME);
    } else {
      value = current.perform(verb, use >> 8 & 0xffff);
    }
    log(Script.USE_COMPLETED, type, value);
  }

  private static void raise(int kind) throws Throwable {
    log(Script.THROWING, 0, kind);
    if (kind != Script.OUT_OF_MEMORY) {
      throw scripted[kind];
    }
    neverGranted = new long[Integer.MAX_VALUE];
    // Whether the VM may grant that is for the requirements on arrays to say.
    if (neverGranted != null) {
      neverGranted = null;
      throw new OutOfMemoryError();
    }
  }

  private static int kindOf(Throwable thrown) {
    for (int kind = 0; kind < scripted.length; kind++) {
      if (thrown == scripted[kind]) {
        return kind;
      }
    }
    if (thrown instanceof OutOfMemoryError || thrown instanceof StackOverflowError) {
      return Script.OUT_OF_MEMORY;
    }
    if (thrown instanceof NoClassDefFoundError) {
      return Script.NO_CLASS_DEF_FOUND;
    }
    return Outcome.of(thrown) == Outcome.INSTANTIATION_ERROR ? Script.INSTANTIATION : Script.OTHER;
  }
}
