import java.nio.file.Files;
import java.nio.file.Paths;

/** META-07. Run in its own folder with -XX:MaxMetaspaceSize=16m. Exits 1 if refused definitions use up the limit. */
public class RejectedDefinitions extends ClassLoader {
  public static void main(String[] arguments) throws Exception {
    byte[] file = Files.readAllBytes(Paths.get("RejectedDefinitions.class"));
    RejectedDefinitions loader = new RejectedDefinitions();
    loader.defineClass(null, file, 0, file.length);
    for (int round = 0; round < 30000; round++) {
      try {
        loader.defineClass(null, file, 0, file.length);
      } catch (LinkageError duplicate) {
        // The name is taken. An OutOfMemoryError ends the program instead.
      }
    }
  }
}
