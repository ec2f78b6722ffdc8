package probe;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;

/** Serialisation, in a class of its own because a small VM may lack it. */
final class RoundTrip extends ObjectInputStream {
  private RoundTrip(byte[] bytes) throws IOException {
    super(new ByteArrayInputStream(bytes));
  }

  static byte[] bytesOf(Object original) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ObjectOutputStream stream = new ObjectOutputStream(bytes);
    stream.writeObject(original);
    stream.close();
    return bytes.toByteArray();
  }

  static Object objectIn(byte[] bytes) throws IOException, ClassNotFoundException {
    RoundTrip stream = new RoundTrip(bytes);
    try {
      return stream.readObject();
    } finally {
      stream.close();
    }
  }

  protected Class<?> resolveClass(ObjectStreamClass descriptor) throws ClassNotFoundException {
    return Class.forName(descriptor.getName(), false, Scripts.current.getClass().getClassLoader());
  }
}
