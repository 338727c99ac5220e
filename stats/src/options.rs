//! What can be asked of each statistic, under the names that every way in uses.

use std::str::FromStr;

use zici_index::{FieldFilter, Mode, Parameter};

use crate::error::{Result, StatsError, ensure};

const DEFAULT_LIMIT: usize = 50;
const LONGEST_NGRAM: usize = 10;
const WIDEST_WINDOW: usize = 100;
const WIDEST_CONTEXT: usize = 10_000;

/// A kind of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// Each occurrence of the query, with its context.
    Concordance,
    /// How often each word, character or n-gram occurs.
    Frequencies,
    /// The words that stand near the query.
    Collocates,
    /// The words that are typical of some documents against others.
    Keywords,
    /// Strings that act as words, and that the dictionary lacks.
    NewWords,
}

impl Statistic {
    /// In the manual's order.
    pub const ALL: [Self; 5] = [
        Self::Concordance,
        Self::Frequencies,
        Self::Collocates,
        Self::Keywords,
        Self::NewWords,
    ];

    /// The name of its command.
    pub fn name(self) -> &'static str {
        match self {
            Self::Concordance => "concordance",
            Self::Frequencies => "frequencies",
            Self::Collocates => "collocates",
            Self::Keywords => "keywords",
            Self::NewWords => "new-words",
        }
    }

    /// The one with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.name() == name)
    }

    /// The column that its rows go by unless another is chosen.
    pub fn default_order(self) -> &'static str {
        match self {
            Self::Concordance => "id",
            Self::Frequencies => "count",
            Self::NewWords => "score",
            Self::Collocates => "log_dice",
            Self::Keywords => "log_likelihood",
        }
    }

    /// The names that [`Options::set`] takes for it.
    pub fn options(self) -> impl Iterator<Item = &'static str> + Clone {
        const LIST: &str = "min_count min_length max_length pos";
        let own = match self {
            Self::Concordance => [
                "q regex verbatim word near window left right",
                "width sample seed",
            ],
            Self::Frequencies => [LIST, "ngram characters by term"],
            Self::Collocates => [LIST, "q window left right measure"],
            Self::Keywords => [LIST, "ngram characters against_filter"],
            Self::NewWords => ["min_count", "min_cohesion min_freedom"],
        };
        (own.into_iter().chain(["filter k sort"])).flat_map(|names| names.split(' '))
    }
}

/// What to count. Each statistic reads [its own](Statistic::options), and `None` is the default.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What a concordance finds, or the word whose collocates are wanted.
    pub query: String,
    /// What a document must have in its fields to count.
    pub filters: Vec<FieldFilter>,
    /// The most lines or terms; 0 means all. By default a concordance and new words have all, and
    /// other lists 50.
    pub limit: Option<usize>,
    /// `left`, `right` or `match` for a concordance, and else a column, perhaps with `:asc` or `:desc`.
    pub sort: Option<String>,
    /// `Exact`, `Verbatim` or `Regex`.
    pub mode: Mode,
    /// Whether an occurrence must be whole words.
    pub whole_words: bool,
    /// Keeps the occurrences that have this word in their window. They are whole words.
    pub near: Option<String>,
    /// Characters of context on each side.
    pub width: usize,
    /// Keeps this many occurrences, drawn at random.
    pub sample: Option<usize>,
    /// Decides the sample.
    pub seed: u64,
    /// Words on each side; by default 5.
    pub window: Option<usize>,
    /// Words on the left, in place of `window`.
    pub left: Option<usize>,
    /// Words on the right, in place of `window`.
    pub right: Option<usize>,
    /// How many words or characters in a row make a term.
    pub ngram: usize,
    /// Whether to count CJK characters and not words.
    pub characters: bool,
    /// The field to count by, as a facet names it.
    pub by: Option<String>,
    /// Counts only these words or runs of words.
    pub terms: Vec<String>,
    /// Leaves out rarer terms.
    pub min_count: Option<u64>,
    /// Leaves out words of fewer characters.
    pub min_length: Option<usize>,
    /// Leaves out words of more characters.
    pub max_length: Option<usize>,
    /// Keeps words with these parts of speech. `n*` is every tag that starts with `n`.
    pub tags: Vec<String>,
    /// What a document must have to be in the keywords' reference.
    pub against_filters: Vec<FieldFilter>,
    /// The least cohesion of a new word, whatever its shape.
    pub min_cohesion: Option<f64>,
    /// The least freedom of a new word, in bits.
    pub min_freedom: Option<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            query: String::new(),
            filters: Vec::new(),
            limit: None,
            sort: None,
            mode: Mode::Exact,
            whole_words: false,
            near: None,
            width: 20,
            sample: None,
            seed: 0,
            window: None,
            left: None,
            right: None,
            ngram: 1,
            characters: false,
            by: None,
            terms: Vec::new(),
            min_count: None,
            min_length: None,
            max_length: None,
            tags: Vec::new(),
            against_filters: Vec::new(),
            min_cohesion: None,
            min_freedom: None,
        }
    }
}

