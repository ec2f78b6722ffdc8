package probe;

/**
 * Executes the cases of a request file and writes their observations to a reply file. It judges nothing.
 *
 * <p>Operations go on while the heap is full. So between the start and the end of a case the probe allocates nothing
 * but what an operation asks for, and uses no string literal and no class that the rehearsal has not used before.
 */
public final class Probe {
  /** One class for each header of operations. A group that this VM cannot load is left out. */
  private static final String[] GROUPS = {
      "ControlOperations",
      "ObjectOperations",
      "ArrayOperations",
      "HeapOperations",
      "ClassOperations",
      "MetadataOperations",
      "DirectOperations",
      "StringOperations",
      "MeasureOperations",
      "FrameOperations",
      "EscapeOperations",
      "ReferenceOperations",
      "FinalisationOperations",
      "InitialisationOperations",
      "ThreadOperations",
      "DescentOperations",
      "MonitorOperations",
      "ChainOperations",
  };

  /** Forks write their records to files beside it. */
  static String replyPath;

  /** Set once the VM is in a state for which a later case must not take the blame. */
  static boolean spent;

  /** Takes the paths of the request and of the reply. */
  public static void main(String[] arguments) throws Exception {
    Request request = new Request(arguments[0]);
    replyPath = arguments[1];
    Reply reply = new Reply(replyPath);
    int status = 0;
    try {
      introduce(reply);
      loadGroups();
      rehearseExhaustion();
      Executor executor = new Executor(reply);
      boolean more = request.number() != 0;
      for (; more && !spent; more = request.number() != 0) {
        runCase(request, executor);
      }
      if (!more) {
        reply.value(Canary.leastUsedBytes == Long.MAX_VALUE ? 0 : Canary.leastUsedBytes);
      }
      reply.mark(more ? Wire.GAVE_UP : Wire.END);
    } catch (Throwable trouble) {
      status = 1;
      reply.mark(Wire.GAVE_UP);
      trouble.printStackTrace();
    }
    reply.close();
    System.exit(status);
  }

  private static void introduce(Reply reply) {
    String[] properties = {"java.vm.name", "java.version"};
    for (int i = 0; i < properties.length; i++) {
      reply.text(System.getProperty(properties[i]));
      reply.text(" ");
    }
    reply.mark(Wire.STARTED);
  }

  private static void loadGroups() {
    for (int i = 0; i < GROUPS.length; i++) {
      try {
        Class.forName("probe.".concat(GROUPS[i]));
      } catch (Throwable missing) {
        missing.printStackTrace();
      }
    }
  }

  /** No trial exhausts the heap, and the code that reports that must be linked and compiled while there is room. */
  private static void rehearseExhaustion() {
    try {
      throw new OutOfMemoryError();
    } catch (OutOfMemoryError pretended) {
      Outcome.of(pretended);
      pretended.getMessage();
    }
    Outcome.of(new Throwable());
  }

  private static void runCase(Request request, Executor executor) throws Exception {
    if (executor.ranOutOfMemory) {
      // Some collectors go on refusing requests until they have seen that the heap is empty again.
      executor.ranOutOfMemory = false;
      System.gc();
    }
    executor.reply.beginCase(request.number(), request.number());
    long[] code = executor.reserve((int) request.number());
    Attachments attachments = new Attachments(request);
    boolean spentByExhaustion = attachments.data("spent by exhaustion") != null;
    boolean isRehearsal = attachments.data("rehearsal") != null;
    executor.begin(attachments);
    Canary.renew();

    for (int words = request.chunk(code); words != 0; words = request.chunk(code)) {
      executor.run(0, words);
    }
    executor.reply.mark(Wire.CASE_END);
    executor.end();
    spent = !isRehearsal && (spent || spentByExhaustion && executor.ranOutOfMemory);
  }
}
