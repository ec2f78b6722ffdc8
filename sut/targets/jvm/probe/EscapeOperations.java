package probe;

final class EscapeOperations extends Operations {
  static {
    register(new EscapeOperations());
  }

  // Compilers work in the background, and may have no processor of their own.
  private static final int ROUNDS_PER_PAUSE = 4096;

  private final Attempts attempts = new Attempts();
  private final Inspector inspector = new Inspector();

  int execute(int operation, Executor x) throws Throwable {
    switch (operation) {
      case Op.ESCAPE:
        return escape(x, (Attempts.Method) Generated.find(operation, x, 6));
      case Op.DISCARD_ARRAY:
        return discardArray(x, (Attempts.Method) Generated.find(operation, x, 3));
      default:
        return NOT_MINE;
    }
  }

  private int escape(Executor x, Attempts.Method method) throws InterruptedException {
    int slot = x.number();
    x.at += 3;
    int rounds = x.number();
    long seed = x.word();
    warmAndRunBody(x, method, slot, seed, 0, rounds);
    try {
      attempt(x, method, slot, seed, 1, 1);
      x.deliver(slot, attempts.escaped);
      return inspector.inspect(x, attempts.escaped, 1);
    } finally {
      attempts.escaped = null;
    }
  }

  private int discardArray(Executor x, Attempts.Method method) throws InterruptedException {
    x.at++;
    int length = x.number();
    warmAndRunBody(x, method, 0, 0, Wire.ORDINARY_LENGTH, x.number());
    attempt(x, method, 0, 0, length, 1);
    return Outcome.OK;
  }

  private void warmAndRunBody(Executor x, Attempts.Method method, int slot, long seed, int input, int rounds) {
    int outcome = Outcome.OK;
    try {
      attempt(x, method, slot, seed, input, rounds);
    } catch (Throwable thrown) {
      outcome = x.describe(thrown);
    }
    x.reply.record(outcome);
    x.run(x.at, x.end);
  }

  private void attempt(Executor x, Attempts.Method method, int slot, long seed, int input, int rounds)
      throws InterruptedException {
    attempts.tries = attempts.catches = attempts.finallys = 0;
    long sum = 0;
    try {
      for (int round = 0; round < rounds; round++) {
        if (round % ROUNDS_PER_PAUSE == 1) {
          Thread.sleep(round == 1 ? 0 : 1);
        }
        sum += method.attempt(attempts, x.slots[slot], seed, input);
        x.reply.step();
      }
    } finally {
      x.reply.value(attempts.tries);
      x.reply.value(attempts.catches);
      x.reply.value(attempts.finallys);
      x.reply.value(sum);
    }
  }
}
