package probe;

/** The two operations on op::Descent. */
final class DescentOperations extends Operations {
  static {
    register(new DescentOperations());
  }

  // Set at the bottom, after the body, and added to on the way back. So descents may nest.
  private int frames;
  private int sites;
  private int locals;
  private VirtualMachineError overflow;

  int execute(int operation, Executor x) {
    switch (operation) {
      case Op.DESCEND:
        return descend(x, x.number(), x.number());
      case Op.DESCEND_TO_OVERFLOW:
        down(x.number(), Wire.DESCENT_MAX_FRAMES, null, 0, 0);
        return report(x);
      default:
        return NOT_MINE;
    }
  }

  private int descend(Executor x, int seed, int depth) {
    down(seed, depth, x, x.at, x.end);
    if (overflow != null) {
      throw overflow;
    }
    return report(x);
  }

  private int report(Executor x) {
    x.reply.value(frames);
    x.reply.value(sites & 0xffffffffL);
    return x.observe(locals & 0xffffffffL);
  }

  /** Calls nothing on the way back, where the stack may still be almost full. */
  private void down(int value, int depth, Executor x, int from, int to) {
    VirtualMachineError thrown = null;
    int site = -1;
    int next = value * Wire.DESCENT_MULTIPLIER + Wire.DESCENT_INCREMENT;
    try {
      switch (depth == 0 ? -1 : value >>> 30) {
        case 0:
          down(next, depth - 1, x, from, to);
          site = 0;
          break;
        case 1:
          down(next, depth - 1, x, from, to);
          site = 1;
          break;
        case 2:
          down(next, depth - 1, x, from, to);
          site = 2;
          break;
        case 3:
          down(next, depth - 1, x, from, to);
          site = 3;
          break;
        default:
          if (x != null) {
            x.reply.record(Outcome.OK);
            x.run(from, to);
          }
      }
    } catch (VirtualMachineError noRoom) {
      thrown = noRoom;
    }
    if (site < 0) {
      frames = sites = locals = 0;
      overflow = thrown;
    } else {
      frames++;
      sites = sites * 31 + site;
      locals = locals * 31 + value;
    }
  }
}
