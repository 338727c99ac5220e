package zici.lucene;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.TokenizerFactory;
import org.apache.lucene.util.AttributeFactory;

/**
 * The tokenizer {@code zici}, for Solr's schemas and Lucene's {@code CustomAnalyzer}. It takes
 * {@code analyzer}, {@code mode}, {@code version}, and lists with commas for {@code user_dict} and
 * {@code stop_words}.
 */
public final class ZiciTokenizerFactory extends TokenizerFactory {
  /** What Lucene's service loader calls it. */
  public static final String NAME = "zici";

  private final NativeAnalyzer analyzer;
  private final Mode mode;

  /** Refuses an unknown option. */
  public ZiciTokenizerFactory(Map<String, String> options) {
    super(options);
    mode = Mode.named(get(options, "mode", "index"));
    List<String> arguments = new ArrayList<>(List.of(get(options, "analyzer", "hybrid")));
    options.forEach(
        (option, values) -> {
          for (String value : splitFileNames(values)) {
            arguments.addAll(List.of(option, value.strip()));
          }
        });
    analyzer = new NativeAnalyzer(arguments);
  }

  /** Only for the service loader, which never calls it. */
  public ZiciTokenizerFactory() {
    throw defaultCtorException();
  }

  @Override
  public Tokenizer create(AttributeFactory attributes) {
    return new ZiciTokenizer(attributes, analyzer, mode);
  }
}
