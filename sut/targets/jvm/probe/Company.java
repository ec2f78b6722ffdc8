package probe;

/** One thread of `with_company`. */
final class Company extends Worker {
  private final long[][] kept = new long[Wire.COMPANY_KEPT][];
  private final long firstStamp;
  private final int length;
  private final int count;
  private volatile boolean dismissed;
  private int unzeroed;
  private int changed;

  private Company(int number, int length, int count) {
    firstStamp = (long) (number + 1) << 32;
    this.length = length;
    this.count = count;
  }

  static int keep(Executor x, int threads, int length, int count) throws Throwable {
    Worker crew = null;
    try {
      for (int i = 0; i < threads; i++) {
        crew = Crew.add(crew, new Company(i, length, count), 0);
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
    long created = 0;
    long unzeroed = 0;
    long changed = 0;
    for (; crew != null; crew = crew.earlier) {
      created += crew.steps;
      unzeroed += ((Company) crew).unzeroed;
      changed += ((Company) crew).changed;
    }
    x.reply.value(created);
    x.reply.value(unzeroed);
    return x.observe(changed);
  }

  void work() {
    try {
      for (; steps < count && (steps < kept.length || !dismissed); steps++) {
        long[] array = new long[length];
        if (!holdsOnly(array, 0)) {
          unzeroed++;
        }
        Elements.fill(array, Kind.LONG, 0, length, firstStamp + steps);
        letGo(steps - kept.length);
        kept[steps % kept.length] = array;
      }
    } finally {
      for (int number = steps - kept.length; number < steps; number++) {
        letGo(number);
      }
    }
  }

  private void letGo(int number) {
    if (number >= 0) {
      if (!holdsOnly(kept[number % kept.length], firstStamp + number)) {
        changed++;
      }
      kept[number % kept.length] = null;
    }
  }

  private boolean holdsOnly(long[] array, long value) {
    return array.length == length && array[0] == value && Elements.endOfRun(array, Kind.LONG, 0) == length;
  }
}
