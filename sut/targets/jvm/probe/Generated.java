package probe;

/**
 * Code that classes/generated_code.cpp has written for one operation, or for several with the same operands.
 *
 * <p>Threading: the list changes only between cases.
 */
public abstract class Generated {
  /** Set by the initialiser of each such class. */
  public static Generated registered;

  // Resolving these for the first time runs the case's loader, which allocates.
  private static final String[] REFERENCED = {"java.lang.Object", "java.lang.Throwable", "java.lang.Float",
      "java.lang.Double", "probe.Frames", "probe.Frames$Base", "probe.Frames$Derived", "probe.Frames$Unrelated"};

  private static Generated first;
  private Generated next;
  private int operation;
  private int[] operands;

  /** Reads "generated code": for each operation its code, operands and number of classes, in four bytes each. */
  static void load(Attachments attachments) throws ClassNotFoundException {
    first = null;
    byte[] table = attachments.data("generated code");
    for (int i = 0; table != null && i < REFERENCED.length; i++) {
      attachments.initialise(REFERENCED[i]);
    }
    for (int at = 0, number = 0; table != null && at < table.length;) {
      int[] row = new int[2 + Wire.MAX_OPERANDS];
      for (int i = 0; i < 4 * row.length; i++) {
        row[i / 4] = row[i / 4] << 8 | table[at++] & 0xff;
      }
      for (int classes = row[row.length - 1]; classes > 0; classes--) {
        attachments.initialise("Generated".concat(Integer.toString(number++)));
      }
      registered.operation = row[0];
      registered.operands = row;
      registered.next = first;
      first = registered;
    }
    registered = null;
  }

  static void forget() {
    first = null;
  }

  /** Finds the code for the operation whose `count` operands come next, and leaves them unread. */
  static Generated find(int operation, Executor x, int count) {
    for (Generated each = first;; each = each.next) {
      int equal = 0;
      while (equal < count && each.operands[1 + equal] == x.code[x.at + equal]) {
        equal++;
      }
      if (equal == count && each.operation == operation) {
        return each;
      }
    }
  }
}
