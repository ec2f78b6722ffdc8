package probe;

final class InitialisationOperations extends Operations {
  static {
    register(new InitialisationOperations());
  }

  /** Defines each scripted class when the VM first asks for it, so that a use is also what loads its class. */
  private static final class OnDemand extends Definer {
    private final Attachments attachments;

    OnDemand(Attachments attachments) {
      this.attachments = attachments;
    }

    byte[] fileOnDemand(String name) {
      return attachments.data(name);
    }
  }

  private final Object[] parcel = new Object[1];
  private ScriptedObject chain;

  void beginCase(Attachments attachments) throws ClassNotFoundException {
    if (attachments.data("CaseScripts") == null) {
      return;
    }
    new OnDemand(attachments).initialise("CaseScripts");
    if (attachments.data("Bulky") != null) {
      // Linking the constructor's call may need memory, and would come after the argument.
      Scripts.current.createBulky(null);
    }
  }

  void endCase() {
    Scripts.current = null;
    Scripts.unexplained = null;
  }

  int execute(int operation, Executor x) throws Throwable {
    switch (operation) {
      case Op.USE:
        begin(x);
        Scripts.attempt(x.number(), null);
        return end();
      case Op.RACE:
        begin(x);
        Racer.race(x.number(), x.number(), x.number(), x.number());
        return end();
      case Op.CONSTRUCT:
        begin(x);
        return construct(x, x.number(), x.object(), x.number());
      case Op.DESERIALISE:
        begin(x);
        return deserialise(x.number());
      case Op.CONSTRUCT_UNTIL_FULL:
        begin(x);
        return constructUntilFull(x.reply, x.number());
      default:
        return NOT_MINE;
    }
  }

  private static void begin(Executor x) {
    Scripts.reply = x.reply;
    Scripts.unexplained = null;
  }

  private static int end() throws Throwable {
    if (Scripts.unexplained != null) {
      throw Scripts.unexplained;
    }
    return Outcome.OK;
  }

  private int construct(Executor x, int to, Object held, int type) throws Throwable {
    if (!Scripts.current.isInstantiable(type)) {
      return Outcome.INAPPLICABLE;
    }
    parcel[0] = held;
    x.deliver(to, Scripts.attempt(Scripts.stepOf(Script.NEW, type), parcel) ? parcel[0] : null);
    parcel[0] = null;
    return end();
  }

  private static int deserialise(int type) throws Throwable {
    Scripts scripts = Scripts.current;
    if (!scripts.isInstantiable(type) || !java.io.Serializable.class.isAssignableFrom(Scripts.forName(type, false))) {
      return Outcome.INAPPLICABLE;
    }
    for (int ancestor = type; ancestor >= 0; ancestor = scripts.superclass(ancestor)) {
      if (!Scripts.attempt(Scripts.stepOf(Script.FOR_NAME, ancestor), null)) {
        return end();
      }
    }
    try {
      ((ScriptedObject) RoundTrip.objectIn(serialiseQuietly(type))).report();
    } catch (Throwable thrown) {
      Scripts.logCaught(thrown);
      if (thrown instanceof NoClassDefFoundError) {
        // In a trial, the sign of a VM without serialisation.
        throw new UnsupportedOperationException(thrown.toString());
      }
    }
    return end();
  }

  private static byte[] serialiseQuietly(int type) throws java.io.IOException {
    Scripts.quiet = true;
    try {
      ScriptedObject original = (ScriptedObject) Scripts.current.create(type, null);
      original.stamp();
      return RoundTrip.bytesOf(original);
    } finally {
      Scripts.quiet = false;
    }
  }

  private int constructUntilFull(Reply reply, int count) {
    int made = 0;
    Scripts.countedArguments = 0;
    try {
      for (; made < count; made++) {
        chain = (ScriptedObject) Scripts.current.createBulky(chain);
        reply.step();
      }
    } finally {
      dropChain();
      reply.value(made);
      reply.value(Scripts.countedArguments);
    }
    return Outcome.OK;
  }

  private void dropChain() {
    while (chain != null) {
      ScriptedObject link = chain;
      chain = (ScriptedObject) link.held;
      link.held = null;
    }
  }
}
