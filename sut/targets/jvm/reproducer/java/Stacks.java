/** Frames, recursion and hot methods. The public classes are those that generated class files name. */
class Repro {
  /** What the last step has noted, in order. */
  static final long[] WORDS = new long[8192];

  /** In step with the words. */
  static final Object[] OBJECTS = new Object[8192];

  static int wordCount;

  static void note(long word) {
    WORDS[wordCount++] = word;
  }

  static void forgetObjects() {
    for (int i = 0; i < wordCount; i++) {
      OBJECTS[i] = null;
    }
  }

  static boolean wordsAre(long... expected) {
    boolean equal = wordCount == expected.length;
    for (int i = 0; equal && i < wordCount; i++) {
      equal = WORDS[i] == expected[i];
    }
    return equal;
  }

  public abstract static class Generated {
    public static Generated registered;
  }

  /** Defines and initialises the classes, of which the first registers an instance. */
  static Generated generated(byte[]... files) {
    Definer loader = new Definer();
    for (int i = 0; i < files.length; i++) {
      loader.define("Generated".concat(String.valueOf(i)), files[i], files[i].length);
    }
    for (int i = 0; i < files.length; i++) {
      loader.initialise("Generated".concat(String.valueOf(i)));
    }
    return Generated.registered;
  }

  /** The frames of a chain take their references from here, and note what they hold when they get control back. */
  @SuppressWarnings("serial")
  public static final class Frames {
    public static class Base extends RuntimeException {}

    public static final class Derived extends Base {}

    public static final class Unrelated extends Error {}

    public abstract static class Chain extends Generated {
      public abstract void run(Frames frames);
    }

    public static volatile boolean throwing = true;
    static final Throwable[] THROWN = {new Base(), new Derived(), new Unrelated()};
    Task body;

    public static Throwable thrown(int kind) {
      return THROWN[kind];
    }

    static int kindOf(Throwable thrown) throws Throwable {
      for (int kind = 0; kind < THROWN.length; kind++) {
        if (thrown == THROWN[kind]) {
          return kind;
        }
      }
      throw thrown;
    }

    public static Object take(Frames frames, int slot) {
      return program.slot(slot);
    }

    public static void observe(long word, Frames frames) {
      note(word);
    }

    public static void observe(Object object, Frames frames, int slot) {
      OBJECTS[wordCount++] = object;
      program.setSlot(slot, object);
    }

    public static void caught(Throwable thrown, Frames frames, int mark) throws Throwable {
      note(mark);
      note(kindOf(thrown));
    }

    public static void runBody(Frames frames) throws Throwable {
      frames.body.work();
      wordCount = 0;
    }
  }

  /** Runs the body in the newest frame of the chain. */
  static void call(Generated chain, Task body) throws Throwable {
    Frames frames = new Frames();
    frames.body = body;
    try {
      ((Frames.Chain) chain).run(frames);
      note(0);
    } catch (Throwable thrown) {
      note(1 + Frames.kindOf(thrown));
    }
  }

  /** Calls back into Java from a native method: Class.forName asks this loader for a class. */
  abstract static class NativeTrip extends ClassLoader {
    static final ClassNotFoundException RETURN = new ClassNotFoundException();
    int trips;

    NativeTrip() {
      super(null);
    }

    abstract void work() throws Throwable;

    final void depart() {
      try {
        Class.forName("Trip".concat(String.valueOf(trips++)), false, this);
      } catch (ClassNotFoundException wayBack) {
        // No such class exists.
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
        work();
      } catch (Throwable thrown) {
        Repro.<Error>raise(thrown);
      }
      throw RETURN;
    }
  }

  abstract static class Holder extends NativeTrip {
    Object held;

    Object holdInNativeFrame(Object object) {
      held = object;
      depart();
      return held;
    }
  }

