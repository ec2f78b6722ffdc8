package probe;

/** A class with one string literal. classes/literal_holder.cpp writes the subclass, all but the literal's text. */
public abstract class LiteralHolder {
  private static final String SUBCLASS_NAME = "Literal";

  /** Set by a subclass when it is initialised. */
  public static LiteralHolder newest;

  /** Executes the ldc. */
  public abstract String literal();

  /** Defines a subclass in a new loader. The class file is the head, the text and the tail. */
  static LiteralHolder define(byte[] head, String text, byte[] tail) throws ClassNotFoundException {
    int textBytes = 0;
    for (int i = 0; i < text.length(); i++) {
      textBytes += 1 + continuations(text.charAt(i));
    }
    byte[] file = new byte[head.length + 2 + textBytes + tail.length];
    System.arraycopy(head, 0, file, 0, head.length);
    int at = head.length;
    file[at++] = (byte) (textBytes >> 8);
    file[at++] = (byte) textBytes;
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      int rest = continuations(letter);
      file[at++] = (byte) (rest == 0 ? letter : (rest == 1 ? 0xc0 : 0xe0) | letter >> 6 * rest);
      while (rest-- > 0) {
        file[at++] = (byte) (0x80 | letter >> 6 * rest & 0x3f);
      }
    }
    System.arraycopy(tail, 0, file, at, tail.length);
    try {
      Definer loader = new Definer();
      loader.define(SUBCLASS_NAME, file);
      loader.initialise(SUBCLASS_NAME);
      return newest;
    } finally {
      newest = null;
    }
  }

  /** Modified UTF-8 (JVMS 4.4.7). Not every library's writeUTF writes that. */
  private static int continuations(char letter) {
    return letter >= 0x800 ? 2 : letter >= 0x80 || letter == 0 ? 1 : 0;
  }
}
