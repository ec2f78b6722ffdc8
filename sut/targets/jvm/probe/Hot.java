package probe;

/** The superclass of the classes of `heat_code`. */
public abstract class Hot {
  /** Set by a subclass when it is initialised. */
  public static Hot fresh;

  public abstract long run(long value);
}