  /** Notes the lines of the chains' frames and of the native ones, the newest first. */
  static void readStackLines() {
    wordCount = 0;
    int nativeLine = -1;
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      nativeLine = frame.isNativeMethod() ? frame.getLineNumber() : nativeLine;
      if (frame.getMethodName().equals("plannedFrame")) {
        note(frame.getLineNumber());
      } else if (frame.getMethodName().equals("depart")) {
        note(nativeLine);
      }
    }
  }

  Recursion recursion;

  /** The frames keep these counts themselves, because near the end of the stack they cannot call anything. */
  public abstract static class Recursion extends Generated implements Cloneable {
    public int frames, nativeTrips, distance, depth, threwOn, left, leftInTurn, intact, bodyDistance;
    public Throwable thrown;
    Task body;
    int nextLevel;
    NativeTrip trip;

    public abstract void down(int level) throws Throwable;

    public final void downNatively(int level) {
      nextLevel = level;
      trip.depart();
    }

    /** Throws unless the stack has room for so many calls. */
    static int reserve(int calls) {
      return calls == 0 ? 0 : 1 + reserve(calls - 1);
    }

    public final void runBody(int level) {
      body.run();
      bodyDistance = Integer.MAX_VALUE;
    }

    final Recursion run(int frames, int nativeTrips, int distance, Task body) throws Throwable {
      final Recursion own = (Recursion) clone();
      own.frames = frames;
      own.nativeTrips = nativeTrips;
      own.distance = own.bodyDistance = distance;
      own.body = body;
      own.trip = nativeTrips == 0 ? null : new NativeTrip() {
        void work() throws Throwable {
          own.down(own.nextLevel);
        }
      };
      try {
        own.down(1);
      } catch (Throwable end) {
        own.thrown = own.thrown == null ? end : own.thrown;
      }
      if (own.bodyDistance != Integer.MAX_VALUE) {
        own.runBody(0);
      }
      body.join();
      return own;
    }

    /** Whether every frame left in its turn with its locals, the handlers ran, and the monitor is free again. */
    final boolean isIntact() {
      try {
        notify();
        return false;
      } catch (IllegalMonitorStateException free) {
        return leftInTurn == depth && intact == depth && threwOn == (thrown == null ? 0 : Math.min(depth, distance));
      }
    }

    final boolean endedBy(Class<?> type) {
      return type.isInstance(thrown) && (type == OutOfMemoryError.class || !(thrown instanceof VirtualMachineError));
    }
  }

  int exitStatus;

  /** With a message. */
  boolean refused;

  void startVm(String flag) throws Exception {
    String java = System.getProperty("java.home").concat("/bin/java");
    Process vm = new ProcessBuilder(java, flag, "-version").redirectErrorStream(true).start();
    int printed = 0;
    while (vm.getInputStream().read() >= 0) {
      printed++;
    }
    exitStatus = vm.waitFor();
    refused = exitStatus != 0 && exitStatus < 128 && printed > 0;
  }

  int tries;

  int catches;

  int finallies;

  int returns;

  long sum;

  Object escaped;

  static void letCompilerWork(int round) throws InterruptedException {
    if (round % 4096 == 1) {
      Thread.sleep(round == 1 ? 0 : 2);
    }
  }

  /** How many frames of the last descent returned. */
  int returned;

  int siteSum;

  int localSum;

  /** Each frame calls the next from the site that its value names. Without a body it turns back at an overflow. */
  void descend(int value, int depth, Task body) throws Throwable {
    int site = -1;
    int next = value * 1664525 + 1013904223;
    try {
      if (depth == 0) {
        if (body != null) {
          body.work();
        }
      } else if (value >>> 30 == 0) {
        descend(next, depth - 1, body);
        site = 0;
      } else if (value >>> 30 == 1) {
        descend(next, depth - 1, body);
        site = 1;
      } else if (value >>> 30 == 2) {
        descend(next, depth - 1, body);
        site = 2;
      } else {
        descend(next, depth - 1, body);
        site = 3;
      }
    } catch (VirtualMachineError noRoom) {
      if (body != null) {
        throw noRoom;
      }
    }
    returned = site < 0 ? 0 : returned + 1;
    siteSum = site < 0 ? 0 : siteSum * 31 + site;
    localSum = site < 0 ? 0 : localSum * 31 + value;
  }

  /** Works out the sums of the last descent in a loop. */
  boolean isDescentRight(int value) {
    int sites = 0;
    int locals = 0;
    for (int i = 0, weight = 1; i < returned; i++, weight *= 31, value = value * 1664525 + 1013904223) {
      sites += weight * (value >>> 30);
      locals += weight * value;
    }
    return sites == siteSum && locals == localSum;
  }
}
