/** What the scripted classes call. */
class Repro {
  /** The root of the classes. It is not Serializable. */
  public abstract static class Scripted {
    Object held;

    public Scripted() {}

    Scripted(Object held, int argument) {
      this.held = held;
    }

    void report() {}

    void stamp() {}
  }

  /** Turns the events off, and the constructors' uses of other classes. */
  static boolean quiet;

  /** The events of each thread since the last look at them. */
  static final Hashtable<Thread, String> EVENTS = new Hashtable<Thread, String>();

  static void log(String event) {
    String earlier = EVENTS.get(Thread.currentThread());
    if (!quiet) {
      EVENTS.put(Thread.currentThread(), earlier == null ? event : earlier.concat("; ").concat(event));
    }
  }

  static int log(String event, int value) {
    log(event.concat(" ").concat(String.valueOf(value)));
    return value;
  }

  static void logCaught(Throwable thrown) {
    boolean wrapped = thrown instanceof ExceptionInInitializerError;
    Throwable cause = wrapped ? ((ExceptionInInitializerError) thrown).getException() : thrown;
    String name = cause == null ? "" : cause.getClass().getName();
    name = name.substring(name.lastIndexOf('.') + 1);
    String known = " RuntimeException Exception Throwable Error NoClassDefFoundError InstantiationError ";
    if (cause instanceof OutOfMemoryError || cause instanceof StackOverflowError) {
      name = "OutOfMemoryError";
    } else if (known.indexOf(" ".concat(name).concat(" ")) < 0) {
      name = "another throwable";
    }
    log((wrapped ? "caught ExceptionInInitializerError around " : "caught ").concat(name));
  }

  /** Whether these were the events of this thread. */
  static boolean logged(String... events) {
    String actual = EVENTS.remove(Thread.currentThread());
    for (String event : events) {
      log(event);
    }
    return String.valueOf(actual).equals(String.valueOf(EVENTS.remove(Thread.currentThread())));
  }

  static void forName(String name, boolean initialise) {
    try {
      Class.forName(name, initialise, Repro.class.getClassLoader());
    } catch (ClassNotFoundException lost) {
      throw new IllegalStateException(name);
    }
  }

  static Object granted;

  static void runOutOfMemory() {
    granted = new long[Integer.MAX_VALUE];
    granted = null;
    throw new OutOfMemoryError();
  }

  /** One instruction that a compiler does not write. */
  public abstract static class Instruction extends Generated {
    public abstract int execute();
  }

  abstract static class Racer extends Task {
    static volatile boolean started;

    abstract void use();

    final void work() {
      while (!started) {
        Thread.yield();
      }
      try {
        use();
      } catch (Throwable trouble) {
        logCaught(trouble);
      }
    }
  }

  static volatile boolean racing;

  static void race(Racer[] racers) throws Throwable {
    EVENTS.clear();
    racing = true;
    Racer.started = false;
    try {
      for (Racer racer : racers) {
        racer.start(0);
      }
    } finally {
      Racer.started = true;
      joinAll(racers);
      racing = false;
    }
  }

  /** By the number of the class, while its initialiser runs. */
  static final Thread[] INITIALISERS = new Thread[128];

  /** Gives the other threads the time to reach the class. */
  static void linger(int type) {
    INITIALISERS[type] = Thread.currentThread();
    try {
      Thread.sleep(racing ? 20 : 0);
    } catch (InterruptedException unused) {
      // Nothing interrupts it.
    }
  }

  /** Whether a thread has used a class that another was still initialising. */
  static volatile boolean overtook;

  static void noteUse(int type) {
    Thread initialiser = INITIALISERS[type];
    if (initialiser != null && initialiser != Thread.currentThread()) {
      overtook = true;
    }
  }

  /** Whether these were the events of the racing threads, in any order of the threads. */
  static boolean raced(String... threads) {
    boolean equal = EVENTS.size() == threads.length;
    for (Enumeration<String> each = EVENTS.elements(); equal && each.hasMoreElements();) {
      String events = each.nextElement();
      int i = 0;
      while (i < threads.length && !events.equals(threads[i])) {
        i++;
      }
      equal = i < threads.length;
      threads[equal ? i : 0] = null;
    }
    return equal;
  }

  static Scripted serialiseAndRead(Scripted original) throws Exception {
    original.stamp();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ObjectOutputStream out = new ObjectOutputStream(file);
    out.writeObject(original);
    out.close();
    quiet = false;
    return (Scripted) new ObjectInputStream(new ByteArrayInputStream(file.toByteArray())).readObject();
  }

  int evaluated;

  void constructUntilFull(int count) {
    try {
      for (done = evaluated = 0; done < count; done++) {
        newest = new Bulky((Bulky) newest, ++evaluated);
      }
    } finally {
      while (newest != null) {
        Bulky link = (Bulky) newest;
        newest = link.next;
        link.next = null;
      }
    }
  }
}
