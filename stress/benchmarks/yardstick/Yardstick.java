import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The workloads on which the native runtime is compared with a JVM.
 *
 * Usage: java -Xms256m -Xmx256m -XX:MaxDirectMemorySize=64m Yardstick WORKLOAD [SCALE [WARM_UP ROUNDS]]
 * Prints "workload milliseconds checksum": the median of ROUNDS (5) rounds after WARM_UP (2) others.
 * A port does the same work when it prints the same checksum.
 */
public final class Yardstick {
  static final class Node {
    Node left;
    Node right;
    int value;
  }

  static final class Entry {
    byte[] payload;
    long key;
  }

  /** xorshift64, so that every port draws the same numbers. */
  static final class Rng {
    long state = 0x9E3779B97F4A7C15L;

    int below(int bound) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
      return (int) (((state >>> 32) * bound) >>> 32);
    }
  }

  /** Set by a workload that times only a part of its round. */
  static long measuredNanos;

  static void collectTimed() {
    long start = System.nanoTime();
    System.gc();
    measuredNanos += System.nanoTime() - start;
  }

  /** Small objects that die young; 1,024 are alive at a time. */
  static long churn(int count) {
    Node[] ring = new Node[1024];
    long sum = 0;
    for (int i = 0; i < count; i++) {
      Node evicted = ring[i & 1023];
      if (evicted != null)
        sum += evicted.value;
      Node node = new Node();
      node.value = i;
      ring[i & 1023] = node;
    }
    return sum;
  }

  static long churnOnTwoThreads(int count) throws InterruptedException {
    long[] other = new long[1];
    Thread thread = new Thread(() -> other[0] = churn(count));
    thread.start();
    long sum = churn(count);
    thread.join();
    return sum + other[0];
  }

  static Node tree(int depth) {
    Node node = new Node();
    if (depth > 0) {
      node.left = tree(depth - 1);
      node.right = tree(depth - 1);
    }
    return node;
  }

  static int size(Node node) {
    return node.left == null ? 1 : 1 + size(node.left) + size(node.right);
  }

  /** Trees of many lifetimes beside one that lives throughout. */
  static long trees(int maxDepth) {
    Node longLived = tree(maxDepth);
    long sum = 0;
    for (int depth = 4; depth <= maxDepth; depth += 2) {
      for (int i = 0; i < 1 << (maxDepth - depth + 4); i++) sum += size(tree(depth));
    }
    return sum + size(longLived);
  }

  /** Byte arrays of 64 bytes to 8 KiB that die young; measures zeroing. */
  static long arrays(int count) {
    Rng rng = new Rng();
    byte[][] ring = new byte[64][];
    long sum = 0;
    for (int i = 0; i < count; i++) {
      byte[] evicted = ring[i & 63];
      if (evicted != null)
        sum += evicted.length + evicted[0] + evicted[evicted.length - 1];
      byte[] array = new byte[64 + rng.below(8128)];
      array[0] = (byte) i;
      ring[i & 63] = array;
    }
    return sum;
  }

  /** A table that holds about a third of the heap, overwritten at random: old-to-young stores. */
  static long cache(int writes) {
    Rng rng = new Rng();
    Entry[] table = new Entry[600_000];
    long sum = 0;
    for (int i = 0; i < writes; i++) {
      int slot = rng.below(table.length);
      Entry evicted = table[slot];
      if (evicted != null)
        sum += evicted.key + evicted.payload.length;
      Entry entry = new Entry();
      entry.key = i;
      entry.payload = new byte[32 + rng.below(128)];
      table[slot] = entry;
    }
    return sum;
  }

  /** Three full collections of a random graph, a tenth of its slots replaced before each. */
  static long fullCollections(int nodes) {
    Rng rng = new Rng();
    Node[] all = new Node[nodes];
    for (int i = 0; i < nodes; i++) (all[i] = new Node()).value = i;
    for (Node node : all) {
      node.left = all[rng.below(nodes)];
      node.right = all[rng.below(nodes)];
    }
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < nodes / 10; i++) {
        Node node = new Node();
        node.value = i;
        node.left = all[rng.below(nodes)];
        all[rng.below(nodes)] = node;
      }
      collectTimed();
    }
    long sum = 0;
    for (Node node : all) sum += node.value + node.left.value;
    return sum;
  }

  /** Interns fresh strings drawn from 500,000 keys; the last 100,000 results stay alive. */
  static long intern(int count) {
    Rng rng = new Rng();
    String[] ring = new String[100_000];
    long sum = 0;
    for (int i = 0; i < count; i++) {
      String interned = ("key-" + rng.below(500_000)).intern();
      ring[i % ring.length] = interned;
      sum += interned.length();
    }
    return sum;
  }

  /** 4 KiB direct buffers, freed only by collection, under a 64 MiB limit. */
  static long direct(int count) {
    ByteBuffer[] ring = new ByteBuffer[256];
    long sum = 0;
    for (int i = 0; i < count; i++) {
      ByteBuffer evicted = ring[i & 255];
      if (evicted != null)
        sum += evicted.getInt(0) + evicted.get(4095);
      ring[i & 255] = ByteBuffer.allocateDirect(4096).putInt(0, i);
    }
    return sum;
  }

  static long run(String workload, double scale) throws InterruptedException {
    switch (workload) {
      case "churn":
        return churn((int) (100_000_000 * scale));
      case "churn2":
        return churnOnTwoThreads((int) (100_000_000 * scale));
      case "trees":
        return trees(18 + (int) Math.round(Math.log(scale) / Math.log(2)));
      case "arrays":
        return arrays((int) (2_000_000 * scale));
      case "cache":
        return cache((int) (5_000_000 * scale));
      case "fullgc":
        return fullCollections((int) (3_000_000 * scale));
      case "intern":
        return intern((int) (2_000_000 * scale));
      case "direct":
        return direct((int) (300_000 * scale));
      default:
        return Shapes.run(workload, scale);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    double scale = args.length > 1 ? Double.parseDouble(args[1]) : 1;
    int warmUp = args.length > 3 ? Integer.parseInt(args[2]) : 2;
    int rounds = args.length > 3 ? Integer.parseInt(args[3]) : 5;
    long[] nanos = new long[warmUp + rounds];
    long checksum = 0;
    for (int round = 0; round < nanos.length; round++) {
      measuredNanos = 0;
      long start = System.nanoTime();
      checksum = run(args[0], scale);
      nanos[round] = measuredNanos > 0 ? measuredNanos : System.nanoTime() - start;
    }
    Arrays.sort(nanos, warmUp, nanos.length);
    double median = (nanos[warmUp + (rounds - 1) / 2] + nanos[warmUp + rounds / 2]) / 2.0;
    System.out.println(args[0] + " " + median / 1e6 + " " + checksum);
  }
}
