package zici.opensearch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.opensearch.common.settings.Settings;
import zici.lucene.Mode;
import zici.lucene.NativeAnalyzer;

/** What the settings of a tokenizer or an analyzer of type {@code zici} ask for. */
record Definition(NativeAnalyzer analyzer, Mode mode) {
  private static final List<String> OPTIONS =
      List.of("analyzer", "user_dict", "stop_words", "version", "mode");

  static Definition read(Settings settings, Path configFolder) {
    refuseAllBut(OPTIONS, settings);
    List<String> arguments = new ArrayList<>();
    arguments.add(nameOrFile(settings.get("analyzer", "hybrid"), configFolder));
    for (String file : settings.getAsList("user_dict")) {
      arguments.addAll(List.of("user_dict", file(file, configFolder)));
    }
    for (String list : settings.getAsList("stop_words")) {
      boolean isBuiltIn = list.equals("zh") || list.equals("en");
      arguments.addAll(List.of("stop_words", isBuiltIn ? list : file(list, configFolder)));
    }
    if (settings.hasValue("version")) {
      arguments.addAll(List.of("version", settings.get("version")));
    }
    Mode mode = Mode.named(settings.get("mode", "index"));
    return new Definition(new NativeAnalyzer(arguments), mode);
  }

  /** OpenSearch passes over a setting that nothing reads, and adds some of its own. */
  static void refuseAllBut(List<String> options, Settings settings) {
    for (String key : settings.keySet()) {
      boolean isOpenSearchs =
          key.equals("type") || key.equals("position_increment_gap") || key.startsWith("index.");
      if (!isOpenSearchs && !options.contains(key)) {
        throw new IllegalArgumentException(
            "unknown setting [" + key + "]; the type [zici] takes " + OPTIONS);
      }
    }
  }

  private static String nameOrFile(String analyzer, Path configFolder) {
    boolean isName = analyzer.toLowerCase(Locale.ROOT).matches("[a-z_-]+");
    return isName ? analyzer : file(analyzer, configFolder);
  }

  /** Native code reads it unseen by OpenSearch's own checks, and errors may quote a line of it. */
  private static String file(String name, Path configFolder) {
    Path folder = configFolder.toAbsolutePath().normalize();
    Path file = folder.resolve(name).normalize();
    if (!file.startsWith(folder)) {
      throw new IllegalArgumentException(
          "[" + name + "] is outside the config folder; copy it there on every node");
    }
    return file.toString();
  }
}
