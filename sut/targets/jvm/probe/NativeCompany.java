package probe;

import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * One thread of `with_native_company`. Class libraries hand these arrays to zlib in a critical region of JNI, during
 * which a collector must pin them or wait.
 */
final class NativeCompany extends Company {
  private Deflater deflater;
  private Inflater inflater;
  private byte[] original;
  private byte[] packed;
  private byte[] unpacked;

  /** Hard enough to compress that nearly all the time is spent in native code. */
  private static byte contents(int index) {
    int mixed = index * 0x9e3779b1;
    return (byte) ((mixed ^ mixed >>> 15) * 0x9e3779b1 >>> 26);
  }

  void work() throws Exception {
    original = new byte[length];
    packed = new byte[length + length / 8 + 128];
    unpacked = new byte[length];
    for (int i = 0; i < length; i++) {
      original[i] = contents(i);
    }
    deflater = new Deflater();
    try {
      inflater = new Inflater();
      super.work();
    } finally {
      deflater.end();
      if (inflater != null) {
        inflater.end();
      }
    }
  }

  Object make(long mark) {
    deflater.reset();
    deflater.setInput(original);
    deflater.finish();
    int packedBytes = deflater.deflate(packed);
    for (int i = 0; i < length; i++) {
      unpacked[i] = -1;
    }
    inflater.reset();
    inflater.setInput(packed, 0, packedBytes);
    try {
      if (inflater.inflate(unpacked) != length || !isIntact(mark, unpacked)) {
        wrong++;
      }
    } catch (DataFormatException damaged) {
      wrong++;
    }
    return original;
  }

  boolean isIntact(long mark, Object thing) {
    byte[] bytes = (byte[]) thing;
    int at = 0;
    while (at < length && bytes[at] == contents(at)) {
      at++;
    }
    return at == length;
  }
}
