package zici.lucene;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One of zici's analyzers with its dictionaries, in native memory. It is immutable, so threads and
 * modes share it, and it is freed once nothing refers to it.
 */
public final class NativeAnalyzer {
  private static final int ZICI_TERM = 3;
  private static final Cleaner CLEANER = Cleaner.create();
  private static boolean isLoaded;

  private final long handle;

  /**
   * Loads an analyzer.
   *
   * @param arguments a name or a TOML file (by default {@code hybrid}), then any of {@code
   *     user_dict} FILE, {@code stop_words} LIST and {@code version} N
   * @throws IllegalArgumentException if they name no analyzer, with the reason
   */
  public NativeAnalyzer(List<String> arguments) {
    loadLibrary();
    StringBuilder joined = new StringBuilder();
    for (String argument : arguments) {
      if (argument.indexOf('\0') >= 0) {
        throw new IllegalArgumentException("an analyzer's argument holds a NUL");
      }
      joined.append(argument).append('\0');
    }
    long opened = open(joined.toString().getBytes(UTF_8), arguments.size());
    if (opened == 0) {
      throw failure();
    }
    handle = opened;
    CLEANER.register(this, () -> free(opened));
  }

  void analyze(Mode mode, char[] text, int length, Tokens out) {
    analyze(mode.ordinal(), text, length, out);
  }

  /** The text uncut, spelt as terms are. */
  String term(char[] text, int length) {
    Tokens tokens = new Tokens();
    analyze(ZICI_TERM, text, length, tokens);
    return new String(tokens.terms, 0, tokens.ints[Tokens.TERM_END]);
  }

  private void analyze(int mode, char[] text, int length, Tokens out) {
    try {
      if (!analyze(handle, mode, text, length, out)) {
        throw failure();
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private static IllegalArgumentException failure() {
    return new IllegalArgumentException(new String(lastError(), UTF_8));
  }

  /** Not in a static block, whose failure would hide its cause from every later call. */
  @SuppressWarnings("restricted")
  private static synchronized void loadLibrary() {
    if (isLoaded) {
      return;
    }
    String name = System.mapLibraryName("zici_jni");
    try (InputStream library = NativeAnalyzer.class.getResourceAsStream(name)) {
      if (library == null) {
        throw new IllegalStateException("the jar has no " + name + "; build it on this platform");
      }
      Path copy = Files.createTempFile("zici", name);
      try {
        try (OutputStream out = Files.newOutputStream(copy)) {
          library.transferTo(out);
        }
        System.load(copy.toAbsolutePath().toString());
        isLoaded = true;
      } finally {
        Files.delete(copy);
      }
    } catch (IOException cause) {
      throw new UncheckedIOException("cannot copy " + name + " to java.io.tmpdir", cause);
    } catch (UnsatisfiedLinkError cause) {
      throw new IllegalStateException(
          "cannot load " + name + ": " + cause.getMessage()
              + "; build the jar on this platform, and let programs run from java.io.tmpdir");
    }
  }

  private static native long open(byte[] joinedArguments, int count);

  private static native void free(long handle);

  private static native byte[] lastError();

  private static native boolean analyze(long handle, int mode, char[] text, int length, Tokens out);
}
