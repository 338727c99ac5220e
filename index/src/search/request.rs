//! The search request: each option's one name, for the command line, the API and Python.
//!
//! A row of [`PARAMETERS`] is all that an option needs to reach the three of them. Whoever can
//! reach a server can set any of these, so none may name a file.

use super::{Match, Mode, Scoring, SearchOptions};
use crate::error::{IndexError, Result};
use std::str::FromStr;
use std::time::Duration;
use zici_analyzers::Synonyms;

/// One option of a search.
#[derive(Debug)]
pub struct Parameter {
    /// As the API and Python spell it. A flag has `-` for `_`.
    pub name: &'static str,
    /// What goes with the name.
    pub takes: Takes,
    /// One line for people.
    pub help: &'static str,
    /// Whether an index can keep a default for it.
    pub is_storable: bool,
    set: Setter,
}

/// What a [`Parameter`] is given, with the word that stands for a value in its help.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// 1 or 0, and off unless it is given.
    Switch,
    /// 1 or 0, and on unless it is given. Its flag is `--no-NAME`, which its help describes.
    SwitchOff,
    /// A value.
    One(&'static str),
    /// A value, any number of times.
    Many(&'static str),
    /// The text of a list. The command line and Python take files, and give what
    /// [`Synonyms::read`] makes of them.
    Files,
}

#[derive(Debug)]
enum Setter {
    Mode(Mode),
    Switch(fn(&mut SearchOptions, bool)),
    Count(fn(&mut SearchOptions) -> &mut usize),
    Weight(fn(&mut SearchOptions) -> &mut f32),
    Text(fn(&mut SearchOptions, &str) -> Result<()>),
}

const fn row(name: &'static str, takes: Takes, help: &'static str, set: Setter) -> Parameter {
    Parameter {
        name,
        takes,
        help,
        is_storable: false,
        set,
    }
}

const fn mode(name: &'static str, help: &'static str, mode: Mode) -> Parameter {
    row(name, Takes::Switch, help, Setter::Mode(mode))
}

const fn switch(
    name: &'static str,
    help: &'static str,
    set: fn(&mut SearchOptions, bool),
) -> Parameter {
    row(name, Takes::Switch, help, Setter::Switch(set))
}

const fn count(
    name: &'static str,
    help: &'static str,
    slot: fn(&mut SearchOptions) -> &mut usize,
) -> Parameter {
    row(name, Takes::One("N"), help, Setter::Count(slot))
}

const fn weight(
    name: &'static str,
    help: &'static str,
    slot: fn(&mut SearchOptions) -> &mut f32,
) -> Parameter {
    row(name, Takes::One("X"), help, Setter::Weight(slot)).storable()
}

const PARAMETERS: &[Parameter] = &[
    mode(
        "exact",
        "Find the whole query literally, whatever its letter case, width or script",
        Mode::Exact,
    ),
    mode("verbatim", "Find the whole query as it is, with nothing folded", Mode::Verbatim),
    mode("regex", "The query is a regular expression, for the text as it was written", Mode::Regex),
    mode("plain", "The query is a sentence: nothing in it is syntax", Mode::Words),
    row(
        "match",
        Takes::One("WHICH"),
        "What a hit must have: any term, each of the dictionary's words, or all words as typed: any, words or all [default: any]",
        Setter::Text(|options, text| {
            options.matching = match &*text.to_ascii_lowercase() {
                "any" => Match::Any,
                "words" => Match::Words,
                "all" => Match::All,
                _ => return Err(refuse("match", "any, words or all", text)),
            };
            Ok(())
        }),
    )
    .storable(),
    switch("all", "Require every word, as --match all does", |options, on| {
        options.matching = if on { Match::All } else { options.matching };
    }),
    row(
        "synonyms",
        Takes::Files,
        "Also find synonyms: a file in Solr's format, or tw for Taiwan's vocabulary. May be repeated",
        Setter::Text(|options, text| {
            let refused = |error| IndexError::BadOption(format!("synonyms: {error}"));
            let synonyms = Synonyms::parse(text).map_err(refused)?;
            options.synonyms = (!synonyms.is_empty()).then(|| synonyms.into());
            Ok(())
        }),
    )
    .storable(),
    switch(
        "pinyin",
        "Also read Latin words as pinyin: shouji and sj find 手机",
        |options, on| options.pinyin = on,
    )
    .storable(),
    count(
        "k",
        "The most hits to show; 0 shows every hit [default: 10]",
        |options| &mut options.limit,
    ),
    count("offset", "Leave out the first N hits", |options| {
        &mut options.offset
    }),
    row(
        "filter",
        Takes::Many("NAME=VALUE"),
        "Keep hits with this value in a field; also != < <= > >=. May be repeated",
        Setter::Text(|options, text| text.parse().map(|filter| options.filters.push(filter))),
    ),
    row(
        "sort",
        Takes::One("NAME[:desc]"),
        "Order the hits by a field instead of by score",
        Setter::Text(|options, text| text.parse().map(|sort| options.sort = Some(sort))),
    ),
    row(
        "facet",
        Takes::Many("NAME"),
        "Count all matches by a field; a date by year, or by NAME:month or NAME:day. May be repeated",
        Setter::Text(|options, text| {
            options.facets.push(text.trim().to_owned());
            Ok(())
        }),
    ),
    count(
        "facet_limit",
        "The most values of each facet to show; 0 shows all [default: 20]",
        |options| &mut options.facet_limit,
    ),
    switch("total", "Count all matches", |options, on| {
        options.total = on
    }),
    row(
        "snippets",
        Takes::SwitchOff,
        "Show only ids, scores and fields",
        Setter::Switch(|options, on| options.snippets = on),
    ),
    switch(
        "explain",
        "Show how the query was analysed, and each term's share of each score",
        |options, on| options.explain = on,
    ),
    row(
        "timeout",
        Takes::One("SECONDS"),
        "Fail if a search takes longer than this",
        Setter::Text(|options, text| {
            let limit = parse(text).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            let limit = limit.filter(|limit| !limit.is_zero());
            options.timeout = Some(limit.ok_or_else(|| refuse("timeout", "a number of seconds above 0", text))?);
            Ok(())
        }),
    ),
    row(
        "scoring",
        Takes::One("FORMULA"),
        "The ranking formula: bm25 or tfidf [default: bm25]",
        Setter::Text(|options, text| {
            options.scoring = match &*text.to_ascii_lowercase() {
                "bm25" => Scoring::Bm25,
                "tfidf" => Scoring::TfIdf,
                _ => return Err(refuse("scoring", "bm25 or tfidf", text)),
            };
            Ok(())
        }),
    )
    .storable(),
    weight(
        "k1",
        "BM25: how slowly repeats of a term stop counting [default: 0.9]",
        |options| &mut options.weights.k1,
    ),
    weight(
        "b",
        "BM25: how much long documents are marked down, from 0 to 1 [default: 0.8]",
        |options| &mut options.weights.b,
    ),
    weight(
        "title_weight",
        "BM25: a match in the title, against one in the text [default: 1.5]",
        |options| &mut options.weights.title,
    ),
    weight(
        "pair_weight",
        "BM25: a pair of characters, against a single one [default: 0.5]",
        |options| &mut options.weights.pair,
    ),
    weight(
        "word_weight",
        "BM25: a word in another script, against a single character [default: 1.5]",
        |options| &mut options.weights.word,
    ),
    weight(
        "question_weight",
        "BM25: a factor for question words such as 什么 [default: 0.25]",
        |options| &mut options.weights.question,
    ),
];

fn refuse(name: &str, wanted: &str, text: &str) -> IndexError {
    IndexError::BadOption(format!("{name} must be {wanted}, not {text:?}"))
}

impl Parameter {
    /// Every option, in the order for people to read them in.
    pub const ALL: &[Self] = PARAMETERS;

    const fn storable(mut self) -> Self {
        self.is_storable = true;
        self
    }

    /// The option with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        PARAMETERS.iter().find(|parameter| parameter.name == name)
    }

    /// Reads a switch: `1`, `true`, `on` or `yes`, or the opposite of one.
    pub fn switch(text: &str) -> Option<bool> {
        match &*text.to_ascii_lowercase() {
            "1" | "true" | "on" | "yes" => Some(true),
            "0" | "false" | "off" | "no" => Some(false),
            _ => None,
        }
    }

    /// Gives the option this value, or one more if it takes many.
    pub fn set(&self, options: &mut SearchOptions, text: &str) -> Result<()> {
        let bad = |wanted| refuse(self.name, wanted, text);
        match self.set {
            Setter::Mode(mode) => {
                if Self::switch(text).ok_or_else(|| bad("1 or 0"))? {
                    options.mode = both(options.mode, mode)?;
                }
            }
            Setter::Switch(set) => set(options, Self::switch(text).ok_or_else(|| bad("1 or 0"))?),
            Setter::Count(slot) => {
                *slot(options) = parse(text).ok_or_else(|| bad("a whole number"))?
            }
            Setter::Weight(slot) => *slot(options) = parse(text).ok_or_else(|| bad("a number"))?,
            Setter::Text(set) => set(options, text)?,
        }
        Ok(())
    }
}

