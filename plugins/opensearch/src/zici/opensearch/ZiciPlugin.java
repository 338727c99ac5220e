package zici.opensearch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.analysis.Analyzer;
import org.opensearch.common.settings.Settings;
import org.opensearch.index.IndexSettings;
import org.opensearch.index.analysis.AbstractIndexAnalyzerProvider;
import org.opensearch.index.analysis.AnalyzerProvider;
import org.opensearch.index.analysis.TokenizerFactory;
import org.opensearch.index.mapper.MappingTransformer;
import org.opensearch.indices.analysis.AnalysisModule.AnalysisProvider;
import org.opensearch.plugins.AnalysisPlugin;
import org.opensearch.plugins.MapperPlugin;
import org.opensearch.plugins.Plugin;
import zici.lucene.Mode;
import zici.lucene.NativeAnalyzer;
import zici.lucene.ZiciAnalyzer;
import zici.lucene.ZiciTokenizer;

/** The analyzers {@code zici_hybrid} and the rest, and {@code zici} as a type to configure. */
public final class ZiciPlugin extends Plugin implements AnalysisPlugin, MapperPlugin {
  private static final List<String> BUILT_IN =
      List.of("hybrid", "jieba", "jieba_search", "words", "unigram", "cjk");

  /** OpenSearch calls it as a node starts. */
  public ZiciPlugin() {}

  @Override
  public Map<String, AnalysisProvider<TokenizerFactory>> getTokenizers() {
    return Map.of(
        "zici",
        AnalysisPlugin.requiresAnalysisSettings(
            (index, environment, name, settings) -> {
              Definition defined = Definition.read(settings, environment.configDir());
              return TokenizerFactory.newFactory(
                  name, () -> new ZiciTokenizer(defined.analyzer(), defined.mode()));
            }));
  }

  @Override
  public Map<String, AnalysisProvider<AnalyzerProvider<? extends Analyzer>>> getAnalyzers() {
    Map<String, AnalysisProvider<AnalyzerProvider<? extends Analyzer>>> analyzers = new HashMap<>();
    analyzers.put(
        "zici",
        AnalysisPlugin.requiresAnalysisSettings(
            (index, environment, name, settings) ->
                new Provider(
                    index, name, settings, Definition.read(settings, environment.configDir()))));
    for (String builtIn : BUILT_IN) {
      NativeAnalyzer shared = new NativeAnalyzer(List.of(builtIn));
      for (Mode mode : Mode.values()) {
        analyzers.put(
            SearchAnalyzers.name("zici_" + builtIn, mode),
            (index, environment, name, settings) -> {
              Definition.refuseAllBut(List.of(), settings);
              return new Provider(index, name, settings, new Definition(shared, mode));
            });
      }
    }
    return analyzers;
  }

  @Override
  public List<MappingTransformer> getMappingTransformers() {
    return List.of(new SearchAnalyzers(BUILT_IN.stream().map(name -> "zici_" + name).toList()));
  }

  private static final class Provider extends AbstractIndexAnalyzerProvider<ZiciAnalyzer> {
    private final ZiciAnalyzer analyzer;

    Provider(IndexSettings index, String name, Settings settings, Definition defined) {
      // OpenSearch would read `version` as one of Lucene's.
      super(index, name, settings.filter(key -> !key.equals("version")));
      analyzer = new ZiciAnalyzer(defined.analyzer(), defined.mode());
    }

    @Override
    public ZiciAnalyzer get() {
      return analyzer;
    }
  }
}
