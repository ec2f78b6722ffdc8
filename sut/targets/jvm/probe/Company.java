package probe;

/** One thread of `with_company` or its like. A subclass does one kind of work. */
abstract class Company extends Worker {
  /** Gives every thread of a process marks of its own. */
  private static long started;

  private final Object[] kept = new Object[Wire.COMPANY_KEPT];
  private final long firstMark = ++started << 32;
  private int count;
  private volatile boolean dismissed;
  private int changed;
  int length;
  int wrong;

  /** Makes a thing with the mark, and counts it if it was wrong when new. */
  abstract Object make(long mark) throws Exception;

  abstract boolean isIntact(long mark, Object thing);

  static int keep(int operation, Executor x, ClassFiles files) throws Throwable {
    int threads = x.number();
    int length = x.number();
    int count = x.number();
    Worker crew = null;
    try {
      for (int i = 0; i < threads; i++) {
        Company next = hire(operation, files, length);
        next.length = length;
        next.count = count;
        crew = Crew.add(crew, next, 0);
      }
    } catch (OutOfMemoryError fewerWillDo) {
      x.ranOutOfMemory = true;
    }
    x.run(x.at, x.end);
    for (Worker each = crew; each != null; each = each.earlier) {
      ((Company) each).dismissed = true;
    }
    Throwable thrown = Crew.join(crew, x.reply);
    if (thrown instanceof OutOfMemoryError) {
      x.ranOutOfMemory = true;
    } else if (thrown != null) {
      throw thrown;
    }
    long made = 0;
    long wrong = 0;
    long changed = 0;
    for (; crew != null; crew = crew.earlier) {
      made += crew.steps;
      wrong += ((Company) crew).wrong;
      changed += ((Company) crew).changed;
    }
    x.reply.value(made);
    x.reply.value(wrong);
    return x.observe(changed);
  }

  private static Company hire(int operation, ClassFiles files, int length) {
    switch (operation) {
      case Op.WITH_LOADING_COMPANY:
        return new Loading(files.get(Op.CHURN_LOADERS, 0, length));
      case Op.WITH_INTERNING_COMPANY:
        return new Interning();
      case Op.WITH_NATIVE_COMPANY:
        return new NativeCompany();
      default:
        return new Allocating();
    }
  }

  void work() throws Exception {
    try {
      while (steps < count && (steps < kept.length || !dismissed)) {
        Object thing = make(firstMark + steps);
        letGo(steps - kept.length);
        kept[steps++ % kept.length] = thing;
      }
    } finally {
      for (int number = steps - kept.length; number < steps; number++) {
        letGo(number);
      }
    }
  }

  private void letGo(int number) {
    Object thing = number < 0 ? null : kept[number % kept.length];
    if (thing != null) {
      kept[number % kept.length] = null;
      if (!isIntact(firstMark + number, thing)) {
        changed++;
      }
    }
  }

  private static final class Allocating extends Company {
    Object make(long mark) {
      long[] array = new long[length];
      if (!isIntact(0, array)) {
        wrong++;
      }
      Elements.fill(array, Kind.LONG, 0, length, mark);
      return array;
    }

    boolean isIntact(long mark, Object thing) {
      long[] array = (long[]) thing;
      return array.length == length && array[0] == mark && Elements.endOfRun(array, Kind.LONG, 0) == length;
    }
  }

  private static final class Loading extends Company {
    private final byte[] file;

    Loading(byte[] file) {
      this.file = file;
    }

    Object make(long mark) throws ClassNotFoundException {
      Loaded code = new TraceLoader(null).defineAndInitialise(0, file);
      if (!isIntact(0, code)) {
        wrong++;
      }
      code.put(Kind.LONG, mark);
      return code;
    }

    boolean isIntact(long mark, Object thing) {
      return ((Loaded) thing).get(Kind.LONG) == mark;
    }
  }

  private static final class Interning extends Company {
    private char[] text;

    private String spell(long mark) {
      if (text == null) {
        text = Texts.blank(Wire.SERIAL_DIGITS + length, '@');
      }
      return Texts.withDigits(text, mark);
    }

    Object make(long mark) {
      String string = spell(mark);
      String interned = string.intern();
      if (interned != string) {
        wrong++;
      }
      return interned;
    }

    boolean isIntact(long mark, Object thing) {
      return spell(mark).intern() == thing;
    }
  }
}
