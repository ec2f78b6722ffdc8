package probe;

/** The workers of one operation, as a list from the newest. It takes no memory beside theirs. */
final class Crew {
  /** Starts the worker, and returns the crew with it. An empty crew is null. */
  static Worker add(Worker crew, Worker worker, long stackBytes) {
    worker.earlier = crew;
    worker.start(stackBytes);
    return worker;
  }

  static int size(Worker crew) {
    int size = 0;
    for (; crew != null; crew = crew.earlier) {
      size++;
    }
    return size;
  }

  /** Waits for all. Returns what one of them threw, or null; an OutOfMemoryError only if there is nothing worse. */
  static Throwable join(Worker crew, Reply reply) throws InterruptedException {
    Throwable worst = null;
    for (; crew != null; crew = crew.earlier) {
      Throwable thrown = crew.join(reply);
      if (thrown != null && (worst == null || worst instanceof OutOfMemoryError)) {
        worst = thrown;
      }
    }
    return worst;
  }

  /** The outcome of an operation whose crew threw this. */
  static int outcome(Throwable thrown) throws Throwable {
    if (thrown != null) {
      throw thrown;
    }
    return Outcome.OK;
  }
}
