package probe;

/** What the classes L0 to L3 implement, each with its own instructions. Primitive values travel as words. */
public abstract class Loaded {
  /** Set by a subclass when it is initialised. */
  public static Loaded fresh;

  public abstract long get(int kind);
  public abstract void put(int kind, long value);
  public abstract Object getReference();
  public abstract void putReference(Object value);
  public abstract long constant(int kind);
  public abstract Object create(int dimensions);
  public abstract boolean isInstance(Object object);
  public abstract Class<?> named(int name);
  /** Takes the name times the number of uses, plus the use. */
  public abstract long use(int key);
}
