/** Loaders, metadata and strings. The public classes are those that generated class files name. */
class Repro {
  /** From hexadecimal digits, among which "[12]" stands for so many zero bytes. */
  static byte[] bytes(String... lines) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (String line : lines) {
      if (line.startsWith("[")) {
        int zeros = Integer.parseInt(line.substring(1, line.length() - 1));
        file.write(new byte[zeros], 0, zeros);
      } else {
        for (int i = 0; i < line.length(); i += 2) {
          file.write(Integer.parseInt(line.substring(i, i + 2), 16));
        }
      }
    }
    return file.toByteArray();
  }

  static class Definer extends ClassLoader {
    /** Not every VM looks by itself among the classes that a loader has defined. */
    final Hashtable<String, Class<?>> own = new Hashtable<String, Class<?>>();

    Definer() {
      this(Repro.class.getClassLoader());
    }

    Definer(ClassLoader parent) {
      super(parent);
    }

    final Class<?> define(String name, byte[] file, int length) {
      Class<?> type = defineClass(name, file, 0, length);
      if (name != null) {
        own.put(name, type);
      }
      return type;
    }

    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (own.get(name) == null) {
        throw new ClassNotFoundException(name);
      }
      return own.get(name);
    }

    final Class<?> initialise(String name) {
      try {
        return Class.forName(name, true, this);
      } catch (ClassNotFoundException lost) {
        throw new IllegalStateException(name);
      }
    }
  }

  /**
   * The superclass of L0 to L3, whose class files differ in their constants alone. Each has a static variable of every
   * kind, and refers to all four names. Values travel as the bits of a long.
   */
  public abstract static class Loaded {
    public static Loaded fresh;

    public abstract long get(int kind);
    public abstract void put(int kind, long value);
    public abstract Object getReference();
    public abstract void putReference(Object value);
    public abstract long constant(int kind);
    public abstract Object create(int dimensions);
    public abstract boolean isInstance(Object object);
    public abstract Class<?> named(int name);
    public abstract long use(int key);
  }

  /** Finds L0 to L3 in itself or in the nearest ancestor that has defined one. */
  static final class Loader extends Definer {
    static final String[] NAMES = {"L0", "L1", "L2", "L3"};
    final Loader parent;
    final Class<?>[] defined = new Class<?>[NAMES.length];
    final Loaded[] instances = new Loaded[NAMES.length];

    Loader(Loader parent) {
      super(parent == null ? Repro.class.getClassLoader() : parent);
      this.parent = parent;
    }

    Class<?> defineAndInitialise(int name, byte[] file) {
      defined[name] = define(NAMES[name], file, file.length);
      synchronized (NAMES) {
        initialise(NAMES[name]);
        instances[name] = Loaded.fresh;
        Loaded.fresh = null;
      }
      return defined[name];
    }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      for (int i = 0; i < NAMES.length; i++) {
        if (NAMES[i].equals(name)) {
          for (Loader loader = this; loader != null; loader = loader.parent) {
            if (loader.defined[i] != null) {
              return loader.defined[i];
            }
          }
          throw new ClassNotFoundException(name);
        }
      }
      return Class.forName(name, false, Repro.class.getClassLoader());
    }
  }

  /** An instance of the class, through which its own instructions are run. */
  static Loaded code(Object type) {
    Loader loader = (Loader) ((Class<?>) type).getClassLoader();
    int name = 0;
    while (loader.defined[name] != type) {
      name++;
    }
    return loader.instances[name];
  }

  static Class<?> elementClass(Object object) {
    Class<?> type = object.getClass();
    while (type.isArray()) {
      type = type.getComponentType();
    }
    return type;
  }

  /** How far up the resolved class's loader is, or -1. */
  int parents;

  /** Has the class use a symbolic reference to a member of L`name`. */
  Class<?> resolve(Object user, int name, int member) {
    sum = code(user).use(name * 5 + member);
    Class<?> found = code(user).named(name);
    Loader loader = (Loader) ((Class<?>) user).getClassLoader();
    for (parents = 0; loader != null && loader != found.getClassLoader(); parents++) {
      loader = loader.parent;
    }
    parents = loader == null ? -1 : parents;
    return found;
  }

  /** A class with so many native methods, and nothing else. */
  static byte[] classFile(String name, String superclass, int methods) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(file);
    out.write(bytes("cafebabe00000031"));
    out.writeShort(6 + methods);
    for (int i = 0; i < 3 + methods; i++) {
      out.write(1);
      out.writeUTF(i == 0 ? name : i == 1 ? superclass : i == 2 ? "()V" : "m".concat(String.valueOf(i)));
    }
    out.write(bytes("070001070002")); // the two classes
    for (int word : new int[] {0x21, 4 + methods, 5 + methods, 0, 0, methods}) {
      out.writeShort(word);
    }
    for (int i = 0; i < methods; i++) {
      for (int word : new int[] {0x101, 4 + i, 3, 0}) {
        out.writeShort(word);
      }
    }
    out.writeShort(0);
    return file.toByteArray();
  }

  /** The class file with so many more long constants. */
  static byte[] withConstants(byte[] original, int count) throws IOException {
    int entries = (original[8] & 0xff) << 8 | original[9] & 0xff;
    int end = 10;
    for (int i = 1; i < entries; i++) {
      int tag = original[end];
      int textBytes = tag == 1 ? (original[end + 1] & 0xff) << 8 | original[end + 2] & 0xff : 0;
      end += tag == 1 || tag == 7 || tag == 8 ? 3 + textBytes : tag == 5 || tag == 6 ? 9 : 5;
      i += tag == 5 || tag == 6 ? 1 : 0;
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(file);
    out.write(original, 0, 8);
    out.writeShort(entries + 2 * count);
    out.write(original, 10, end - 10);
    for (long i = 1; i <= count; i++) {
      out.write(5);
      out.writeLong(i * 0xd1342543de82ef95L);
    }
    out.write(original, end, original.length - end);
    return file.toByteArray();
  }

  static Definer loaderWithBase(int methods) throws IOException {
    Definer loader = new Definer();
    byte[] file = classFile("Base", "java/lang/Object", methods);
    loader.define("Base", file, file.length);
    return loader;
  }

  Object[] loaders;

  void fillMetadata(int count, int constants, int methods, int perLoader) throws IOException {
    done = 0;
    Definer base = loaderWithBase(methods);
    byte[] file = withConstants(classFile("B0000000000", "Base", 0), constants);
    for (; done < count; done++) {
      if (done % perLoader == 0) {
        loaders = new Object[] {loaders, new Definer(base)};
      }
      for (int digit = 0, rest = done; digit < 10; digit++, rest /= 10) {
        file[14 + digit] = (byte) ('0' + rest % 10); // the class's name
      }
      ((Definer) loaders[1]).define(null, file, file.length);
    }
  }

  void releaseMetadata() {
    while (loaders != null) {
      loaders[1] = null;
      loaders = (Object[]) loaders[0];
    }
    System.gc();
  }

  void churnLoaders(int count, byte[] file) {
    for (done = 0; done < count; done++) {
      useOnce(code(new Loader(null).defineAndInitialise(0, file)));
    }
  }

  static void useOnce(Loaded loaded) {
    loaded.isInstance(loaded.create(2));
    loaded.putReference(loaded.create(0));
    for (int key = 0; key < 7; key++) {
      try {
        loaded.use(key);
      } catch (LinkageError missing) {
        // A failed resolution is a use too.
      }
    }
  }

  /** Offers one loader the same unacceptable class again and again. */
  void rejectDefinitions(int count, int constants, String reason) throws IOException {
    byte[] file = withConstants(classFile("Offered", "Base", 0), constants);
    Definer loader = reason.equals("superclass missing") ? new Definer() : loaderWithBase(0);
    String name = reason.equals("wrong name") ? "Another" : null;
    int length = reason.equals("last byte missing") ? file.length - 1 : file.length;
    Class<?> due = length < file.length ? ClassFormatError.class : NoClassDefFoundError.class;
    if (reason.equals("defined already")) {
      loader.define(null, file, length);
      due = LinkageError.class;
    }
    for (done = wrong = 0; done < count; done++) {
      try {
        loader.define(name, file, length);
        wrong++;
      } catch (LinkageError refusal) {
        wrong += due.isInstance(refusal) ? 0 : 1;
      }
    }
  }

  /** Its method applies one step of a random number generator 400 times. */
  public abstract static class Hot {
    public static Hot fresh;

    public abstract long run(long value);
  }

  long codeBytes;

  /** Calls the method of so many classes, for at least so many rounds and for as long as compiled code grows. */
  void heatCode(int classes, int rounds, byte[] file) throws InterruptedException {
    Hot[] all = new Hot[classes];
    for (int i = 0; i < classes; i++) {
      Definer loader = new Definer();
      loader.define("Heated", file, file.length);
      loader.initialise("Heated");
      all[i] = Hot.fresh;
    }
    long value = 0;
    long expected = 0;
    int lastGrowth = 0;
    for (done = 0; done < rounds || (classes > 0 && done < lastGrowth + 200); done++) {
      for (int i = 0; i < classes * 400; i++) {
        value = i % 400 == 0 ? all[i / 400].run(value) : value;
        expected = expected * 6364136223846793005L + 1442695040888963407L;
      }
      long held = 0;
      for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
        held += pool.getName().startsWith("Code") ? pool.getUsage().getUsed() : 0;
      }
      lastGrowth = held > codeBytes + 65536 ? done : lastGrowth;
      codeBytes = Math.max(codeBytes, held);
      Thread.sleep(done < rounds ? 0 : 3);
    }
    wrong = value == expected ? 0 : 1;
  }

  static int randomByte(long epoch, long index) {
    long mixed = ((epoch << 40) + index + 1) * 0x9e3779b97f4a7c15L;
    mixed = (mixed ^ mixed >>> 29) * 0x9e3779b97f4a7c15L;
    return (int) ((mixed ^ mixed >>> 32) * 0x9e3779b97f4a7c15L >>> 56);
  }

  /** A new string, not a literal, of random letters (0), Latin-1 (1), UTF-16 (2), or "Aa" and "BB" (3). */
  static String text(long epoch, int alphabet, long start, int length) {
    char[] units = new char[length];
    for (long i = start; i < start + length; i++) {
      int unit = randomByte(epoch, i);
      if (alphabet == 0) {
        unit = 'a' + unit % 26;
      } else if (alphabet == 2) {
        unit = randomByte(epoch, 2 * i) | randomByte(epoch, 2 * i + 1) << 8;
      } else if (alphabet == 3) {
        unit = randomByte(epoch, i / 2) % 2 != 0 ? 'B' : i % 2 == 0 ? 'A' : 'a';
      }
      units[(int) (i - start)] = (char) unit;
    }
    return new String(units);
  }

  static long checksum(Object string) {
    long total = 0;
    for (int i = 0; i < ((String) string).length(); i++) {
      total = (total + ((String) string).charAt(i) + 1) * 0x9e3779b97f4a7c15L;
    }
    return total;
  }

  public abstract static class LiteralHolder {
    public static LiteralHolder newest;

    public abstract String literal();
  }

  /** Defines, in a new loader, a class that has the text as a literal. Its file is the head, the text and the tail. */
  static LiteralHolder holderOf(String literal, byte[] head, byte[] tail) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(head);
    new DataOutputStream(file).writeUTF(literal);
    file.write(tail);
    Definer loader = new Definer();
    loader.define("Literal", file.toByteArray(), file.size());
    loader.initialise("Literal");
    LiteralHolder holder = LiteralHolder.newest;
    LiteralHolder.newest = null;
    return holder;
  }

  long serials;

  /** A new string that equals none with another serial number. */
  static String numbered(long serial, int length) {
    char[] units = new char[length];
    for (int i = 0; i < length; i++, serial >>>= 4) {
      units[i] = i < 16 ? (char) ('a' + (serial & 15)) : '#';
    }
    return new String(units);
  }

  Object[] flood;

  long floodSize;

  void floodInterned(int length, int count, boolean keep) {
    for (done = wrong = 0; done < count; done++) {
      String receiver = numbered(serials++, length);
      String interned = receiver.intern();
      wrong += interned == receiver ? 0 : 1;
      if (keep) {
        flood = new Object[] {flood, interned};
        floodSize++;
      }
    }
  }

  void reinternFlood() {
    done = wrong = 0;
    for (Object[] link = flood; link != null; link = (Object[]) link[0], done++) {
      wrong += new String(((String) link[1]).toCharArray()).intern() == link[1] ? 0 : 1;
    }
  }

  void releaseFlood() {
    for (; flood != null; floodSize--) {
      flood[1] = null;
      flood = (Object[]) flood[0];
    }
  }

  /** Each thread interns its own copies of the same strings. */
  void raceToIntern(int threads, final int count) throws Throwable {
    final long first = serials;
    serials += count;
    String[][] results = new String[threads + 1][count];
    Task[] tasks = new Task[threads + 1];
    for (int i = 0; i <= threads; i++) {
      final String[] own = results[i];
      tasks[i] = new Task() {
        void work() {
          for (int n = 0; n < count; n++) {
            own[n] = numbered(first + n, 17).intern();
          }
        }
      }.start(0);
    }
    joinAll(tasks);
    wrong = 0;
    for (String[] own : results) {
      for (int n = 0; n < count; n++) {
        wrong += own[n] == results[0][n] ? 0 : 1;
      }
    }
  }
}
