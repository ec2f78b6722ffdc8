package probe;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;

/** Writes the reply file through one small buffer, without allocating. wire/reply.hpp describes the format. */
public final class Reply {
  private static final int LONGEST_ITEM_BYTES = 9;
  private static final int BEAT_MILLIS = 50;
  // Near exhaustion one step may cost a full collection, so the clock must be read every few.
  private static final int STEPS_PER_CLOCK_READING = 32;

  private final FileOutputStream file;
  private final byte[] buffer = new byte[8192];
  private int size;
  private long records;
  private long exactFrom;
  private long exactTo;
  private int steps;
  private long beatMillis;
  private final boolean ofFork;
  /** Rises with every beat. */
  int flushes;

  Reply(String path) throws IOException {
    this(path, false);
  }

  /** The records of a fork never say that a collection ran. */
  Reply(String path, boolean ofFork) throws IOException {
    file = new FileOutputStream(path);
    this.ofFork = ofFork;
  }

  /** While the count of records lies in the range, each reaches the file before the next operation starts. */
  void beginCase(long from, long to) {
    records = 0;
    exactFrom = from;
    exactTo = to;
  }

  /** Adds a value to the record of the operation in flight. */
  public void value(long value) {
    makeRoom();
    int start = size;
    int at = start + 1;
    for (; value != 0; value >>>= 8) {
      buffer[at++] = (byte) value;
    }
    buffer[start] = (byte) (at - start - 1);
    size = at;
  }

  /** Adds to the record's text. Null adds nothing. */
  public void text(String text) {
    for (int i = 0; text != null && i < text.length() && i < Wire.MAX_TEXT_BYTES; i++) {
      letter(text.charAt(i));
    }
  }

  public void letter(char letter) {
    makeRoom();
    buffer[size++] = Wire.LETTER;
    buffer[size++] = (byte) letter;
    buffer[size++] = (byte) (letter >> 8);
  }

  /** Ends the record. */
  public void record(int outcome) {
    // Any call may overflow the stack, so none is made while an item is half written.
    int tag = Wire.RECORD + 2 * outcome + (!ofFork && Canary.takeEvidence() ? 1 : 0);
    makeRoom();
    buffer[size++] = (byte) tag;
    if (++records >= exactFrom && records <= exactTo) {
      flush();
    }
    step();
  }

  /** Every round of a loop that may last calls this, so that a slow VM is not taken for one that hangs. */
  public void step() {
    if (++steps == STEPS_PER_CLOCK_READING) {
      steps = 0;
      long now = System.currentTimeMillis();
      if (now - beatMillis >= BEAT_MILLIS || now < beatMillis) {
        beatMillis = now;
        mark(Wire.BEAT);
      }
    }
  }

  /** Adds all that a fork has written, once it has ended. `written` reads its file. */
  void append(Reply fork, FileInputStream written) throws IOException {
    fork.flush();
    flush();
    for (int count; (count = written.read(buffer, 0, buffer.length)) > 0;) {
      file.write(buffer, 0, count);
    }
    records += fork.records;
  }

  void mark(int tag) {
    makeRoom();
    buffer[size++] = (byte) tag;
    flush();
  }

  void close() throws IOException {
    file.close();
  }

  private void makeRoom() {
    if (size > buffer.length - LONGEST_ITEM_BYTES) {
      flush();
    }
  }

  private void flush() {
    try {
      file.write(buffer, 0, size);
      size = 0;
      flushes++;
    } catch (IOException unwritable) {
      // Thrown on, it would pass for the outcome of an operation.
      unwritable.printStackTrace();
      System.exit(1);
    }
  }
}
