/** Objects, the heap and direct memory. */
class Repro {
  static class Instance {
    Object copy() throws CloneNotSupportedException {
      return clone();
    }
  }

  /** Reads the object and up to `count` - 1 others that it leads to. */
  static int inspect(Object object, int count) throws IllegalAccessException {
    Class<?> type = object.getClass();
    count--;
    if (object instanceof Object[]) {
      for (Object element : (Object[]) object) {
        count = element != null && count > 0 ? inspect(element, count) : count;
      }
    } else if (type.isArray()) {
      for (int i = 0, length = Array.getLength(object); i < length; i += 1 + length / 4096) {
        read(Array.get(object, i).hashCode());
      }
    }
    for (; type.getName().startsWith("Repro$C"); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        Object value = field.get(object);
        count = value != null && count > 0 && !field.getType().isPrimitive() ? inspect(value, count) : count;
      }
    }
    return count;
  }

  static final class Hashed extends WeakReference<Object> {
    final int value;
    final Hashed older;

    Hashed(Object object, Hashed older) {
      super(object);
      this.value = System.identityHashCode(object);
      this.older = older;
    }
  }

  Hashed hashes;

  /** Compares the object's identity hash with those that it had before. */
  void hash(Object object) {
    hashes = new Hashed(object, hashes);
    wrong = 0;
    for (Hashed each = hashes; each != null; each = each.older) {
      wrong += each.get() == object && each.value != hashes.value ? 1 : 0;
    }
  }

  /** Makes garbage until the VM collects, a heap's worth at most. */
  void collectYoung() {
    try {
      WeakReference<Object> canary = new WeakReference<Object>(new Object());
      long limit = Math.min(Runtime.getRuntime().maxMemory(), 16L << 30);
      for (done = 0; done < limit / 8192 && (done % 64 != 0 || canary.get() != null); done++) {
        newest = new byte[8192];
      }
      if (canary.get() != null) {
        System.gc();
      }
    } catch (OutOfMemoryError full) {
      // The VM has collected all that it could.
    }
    newest = null;
  }

  Object[] ballast;

  /** Of the links, lengths and stamps in the ballast. */
  long ballastSum;

  void fillHeap(int chunkBytes, int count) {
    for (done = 0; done < count; done++) {
      addBallast(chunkBytes, (byte) (done % 127 + 1));
    }
  }

  void addBallast(int chunkBytes, byte stamp) {
    byte[] chunk = chunkBytes == 0 ? null : new byte[chunkBytes];
    if (chunk != null) {
      chunk[0] = chunk[chunkBytes - 1] = stamp;
    }
    ballast = new Object[] {ballast, chunk};
    ballastSum += chunk == null ? 1 : 1L + chunkBytes + 2 * stamp;
  }

  void releaseBallast() {
    for (done = 0; ballast != null; done++) {
      Object[] link = ballast;
      byte[] chunk = (byte[]) link[1];
      ballastSum -= chunk == null ? 1 : 1L + chunk.length + chunk[0] + chunk[chunk.length - 1];
      ballast = (Object[]) link[0];
      link[0] = link[1] = null;
    }
  }

  static final long COMMITTED_AT_START = Runtime.getRuntime().totalMemory();

  long used;

  long committed;

  long maximum;

  void readHeapUsage() {
    Runtime runtime = Runtime.getRuntime();
    do {
      committed = runtime.totalMemory();
      used = committed - runtime.freeMemory();
      maximum = runtime.maxMemory();
    } while (committed != runtime.totalMemory());
  }

  /** Notes the VM's release, the bytes of a reference, and the size and offsets of the object that the task makes. */
  void measure(Task maker) throws Throwable {
    com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Field singleton = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    singleton.setAccessible(true);
    sun.misc.Unsafe unsafe = (sun.misc.Unsafe) singleton.get(null);
    long thread = Thread.currentThread().getId();
    long size = Long.MAX_VALUE;
    for (int i = 0; i < 5; i++) {
      long first = threads.getThreadAllocatedBytes(thread);
      long second = threads.getThreadAllocatedBytes(thread);
      maker.work();
      long found = threads.getThreadAllocatedBytes(thread) - second - (second - first);
      size = found > 0 ? Math.min(size, found) : size;
    }
    String version = System.getProperty("java.specification.version");
    wordCount = 0;
    note(Integer.parseInt(version.substring(version.indexOf('.') + 1)));
    note(unsafe.arrayIndexScale(Object[].class));
    note(size);
    noteOffsets(unsafe, newest.getClass());
    newest = null;
  }

  static void noteOffsets(sun.misc.Unsafe unsafe, Class<?> type) throws NoSuchFieldException {
    if (type.isArray()) {
      note(unsafe.arrayBaseOffset(type));
      note(unsafe.arrayIndexScale(type));
    } else if (type != Object.class) {
      noteOffsets(unsafe, type.getSuperclass());
      for (int i = 0; i < type.getDeclaredFields().length; i++) {
        note(unsafe.objectFieldOffset(type.getDeclaredField("f".concat(String.valueOf(i)))));
      }
    }
  }

  void exhaustAndDump(int length) {
    wrong = 0;
    try {
      newest = new long[length];
    } catch (OutOfMemoryError wanted) {
      wrong = new File("heap.hprof").length() == 0 ? 1 : 0;
    }
    newest = null;
  }

  static boolean isZeroed(ByteBuffer buffer) {
    int ored = 0;
    for (int i = 0; i < buffer.capacity(); i++) {
      ored |= buffer.get(i);
    }
    return ored == 0;
  }

  static void fill(ByteBuffer buffer, int start, int count, byte value) {
    for (int i = 0; i < count; i++) {
      buffer.put(start + i, value);
    }
  }

  static ByteBuffer slice(ByteBuffer buffer, int start, int count) {
    ByteBuffer window = buffer.duplicate();
    ((Buffer) window).limit(start + count).position(start);
    return window.slice();
  }

  /** Of very many bytes, it reads and sets one in every page. */
  void churnDirect(int capacity, int count) {
    int stride = (long) capacity * count > 32 << 20 ? 4096 : 1;
    for (done = wrong = 0; done < count; done++) {
      newest = ByteBuffer.allocateDirect(capacity);
      for (long i = 0; i < capacity; i += stride) {
        wrong += ((ByteBuffer) newest).get((int) i) == 0 ? 0 : 1;
        ((ByteBuffer) newest).put((int) i, (byte) -1);
      }
      newest = null;
    }
  }

  Object[] buffers;

  /** Of the capacities and stamps of those buffers. */
  long directSum;

  void fillDirect(int capacity, int count, byte stamp) {
    for (done = 0; done < count; done++) {
      buffers = new Object[] {buffers, ByteBuffer.allocateDirect(capacity).put(0, stamp).put(capacity - 1, stamp)};
      directSum += capacity + 2L * stamp;
    }
  }

  void releaseDirect() {
    for (done = 0; buffers != null; done++) {
      Object[] link = buffers;
      ByteBuffer buffer = (ByteBuffer) link[1];
      directSum -= (long) buffer.capacity() + buffer.get(0) + buffer.get(buffer.capacity() - 1);
      buffers = (Object[]) link[0];
      link[0] = link[1] = null;
    }
  }
}