/// The mode that does what two switches ask for.
fn both(first: Mode, second: Mode) -> Result<Mode> {
    match (first, second) {
        (Mode::Regex, Mode::Exact | Mode::Words) | (Mode::Exact | Mode::Words, Mode::Regex) => Err(IndexError::BadOption(
            "regex cannot go with exact or plain, which take the query as text; give one of them".into(),
        )),
        (Mode::Regex | Mode::Verbatim, Mode::Verbatim | Mode::Exact | Mode::Words) | (Mode::Exact, Mode::Words) => Ok(first),
        _ => Ok(second),
    }
}

fn parse<T: FromStr>(text: &str) -> Option<T> {
    text.trim().parse().ok()
}

/// The options that a caller set, in order. The others keep an index's defaults.
#[derive(Debug, Clone, Default)]
pub struct SearchRequest(Vec<(&'static Parameter, String)>);

impl SearchRequest {
    /// Sets an option, or says what is wrong with the value.
    pub fn set(&mut self, parameter: &'static Parameter, text: &str) -> Result<()> {
        parameter.set(&mut SearchOptions::default(), text)?;
        self.0.push((parameter, text.to_owned()));
        Ok(())
    }

    /// Each option that is set, and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Parameter, &str)> {
        self.0
            .iter()
            .map(|(parameter, text)| (*parameter, text.as_str()))
    }

    /// The options for a search, given those that hold unless they are set.
    pub fn over(&self, mut options: SearchOptions) -> Result<SearchOptions> {
        for (parameter, text) in &self.0 {
            parameter.set(&mut options, text)?;
        }
        Ok(options)
    }
}
