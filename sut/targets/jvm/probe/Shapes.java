package probe;

/**
 * Reaches the classes of a trace by number. classes/shape_classes.cpp generates them, and the subclass whose methods
 * are switches over new, instanceof, getfield and putfield instructions. Primitive values travel as words.
 */
public abstract class Shapes {
  /** Set by the generated subclass when it is initialised. */
  public static Shapes current;

  public abstract int count();
  /** -1 for a root. */
  public abstract int superclass(int shape);
  public abstract Object create(int shape);
  public abstract boolean isInstance(int shape, Object object);
  public abstract long get(int shape, Object object, int position);
  public abstract void put(int shape, Object object, int position, long value);
  public abstract Object getReference(int shape, Object object, int position);
  public abstract void putReference(int shape, Object object, int position, Object value);

  /** For each class, the kinds of its own fields. */
  byte[][] kinds;

  /** Executes each generated instruction once, because resolving it may allocate. */
  static void prepare(Attachments attachments) throws ClassNotFoundException {
    attachments.initialise("CaseShapes");
    Shapes shapes = current;
    byte[] table = attachments.data("field kinds");
    shapes.kinds = new byte[shapes.count()][];
    for (int shape = 0, at = 0; shape < shapes.kinds.length; shape++) {
      byte[] own = new byte[(table[at++] & 0xff) << 8 | table[at++] & 0xff];
      shapes.kinds[shape] = own;
      Object object = shapes.create(shape);
      shapes.isInstance(shape, object);
      for (int position = 0; position < own.length; position++) {
        own[position] = table[at++];
      }
      shapes.dirtyOwnFields(shape, object);
    }
  }

  /** Returns whether the fields were all zero before. */
  final boolean dirtyOwnFields(int shape, Object object) {
    boolean zeroed = true;
    byte[] own = kinds[shape];
    for (int position = 0; position < own.length; position++) {
      if (own[position] == Kind.OBJECT) {
        zeroed &= getReference(shape, object, position) == null;
        putReference(shape, object, position, object);
      } else {
        zeroed &= get(shape, object, position) == 0;
        put(shape, object, position, -1);
      }
    }
    return zeroed;
  }
}
