package probe;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/** The operation `heat_code`. It is a class of its own because it needs the management beans. */
final class CodeHeater {
  // A compiler that has added nothing for so long has stopped. While there is room, it may just be short of processor
  // time.
  private static final int QUIET_MILLIS_WHEN_FULL = 100;
  private static final int QUIET_MILLIS = 2000;
  private static final int ROUNDS_PER_LOOK = 8;
  // Leaves the processor to the compiler, which drops a method from its queue only after a much longer rest.
  private static final int PAUSE_MILLIS = 3;

  static int heat(Executor x, byte[] file, int classes, int leastRounds) throws Exception {
    Hot[] all = new Hot[classes];
    for (int i = 0; i < classes; i++) {
      TraceLoader loader = new TraceLoader(null);
      Class.forName(loader.offer(null, file, file.length).getName(), true, loader);
      all[i] = Hot.fresh;
      Hot.fresh = null;
    }

    long value = 0;
    long limitBytes = sumOfPools(true);
    long peakBytes = sumOfPools(false);
    long grewMillis = 0;
    int rounds = 0;
    for (boolean growing = classes > 0; rounds < leastRounds || growing && rounds < Wire.HEAT_MAX_ROUNDS;) {
      for (int i = 0; i < classes; i++) {
        value = all[i].run(value);
      }
      x.reply.step();
      if (rounds >= leastRounds) {
        Thread.sleep(PAUSE_MILLIS);
      }
      if (++rounds % ROUNDS_PER_LOOK == 0) {
        long bytes = sumOfPools(false);
        if (bytes > peakBytes || rounds <= leastRounds) {
          peakBytes = Math.max(peakBytes, bytes);
          grewMillis = System.currentTimeMillis();
        }
        int quietMillis = peakBytes > limitBytes / 4 * 3 ? QUIET_MILLIS_WHEN_FULL : QUIET_MILLIS;
        growing = classes > 0 && System.currentTimeMillis() - grewMillis < quietMillis;
      }
    }
    x.reply.value(rounds);
    x.reply.value(value);
    return x.observe(peakBytes);
  }

  /** The bytes that the code cache may hold, or else those that it does. */
  private static long sumOfPools(boolean limit) {
    long bytes = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().startsWith("Code")) {
        bytes += limit ? pool.getUsage().getMax() : pool.getUsage().getUsed();
      }
    }
    return bytes;
  }
}
