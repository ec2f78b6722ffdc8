package probe;

/** One thread of the operation `race`. */
final class Racer extends Thread {
  private static final Object gate = new Object();
  private static boolean opened;
  private static boolean calledOff;
  private static int missing;

  private final int number;
  private final int use;

  private Racer(int number, int use) {
    this.number = number;
    this.use = use;
  }

  /** From 1, or 0 on any other thread. */
  static int currentNumber() {
    Thread current = Thread.currentThread();
    return current instanceof Racer ? ((Racer) current).number : 0;
  }

  /** No thread makes its use unless all could be started. */
  static void race(int threads, int first, int second, int third) throws InterruptedException {
    Racer[] racers = new Racer[threads];
    int started = 0;
    opened = false;
    missing = threads;
    try {
      for (; started < threads; started++) {
        racers[started] = new Racer(started + 1, started % 3 == 0 ? first : started % 3 == 1 ? second : third);
        racers[started].start();
      }
    } finally {
      synchronized (gate) {
        calledOff = started < threads;
        opened = true;
        gate.notifyAll();
      }
      for (int i = 0; i < started; i++) {
        racers[i].join();
      }
    }
  }

  /** Gives the other threads the time to reach the class that this one is initialising. */
  static void linger() {
    try {
      synchronized (gate) {
        while (missing > 0) {
          gate.wait();
        }
      }
      Thread.sleep(1);
    } catch (InterruptedException notByTheProbe) {
      Scripts.logCaught(notByTheProbe);
    }
  }

  public void run() {
    try {
      synchronized (gate) {
        while (!opened) {
          gate.wait();
        }
      }
    } catch (InterruptedException notByTheProbe) {
      Scripts.logCaught(notByTheProbe);
    }
    if (calledOff) {
      return;
    }
    Scripts.log(Script.ARRIVED, 0, 0);
    synchronized (gate) {
      missing--;
      gate.notifyAll();
    }
    if (!Scripts.isSkippedInRace(use, use >> 8 & 0xff)) {
      Scripts.attempt(use, null);
    }
  }
}
