package probe;

/**
 * Array types by their codes (Type in model/contract/types.hpp). classes/array_makers.cpp generates the subclass, whose
 * methods are switches over newarray, anewarray and multianewarray instructions.
 */
public abstract class ArrayTypes {
  /** Set by the generated subclass when it is initialised. */
  public static ArrayTypes makers;

  private static final int ONE_DIMENSION = 1 << 4;
  static final int OBJECT_ARRAY = ONE_DIMENSION | Kind.OBJECT;

  private static final Object[] classes = new Object[Wire.MAX_DIMENSIONS * Kind.COUNT];

  public abstract Object create(int type, int length);
  /** Lengths beyond the rank are ignored. */
  public abstract Object createMulti(int type, int rank, int first, int second, int third, int fourth);

  /** Creates every array class, because that allocates. */
  static void prepare() throws ClassNotFoundException {
    if (makers == null) {
      Class.forName("probe.ArrayMakers");
      for (int i = 0; i < classes.length; i++) {
        classes[i] = makers.create(typeAt(i), 0).getClass();
      }
    }
  }

  /** Compares classes one by one: a hash table would rely on identity hashes, which are under test. */
  static int typeOf(Object object) {
    Object actual = object.getClass();
    for (int i = 0; i < classes.length; i++) {
      if (classes[i] == actual) {
        return typeAt(i);
      }
    }
    return Wire.FOREIGN_TYPE;
  }

  static boolean isArray(int type) {
    return type < Wire.FIRST_CLASS_TYPE;
  }

  static int dimensions(int type) {
    return type >> 4;
  }

  static int elementKind(int type) {
    return dimensions(type) > 1 ? Kind.OBJECT : type & 0xf;
  }

  static int component(int type) {
    return type - ONE_DIMENSION;
  }

  static int arrayOf(int kind) {
    return ONE_DIMENSION | kind;
  }

  private static int typeAt(int index) {
    return (index / Kind.COUNT + 1) * ONE_DIMENSION | index % Kind.COUNT;
  }
}
