import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import zici.lucene.ZiciAnalyzer;

/** Times {@code cjk} through the JVM beside Lucene's own, then watches memory. See plugins.py. */
final class PluginSpeed {
  private static final int WARM_UPS = 2, ROUNDS = 5, CALLS = 10_000_000;

  /** Takes a file of texts with a NUL between them. */
  public static void main(String[] arguments) throws IOException {
    Path path = Path.of(arguments[0]);
    String[] texts = Files.readString(path).split("\0");
    Analyzer[] analyzers = {new CJKAnalyzer(), new ZiciAnalyzer("cjk")};
    double[][] speeds = new double[analyzers.length][ROUNDS];
    long[] characters = new long[analyzers.length];
    for (int round = -WARM_UPS; round < ROUNDS; round++) {
      for (int i = 0; i < analyzers.length; i++) {
        long start = System.nanoTime();
        for (String text : texts) {
          characters[i] += read(analyzers[i], text);
        }
        speeds[i][Math.max(round, 0)] = Files.size(path) * 1e3 / (System.nanoTime() - start);
      }
    }
    if (characters[0] != characters[1]) {
      throw new AssertionError("the analyzers' terms differ: " + Arrays.toString(characters));
    }
    double theirs = median(speeds[0]), ours = median(speeds[1]);
    System.out.printf("CJKAnalyzer %.1f MB/s, zici's cjk %.1f MB/s: %.2fx%n", theirs, ours, ours / theirs);

    for (int call = 1; call <= CALLS; call++) {
      String text = texts[call % texts.length];
      read(analyzers[1], text.substring(0, Math.min(text.length(), call % 40)));
      if (call == CALLS / 10 || call == CALLS) {
        String status = Files.readString(Path.of("/proc/self/status"));
        System.out.printf("after %,d calls: %s resident%n", call, status.split("VmRSS:\\s*")[1].split("\n")[0]);
      }
    }
  }

  /** Returns the length of all the terms. */
  private static long read(Analyzer analyzer, String text) throws IOException {
    long characters = 0;
    try (TokenStream stream = analyzer.tokenStream("", text)) {
      CharTermAttribute term = stream.getAttribute(CharTermAttribute.class);
      stream.reset();
      while (stream.incrementToken()) {
        characters += term.length();
      }
      stream.end();
    }
    return characters;
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
