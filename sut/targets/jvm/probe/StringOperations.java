package probe;

final class StringOperations extends Operations {
  static {
    register(new StringOperations());
  }

  private final LiteralHolder[] holders = new LiteralHolder[Wire.LITERAL_HOLDER_COUNT];
  private final KeptChain flood = new KeptChain();
  private byte[] holderHead;
  private byte[] holderTail;
  private long serials;

  int execute(int operation, Executor x) throws Throwable {
    switch (operation) {
      case Op.NEW_STRING:
        return newString(x, x.number(), Texts.of(x.number(), x.number(), x.number()));
      case Op.LOAD_LITERAL:
        x.reply.value(Texts.epoch);
        return loadLiteral(x, x.number(), x.number(), Texts.of(x.number(), x.number(), x.number()));
      case Op.RELOAD_LITERAL:
        return reloadLiteral(x, x.number(), holders[x.number()]);
      case Op.INTERN:
        return intern(x, x.number(), x.object());
      case Op.CONCATENATE:
        return concatenate(x, x.number(), x.object(), x.object());
      case Op.READ_STRING:
        return read(x, x.number());
      case Op.FLOOD_INTERNED:
        return flood(x.reply, x.number(), x.number(), x.number() == 1);
      case Op.REINTERN_FLOOD:
        return reintern(x.reply);
      case Op.RELEASE_FLOOD:
        return x.observe(flood.clear());
      case Op.RACE_TO_INTERN:
        return race(x, x.number(), x.number());
      default:
        return NOT_MINE;
    }
  }

  void beginCase(Attachments attachments) {
    holderHead = attachments.data("before the literal");
    holderTail = attachments.data("after the literal");
    serials = 0;
    Texts.epoch++;
  }

  void endCase() {
    flood.clear();
    for (int i = 0; i < holders.length; i++) {
      holders[i] = null;
    }
  }

  private static int deliver(Executor x, int to, String string) {
    x.deliver(to, string);
    x.reply.value(string.length());
    return x.observe(Texts.checksum(string));
  }

  private static int newString(Executor x, int to, String string) {
    x.reply.value(Texts.epoch);
    return deliver(x, to, string);
  }

  private int loadLiteral(Executor x, int to, int index, String text) throws Exception {
    LiteralHolder holder = LiteralHolder.define(holderHead, text, holderTail);
    String literal = holder.literal();
    holders[index] = holder;
    return deliver(x, to, literal);
  }

  private static int reloadLiteral(Executor x, int to, LiteralHolder holder) {
    return holder == null ? Outcome.INAPPLICABLE : deliver(x, to, holder.literal());
  }

  private static int intern(Executor x, int to, Object string) {
    return string instanceof String ? deliver(x, to, ((String) string).intern()) : Outcome.INAPPLICABLE;
  }

  private static int concatenate(Executor x, int to, Object first, Object second) {
    if (!(first instanceof String && second instanceof String)) {
      return Outcome.INAPPLICABLE;
    }
    String head = (String) first;
    String tail = (String) second;
    int length = head.length() + tail.length();
    return length == 0 || length > Wire.MAX_TEXT_LENGTH ? Outcome.INAPPLICABLE : deliver(x, to, head + tail);
  }

  private static int read(Executor x, int slot) {
    return x.slots[slot] instanceof String ? deliver(x, slot, (String) x.slots[slot]) : Outcome.INAPPLICABLE;
  }

  private int flood(Reply reply, int length, int count, boolean keep) {
    int done = 0;
    int copies = 0;
    try {
      for (char[] blank = Texts.blank(length); done < count; done++) {
        String receiver = Texts.withSerial(blank, serials++);
        String interned = receiver.intern();
        copies += interned == receiver ? 0 : 1;
        if (keep) {
          flood.add(interned);
        }
        reply.step();
      }
    } finally {
      reply.value(done);
      reply.value(copies);
    }
    return Outcome.OK;
  }

  private int reintern(Reply reply) {
    int done = 0;
    int lost = 0;
    try {
      for (Object[] link = flood.newest; link != null; link = (Object[]) link[0], done++) {
        lost += new String(((String) link[1]).toCharArray()).intern() == link[1] ? 0 : 1;
        reply.step();
      }
    } finally {
      reply.value(done);
      reply.value(lost);
    }
    return Outcome.OK;
  }

  private static final class Racer extends Worker {
    final String[] results;
    private final long firstSerial;

    Racer(long firstSerial, int count) {
      this.firstSerial = firstSerial;
      results = new String[count];
    }

    void work() {
      for (char[] blank = Texts.blank(Wire.SERIAL_DIGITS + 1); steps < results.length; steps++) {
        results[steps] = Texts.withSerial(blank, firstSerial + steps).intern();
      }
    }
  }

  private int race(Executor x, int threads, int count) throws Throwable {
    Racer leader = new Racer(serials, count);
    serials += count;
    Worker crew = null;
    Throwable thrown;
    try {
      for (int i = 0; i < threads; i++) {
        crew = Crew.add(crew, new Racer(serials - count, count), 0);
      }
      leader.work();
    } finally {
      thrown = Crew.join(crew, x.reply);
    }
    if (thrown != null) {
      throw thrown;
    }
    int disputed = 0;
    for (int i = 0; i < count; i++) {
      Worker racer = crew;
      while (racer != null && ((Racer) racer).results[i] == leader.results[i]) {
        racer = racer.earlier;
      }
      disputed += racer == null ? 0 : 1;
    }
    return x.observe(disputed);
  }
}
