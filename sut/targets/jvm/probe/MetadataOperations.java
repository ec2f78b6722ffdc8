package probe;

final class MetadataOperations extends Operations {
  static {
    register(new MetadataOperations());
  }

  private static final int BULK_CLASS = 0;
  private static final int BULK_BASE = 1;

  private ClassFiles files;
  private TraceLoader ballast;

  void beginCase(Attachments attachments) {
    files = new ClassFiles(attachments);
  }

  void endCase() {
    files = null;
    release();
  }

  int execute(int operation, Executor x) throws Exception {
    switch (operation) {
      case Op.FILL_METADATA:
        return fill(x.reply, x.number(), files.get(operation, BULK_CLASS, x.number()), x.number(), x.number());
      case Op.RELEASE_METADATA:
        release();
        return Outcome.OK;
      case Op.CHURN_LOADERS:
        return churn(x.reply, x.number(), files.get(operation, 0, x.number()));
      case Op.REJECT_DEFINITIONS:
        return reject(x.reply, x.number(), files.get(Op.FILL_METADATA, BULK_CLASS, x.number()), x.number());
      case Op.HEAT_CODE:
        return CodeHeater.heat(x, files.get(operation, 0, 0), x.number(), x.number());
      default:
        return NOT_MINE;
    }
  }

  private TraceLoader loaderWithBase(int methods) {
    TraceLoader loader = new TraceLoader(null);
    loader.define(TraceLoader.BULK_BASE, files.get(Op.FILL_METADATA, BULK_BASE, methods));
    return loader;
  }

  private int fill(Reply reply, int count, byte[] file, int methods, int perLoader) {
    int defined = 0;
    try {
      TraceLoader base = loaderWithBase(methods);
      for (; defined < count; defined++) {
        if (defined % perLoader == 0) {
          TraceLoader loader = new TraceLoader(base);
          loader.older = ballast;
          ballast = loader;
        }
        for (int digit = 0, rest = defined; digit < Wire.BULK_SERIAL_DIGITS; digit++, rest /= 10) {
          file[Wire.BULK_SERIAL_OFFSET + digit] = (byte) ('0' + rest % 10);
        }
        ballast.offer(null, file, file.length);
        reply.step();
      }
    } finally {
      reply.value(defined);
    }
    return Outcome.OK;
  }

  private void release() {
    if (ballast != null) {
      while (ballast != null) {
        unlink();
      }
      System.gc();
    }
  }

  private void unlink() {
    TraceLoader newest = ballast;
    ballast = newest.older;
    newest.older = null;
  }

  private static int churn(Reply reply, int count, byte[] file) throws ClassNotFoundException {
    int rounds = 0;
    try {
      for (; rounds < count; rounds++) {
        useOnce(file);
        reply.step();
      }
    } finally {
      reply.value(rounds);
    }
    return Outcome.OK;
  }

  private static void useOnce(byte[] file) throws ClassNotFoundException {
    Loaded code = new TraceLoader(null).defineAndInitialise(0, file);
    code.isInstance(code.create(2));
    code.putReference(code.create(0));
    code.put(Kind.LONG, code.constant(Kind.LONG));
    for (int key = 0; key <= Wire.USE_COUNT + 1; key++) {
      try {
        code.use(key);
      } catch (LinkageError missing) {
        // A failed resolution is a use too.
      }
    }
  }

  private int reject(Reply reply, int count, byte[] file, int reason) {
    int rounds = 0;
    int first = Outcome.OK;
    int others = 0;
    try {
      TraceLoader loader = reason == Wire.REASON_SUPERCLASS_MISSING ? new TraceLoader(null) : loaderWithBase(0);
      if (reason == Wire.REASON_DEFINED_ALREADY) {
        loader.offer(null, file, file.length);
      }
      String name = reason == Wire.REASON_WRONG_NAME ? TraceLoader.NAMES[0] : null;
      int length = reason == Wire.REASON_LAST_BYTE_MISSING ? file.length - 1 : file.length;
      for (; rounds < count; rounds++) {
        int outcome = Outcome.OK;
        try {
          loader.offer(name, file, length);
        } catch (LinkageError refusal) {
          outcome = Outcome.of(refusal);
        }
        first = rounds == 0 ? outcome : first;
        others += outcome == first ? 0 : 1;
        reply.step();
      }
    } finally {
      reply.value(rounds);
      reply.value(first);
      reply.value(others);
    }
    return Outcome.OK;
  }
}
