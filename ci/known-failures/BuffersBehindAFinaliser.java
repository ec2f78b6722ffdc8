import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/**
 * DIR-04. Run with -Xmx32m -XX:MaxDirectMemorySize=16m. Exits 1 if direct memory runs out while nearly all is dead.
 *
 * <p>It takes a live, finalisable owner of a buffer that the collector reaches through its list of finalisable objects
 * before it does so from a root. The buffer leads to the cleaners of all others. That order changes with the number of
 * classes, so more are loaded between the tries.
 */
public class BuffersBehindAFinaliser {
  static class Owner {
    ByteBuffer buffer = ByteBuffer.allocateDirect(0);

    @Override
    protected void finalize() {
      buffer = null;
    }
  }

  static Object[] held;

  static void churn() {
    try {
      for (int i = 0; i < 40; i++) {
        ByteBuffer.allocateDirect(1 << 20);
      }
    } catch (OutOfMemoryError error) {
      System.out.println(error);
      System.exit(1);
    }
  }

  public static void main(String[] arguments) throws Exception {
    held = new Object[] {new Owner()};
    churn();
    int loaded = 0;
    for (Object file : Files.list(Paths.get(URI.create("jrt:/java.base/java/util"))).sorted().toArray()) {
      String name = ((Path) file).getFileName().toString();
      if (name.endsWith(".class")) {
        Class.forName("java.util." + name.replace(".class", ""), false, null);
        if (++loaded % 20 == 0) {
          churn();
        }
      }
    }
  }
}
