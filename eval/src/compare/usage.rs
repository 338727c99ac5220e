//! How does one search with the recommended analyzer, in zici and in other engines?

use serde::Serialize;
use zici_analyzers::{AnalyzerConfig, Tokenizer};

/// What to write in one engine.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// The engine's name.
    pub engine: &'static str,
    /// One line of that engine's own language.
    pub code: String,
}

impl Usage {
    /// A definition holds no paths, so one that is more than a built-in name is shown as a file.
    pub(super) fn of(config: &AnalyzerConfig) -> Vec<Self> {
        let tokenizer = config.tokenizer();
        let is_built_in = *config == AnalyzerConfig::from(tokenizer);
        let name = if is_built_in {
            tokenizer.name()
        } else {
            "YOURS.toml"
        };
        let word = name.replace('-', "_");
        let sqlite = match is_built_in {
            true => format!("fts5(text, tokenize = 'zici {word}')"),
            false => format!("fts5(text, tokenize = \"zici '{name}'\")"),
        };
        let opensearch = match is_built_in && tokenizer != Tokenizer::Whitespace {
            true => format!(r#"{{"type": "text", "analyzer": "zici_{word}"}}"#),
            false => format!(r#"{{"type": "zici", "analyzer": "{name}"}}"#),
        };
        let rust = match is_built_in {
            true => format!("analyzer(\"{name}\")"),
            false => format!("load_analyzer(\"{name}\", &[], &[])"),
        };
        [
            ("zici", format!("zici index PATH -o INDEX -a {name}")),
            ("SQLite", sqlite),
            ("OpenSearch", opensearch),
            ("Lucene", format!("new ZiciAnalyzer(\"{name}\")")),
            ("tantivy", format!("TantivyTokenizer::new({rust}?)")),
        ]
        .map(|(engine, code)| Self { engine, code })
        .into()
    }
}
