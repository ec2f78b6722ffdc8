import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Scanner;

/**
 * An agent that prints the real layout of the classes named on standard input, one a line: the name, the size (0 if
 * the class cannot have instances), and name=offset for each field that reflection shows.
 */
public class Measure {
  private static Instrumentation instrumentation;

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] arguments) throws Exception {
    // From release 9 on, only the internal Unsafe tells the offsets of a record.
    String unsafeName =
        System.getProperty("java.version").startsWith("1.") ? "sun.misc.Unsafe" : "jdk.internal.misc.Unsafe";
    Class<?> unsafeClass = Class.forName(unsafeName);
    Field singleton = unsafeClass.getDeclaredField("theUnsafe");
    singleton.setAccessible(true);
    Object unsafe = singleton.get(null);

    for (Scanner names = new Scanner(System.in); names.hasNextLine();) {
      Class<?> measured = Class.forName(names.nextLine(), false, Measure.class.getClassLoader());
      long size;
      try {
        size = instrumentation.getObjectSize(
            unsafeClass.getMethod("allocateInstance", Class.class).invoke(unsafe, measured));
      } catch (java.lang.reflect.InvocationTargetException noInstances) {
        size = 0;
      }
      StringBuilder line = new StringBuilder(measured.getName() + " " + size);
      for (Field field : measured.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          line.append(" " + field.getName() + "="
              + unsafeClass.getMethod("objectFieldOffset", Field.class).invoke(unsafe, field));
        }
      }
      System.out.println(line);
    }
    // Finalizers must not see the blank instances.
    Runtime.getRuntime().halt(0);
  }
}
