package probe;

final class ControlOperations extends Operations {
  static {
    register(new ControlOperations());
  }

  int execute(int operation, Executor x) {
    switch (operation) {
      case Op.MOVE:
        Slots.held[x.number()] = x.object();
        return Outcome.OK;
      case Op.DROP:
        Slots.held[x.number()] = null;
        return Outcome.OK;
      case Op.REPEAT:
        return repeat(x, x.number(), x.at, x.end);
      default:
        return NOT_MINE;
    }
  }

  void endCase() {
    for (int slot = 0; slot < Slots.held.length; slot++) {
      Slots.held[slot] = null;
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
