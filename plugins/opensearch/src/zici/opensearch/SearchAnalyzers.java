package zici.opensearch;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.opensearch.core.action.ActionListener;
import org.opensearch.index.mapper.MappingTransformer;
import zici.lucene.Mode;

/**
 * Completes a field that names only its {@code analyzer} with the two that its queries need. With a
 * document's tokens, {@code match} would take a pair for a synonym of its first character, and the
 * phrase 北京 would match 北，京.
 */
final class SearchAnalyzers implements MappingTransformer {
  private final List<String> analyzers;

  SearchAnalyzers(List<String> analyzers) {
    this.analyzers = analyzers;
  }

  /** {@code zici_hybrid}, {@code zici_hybrid_query} or {@code zici_hybrid_phrase}. */
  static String name(String analyzer, Mode mode) {
    return mode == Mode.INDEX ? analyzer : analyzer + "_" + mode.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public void transform(
      Map<String, Object> mapping, TransformContext context, ActionListener<Void> listener) {
    complete(mapping);
    listener.onResponse(null);
  }

  /** Fields may lie anywhere: in objects, in other fields and in dynamic templates. */
  private void complete(Object part) {
    if (part instanceof List<?> list) {
      list.forEach(this::complete);
    } else if (part instanceof Map<?, ?> map) {
      @SuppressWarnings("unchecked")
      Map<String, Object> settings = (Map<String, Object>) map;
      if ("text".equals(settings.get("type"))
          && settings.get("analyzer") instanceof String analyzer
          && analyzers.contains(analyzer)) {
        String forQueries = name(analyzer, Mode.QUERY);
        settings.putIfAbsent("search_analyzer", forQueries);
        if (forQueries.equals(settings.get("search_analyzer"))) {
          settings.putIfAbsent("search_quote_analyzer", name(analyzer, Mode.PHRASE));
        }
      }
      settings.forEach((key, value) -> complete(key.equals("_meta") ? null : value));
    }
  }
}
