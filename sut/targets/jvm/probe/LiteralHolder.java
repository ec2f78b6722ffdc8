package probe;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** A class with one string literal. classes/literal_holder.cpp writes the subclass, all but the literal's text. */
public abstract class LiteralHolder {
  private static final String SUBCLASS_NAME = "Literal";

  /** Set by a subclass when it is initialised. */
  public static LiteralHolder newest;

  /** Executes the ldc. */
  public abstract String literal();

  private static final class Loader extends ClassLoader {
    Loader(byte[] classFile) {
      super(LiteralHolder.class.getClassLoader());
      defineClass(SUBCLASS_NAME, classFile, 0, classFile.length);
    }
  }

  /** Defines a subclass in a new loader. The class file is the head, the text and the tail. */
  static LiteralHolder define(byte[] head, String text, byte[] tail) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream classFile = new ByteArrayOutputStream();
    classFile.write(head);
    new DataOutputStream(classFile).writeUTF(text);
    classFile.write(tail);
    try {
      Class.forName(SUBCLASS_NAME, true, new Loader(classFile.toByteArray()));
      return newest;
    } finally {
      newest = null;
    }
  }
}
