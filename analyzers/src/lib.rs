//! Analyzers for Chinese text: folding, CJK bigrams, jieba and stop filters.
//!
//! An [`Analyzer`] turns text into [`Token`]s. Terms are folded, so that full-width, upper-case
//! and traditional spellings meet; offsets always point at the characters as they were written.
//!
//! ```
//! let text = "ＧＰＵ顯卡";
//! let tokens = zici_analyzers::analyzer("hybrid")?.tokens(text);
//! let terms: Vec<&str> = tokens.iter().map(|token| token.text.as_str()).collect();
//! assert_eq!(terms, ["gpu", "显", "显卡", "卡"]);
//! assert_eq!(&text[tokens[2].start..tokens[2].end], "顯卡");
//! # Ok::<(), zici_analyzers::AnalyzerError>(())
//! ```

mod analyzer;
mod ascii;
mod cjk;
mod config;
mod cutter;
mod dictionary;
mod error;
mod fold;
mod guarantees;
mod hybrid;
mod jieba;
mod load;
mod maxmatch;
mod number;
mod patterns;
mod phrase;
pub mod pinyin;
#[cfg(test)]
#[path = "../tests/support/random_text.rs"]
mod random_text;
mod record;
mod scratch;
mod script;
mod segmenter;
mod simd;
mod stages;
mod stop;
mod synonyms;
#[cfg(feature = "tantivy")]
mod tantivy;
mod utf8;
mod whitespace;
mod word_list;
mod word_trie;
mod words;

use std::sync::Arc;

pub use analyzer::{Analyzer, OwnedToken, TermSink, Token};
pub use config::{AnalyzerConfig, NAMES, Tokenizer};
pub use dictionary::{Dictionary, ListedWord};
pub use error::AnalyzerError;
pub use fold::Folds;
pub use guarantees::{Guarantees, Purpose};
pub use jieba::{JiebaMode, JiebaTokenizer, jieba_cut, starts_word, word_frequency};
#[doc(hidden)]
pub use jieba::{tally, text_rank};
pub use load::{
    LoadError, load_analyzer, load_analyzer_with, load_dictionary, load_other_lists, load_text,
};
pub use phrase::{PhraseToken, plan_phrase};
pub use script::is_cjk;
pub use segmenter::{Segmenter, segment};
pub use stop::builtin_stop_list;
pub use synonyms::{SynonymMatch, Synonyms};
#[cfg(feature = "tantivy")]
pub use tantivy::TantivyTokenizer;
pub use words::{Example, ModelError, Trainer, WordModel};

/// The built-in analyzer with one of the [`NAMES`].
pub fn analyzer(name: &str) -> Result<Arc<dyn Analyzer>, AnalyzerError> {
    AnalyzerConfig::named(name)?.build()
}
