package zici.lucene;

import java.io.IOException;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.AttributeFactory;
import org.apache.lucene.util.UnicodeUtil;

/** A whole zici analyzer as a Lucene tokenizer. It reads all of a text before its first token. */
public final class ZiciTokenizer extends Tokenizer {
  /** Lucene refuses a whole document for one longer term, so terms are cut to this. */
  private static final int MAX_TERM_CHARS =
      IndexWriter.MAX_TERM_LENGTH / UnicodeUtil.MAX_UTF8_BYTES_PER_CHAR;

  /** Each thread keeps a tokenizer for each analyzer, so buffers for longer texts are let go. */
  private static final int MAX_KEPT_CHARS = 1 << 14;

  private static final int FIRST_CHARS = 256;

  private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
  private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
  private final PositionIncrementAttribute increment =
      addAttribute(PositionIncrementAttribute.class);

  private final NativeAnalyzer analyzer;
  private final Mode mode;

  private char[] text = new char[FIRST_CHARS];
  private int textLength;
  private Tokens tokens = new Tokens();
  private boolean isAnalyzed;
  private int next;
  private int position;

  /** Gives the tokens of {@code analyzer} that suit {@code mode}. */
  public ZiciTokenizer(NativeAnalyzer analyzer, Mode mode) {
    this(DEFAULT_TOKEN_ATTRIBUTE_FACTORY, analyzer, mode);
  }

  ZiciTokenizer(AttributeFactory attributes, NativeAnalyzer analyzer, Mode mode) {
    super(attributes);
    this.analyzer = analyzer;
    this.mode = mode;
  }

  @Override
  public boolean incrementToken() throws IOException {
    if (!isAnalyzed) {
      analyze();
    }
    if (next == tokens.length) {
      return false;
    }
    clearAttributes();
    int[] ints = tokens.ints;
    int termStart = ints[next + Tokens.TERM_START];
    int termLength = ints[next + Tokens.TERM_END] - termStart;
    if (termLength > MAX_TERM_CHARS) {
      boolean cutsPair = Character.isLowSurrogate(tokens.terms[termStart + MAX_TERM_CHARS]);
      termLength = cutsPair ? MAX_TERM_CHARS - 1 : MAX_TERM_CHARS;
    }
    term.copyBuffer(tokens.terms, termStart, termLength);
    offsets.setOffset(
        correctOffset(ints[next + Tokens.START]), correctOffset(ints[next + Tokens.END]));
    increment.setPositionIncrement(ints[next + Tokens.POSITION] - position);
    position = ints[next + Tokens.POSITION];
    next += Tokens.WIDTH;
    return true;
  }

  private void analyze() throws IOException {
    for (int read; (read = input.read(text, textLength, text.length - textLength)) >= 0; ) {
      textLength += read;
      text = ArrayUtil.grow(text, textLength + 1);
    }
    analyzer.analyze(mode, text, textLength, tokens);
    isAnalyzed = true;
    next = 0;
    position = -1;
  }

  @Override
  public void end() throws IOException {
    super.end();
    int end = correctOffset(textLength);
    offsets.setOffset(end, end);
  }

  @Override
  public void reset() throws IOException {
    super.reset();
    isAnalyzed = false;
    textLength = 0;
  }

  @Override
  public void close() throws IOException {
    super.close();
    isAnalyzed = false;
    if (text.length > MAX_KEPT_CHARS) {
      text = new char[FIRST_CHARS];
      tokens = new Tokens();
    }
    textLength = 0;
  }
}
