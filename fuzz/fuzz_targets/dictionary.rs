//! A dictionary is refused, or gives an analyzer whose tokens lie within the text.
#![no_main]

use zici_analyzers::AnalyzerConfig;

libfuzzer_sys::fuzz_target!(|contents: &str| {
    for name in ["maxmatch", "jieba", "jieba-search", "words"] {
        let mut config = AnalyzerConfig::named(name).unwrap();
        if let Ok(analyzer) = config
            .add_dictionary(contents)
            .and_then(|config| config.build())
        {
            analyzer.analyze(contents, &mut |token| {
                assert!(contents.get(token.start..token.end).is_some())
            });
        }
    }
});
