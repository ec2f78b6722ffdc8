/** Threads and monitors. */
class Repro {
  /** Some steps, to run here or on a thread of their own. */
  static class Task implements Runnable {
    Thread thread;
    Throwable thrown;
    int successes;
    int faults;

    void work() throws Throwable {}

    public final void run() {
      try {
        work();
      } catch (Throwable trouble) {
        thrown = trouble;
      }
    }

    final Task start(long stackBytes) {
      Thread fresh = stackBytes == 0 ? new Thread(this, "task") : new Thread(null, this, "task", stackBytes);
      fresh.start();
      thread = fresh;
      return this;
    }

    /** Throws what the work threw. */
    final void join() throws Throwable {
      if (thread != null) {
        thread.join();
      }
      if (thrown != null) {
        throw thrown;
      }
    }
  }

  /** Waits for all the tasks, and then throws what one of them threw. */
  static void joinAll(Task[] tasks) throws Throwable {
    for (Task task : tasks) {
      if (task != null && task.thread != null) {
        task.thread.join();
      }
    }
    for (Task task : tasks) {
      if (task != null) {
        task.join();
      }
    }
  }

  static final class Fork extends Task {
    Repro own;

    void work() throws Throwable {
      own.steps();
    }
  }

  final Fork[] forks = new Fork[128];

  int forkCount;

  void fork(Repro own) {
    Fork task = new Fork();
    task.own = own;
    task.start(0);
    forks[forkCount++] = task;
  }

  void awaitForks(int first) throws Throwable {
    for (int i = first; i < forkCount; i++) {
      forks[i].join();
    }
  }

  Repro takeFork(int number) {
    Repro own = forks[number].own;
    forks[number].own = null;
    return own;
  }

  /** Makes things, gives each a mark of its own, keeps the last few, and looks at each again as it lets go. */
  abstract static class Company extends Task implements Cloneable {
    static long hired;
    volatile boolean dismissed;
    long firstMark;
    int length, count;

    /** Counts a fault if the thing is wrong when new. */
    abstract Object make(long mark);

    abstract boolean isIntact(long mark, Object thing);

    final Company another() throws CloneNotSupportedException {
      firstMark = ++hired << 32;
      return (Company) clone();
    }

    final void work() {
      try {
        Object[] kept = new Object[8];
        int n = 0;
        for (; n < count && (n < kept.length || !dismissed); n++) {
          Object thing = make(firstMark + n);
          faults += n < kept.length || isIntact(firstMark + n - kept.length, kept[n % kept.length]) ? 0 : 1;
          kept[n % kept.length] = thing;
        }
        for (int i = Math.max(0, n - kept.length); i < n; i++) {
          faults += isIntact(firstMark + i, kept[i % kept.length]) ? 0 : 1;
        }
      } catch (OutOfMemoryError full) {
        // It just stops.
      }
    }
  }

  static final class Allocating extends Company {
    Object make(long mark) {
      long[] array = new long[length];
      faults += isIntact(0, array) ? 0 : 1;
      for (int i = 0; i < length; i++) {
        array[i] = mark;
      }
      return array;
    }

    boolean isIntact(long mark, Object thing) {
      int i = 0;
      while (i < length && ((long[]) thing)[i] == mark) {
        i++;
      }
      return i == length;
    }
  }

  static final class Loading extends Company {
    static final int STATIC_LONG = 5;
    final byte[] file;

    Loading(byte[] file) {
      this.file = file;
    }

    Object make(long mark) {
      Loaded loaded = code(new Loader(null).defineAndInitialise(0, file));
      faults += isIntact(0, loaded) ? 0 : 1;
      loaded.put(STATIC_LONG, mark);
      return loaded;
    }

    boolean isIntact(long mark, Object thing) {
      return ((Loaded) thing).get(STATIC_LONG) == mark;
    }
  }

  static final class Interning extends Company {
    Object make(long mark) {
      String string = numbered(mark, 16 + length);
      faults += string.intern() == string ? 0 : 1;
      return string.intern();
    }

    boolean isIntact(long mark, Object thing) {
      return numbered(mark, 16 + length).intern() == thing;
    }
  }

  /** Class libraries hand these arrays to zlib in a critical region of JNI. */
  static final class Compressing extends Company {
    byte[] original, packed, unpacked;

    static byte contents(int index) {
      int mixed = index * 0x9e3779b1;
      return (byte) ((mixed ^ mixed >>> 15) * 0x9e3779b1 >>> 26);
    }

    Object make(long mark) {
      if (unpacked == null) {
        original = new byte[length];
        packed = new byte[length + length / 8 + 128];
        unpacked = new byte[length];
        for (int i = 0; i < length; i++) {
          original[i] = contents(i);
        }
      }
      for (int i = 0; i < length; i++) {
        unpacked[i] = -1;
      }
      Deflater deflater = new Deflater();
      Inflater inflater = new Inflater();
      try {
        deflater.setInput(original);
        deflater.finish();
        inflater.setInput(packed, 0, deflater.deflate(packed));
        faults += inflater.inflate(unpacked) == length && isIntact(mark, unpacked) ? 0 : 1;
      } catch (DataFormatException damaged) {
        faults++;
      } finally {
        deflater.end();
        inflater.end();
      }
      return original;
    }

