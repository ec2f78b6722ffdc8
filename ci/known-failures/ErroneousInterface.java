/** INIT-02. Exits 1 if a class cannot be initialised because of a superinterface that it need not initialise. */
public class ErroneousInterface {
  interface Face {
    int VALUE = Integer.parseInt("not a number");
  }
  static class Plain implements Face {
    static int value = 7;
  }

  public static void main(String[] arguments) {
    try {
      System.out.println(Face.VALUE);
    } catch (ExceptionInInitializerError expected) {
      // Face is erroneous. It has no default method, so JVMS 5.5 does not initialise it for Plain.
    }
    System.out.println(Plain.value);
  }
}
