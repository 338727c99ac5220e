//! The whole definition of an analyzer, and the defaults for a new one.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::dictionary::{Dictionary, Entry};
use crate::record::{Record, Versions};
use crate::stages::Stages;
use crate::word_list::WordList;
use crate::{Analyzer, AnalyzerError, Folds, Guarantees, ModelError, WordModel, stop};

/// The names of the built-in analyzers, one for each [`Tokenizer`].
pub const NAMES: &[&str] = &[
    "hybrid",
    "cjk",
    "jieba",
    "jieba-search",
    "whitespace",
    "unigram",
    "maxmatch",
    "words",
];

/// How text is cut into tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tokenizer {
    /// Every CJK character, every pair of adjacent ones, and the words of other scripts.
    Hybrid,
    /// The tokens of Lucene's `CJKAnalyzer`.
    Cjk,
    /// jieba's precise mode.
    Jieba,
    /// jieba's search mode: long words are also found by the words inside them.
    JiebaSearch,
    /// Runs of non-whitespace.
    Whitespace,
    /// `Hybrid` without the pairs.
    Unigram,
    /// Forward maximum matching over a dictionary.
    #[serde(rename = "maxmatch")]
    MaxMatch,
    /// The words of a statistical model.
    Words,
}

impl Tokenizer {
    /// In the order of [`NAMES`].
    const ALL: [Self; NAMES.len()] = [
        Self::Hybrid,
        Self::Cjk,
        Self::Jieba,
        Self::JiebaSearch,
        Self::Whitespace,
        Self::Unigram,
        Self::MaxMatch,
        Self::Words,
    ];

    /// The name of the built-in analyzer that uses it.
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// Whether a user dictionary can change its tokens.
    pub fn takes_dictionary(self) -> bool {
        !matches!(self, Self::Cjk | Self::Whitespace)
    }

    fn folds_by_default(self) -> bool {
        !matches!(self, Self::Cjk | Self::Whitespace | Self::MaxMatch)
    }
}

/// Everything that decides an analyzer's tokens. It holds no paths, so it means the same anywhere,
/// and it serializes with the versions of its tables and rules, so it means the same in later releases.
///
/// ```
/// let mut config = zici_analyzers::AnalyzerConfig::named("jieba")?;
/// config.add_dictionary("A/B测试 1000 n")?.add_stop_words("的\n了");
/// let tokens = config.build()?.tokens("做了A/B測試");
/// let terms: Vec<_> = tokens.iter().map(|token| (token.text.as_str(), token.position)).collect();
/// assert_eq!(terms, [("做", 0), ("a/b测试", 2)]);
/// # Ok::<(), zici_analyzers::AnalyzerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Record")]
pub struct AnalyzerConfig {
    pub(crate) name: String,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) versions: Versions,
    pub(crate) folds: Folds,
    pub(crate) dictionary: WordList,
    pub(crate) stop_words: Vec<String>,
    pub(crate) keep: Vec<String>,
    pub(crate) drop: Vec<String>,
    /// Of `words`, in place of the built-in one.
    pub(crate) model: Option<WordModel>,
    pub(crate) warnings: Warnings,
}

/// What was said while a definition was read. It is no part of the definition, so any two are equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(pub Vec<String>);

impl PartialEq for Warnings {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl From<Tokenizer> for AnalyzerConfig {
    fn from(tokenizer: Tokenizer) -> Self {
        Self {
            name: tokenizer.name().to_owned(),
            tokenizer,
            versions: Versions::LATEST,
            folds: if tokenizer.folds_by_default() {
                Folds::default()
            } else {
                Folds::NONE
            },
            dictionary: WordList::default(),
            stop_words: Vec::new(),
            keep: Vec::new(),
            drop: Vec::new(),
            model: None,
            warnings: Warnings::default(),
        }
    }
}

impl AnalyzerConfig {
    /// The definition of one of the built-in [`NAMES`].
    pub fn named(name: &str) -> Result<Self, AnalyzerError> {
        let tokenizer = Tokenizer::ALL
            .into_iter()
            .find(|tokenizer| tokenizer.name().eq_ignore_ascii_case(name));
        tokenizer
            .map(Self::from)
            .ok_or_else(|| AnalyzerError::UnknownName(name.to_owned()))
    }

