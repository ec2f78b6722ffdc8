package probe;

import java.io.IOException;

/** What classes/attachments.cpp sends with a case. Its classes have this loader, so they go when the case ends. */
final class Attachments extends Definer {
  private final String[] names;
  private final byte[][] contents;

  Attachments(Request request) throws IOException {
    names = new String[(int) request.number()];
    contents = new byte[names.length][];
    for (int i = 0; i < names.length; i++) {
      names[i] = request.name();
      byte[] bytes = request.bytes();
      if (request.number() != 0) {
        try {
          define(names[i], bytes);
        } catch (LinkageError refused) {
          // Only the group that needs this class is lost.
          refused.printStackTrace();
        }
      } else {
        contents[i] = bytes;
      }
    }
  }

  /** The bytes of an attachment that was not defined as a class; null if there is none. */
  byte[] data(String name) {
    for (int i = 0; i < names.length; i++) {
      if (names[i].equals(name)) {
        return contents[i];
      }
    }
    return null;
  }
}
