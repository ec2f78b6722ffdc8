package probe;

/** Text in model/contract/operations/strings.hpp, and the strings of floods and races. */
final class Texts {
  private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

  /** Each case takes the next. */
  static long epoch;

  private static int randomByte(long index) {
    long mixed = ((epoch << 40) + index + 1) * MULTIPLIER;
    mixed = (mixed ^ mixed >>> 29) * MULTIPLIER;
    return (int) ((mixed ^ mixed >>> 32) * MULTIPLIER >>> 56);
  }

  private static int character(int alphabet, long index) {
    switch (alphabet) {
      case Wire.LETTERS:
        return 'a' + randomByte(index) % 26;
      case Wire.LATIN1:
        return randomByte(index);
      case Wire.UTF16:
        return randomByte(2 * index) | randomByte(2 * index + 1) << 8;
      default:
        return randomByte(index / 2) % 2 != 0 ? 'B' : index % 2 == 0 ? 'A' : 'a';
    }
  }

  static String of(int alphabet, long start, int length) {
    char[] text = new char[length];
    for (int i = 0; i < length; i++) {
      text[i] = (char) character(alphabet, start + i);
    }
    return new String(text);
  }

  static long checksum(String string) {
    long sum = 0;
    for (int i = 0; i < string.length(); i++) {
      sum = (sum + string.charAt(i) + 1) * MULTIPLIER;
    }
    return sum;
  }

  /** What withSerial() writes into. */
  static char[] blank(int length) {
    return blank(length, '#');
  }

  static char[] blank(int length, char filler) {
    char[] text = new char[length];
    for (int i = 0; i < length; i++) {
      text[i] = filler;
    }
    return text;
  }

  static String withSerial(char[] blank, long serial) {
    return withDigits(blank, epoch << 32 | serial);
  }

  static String withDigits(char[] blank, long digits) {
    for (int i = Wire.SERIAL_DIGITS - 1; i >= 0; i--, digits >>>= 4) {
      int digit = (int) digits & 15;
      blank[i] = (char) (digit < 10 ? '0' + digit : 'a' + digit - 10);
    }
    return new String(blank);
  }
}
