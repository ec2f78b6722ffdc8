package probe;

/** What small class libraries leave out of java.lang.Thread. Each is tried once, and then done without. */
final class Threads {
  private static boolean takesStackSizes = true;
  private static boolean tellsStates = true;
  private static boolean tellsLocks = true;

  /** Each use is in a class of its own, for a VM that resolves all of a class's references when it links it. */
  private static final class Sized {
    static Thread create(Runnable work, String name, long stackBytes) {
      return new Thread(null, work, name, stackBytes);
    }
  }

  private static final class States {
    static boolean isBlocked(Thread thread) {
      return thread.getState() == Thread.State.BLOCKED;
    }
  }

  private static final class Locks {
    static boolean holds(Object monitor) {
      return Thread.holdsLock(monitor);
    }
  }

  /** The size is a hint in any VM. */
  static Thread create(Runnable work, String name, long stackBytes) {
    if (stackBytes != 0 && takesStackSizes) {
      try {
        return Sized.create(work, name, stackBytes);
      } catch (LinkageError missing) {
        takesStackSizes = false;
      }
    }
    return new Thread(work, name);
  }

  /** May say no of a thread that is. */
  static boolean isBlocked(Thread thread) {
    try {
      return tellsStates && States.isBlocked(thread);
    } catch (LinkageError missing) {
      return tellsStates = false;
    }
  }

  static boolean holdsLock(Object monitor) {
    if (tellsLocks) {
      try {
        return Locks.holds(monitor);
      } catch (LinkageError missing) {
        tellsLocks = false;
      }
    }
    return mayNotify(monitor);
  }

  /** Whether this thread holds the monitor. Only the refusal allocates. */
  static boolean mayNotify(Object monitor) {
    try {
      monitor.notify();
      return true;
    } catch (IllegalMonitorStateException refused) {
      return false;
    } catch (OutOfMemoryError noRoomToRefuse) {
      return false;
    }
  }
}
