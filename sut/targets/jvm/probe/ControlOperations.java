package probe;

final class ControlOperations extends Operations {
  static {
    register(new ControlOperations());
  }

  int execute(int operation, Executor x) {
    switch (operation) {
      case Op.MOVE:
        x.slots[x.number()] = x.object();
        return Outcome.OK;
      case Op.DROP:
        x.slots[x.number()] = null;
        return Outcome.OK;
      case Op.REPEAT:
        return repeat(x, x.number(), x.at, x.end);
      default:
        return NOT_MINE;
    }
  }

  private static int repeat(Executor x, int times, int from, int to) {
    for (int round = 0; round < times && from < to; round++) {
      x.run(from, to);
      x.reply.step();
    }
    return NO_RECORD;
  }
}
