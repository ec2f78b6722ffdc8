package probe;

/** The root of the generated classes. It has no fields, so they are laid out as if they extended Object. */
public abstract class Instance {
  public abstract int type();

  final Object copy() throws CloneNotSupportedException {
    return super.clone();
  }
}