    /// The name that reports show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets the name that reports show.
    pub fn set_name(&mut self, name: &str) -> &mut Self {
        name.clone_into(&mut self.name);
        self
    }

    /// Pins its tables and rules, for a host that stores a name and a number rather than the whole
    /// definition. 1 is those of release 0.1.0, and 2 the latest.
    pub fn set_version(&mut self, version: u8) -> Result<&mut Self, AnalyzerError> {
        let (versions, table) =
            Versions::numbered(version).ok_or(AnalyzerError::UnknownVersion(version))?;
        (self.versions, self.folds) = (versions, self.folds.as_of(table));
        Ok(self)
    }

    /// Sets the folds for text, dictionaries and stop words alike.
    pub fn set_folds(&mut self, folds: Folds) -> &mut Self {
        self.folds = folds;
        self
    }

    /// Adds the contents of a user dictionary: on each line a word, then perhaps a frequency and a tag.
    pub fn add_dictionary(&mut self, contents: &str) -> Result<&mut Self, AnalyzerError> {
        self.add_words(Dictionary::parse(contents)?)
    }

    pub(crate) fn add_words(&mut self, dictionary: Dictionary) -> Result<&mut Self, AnalyzerError> {
        if !self.tokenizer.takes_dictionary() {
            return Err(AnalyzerError::UnusedDictionary(self.tokenizer.name()));
        }
        let entries = self.dictionary.entries_mut()?;
        for entry in dictionary.words {
            (entries.tags).extend(entry.tag.map(|tag| (entry.word.clone(), tag)));
            entries.words.push(Entry(entry.word, entry.frequency));
        }
        self.warnings.0.extend(dictionary.warnings);
        Ok(self)
    }

    /// What its dictionaries' authors should be told, such as a frequency that could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings.0
    }

    /// Gives `words` a model in place of the built-in one. The definition then holds it whole.
    pub fn set_model(&mut self, model: WordModel) -> Result<&mut Self, AnalyzerError> {
        if self.tokenizer != Tokenizer::Words {
            return Err(AnalyzerError::UnusedModel(self.tokenizer.name()));
        }
        self.model = Some(model);
        Ok(self)
    }

    /// The model that `words` would cut by.
    pub(crate) fn word_model(&self) -> Result<WordModel, ModelError> {
        self.model.clone().map_or_else(WordModel::built_in, Ok)
    }

    /// Adds the contents of a stop list. A stopped token leaves its position empty.
    pub fn add_stop_words(&mut self, contents: &str) -> &mut Self {
        self.stop_words
            .extend(stop::parse(contents).map(str::to_owned));
        self.stop_words.sort_unstable();
        self.stop_words.dedup();
        self
    }

    /// Makes one token of each match of a regular expression in the unfolded text.
    pub fn add_keep_pattern(&mut self, pattern: &str) -> &mut Self {
        self.keep.push(pattern.to_owned());
        self
    }

    /// Gives no tokens for the matches of a regular expression in the unfolded text.
    pub fn add_drop_pattern(&mut self, pattern: &str) -> &mut Self {
        self.drop.push(pattern.to_owned());
        self
    }

    /// The same definition with no user dictionary.
    pub fn without_dictionary(&self) -> Self {
        Self {
            dictionary: WordList::default(),
            ..self.clone()
        }
    }

    /// The same definition with no stop words and no drop patterns, so that it loses no word.
    pub fn without_filters(&self) -> Self {
        Self {
            stop_words: Vec::new(),
            drop: Vec::new(),
            ..self.clone()
        }
    }

    /// The words of its dictionaries as they were written, each with any frequency; 0 removes a word.
    #[doc(hidden)]
    pub fn listed_words(&self) -> Result<impl Iterator<Item = (&str, Option<u32>)>, AnalyzerError> {
        let entries = self.dictionary.entries()?.words.iter();
        Ok(entries.map(|entry| (&*entry.0, entry.1)))
    }

