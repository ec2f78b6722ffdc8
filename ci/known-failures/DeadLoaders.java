import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * META-07. Run with -Xmx24m -Xms16m -XX:MaxMetaspaceSize=20m -XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational.
 * Exits 1 if metaspace runs out although every loader that used it is dead.
 */
public class DeadLoaders extends ClassLoader {
  static Object[] ballast;

  static byte[] classWithLongs(int count) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeLong(0xCAFEBABE00000031L);
    out.writeShort(5 + 2 * count);
    String[] names = {"Large", "java/lang/Object"};
    for (int i = 0; i < names.length; i++) {
      out.writeByte(1);
      out.writeUTF(names[i]);
      out.writeByte(7);
      out.writeShort(1 + 2 * i);
    }
    for (int i = 0; i < count; i++) {
      out.writeByte(5);
      out.writeLong(i);
    }
    for (int field : new int[] {0x21, 2, 4, 0, 0, 0, 0}) {
      out.writeShort(field);
    }
    return bytes.toByteArray();
  }

  static void exhaustAndRelease() {
    try {
      for (;;) {
        ballast = new Object[] {ballast, new byte[1536 << 10]};
      }
    } catch (OutOfMemoryError full) {
      ballast = null;
    }
  }

  /** Whether metaspace ran out. */
  static boolean churn(byte[] file) {
    try {
      for (int i = 0; i < 500; i++) {
        new DeadLoaders().defineClass(null, file, 0, file.length);
      }
      return false;
    } catch (OutOfMemoryError error) {
      return "Metaspace".equals(error.getMessage());
    }
  }

  public static void main(String[] arguments) throws IOException {
    byte[] file = classWithLongs(3500);
    for (int round = 1; round <= 30; round++) {
      exhaustAndRelease();
      if (churn(file)) {
        System.out.println("FAILED: metaspace ran out in round " + round + ", with no live loader");
        System.exit(1);
      }
    }
    System.out.println("passed");
  }
}
