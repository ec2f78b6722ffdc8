package probe;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Takes offsets from Unsafe, sizes from the count of bytes that the thread has allocated, and flags from the VM. */
@SuppressWarnings("all")
final class HotSpotRuler extends MeasureOperations.Ruler {
  private static final String[] FLAGS = {"UseCompressedOops", "UseCompressedClassPointers", "UseCompactObjectHeaders",
      "ObjectAlignmentInBytes", "CompactFields", "FieldsAllocationStyle", "UseEmptySlotsInSupers", "UseNewFieldLayout"};

  static {
    try {
      current = new HotSpotRuler();
    } catch (Exception missing) {
      throw new UnsupportedOperationException(missing);
    }
  }

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final int release;
  private final String flags = flagsInEffect();
  private final Unsafe unsafe;
  private final int referenceBytes;

  private HotSpotRuler() throws Exception {
    String version = System.getProperty("java.specification.version");
    release = Integer.parseInt(version.substring(version.indexOf('.') + 1));
    Field singleton = Unsafe.class.getDeclaredField("theUnsafe");
    singleton.setAccessible(true);
    unsafe = (Unsafe) singleton.get(null);
    referenceBytes = unsafe.arrayIndexScale(Object[].class);
    // Some releases refuse this call, or warn of it once.
    unsafe.objectFieldOffset(HotSpotRuler.class.getDeclaredField("release"));
    threads.setThreadAllocatedMemoryEnabled(true);
    allocatedBytes();
  }

  private static String flagsInEffect() {
    HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    StringBuilder text = new StringBuilder();
    for (String name : FLAGS) {
      try {
        String value = vm.getVMOption(name).getValue();
        String sign = value.equals("true") ? "+" : value.equals("false") ? "-" : null;
        text.append(sign == null ? " -XX:" + name + "=" + value : " -XX:" + sign + name);
      } catch (IllegalArgumentException notInThisRelease) {
        continue;
      }
    }
    return text.toString().trim();
  }

  void measure(int type, int length, Reply reply) throws Exception {
    long size = sizeOf(type, length);
    Class<?> measured = create(type, length).getClass();
    long[] offsets = ArrayTypes.isArray(type)
        ? new long[] {unsafe.arrayBaseOffset(measured), unsafe.arrayIndexScale(measured)}
        : offsetsOf(type - Wire.FIRST_CLASS_TYPE, measured, 0);
    reply.value(release);
    reply.value(referenceBytes);
    reply.value(size);
    for (long offset : offsets) {
      reply.value(offset);
    }
    reply.text(flags);
  }

  /** Leaves room at the end for the fields of subclasses. */
  private long[] offsetsOf(int shape, Class<?> owner, int following) {
    if (shape < 0) {
      return new long[following];
    }
    int own = Shapes.current.kinds[shape].length;
    long[] offsets = offsetsOf(Shapes.current.superclass(shape), owner.getSuperclass(), own + following);
    for (Field field : owner.getDeclaredFields()) {
      int position = Integer.parseInt(field.getName().substring(1));
      offsets[offsets.length - following - own + position] = unsafe.objectFieldOffset(field);
    }
    return offsets;
  }

  /**
   * Reading the count allocates in some releases, and so may a collection or a compilation in between. So the cost of
   * reading is taken off, and a size counts once it has come out three times in a row.
   */
  private long sizeOf(int type, int length) {
    long size = -1;
    for (int tries = 0, repeats = 0; repeats < 3; tries++) {
      if (tries == 100) {
        throw new UnsupportedOperationException("the count of allocated bytes is unsteady");
      }
      long first = allocatedBytes();
      long second = allocatedBytes();
      MeasureOperations.granted = create(type, length);
      long third = allocatedBytes();
      MeasureOperations.granted = null;
      long found = (third - second) - (second - first);
      repeats = found == size ? repeats + 1 : 1;
      size = found;
    }
    return size;
  }

  private long allocatedBytes() {
    return threads.getThreadAllocatedBytes(Thread.currentThread().getId());
  }

  private static Object create(int type, int length) {
    return ArrayTypes.isArray(type) ? ArrayTypes.makers.create(type, length)
                                    : Shapes.current.create(type - Wire.FIRST_CLASS_TYPE);
  }
}
