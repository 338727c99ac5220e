import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKAnalyzer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;
import zici.lucene.Mode;
import zici.lucene.ZiciAnalyzer;

/** What Lucene asks of an analyzer. {@code plugins/test} runs it. */
final class Contracts {
  private static final String[] PIECES =
      "字|北京|圖書館|的|𠮷|😀|\uD840|\uDC00|ＧＰＵ|KX4800B|the|nginx.conf|㍿|ｶﾞ|\u200B|，| |\n|\0".split("\\|");

  public static void main(String[] arguments) throws Exception {
    offsetsCountUtf16AndEndGivesTheLength();
    cjkIsLucenes();
    aStreamLeftHalfReadCanBeReused();
    aReaderMayGiveOneCharacterAtATime();
    threadsAgree();
    anIndexTakesAnyTextAndFindsItsPhrases();
    theFactoryFollowsCharFilters();
    wrongArgumentsSayWhy();
    System.out.println("Lucene's contracts hold");
  }

  static void offsetsCountUtf16AndEndGivesTheLength() throws IOException {
    expect("[𠮷 2-4 +1, 𠮷书 2-5 +0, 书 4-5 +1, end 6]", tokens(new ZiciAnalyzer(), "\uD840，𠮷書。"));
    Analyzer stopped = new ZiciAnalyzer("jieba", "stop_words", "zh");
    expect("[北京 1-3 +2, 秋天 4-6 +2, end 6]", tokens(stopped, "的北京的秋天"));
    expect("[end 0]", tokens(stopped, ""));
    expect("gpu显", stopped.normalize("", "ＧＰＵ顯").utf8ToString());
  }

  static void cjkIsLucenes() throws IOException {
    Analyzer ours = new ZiciAnalyzer("cjk");
    Analyzer theirs = new CJKAnalyzer();
    for (String text : texts()) {
      if (text.codePoints().noneMatch(code -> Character.getType(code) == Character.SURROGATE)) {
        expect(tokens(theirs, text), tokens(ours, text));
      }
    }
  }

  static void aStreamLeftHalfReadCanBeReused() throws IOException {
    Analyzer analyzer = new ZiciAnalyzer();
    for (String left : List.of("北京大学", "长".repeat(100_000))) {
      try (TokenStream stream = analyzer.tokenStream("", left)) {
        stream.reset();
        stream.incrementToken();
      }
      expect("[字 0-1 +1, end 1]", tokens(analyzer, "字"));
    }
    TokenStream notReset = analyzer.tokenStream("", "字");
    expectFailure(IllegalStateException.class, "reset()", notReset::incrementToken);
  }

  static void aReaderMayGiveOneCharacterAtATime() throws IOException {
    String text = "𠮷野家 GPU".repeat(100);
    StringReader slow =
        new StringReader(text) {
          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            return super.read(buffer, offset, Math.min(length, 1));
          }
        };
    Analyzer analyzer = new ZiciAnalyzer();
    expect(tokens(analyzer, text), tokens(analyzer.tokenStream("", slow)));
  }

  static void threadsAgree() throws Exception {
    Analyzer analyzer = new ZiciAnalyzer("jieba");
    Callable<List<String>> all =
        () -> {
          List<String> found = new ArrayList<>();
          for (String text : texts()) {
            found.add(tokens(analyzer, text));
          }
          return found;
        };
    List<String> alone = all.call();
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try {
      for (Future<List<String>> result : threads.invokeAll(Collections.nCopies(16, all))) {
        expect(alone, result.get());
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** The writer itself refuses offsets that go backwards, bad increments and immense terms. */
  static void anIndexTakesAnyTextAndFindsItsPhrases() throws IOException {
    FieldType withOffsets = new FieldType(TextField.TYPE_NOT_STORED);
    withOffsets.setIndexOptions(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS_AND_OFFSETS);
    List<String> texts = texts();
    texts.add("长a" + "𐐨".repeat(20_000));
    for (String name : List.of("hybrid", "jieba", "jieba-search", "words", "cjk", "whitespace")) {
      ZiciAnalyzer analyzer = new ZiciAnalyzer(name);
      try (IndexWriter writer =
          new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig(analyzer))) {
        for (String text : texts) {
          writer.addDocument(
              List.of(new Field("f", "前。", withOffsets), new Field("f", text, withOffsets)));
        }
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(writer));
        QueryBuilder phrases = new QueryBuilder(analyzer.with(Mode.PHRASE));
        for (String text : texts.subList(texts.size() - 100, texts.size())) {
          var query = phrases.createPhraseQuery("f", text);
          expect(true, query == null || searcher.count(query) > 0);
        }
      }
    }
  }

  static void theFactoryFollowsCharFilters() throws IOException {
    Analyzer analyzer =
        CustomAnalyzer.builder()
            .addCharFilter("htmlStrip")
            .withTokenizer("zici", "analyzer", "jieba", "stop_words", "zh, en", "mode", "query")
            .build();
    expect("[北京 3-5 +1, 秋天 6-8 +1, end 16]", tokens(analyzer, "<p>北京的秋天 the</p>"));
  }

  static void wrongArgumentsSayWhy() {
    Class<?> wrong = IllegalArgumentException.class;
    expectFailure(wrong, "unknown analyzer \"𠮷\"", () -> new ZiciAnalyzer("𠮷"));
    expectFailure(wrong, "NUL", () -> new ZiciAnalyzer("jieba\0"));
    expectFailure(
        wrong, "unknown option", () -> CustomAnalyzer.builder().withTokenizer("zici", "a", "b"));
  }

  static List<String> texts() {
    Random random = new Random(20);
    List<String> texts = new ArrayList<>();
    while (texts.size() < 500) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(20), 0, PIECES.length).forEach(i -> text.append(PIECES[i]));
      texts.add(text.toString());
    }
    return texts;
  }

  static String tokens(Analyzer analyzer, String text) throws IOException {
    return tokens(analyzer.tokenStream("", text));
  }

  static String tokens(TokenStream stream) throws IOException {
    CharTermAttribute term = stream.getAttribute(CharTermAttribute.class);
    OffsetAttribute at = stream.getAttribute(OffsetAttribute.class);
    PositionIncrementAttribute step = stream.getAttribute(PositionIncrementAttribute.class);
    List<String> tokens = new ArrayList<>();
    try (stream) {
      stream.reset();
      while (stream.incrementToken()) {
        tokens.add(
            term + " " + at.startOffset() + "-" + at.endOffset() + " +" + step.getPositionIncrement());
      }
      stream.end();
      expect(at.startOffset(), at.endOffset());
      tokens.add("end " + at.endOffset());
    }
    return tokens.toString();
  }

  static void expect(Object expected, Object found) {
    if (!Objects.equals(expected, found)) {
      throw new AssertionError("expected " + expected + ", found " + found);
    }
  }

  static void expectFailure(Class<?> kind, String reason, Callable<?> work) {
    try {
      work.call();
    } catch (Exception failure) {
      expect(kind, failure.getClass());
      expect(true, failure.getMessage().contains(reason));
      return;
    }
    throw new AssertionError("no failure for " + reason);
  }
}
