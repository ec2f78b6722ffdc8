package probe;

/** The class files that classes/loaded_attachments.cpp sends with a case, by an operation's code and two operands. */
final class ClassFiles {
  private static final int KEY_BYTES = 6;

  private final long[] keys;
  private final byte[][] files;

  ClassFiles(Attachments attachments) {
    byte[] table = attachments.data("class files");
    keys = new long[table == null ? 0 : table.length / KEY_BYTES];
    files = new byte[keys.length][];
    for (int i = 0; i < keys.length; i++) {
      for (int at = 0; at < KEY_BYTES; at++) {
        keys[i] = keys[i] << 8 | table[i * KEY_BYTES + at] & 0xff;
      }
      files[i] = attachments.data("class file ".concat(Integer.toString(i)));
    }
  }

  byte[] get(int operation, int first, int second) {
    long key = (long) operation << 32 | (long) first << 16 | second;
    int i = 0;
    while (keys[i] != key) {
      i++;
    }
    return files[i];
  }
}
