//! Something that a document must, or must not, contain.
//!
//! Postings narrow the documents down and may over-select, but never miss; a [`Recheck`] of the
//! stored text settles what they cannot.

use super::plan::{Tokens, Traits};
use crate::Index;
use crate::error::Result;
use crate::term::{ALONE, Term};
use memchr::memmem::Finder;
use zici_analyzers::{Analyzer, is_cjk};

pub(super) struct Condition<'q> {
    pub text: &'q str,
    /// The terms of each chain must occur at these distances from its start.
    pub chains: Vec<Vec<(u32, Key)>>,
    /// Each must be part of some word.
    pub fragments: Vec<String>,
    pub recheck: Option<Recheck>,
    /// The folded text to look for, if the condition is literal.
    pub needle: Option<String>,
}

/// A [`Term`] that owns its word.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Gram(u32, u32),
    Word(String),
}

impl Key {
    fn new(term: &str) -> Self {
        match Term::new(term) {
            Term::Gram(first, second) => Self::Gram(first, second),
            Term::Word(_) => Self::Word(term.to_owned()),
        }
    }

    pub fn term(&self) -> Term<'_> {
        match self {
            Self::Gram(first, second) => Term::Gram(*first, *second),
            Self::Word(word) => Term::Word(word.as_bytes()),
        }
    }
}

pub(super) enum Recheck {
    Literal(Box<Finder<'static>>),
    Phrase(Tokens),
}

impl<'q> Condition<'q> {
    /// The text as a substring, after folding. None if it folds to nothing.
    pub fn literal(index: &Index, traits: Traits, text: &'q str) -> Result<Option<Self>> {
        let mut needle = String::with_capacity(text.len());
        traits.folds.fold(text, &mut needle);
        if needle.is_empty() {
            return Ok(None);
        }
        let (mut chains, mut fragments) = (Vec::new(), Vec::new());
        let is_settled = traits.is_plain_hybrid && needle.chars().all(is_cjk);
        if is_settled {
            chains = vec![chain_of_run(&needle)];
        } else if traits.is_plain_hybrid {
            let runs = |is_inside: fn(char) -> bool| {
                needle
                    .split(move |character| !is_inside(character))
                    .filter(|run| !run.is_empty())
            };
            chains.extend(runs(is_cjk).map(chain_of_run));
            fragments
                .extend(runs(|character| character.is_ascii_alphanumeric()).map(str::to_owned));
        }
        if !is_settled {
            index.require_store(|| format!("finding {text:?} exactly"))?;
        }
        let recheck =
            (!is_settled).then(|| Recheck::Literal(Box::new(Finder::new(&needle).into_owned())));
        Ok(Some(Self {
            text,
            chains,
            fragments,
            recheck,
            needle: Some(needle),
        }))
    }

    /// The text's tokens, one after another. None if it has no tokens.
    pub fn phrase(index: &Index, traits: Traits, text: &'q str) -> Option<Self> {
        let tokens = Tokens::of(index, text);
        let (first, last) = (tokens.iter().next()?.1, tokens.iter().next_back()?.1);
        // Plain `hybrid` keeps no positions for a character. A pair gives them for both of its
        // own; for one that stands alone, as in T恤, postings show only that it occurs.
        let is_character = |term: &str| {
            traits.is_plain_hybrid && term.chars().count() == 1 && term.chars().all(is_cjk)
        };
        let placed = tokens.iter().filter(|(term, _)| !is_character(term));
        let chain: Vec<(u32, Key)> = placed
            .map(|(term, position)| (position.wrapping_sub(first), Key::new(term)))
            .collect();
        let is_pair = |(_, key): &&(u32, Key)| matches!(key, Key::Gram(_, second) if char::from_u32(*second).is_some_and(is_cjk));
        let pairs: Vec<u32> = chain
            .iter()
            .filter(is_pair)
            .map(|(distance, _)| distance + first)
            .collect();
        let is_paired = |position: u32| {
            [position, position.wrapping_sub(1)]
                .iter()
                .any(|at| pairs.binary_search(at).is_ok())
        };
        let alone = tokens
            .iter()
            .filter(|&(term, position)| is_character(term) && !is_paired(position));
        let mut chains: Vec<_> = alone.map(|(term, _)| vec![(0, Key::new(term))]).collect();
        let needs_text = !chains.is_empty() && first != last && index.manifest.stored;
        chains.extend(Some(chain).filter(|chain| !chain.is_empty()));
        Some(Self {
            text,
            chains,
            fragments: Vec::new(),
            recheck: needs_text.then_some(Recheck::Phrase(tokens)),
            needle: None,
        })
    }

    /// As a phrase, but a camel-case part does not count, which only stored text can tell.
    pub fn exclusion(index: &Index, traits: Traits, text: &'q str) -> Option<Self> {
        let mut condition = Self::phrase(index, traits, text)?;
        if index.analyzer.guarantees().extra_tokens && index.manifest.stored && text.is_ascii() {
            condition.recheck = Some(Recheck::Phrase(Tokens::of(index, text)));
        }
        Some(condition)
    }

    pub fn describe(&self) -> String {
        match &self.needle {
            Some(needle) => format!("the text {needle:?}"),
            None => format!("the tokens of {:?} in a row", self.text),
        }
    }
}

fn chain_of_run(run: &str) -> Vec<(u32, Key)> {
    let mut codes = run.chars().map(u32::from);
    let (mut chain, mut first) = (Vec::with_capacity(run.len() / 3), codes.next().unwrap_or(0));
    for (distance, second) in (0..).zip(codes) {
        chain.push((distance, Key::Gram(first, second)));
        first = second;
    }
    if chain.is_empty() {
        chain.push((0, Key::Gram(first, ALONE)));
    }
    chain
}

impl Recheck {
    /// Whether one field meets the condition; a literal one looks at its `folded` form.
    pub fn holds(&self, field: &str, folded: &str, analyzer: &dyn Analyzer) -> bool {
        match self {
            Self::Literal(finder) => finder.find(folded.as_bytes()).is_some(),
            Self::Phrase(tokens) => {
                let mut places: foldhash::HashMap<&str, Vec<u32>> =
                    tokens.iter().map(|(term, _)| (term, Vec::new())).collect();
                analyzer.analyze_for(zici_analyzers::Purpose::Exclusion, field, &mut |token| {
                    if let Some(positions) = places.get_mut(token.term) {
                        positions.push(token.position);
                    }
                });
                let Some((lead, lead_position)) = tokens.iter().next() else {
                    return true;
                };
                places[lead].iter().any(|start| {
                    let shift = start.wrapping_sub(lead_position);
                    tokens.iter().all(|(term, position)| {
                        places[term]
                            .binary_search(&position.wrapping_add(shift))
                            .is_ok()
                    })
                })
            }
        }
    }
}
