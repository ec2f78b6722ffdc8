package probe;

import java.io.FileInputStream;
import java.io.IOException;

/** Streams the request file through one small buffer. wire/request.hpp describes the format. */
final class Request {
  private final FileInputStream file;
  private final byte[] buffer = new byte[8192];
  private int at;
  private int end;

  Request(String path) throws IOException {
    file = new FileInputStream(path);
  }

  long number() throws IOException {
    long bits = 0;
    for (int shift = 0;; shift += 7) {
      if (at == end) {
        refill();
      }
      int group = buffer[at++];
      bits |= (long) (group & 0x7f) << shift;
      if (group >= 0) {
        return bits >>> 1 ^ -(bits & 1);
      }
    }
  }

  byte[] bytes() throws IOException {
    byte[] bytes = new byte[(int) number()];
    for (int done = 0; done < bytes.length;) {
      if (at == end) {
        refill();
      }
      int count = end - at < bytes.length - done ? end - at : bytes.length - done;
      System.arraycopy(buffer, at, bytes, done, count);
      at += count;
      done += count;
    }
    return bytes;
  }

  /** ASCII only, which needs no character set. */
  String name() throws IOException {
    char[] letters = new char[(int) number()];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (char) number();
    }
    return new String(letters);
  }

  /** Reads the next operations of the case, and returns how many words they take: 0 at its end. */
  int chunk(long[] code) throws IOException {
    int words = (int) number();
    for (int i = 0; i < words; i++) {
      code[i] = number();
    }
    return words;
  }

  private void refill() throws IOException {
    at = 0;
    end = file.read(buffer, 0, buffer.length);
    if (end <= 0) {
      throw new IOException("the request ends early");
    }
  }
}