impl Options {
    /// Sets an option from text, as a URL or Python gives it. A switch takes `1` or `0`.
    pub fn set(&mut self, statistic: Statistic, name: &str, value: &str) -> Result<()> {
        ensure(statistic.options().any(|own| own == name), || {
            let known: Vec<&str> = statistic.options().collect();
            let (statistic, known) = (statistic.name(), known.join(", "));
            format!("{name:?} is not an option of {statistic}; they are {known}")
        })?;
        let wrong = |kind| StatsError::BadOption(format!("{name} must be {kind}, not {value:?}"));
        let switch = || Parameter::switch(value).ok_or_else(|| wrong("1 or 0"));
        let whole = || usize::from_str(value.trim()).map_err(|_| wrong("a whole number"));
        let figure = || f64::from_str(value.trim()).map_err(|_| wrong("a number"));
        match name {
            "q" => self.query = value.into(),
            "filter" => self.filters.push(value.parse()?),
            "against_filter" => self.against_filters.push(value.parse()?),
            "k" => self.limit = Some(whole()?),
            "sort" | "measure" => self.sort = Some(value.into()),
            "regex" if switch()? => self.set_mode(Mode::Regex)?,
            "verbatim" if switch()? => self.set_mode(Mode::Verbatim)?,
            "word" => self.whole_words = switch()?,
            "near" => self.near = Some(value.into()),
            "width" => self.width = whole()?,
            "sample" => self.sample = Some(whole()?),
            "seed" => self.seed = whole()? as u64,
            "window" => self.window = Some(whole()?),
            "left" => self.left = Some(whole()?),
            "right" => self.right = Some(whole()?),
            "ngram" => self.ngram = whole()?,
            "characters" => self.characters = switch()?,
            "by" => self.by = Some(value.into()),
            "term" => self.terms.push(value.into()),
            "min_count" => self.min_count = Some(whole()? as u64),
            "min_length" => self.min_length = Some(whole()?),
            "max_length" => self.max_length = Some(whole()?),
            "pos" => self
                .tags
                .extend(value.split(',').map(|tag| tag.trim().into())),
            "min_cohesion" => self.min_cohesion = Some(figure()?),
            "min_freedom" => self.min_freedom = Some(figure()?),
            _ => {}
        }
        Ok(())
    }

    fn set_mode(&mut self, mode: Mode) -> Result<()> {
        ensure([Mode::Exact, mode].contains(&self.mode), || {
            "regex and verbatim exclude each other; choose one".into()
        })?;
        self.mode = mode;
        Ok(())
    }

    /// The words on the left and on the right.
    pub(crate) fn reach(&self) -> [usize; 2] {
        [self.left, self.right].map(|side| side.or(self.window).unwrap_or(5))
    }

    /// The most lines or terms that a table will have.
    pub fn most(&self, statistic: Statistic) -> usize {
        let has_all = matches!(statistic, Statistic::Concordance | Statistic::NewWords);
        let default = if has_all || !self.terms.is_empty() {
            0
        } else {
            DEFAULT_LIMIT
        };
        match self.limit.unwrap_or(default) {
            0 => usize::MAX,
            limit => limit,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        ensure((1..=LONGEST_NGRAM).contains(&self.ngram), || {
            format!("ngram must be from 1 to {LONGEST_NGRAM}")
        })?;
        let [left, right] = self.reach();
        ensure((1..=WIDEST_WINDOW).contains(&left.max(right)), || {
            format!("a window reaches 1 to {WIDEST_WINDOW} words on a side")
        })?;
        ensure(self.width <= WIDEST_CONTEXT, || {
            format!("width is at most {WIDEST_CONTEXT} characters")
        })?;
        ensure(self.sample != Some(0), || {
            "a sample has at least one line".into()
        })?;
        let (least, most) = (self.min_length.unwrap_or(1), self.max_length);
        ensure(most.is_none_or(|most| least <= most), || {
            "no word is that short and that long; raise the greatest length".into()
        })?;
        let mut thresholds = [self.min_cohesion, self.min_freedom].into_iter().flatten();
        ensure(thresholds.all(f64::is_finite), || {
            "the least cohesion and freedom must be numbers".into()
        })?;
        let is_literal = matches!(self.mode, Mode::Exact | Mode::Verbatim | Mode::Regex);
        ensure(is_literal, || {
            "a concordance is exact, verbatim or of a regular expression".into()
        })
    }
}
