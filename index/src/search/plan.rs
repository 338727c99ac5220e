//! What does a query mean for this index? Terms that score, and conditions that a hit must meet.

use super::condition::Condition;
use super::syntax::{Clause, clauses};
use super::{Mode, SearchOptions};
use crate::Index;
use crate::error::{IndexError, Result};
use std::ops::Range;
use zici_analyzers::{Folds, Tokenizer};

/// Far beyond a pasted page.
const MAX_QUERY_BYTES: usize = 1 << 20;

/// The tokens of a piece of the query, in one allocation.
#[derive(Default)]
pub(super) struct Tokens {
    terms: String,
    /// Each term's bytes in `terms`, and its position.
    entries: Vec<(Range<usize>, u32)>,
}

impl Tokens {
    fn extend(&mut self, index: &Index, text: &str) {
        self.terms.reserve(3 * text.len());
        self.entries.reserve(text.len());
        index
            .analyzer
            .analyze_for(zici_analyzers::Purpose::Query, text, &mut |token| {
                self.entries.push((
                    self.terms.len()..self.terms.len() + token.term.len(),
                    token.position,
                ));
                self.terms.push_str(token.term);
            });
    }

    pub fn of(index: &Index, text: &str) -> Self {
        let mut tokens = Self::default();
        tokens.extend(index, text);
        tokens
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, u32)> + Clone {
        self.entries
            .iter()
            .map(|(bytes, position)| (&self.terms[bytes.clone()], *position))
    }
}

/// What the index's analyzer lets a plan assume.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub tokenizer: Option<Tokenizer>,
    /// Every CJK character and pair of the folded text is a term.
    pub is_plain_hybrid: bool,
    pub folds: Folds,
}

impl Traits {
    fn of(index: &Index) -> Self {
        let config = index.analyzer.config();
        Self {
            tokenizer: config.map(|config| config.tokenizer()),
            is_plain_hybrid: config.is_some_and(|config| config.is_plain_hybrid()),
            folds: config.map_or_else(Folds::default, |config| config.literal_folds()),
        }
    }
}

pub(super) struct Plan<'q> {
    pub traits: Traits,
    pub scored: Tokens,
    /// The pieces of the query that `scored` came from.
    pub words: Vec<&'q str>,
    pub required: Vec<Condition<'q>>,
    pub excluded: Vec<Condition<'q>>,
}

impl<'q> Plan<'q> {
    pub fn new(index: &Index, query: &'q str, options: &SearchOptions) -> Result<Self> {
        if query.len() > MAX_QUERY_BYTES {
            return Err(IndexError::BadOption(
                "the query is longer than 1 MiB; shorten it".into(),
            ));
        }
        options.weights.validate()?;
        let traits = Traits::of(index);
        let mut plan = Self {
            traits,
            scored: Tokens::default(),
            words: Vec::new(),
            required: Vec::new(),
            excluded: Vec::new(),
        };
        let clauses: &[Clause<'q>] = match options.mode {
            Mode::Exact | Mode::Phrase => &[Clause {
                text: query.trim(),
                is_quoted: true,
                is_excluded: false,
            }],
            Mode::Syntax | Mode::Words => &clauses(
                query,
                options.mode == Mode::Syntax,
                &spaced_tokens(index, traits, query),
            ),
        };
        // A repeated condition changes nothing, and would cost as much again.
        let mut seen = foldhash::HashSet::default();
        for &clause in clauses {
            let Clause {
                text,
                is_quoted,
                is_excluded,
            } = clause;
            if !is_excluded {
                plan.scored.extend(index, text);
                plan.words.push(text);
            }
            let is_literal = match options.mode {
                Mode::Exact => true,
                Mode::Phrase => false,
                _ => {
                    traits.tokenizer == Some(Tokenizer::Hybrid)
                        && (is_quoted || index.manifest.stored && has_symbol(text))
                }
            };
            let condition = match is_literal {
                _ if !(is_quoted || is_excluded || options.all) => None,
                _ if clauses.len() > 1 && !seen.insert(clause) => None,
                true => Condition::literal(index, traits, text)?,
                false if is_excluded => Condition::exclusion(index, traits, text),
                false => Condition::phrase(index, traits, text),
            };
            if is_excluded {
                &mut plan.excluded
            } else {
                &mut plan.required
            }
            .extend(condition);
        }
        Ok(plan)
    }
}

/// Whether tokens would lose part of a word's meaning: `-C++` should not exclude every `C`.
fn has_symbol(word: &str) -> bool {
    word.contains(['+', '#', '@', '$', '%', '&', '*', '=', '^', '~'])
}

/// Where a dictionary or a pattern keeps a space inside one token.
fn spaced_tokens(index: &Index, traits: Traits, query: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    if !traits.is_plain_hybrid && query.contains(char::is_whitespace) {
        index.analyzer.analyze(query, &mut |token| {
            if token.term.contains(char::is_whitespace) {
                ranges.push(token.start..token.end);
            }
        });
    }
    ranges
}
