package probe;

/** What the methods of `escape` and `discard_array` tell of the blocks that they enter. One for each thread. */
public final class Attempts {
  /** classes/escape_classes.cpp writes the subclasses. */
  public abstract static class Method extends Generated {
    /** `input` is an array's length, or 1 if the object is to escape. */
    public abstract long attempt(Attempts attempts, Object held, long seed, int input);
  }

  public int tries;
  public int catches;
  public int finallys;
  public Object escaped;
}
