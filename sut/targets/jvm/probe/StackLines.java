package probe;

/** Reads the current thread's stack trace. A VM without StackTraceElement fails only when this class is used. */
final class StackLines {
  private static final int UNKNOWN_LINE = -1;

  // The methods are told apart by name: no class of the library has these.
  private static final String OF_CALL = "plannedFrame";
  private static final String OF_RECURSE = "down";
  private static final String OF_TRIP = "depart";

  static int observe(Reply reply) {
    StackTraceElement[] trace = new Throwable().getStackTrace();
    if (trace.length == 0) {
      // What HotSpot gives when it has no room for a trace.
      return Outcome.OUT_OF_MEMORY_ERROR;
    }
    for (int i = 0; i < trace.length && !OF_RECURSE.equals(trace[i].getMethodName()); i++) {
      if (OF_CALL.equals(trace[i].getMethodName())) {
        reply.value(trace[i].getLineNumber());
      } else if (OF_TRIP.equals(trace[i].getMethodName())) {
        reply.value(lineOfNativeCallee(trace, i));
      }
    }
    return Outcome.OK;
  }

  static boolean hasNativeCaller() {
    StackTraceElement[] trace = new Throwable().getStackTrace();
    for (int i = 0; i < trace.length; i++) {
      if (OF_TRIP.equals(trace[i].getMethodName())) {
        return lineOfNativeCallee(trace, i) != UNKNOWN_LINE;
      }
    }
    return false;
  }

  /** Looks between a trip's departure and its arrival. */
  private static int lineOfNativeCallee(StackTraceElement[] trace, int departure) {
    String tripClass = trace[departure].getClassName();
    for (int i = departure - 1; i >= 0 && !tripClass.equals(trace[i].getClassName()); i--) {
      if (trace[i].isNativeMethod()) {
        return trace[i].getLineNumber();
      }
    }
    return UNKNOWN_LINE;
  }
}
