package probe;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * Measuring and dumping need classes that are slow to load, so no rehearsal has used them. The contract lets both end
 * with any throwable.
 */
final class MeasureOperations extends Operations {
  /** Tells sizes and offsets. */
  abstract static class Ruler {
    /** Set by HotSpotRuler when it is initialised. */
    static Ruler current;

    abstract void measure(int type, int length, Reply reply) throws Exception;
  }

  private static final Runtime runtime = Runtime.getRuntime();
  private static final long committedAtStart = runtime.totalMemory();
  private static final String DUMP_FILE = "heap.hprof";

  static {
    register(new MeasureOperations());
  }

  /** Being stored here, an allocation cannot be optimised away. */
  static Object granted;

  int execute(int operation, Executor x) throws Exception {
    switch (operation) {
      case Op.READ_HEAP_USAGE:
        return readUsage(x.reply);
      case Op.MEASURE:
        if (Ruler.current == null) {
          throw new UnsupportedOperationException("no way to measure objects");
        }
        Ruler.current.measure(x.number(), x.number(), x.reply);
        return Outcome.OK;
      case Op.EXHAUST_AND_DUMP:
        return exhaustAndDump(x, x.number());
      default:
        return NOT_MINE;
    }
  }

  void beginCase(Attachments attachments) {
    if (attachments.data("measures") != null) {
      try {
        Class.forName("probe.HotSpotRuler");
      } catch (Throwable missing) {
        missing.printStackTrace();
      }
    }
  }

  /** A concurrent collector may resize the heap between two calls, so the figures are read until they stand still. */
  private static int readUsage(Reply reply) {
    long committed;
    long free;
    long max;
    do {
      committed = runtime.totalMemory();
      free = runtime.freeMemory();
      max = runtime.maxMemory();
    } while (committed != runtime.totalMemory());
    reply.value(committed - free);
    reply.value(committed);
    reply.value(max);
    reply.value(committedAtStart);
    return Outcome.OK;
  }

  private static int exhaustAndDump(Executor x, int length) throws IOException {
    File file = new File(DUMP_FILE);
    if (file.exists()) {
      return x.observe(Wire.DUMPED_BEFORE);
    }
    try {
      granted = new long[length];
      granted = null;
      return x.observe(Wire.GRANTED);
    } catch (OutOfMemoryError wanted) {
      x.ranOutOfMemory = true;
    }
    long size = file.length();
    if (size == 0 || size > Wire.MOST_DUMP_BYTES) {
      return x.observe(size == 0 ? Wire.NOT_DUMPED : Wire.TOO_LARGE);
    }
    byte[] buffer = new byte[8192];
    FileInputStream in = new FileInputStream(file);
    try {
      x.reply.value(Wire.DUMPED);
      x.reply.value(size);
      copy(in, size, buffer, x.reply);
    } finally {
      in.close();
    }
    return Outcome.OK;
  }

  private static void copy(FileInputStream in, long size, byte[] buffer, Reply reply) throws IOException {
    long word = 0;
    long done = 0;
    for (int got; done < size && (got = in.read(buffer)) > 0; reply.step()) {
      for (int i = 0; i < got && done < size; i++) {
        word |= (buffer[i] & 0xffL) << 8 * (done & 7);
        if ((++done & 7) == 0 || done == size) {
          reply.value(word);
          word = 0;
        }
      }
    }
  }
}
