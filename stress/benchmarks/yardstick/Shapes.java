/** Workloads with other shapes of object and of graph than those of Yardstick, which runs them. */
final class Shapes {
  /** 120 bytes with compressed references. */
  static final class Wide {
    Object r0, r1, r2, r3;
    long n0, n1, n2, n3, n4, n5, n6, n7, n8, n9, n10, n11;
  }

  /** Wide instances that die young; 256 are alive at a time. */
  static long wide(int count) {
    Wide[] ring = new Wide[256];
    long sum = 0;
    for (int i = 0; i < count; i++) {
      Wide evicted = ring[i & 255];
      if (evicted != null)
        sum += evicted.n11;
      Wide wide = new Wide();
      wide.n11 = i;
      ring[i & 255] = wide;
    }
    return sum;
  }

  /** Arrays of 1 to 64 references, each to a new node, that die young. */
  static long rows(int count) {
    Yardstick.Rng rng = new Yardstick.Rng();
    Object[] ring = new Object[256];
    long sum = 0;
    for (int i = 0; i < count; i++) {
      Yardstick.Node[] evicted = (Yardstick.Node[]) ring[i & 255];
      if (evicted != null)
        sum += evicted[0].value;
      Yardstick.Node[] row = new Yardstick.Node[1 + rng.below(64)];
      for (int k = 0; k < row.length; k++) (row[k] = new Yardstick.Node()).value = i;
      ring[i & 255] = row;
    }
    return sum;
  }

  /** A linked queue of 200,000 nodes. A dead node that was promoted keeps all later ones through a young collection. */
  static long queue(int count) {
    Yardstick.Node head = new Yardstick.Node();
    Yardstick.Node tail = head;
    long sum = 0;
    for (int i = 0; i < count; i++) {
      Yardstick.Node node = new Yardstick.Node();
      node.value = i;
      tail.left = node;
      tail = node;
      if (i >= 200_000) {
        head = head.left;
        sum += head.value;
      }
    }
    return sum;
  }

  /** Byte arrays of 16 KiB to 16 MiB, written once in each 4 KiB; four are alive at a time. */
  static long buffers(int count) {
    Yardstick.Rng rng = new Yardstick.Rng();
    byte[][] ring = new byte[4][];
    long sum = 0;
    for (int i = 0; i < count; i++) {
      byte[] evicted = ring[i & 3];
      if (evicted != null)
        sum += evicted.length + evicted[0];
      int least = 16384 << rng.below(10);
      byte[] array = new byte[least + rng.below(least)];
      for (int k = 0; k < array.length; k += 4096) array[k] = (byte) i;
      ring[i & 3] = array;
    }
    return sum;
  }

  /** Three full collections of one long list, which loses a tenth of its nodes before each. */
  static long list(int nodes) {
    Yardstick.Node head = null;
    for (int i = 0; i < nodes; i++) {
      Yardstick.Node node = new Yardstick.Node();
      node.value = i;
      node.left = head;
      head = node;
    }
    Yardstick.Rng rng = new Yardstick.Rng();
    for (int round = 0; round < 3; round++) {
      for (Yardstick.Node node = head; node != null; node = node.left) {
        if (rng.below(9) == 0 && node.left != null)
          node.left = node.left.left;
      }
      Yardstick.collectTimed();
    }
    long sum = 0;
    for (Yardstick.Node node = head; node != null; node = node.left) sum += node.value;
    return sum;
  }

  static long run(String workload, double scale) {
    switch (workload) {
      case "wide":
        return wide((int) (30_000_000 * scale));
      case "rows":
        return rows((int) (2_000_000 * scale));
      case "queue":
        return queue((int) (30_000_000 * scale));
      case "buffers":
        return buffers((int) (2_000 * scale));
      case "list":
        return list((int) (3_000_000 * scale));
      default:
        throw new IllegalArgumentException("unknown workload: " + workload);
    }
  }
}
