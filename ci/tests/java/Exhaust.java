import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.DataInputStream;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs out of memory in the way that its first argument names. */
public class Exhaust {
  static final Map<Integer, String> SESSIONS = new HashMap<>();
  static final List<Object> KEPT = new ArrayList<>();
  static Link head;

  static class Link {
    Link next;
  }

  static class Plugin {}

  static class PluginLoader extends ClassLoader {
    PluginLoader(byte[] classFile) {
      defineClass(null, classFile, 0, classFile.length);
    }
  }

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "map":
        for (int key = 0;; key++) SESSIONS.put(key, "session " + key);
      case "list":
        for (;;) {
          Link link = new Link();
          link.next = head;
          head = link;
        }
      case "spread":
        List<long[]> a = new ArrayList<>(), b = new ArrayList<>(), c = new ArrayList<>();
        for (;;) {
          a.add(new long[100]);
          b.add(new long[100]);
          c.add(new long[100]);
          KEPT.add(new long[100]);
        }
      case "shared":
        for (int key = 0;; key++) {
          String session = new String(new char[2000]);
          SESSIONS.put(key, session);
          KEPT.add(session);
        }
      case "loaders":
        InputStream in = Exhaust.class.getResourceAsStream("Exhaust$Plugin.class");
        byte[] classFile = new byte[in.available()];
        new DataInputStream(in).readFully(classFile);
        for (;;) KEPT.add(new PluginLoader(classFile));
      default:
        // The VM writes no dump of its own when direct memory runs out.
        try {
          for (;;) KEPT.add(ByteBuffer.allocateDirect(1 << 20).slice());
        } catch (OutOfMemoryError exhausted) {
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(arguments[1], true);
        }
    }
  }
}
