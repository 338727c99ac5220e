//! `[ANALYZER] [user_dict FILE]… [stop_words LIST]… [version N]`, or one stored record.

use std::path::PathBuf;
use std::sync::Arc;

use zici_analyzers::{Analyzer, AnalyzerConfig, AnalyzerError, LoadError, load_analyzer_with};

/// A host keeps only the arguments, so they must mean the same tokens in every release. This
/// never changes: later versions are asked for by number.
const DEFAULT_VERSION: u8 = 2;

const OPTIONS: [&str; 3] = ["user_dict", "stop_words", "version"];

/// Why a list of arguments names no analyzer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArgumentError {
    /// No option has this name.
    #[error("unknown option {0:?}; use one of {names}", names = OPTIONS.join(", "))]
    UnknownOption(String),
    /// The last option has nothing after it.
    #[error("the option {0} needs a value after it")]
    NoValue(String),
    /// `version` is not a number.
    #[error("version {0:?} is not a version number; the default is {DEFAULT_VERSION}")]
    BadVersion(String),
    /// A stored record does not parse.
    #[error("the stored analyzer is damaged, or is from a later release of zici: {0}")]
    BadRecord(#[from] serde_json::Error),
    /// A name is unknown, or a file is missing or wrong.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The definition cannot be built.
    #[error(transparent)]
    Analyzer(#[from] AnalyzerError),
}

/// Builds the analyzer that `arguments` name; with none, `hybrid`.
///
/// ```
/// let analyzer = zici_plugins::load(&["jieba", "stop_words", "zh"])?;
/// let terms: Vec<_> = analyzer.tokens("北京的秋天").into_iter().map(|token| token.text).collect();
/// assert_eq!(terms, ["北京", "秋天"]);
/// # Ok::<(), zici_plugins::ArgumentError>(())
/// ```
pub fn load(arguments: &[&str]) -> Result<Arc<dyn Analyzer>, ArgumentError> {
    let (name, options) = match arguments {
        [record] if record.starts_with('{') => {
            return Ok(serde_json::from_str::<AnalyzerConfig>(record)?.build()?);
        }
        [name, options @ ..] if !OPTIONS.contains(&&*name.to_lowercase()) => (*name, options),
        options => ("hybrid", options),
    };
    let (mut user_dicts, mut stop_words, mut version) = (Vec::new(), Vec::new(), DEFAULT_VERSION);
    for option in options.chunks(2) {
        let value = || (option.get(1).copied()).ok_or(ArgumentError::NoValue(option[0].into()));
        match &*option[0].to_lowercase() {
            "user_dict" => user_dicts.push(PathBuf::from(value()?)),
            "stop_words" => stop_words.push(PathBuf::from(value()?)),
            "version" => {
                let number = value()?;
                version = (number.parse()).map_err(|_| ArgumentError::BadVersion(number.into()))?;
            }
            _ => return Err(ArgumentError::UnknownOption(option[0].into())),
        }
    }
    // A hyphen is no part of a bare word in SQLite, so `jieba_search` is `jieba-search` too.
    let hyphenated = name.replace('_', "-");
    let name = AnalyzerConfig::named(&hyphenated).map_or(name, |_| &hyphenated);
    load_analyzer_with(name, &user_dicts, &stop_words, |config| {
        config.set_version(version)?;
        Ok(())
    })
}
