package probe;

/** The operation `race_final_fields`. Nothing orders a store to `published` before a reader's load of it. */
final class FinalFieldRace {
  private static final int MOST_MILLIS_FOR_A_SIGHTING = 1000;
  // No VM has to interrupt a thread that spins (JLS 17.4.9). HotSpot's Zero does not, even for a collection.
  private static final int LOOKS_BEFORE_YIELDING = 256;

  private static final class Frozen {
    final int number;
    final long complement;
    final int[] elements;

    Frozen(int number) {
      this.number = number;
      complement = ~(long) number;
      elements = new int[] {number, number};
    }

    boolean isWhole() {
      return number != 0 && complement == ~(long) number && elements != null && elements.length == 2
          && elements[0] == number && elements[1] == number;
    }
  }

  private final class Reader extends Worker {
    int incomplete;

    void work() {
      // Reading `over` keeps a compiler from reading `published` once only. It orders nothing until it is set.
      int vainLooks = 0;
      for (Frozen last = null;;) {
        Frozen seen = published;
        if (over) {
          return;
        }
        if (seen != last && seen != null) {
          last = seen;
          vainLooks = 0;
          if (!seen.isWhole()) {
            incomplete++;
          }
          if (++steps == 1) {
            sighted = true;
          }
        } else if (++vainLooks >= LOOKS_BEFORE_YIELDING) {
          Thread.yield();
        }
      }
    }
  }

  Frozen published;
  volatile boolean sighted;
  volatile boolean over;

  static int run(Reply reply, int readers, int count) throws Throwable {
    FinalFieldRace race = null;
    Worker crew = null;
    Throwable thrown;
    try {
      race = new FinalFieldRace();
      for (int i = 0; i < readers; i++) {
        crew = Crew.add(crew, race.new Reader(), 0);
      }
      race.publish(reply, count, readers > 0);
    } finally {
      if (race != null) {
        race.over = true;
      }
      thrown = Crew.join(crew, reply);
      long sightings = 0;
      long incomplete = 0;
      for (; crew != null; crew = crew.earlier) {
        sightings += crew.steps;
        incomplete += ((Reader) crew).incomplete;
      }
      reply.value(sightings);
      reply.value(incomplete);
    }
    return Crew.outcome(thrown);
  }

  private void publish(Reply reply, int count, boolean hasReaders) throws InterruptedException {
    for (int i = 0; i < count; i++) {
      published = new Frozen(i + 1);
      // On a busy machine the writer could be done before any reader has run.
      for (int millis = 0; i == 0 && hasReaders && !sighted && millis < MOST_MILLIS_FOR_A_SIGHTING; millis++) {
        Thread.sleep(1);
      }
      reply.step();
    }
  }
}
