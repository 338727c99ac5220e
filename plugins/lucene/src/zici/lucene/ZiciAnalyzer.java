package zici.lucene;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/**
 * One of zici's analyzers, for Lucene.
 *
 * <pre>{@code
 * ZiciAnalyzer analyzer = new ZiciAnalyzer("hybrid");
 * new IndexWriterConfig(analyzer);
 * new QueryBuilder(analyzer.with(Mode.QUERY)).createBooleanQuery("body", "图书馆几点开门");
 * new QueryBuilder(analyzer.with(Mode.PHRASE)).createPhraseQuery("body", "图书馆");
 * }</pre>
 */
public final class ZiciAnalyzer extends Analyzer {
  private final NativeAnalyzer analyzer;
  private final Mode mode;

  /** An analyzer for documents. The arguments are those of {@link NativeAnalyzer}. */
  public ZiciAnalyzer(String... arguments) {
    this(new NativeAnalyzer(List.of(arguments)), Mode.INDEX);
  }

  /** Gives the tokens of {@code analyzer} that suit {@code mode}. */
  public ZiciAnalyzer(NativeAnalyzer analyzer, Mode mode) {
    this.analyzer = analyzer;
    this.mode = mode;
  }

  /** The same analyzer in another mode. The two share their dictionaries. */
  public ZiciAnalyzer with(Mode mode) {
    return new ZiciAnalyzer(analyzer, mode);
  }

  @Override
  protected TokenStreamComponents createComponents(String field) {
    return new TokenStreamComponents(new ZiciTokenizer(analyzer, mode));
  }

  /** Folds the text of a prefix, wildcard or range query, so that {@code GPU*} finds gpu. */
  @Override
  protected TokenStream normalize(String field, TokenStream whole) {
    return new TokenFilter(whole) {
      private final CharTermAttribute term = addAttribute(CharTermAttribute.class);

      @Override
      public boolean incrementToken() throws IOException {
        if (!input.incrementToken()) {
          return false;
        }
        String folded = analyzer.term(term.buffer(), term.length());
        term.setEmpty().append(folded);
        return true;
      }
    };
  }
}
