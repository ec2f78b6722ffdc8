package probe;

import java.io.FileInputStream;
import java.io.IOException;

/** The thread of a `fork`. Its records go to a file of its own, so that they take no heap however many they are. */
final class Fork extends Worker {
  private final long[] code;
  private final int from;
  private final int end;
  private final int to;
  private final int resultSlot;

  private Reply reply;
  private FileInputStream records;
  private Executor executor;
  private Object result;
  private boolean ranOutOfMemory;

  Fork(Executor parent, int to, int resultSlot) {
    code = parent.code;
    from = parent.at;
    end = parent.end;
    this.to = to;
    this.resultSlot = resultSlot;
  }

  /** Allocates all that the thread and its report need. `number` differs from that of every other open fork. */
  void open(int number) throws IOException {
    String path = Probe.replyPath.concat(String.valueOf((char) ('a' + number / 26)))
                      .concat(String.valueOf((char) ('a' + number % 26)));
    reply = new Reply(path, true);
    records = new FileInputStream(path);
    executor = new Executor(reply, code,
        new Operations[] {new ControlOperations(), new ObjectOperations(), new ArrayOperations(), new HeapOperations(),
            new DescentOperations(), new MonitorOperations()});
  }

  void close() throws IOException {
    if (reply != null) {
      reply.close();
    }
    if (records != null) {
      records.close();
    }
    // The VM may hold on to a thread for a while after its end.
    executor = null;
    result = null;
  }

  void work() {
    executor.run(from, end);
    result = executor.slots[resultSlot];
    ranOutOfMemory = executor.ranOutOfMemory;
    executor = null;
  }

  int progress() {
    return reply.flushes;
  }

  /** After the end: passes on the records and the result. */
  void report(Executor x) throws Throwable {
    Throwable thrown = join(x.reply);
    x.reply.append(reply, records);
    x.ranOutOfMemory |= ranOutOfMemory;
    x.reply.record(thrown == null ? x.deliver(to, result) : x.describe(thrown));
    close();
  }
}