    /// Removes its stop words, for a caller that applies them itself.
    #[doc(hidden)]
    pub fn take_stop_words(&mut self) -> Vec<String> {
        std::mem::take(&mut self.stop_words)
    }

    /// Builds the analyzer. Only dictionaries and patterns take time: all other tables are compiled in.
    pub fn build(&self) -> Result<Arc<dyn Analyzer>, AnalyzerError> {
        self.build_from(None)
    }

    /// As [`build`](Self::build), with the dictionary as [`Analyzer::pack_tries`] gave it for this
    /// very definition. That takes no time, and reads no entry.
    #[doc(hidden)]
    pub fn build_with_tries(&self, tries: Bytes) -> Result<Arc<dyn Analyzer>, AnalyzerError> {
        self.build_from(Some(tries))
    }

    fn build_from(&self, tries: Option<Bytes>) -> Result<Arc<dyn Analyzer>, AnalyzerError> {
        if !self.versions.are_known() || !self.folds.has_known_table() {
            return Err(AnalyzerError::LaterRelease(self.name.clone()));
        }
        Ok(Arc::new(Stages::new(self.clone(), tries)?))
    }

    /// Gives it the dictionary of the definition that `load` returns, which must have one. `load`
    /// is called when the entries are first needed, if they ever are.
    #[doc(hidden)]
    pub fn defer_dictionary<E: ToString>(
        &mut self,
        load: impl FnOnce() -> Result<Self, E> + Send + 'static,
    ) {
        self.dictionary = WordList::deferred(|| {
            let whole = load().map_err(|error| error.to_string())?;
            (whole.dictionary.entries().cloned()).map_err(|error| error.to_string())
        });
    }

    /// Reads a deferred dictionary now. A comparison cannot report that it is damaged; this does.
    #[doc(hidden)]
    pub fn read_dictionary(&self) -> Result<(), AnalyzerError> {
        self.dictionary.entries().map(drop)
    }

    /// Whether this is what `asked` was when it was recorded: the two differ at most in versions,
    /// and in switches that did not exist then. So `hybrid` still names an old index's analyzer.
    pub fn is_version_of(&self, asked: &Self) -> bool {
        let asked_then = Self {
            versions: self.versions,
            folds: asked.folds.as_of(self.folds.table),
            ..asked.without_dictionary()
        };
        self.without_dictionary() == asked_then && self.dictionary.has_words_of(&asked.dictionary)
    }

    /// The tokenizer that it uses.
    pub fn tokenizer(&self) -> Tokenizer {
        self.tokenizer
    }

    /// The folds applied before the tokenizer.
    pub fn folds(&self) -> Folds {
        self.folds
    }

    /// Whether it lists any words.
    pub fn has_dictionary(&self) -> bool {
        !self.dictionary.is_empty()
    }

    /// Whether this is `hybrid` with no stop words, patterns or dictionary. It then has
    /// [`Guarantees::literal_recall`], and an index stores a character with the pair that it starts.
    #[doc(hidden)]
    pub fn is_plain_hybrid(&self) -> bool {
        self.tokenizer == Tokenizer::Hybrid
            && !self.has_dictionary()
            && [&self.stop_words, &self.keep, &self.drop]
                .iter()
                .all(|list| list.is_empty())
    }

    /// The folds under which literal search compares text: all of them, unless the tokenizer is one
    /// that folds by default, which keeps its own.
    pub fn literal_folds(&self) -> Folds {
        if self.tokenizer.folds_by_default() {
            self.folds
        } else {
            Folds::default().as_of(self.folds.table)
        }
    }

    /// What a query may rely on.
    pub fn guarantees(&self) -> Guarantees {
        use Tokenizer::{Cjk, Hybrid, JiebaSearch, Unigram};
        Guarantees {
            characters: matches!(self.tokenizer, Hybrid | Unigram),
            pairs: matches!(self.tokenizer, Hybrid | Cjk),
            literal_recall: self.is_plain_hybrid(),
            overlaps: matches!(self.tokenizer, Hybrid | Cjk | JiebaSearch),
            extra_tokens: matches!(self.tokenizer, Hybrid | Unigram) && self.versions.tokens >= 2,
            folds: self.literal_folds(),
        }
    }
}
