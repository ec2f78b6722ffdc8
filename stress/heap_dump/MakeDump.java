import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Writes the dumps that the analysis is timed on: java MakeDump.java map|shared|list|tiny|graph COUNT FILE.hprof */
public class MakeDump {
  static Object kept, alsoKept;

  static class Link {
    Link next;
  }

  static class Vertex {
    Vertex a, b, c;
  }

  static Object build(String shape, int count) {
    Random random = new Random(1);
    switch (shape) {
      case "map":
      case "shared":
        Map<Integer, String> map = new HashMap<>();
        for (int i = 0; i < count; i++) map.put(random.nextInt(), "v" + i);
        if (shape.equals("shared"))
          alsoKept = new HashMap<>(map);
        return map;
      case "list":
        Link head = null;
        for (int i = 0; i < count; i++) {
          Link link = new Link();
          link.next = head;
          head = link;
        }
        return head;
      case "tiny":
        return new byte[count][0];
      case "graph":
        Vertex[] vertices = new Vertex[count];
        for (int i = 0; i < count; i++) vertices[i] = new Vertex();
        for (Vertex vertex : vertices) {
          vertex.a = vertices[random.nextInt(count)];
          vertex.b = vertices[random.nextInt(count)];
          vertex.c = vertices[random.nextInt(count)];
        }
        return vertices[0];
      default:
        throw new IllegalArgumentException("no such shape: " + shape);
    }
  }

  public static void main(String[] arguments) throws Exception {
    kept = build(arguments[0], Integer.parseInt(arguments[1]));
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(arguments[2], true);
  }
}
