/**
 * INIT-06. Exits 1 if a call that was linked while its class was being initialised still works once that has failed.
 */
public class CallsIntoAFailedClass {
  static class Failing {
    static {
      call();
      if (true) {
        throw new IllegalStateException();
      }
    }

    static void method() {}
  }

  static void call() {
    Failing.method();
  }

  public static void main(String[] arguments) {
    try {
      Failing.method();
    } catch (ExceptionInInitializerError expected) {
      try {
        call();
      } catch (NoClassDefFoundError right) {
        return;
      }
    }
    System.out.println("a method of an erroneous class ran");
    System.exit(1);
  }
}
