package probe;

/** The root of the scripted classes. It is not Serializable, and its constructor logs nothing. */
public abstract class ScriptedObject {
  public Object held;

  /** The virtual method of the step `call`. */
  public void describe() {}

  /** Logs every field. */
  public void report() {}

  /** Sets every field to the value that it is serialised with. */
  public void stamp() {}
}