    boolean isIntact(long mark, Object thing) {
      int i = 0;
      while (i < length && ((byte[]) thing)[i] == contents(i)) {
        i++;
      }
      return i == length;
    }
  }

  static Company[] startCompany(Company pattern, int threads, int length, int count) throws Exception {
    Company[] company = new Company[threads];
    pattern.length = length;
    pattern.count = count;
    try {
      for (int i = 0; i < threads; i++) {
        company[i] = (Company) pattern.another().start(0);
      }
    } catch (OutOfMemoryError full) {
      // Fewer will do.
    }
    return company;
  }

  void dismiss(Company[] company) throws Throwable {
    wrong = 0;
    for (int i = 0; i < company.length && company[i] != null; i++) {
      company[i].dismissed = true;
      company[i].join();
      wrong += company[i].faults;
      company[i] = null;
    }
  }

  static final class Frozen {
    final int number;
    final long complement;
    final int[] elements;

    Frozen(int number) {
      this.number = number;
      complement = ~(long) number;
      elements = new int[] {number, number};
    }

    boolean isWhole() {
      return number != 0 && complement == ~(long) number && elements != null && elements[0] == number
          && elements[1] == number;
    }
  }

  Frozen published;

  volatile boolean raceIsOver;

  void raceFinalFields(int readers, int count) throws Throwable {
    Task[] tasks = new Task[readers];
    raceIsOver = false;
    wrong = 0;
    try {
      for (int i = 0; i < readers; i++) {
        tasks[i] = new Task() {
          void work() {
            for (Frozen seen = published; !raceIsOver; seen = published) {
              if (seen != null && !seen.isWhole()) {
                wrong = 1;
              }
            }
          }
        }.start(0);
      }
      Thread.sleep(10);
      for (done = 0; done < count; done++) {
        published = new Frozen(done + 1);
      }
    } finally {
      raceIsOver = true;
      joinAll(tasks);
    }
  }

  /** Keeps all the threads alive at once. */
  void holdThreads(int count, long stackBytes) throws Throwable {
    final Task[] tasks = new Task[count];
    try {
      synchronized (tasks) {
        for (done = 0; done < count; done++) {
          tasks[done] = new Task() {
            void work() {
              synchronized (tasks) {
                successes++;
              }
            }
          }.start(stackBytes);
        }
      }
    } finally {
      joinAll(tasks);
    }
  }

  /** A stack may outlast the join of its thread, so a refusal counts only after a second. */
  void cycleThreads(int count, long stackBytes) throws Throwable {
    done = 0;
    for (int refusals = 0; done < count;) {
      try {
        new Task().start(stackBytes).join();
        refusals = 0;
        done++;
      } catch (OutOfMemoryError refusal) {
        if (++refusals == 100) {
          throw refusal;
        }
        Thread.sleep(10);
      }
    }
  }

  static final class Contender extends Task {
    Object monitor;
    volatile boolean admitted;

    void work() {
      synchronized (monitor) {
        faults = admitted ? 0 : 1;
      }
      monitor = null;
    }
  }

  static Contender[] contendersFor(Object monitor, int count) {
    Contender[] contenders = new Contender[Thread.holdsLock(monitor) ? 0 : count];
    for (int i = 0; i < contenders.length; i++) {
      contenders[i] = new Contender();
      contenders[i].monitor = monitor;
    }
    return contenders;
  }

  static void startContenders(Contender[] contenders) throws InterruptedException {
    for (Contender contender : contenders) {
      contender.start(0);
    }
    Thread.sleep(1);
  }

  static void admit(Contender[] contenders) {
    for (Contender contender : contenders) {
      contender.admitted = true;
    }
  }

  static int countIntruders(Contender[] contenders) throws Throwable {
    int intruders = 0;
    for (Contender contender : contenders) {
      contender.join();
      intruders += contender.faults;
    }
    return intruders;
  }

  final AtomicReference<Object[]> chain = new AtomicReference<Object[]>();

  /** The head while threads push under the monitor, which alone orders their accesses. */
  Object[] lockedHead;

  long chainLinks;

  void push(int threads, final int rounds, final boolean locked) throws Throwable {
    Task[] tasks = new Task[threads];
    lockedHead = locked ? chain.get() : null;
    try {
      for (int i = 0; i < threads; i++) {
        tasks[i] = new Task() {
          void work() {
            for (; successes < rounds; successes++) {
              Object[] link = new Object[1];
              if (locked) {
                synchronized (chain) {
                  link[0] = lockedHead;
                  lockedHead = link;
                }
              } else {
                do {
                  link[0] = chain.get();
                } while (!chain.compareAndSet((Object[]) link[0], link));
              }
            }
          }
        }.start(0);
      }
    } finally {
      for (int i = 0; i < threads && tasks[i] != null; i++) {
        tasks[i].thread.join();
        chainLinks += tasks[i].successes;
      }
      chain.set(locked ? lockedHead : chain.get());
      lockedHead = null;
    }
    joinAll(tasks);
  }

  void drainChain() {
    for (Object[] link = chain.getAndSet(null); link != null && chainLinks >= 0; link = (Object[]) link[0]) {
      chainLinks--;
    }
    wrong = chainLinks == 0 ? 0 : 1;
    chainLinks = 0;
  }
}
