package probe;

/**
 * The operations of one header in model/contract/operations, which says what each does and observes.
 *
 * <p>A group is named in Probe.GROUPS and registers itself when it is initialised. Generated classes do the like,
 * because reflection is missing in some VMs and slow to start in others.
 */
abstract class Operations {
  /** The operation has no observation of its own. */
  static final int NO_RECORD = -1;
  /** The operation belongs to another group, and no operand was read. */
  static final int NOT_MINE = -2;

  static Operations first;
  Operations next;
  /** Its beginCase threw, so it has no operations in this case. */
  boolean unready;

  static void register(Operations group) {
    group.next = first;
    first = group;
  }

  /** Returns an Outcome, or throws what the operation throws. Values observed before a throw stay in the record. */
  abstract int execute(int operation, Executor x) throws Throwable;

  /** The place to allocate, load and resolve all that the operations of a case will need. */
  void beginCase(Attachments attachments) throws Exception {}

  /** Lets go of all that the case has made. The heap may be full. */
  void endCase() {}
}
