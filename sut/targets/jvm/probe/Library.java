package probe;

final class Library {
  static boolean has(String className) {
    try {
      return Class.forName(className) != null;
    } catch (Throwable missing) {
      return false;
    }
  }
}
