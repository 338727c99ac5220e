//! Something that a document must, or must not, contain.
//!
//! Postings narrow the documents down and may over-select, but never miss; a [`Recheck`] of the
//! stored text settles what they cannot. Without stored text, that is an error.

use super::long_chain::LongChain;
use super::recheck::Recheck;
use super::tree::Scope;
use crate::Index;
use crate::columns::FieldTests;
use crate::error::Result;
use crate::segment::Symbols;
use crate::term::{ALONE, Term};
use zici_analyzers::{Purpose, is_cjk, plan_phrase};

/// A term that a chain has more often is not worth following through its positions each time.
const FEW_REPEATS: usize = 16;
/// When the text is read anyway, more chains, terms in a chain or fragments narrow little further.
const ENOUGH_TO_NARROW: usize = 16;

pub(super) enum Requirement<'i> {
    Text(Box<Condition>),
    Field(FieldTests<'i>),
    /// The title is what the query says, and no more.
    WholeTitle(Option<Recheck>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
}

type Chain = Vec<(u32, Key)>;

pub(super) struct Condition {
    pub scope: Scope,
    /// The terms of each chain must occur at these distances from its start.
    pub chains: Vec<Chain>,
    pub long_chain: Option<LongChain<Key>>,
    /// Terms that must occur at least so many times.
    pub counts: Vec<(Key, u32)>,
    /// Each must be part of some word.
    pub fragments: Vec<String>,
    /// The folded text must hold these.
    pub symbols: Option<Box<Symbols>>,
    /// A word that does not count as a camel-case part, where no stored text can tell.
    pub whole_word: Option<String>,
    pub recheck: Option<Recheck>,
    /// The folded text to look for, if the condition is literal.
    pub needle: Option<String>,
}

/// A [`Term`] that owns its word.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

impl From<Condition> for Requirement<'_> {
    fn from(condition: Condition) -> Self {
        Self::Text(Box::new(condition))
    }
}

impl Requirement<'_> {
    /// `join` of the requirements, unless there are fewer than two.
    pub fn joined(mut all: Vec<Self>, join: fn(Vec<Self>) -> Self) -> Option<Self> {
        match all.len() {
            ..=1 => all.pop(),
            _ => Some(join(all)),
        }
    }

    /// Visits each condition that is not excluded.
    pub fn for_each_wanted<'r>(&'r self, visit: &mut dyn FnMut(&'r Condition)) {
        match self {
            Self::Text(condition) => visit(condition),
            Self::All(all) | Self::Any(all) => {
                all.iter().for_each(|one| one.for_each_wanted(visit))
            }
            _ => {}
        }
    }
}

impl Condition {
    /// Holds for every document.
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            chains: Vec::new(),
            long_chain: None,
            counts: Vec::new(),
            fragments: Vec::new(),
            symbols: None,
            whole_word: None,
            recheck: None,
            needle: None,
        }
    }

    /// What the postings of an index with literal recall show of a folded text.
    pub fn traces_of(folded: &str, scope: Scope) -> Self {
        let runs = |is_inside: fn(char) -> bool| {
            let runs = folded.split(move |character| !is_inside(character));
            runs.filter(|run| !run.is_empty())
        };
        let mut condition = Self::new(scope);
        condition.chains.extend(runs(is_cjk).map(chain_of_run));
        condition.count_repeats();
        condition.chains.truncate(ENOUGH_TO_NARROW);
        for chain in &mut condition.chains {
            chain.truncate(ENOUGH_TO_NARROW);
        }
        // One letter is in most words, so their union would cost more than it saves.
        let mut words: Vec<&str> = runs(|character| character.is_ascii_alphanumeric())
            .filter(|run| run.len() > 1)
            .collect();
        words.sort_unstable_by_key(|word| (std::cmp::Reverse(word.len()), *word));
        words.dedup();
        condition
            .fragments
            .extend(words.into_iter().take(ENOUGH_TO_NARROW).map(str::to_owned));
        condition
    }

    /// The text as a substring, after folding. None if it folds to nothing.
    pub fn literal(index: &Index, text: &str, scope: Scope) -> Result<Option<Self>> {
        let guarantees = index.analyzer.guarantees();
        let mut needle = String::with_capacity(text.len());
        guarantees.folds.fold(text, &mut needle);
        if needle.is_empty() {
            return Ok(None);
        }
        let mut condition = Self::new(scope);
        let mut is_settled = guarantees.literal_recall && needle.chars().all(is_cjk);
        if is_settled {
            condition.chains.push(chain_of_run(&needle));
            condition.count_repeats();
            // A search of the text is linear, whatever repeats.
            is_settled = condition.counts.is_empty() || !index.manifest.stored;
        }
        if is_settled {
            condition.set_long_chain_apart()?;
        } else {
            index.require_store(|| format!("finding {text:?} exactly"))?;
            if guarantees.literal_recall {
                condition = Self::traces_of(&needle, scope);
            }
            condition.symbols = Symbols::of(&needle).map(Box::new);
            condition.recheck = Some(Recheck::literal(&needle));
        }
        condition.needle = Some(needle);
        Ok(Some(condition))
    }

    /// The text's tokens, one after another, among a document's tokens for `purpose`. None if it
    /// has no tokens.
    pub fn phrase(
        index: &Index,
        text: &str,
        scope: Scope,
        purpose: Purpose,
    ) -> Result<Option<Self>> {
        let Some((mut condition, tokens)) = Self::of_tokens(index, text, scope)? else {
            return Ok(None);
        };
        let is_letters = |(_, key): &(u32, Key)| matches!(key, Key::Word(word) if word.bytes().all(|byte| byte.is_ascii_alphabetic()));
        let may_be_camel_part = purpose == Purpose::Exclusion
            && index.analyzer.guarantees().extra_tokens
            && tokens.iter().any(is_letters);
        if may_be_camel_part && !index.manifest.stored && tokens.len() == 1 {
            condition.whole_word = Some(tokens[0].1.term().to_string());
        } else if has_lone_character(index, &tokens) || may_be_camel_part && index.manifest.stored {
            index.require_store(|| format!("finding {text:?} unbroken"))?;
            let chain = tokens
                .iter()
                .map(|(position, key)| (*position, key.term().to_string()));
            condition.recheck = Some(Recheck::Phrase(LongChain::new(chain)?, purpose));
        }
        Ok(Some(condition))
    }

    /// As [`phrase`](Self::phrase), to rank by: never an error, and reading text only for a word
    /// such as A股, of whose order postings know nothing.
    pub fn unbroken(index: &Index, text: &str, scope: Scope) -> Result<Option<Self>> {
        // Most are one run of characters, whose pairs are known without analysing it again.
        let (guarantees, mut needle) = (index.analyzer.guarantees(), String::new());
        guarantees.folds.fold(text, &mut needle);
        if guarantees.literal_recall
            && (1..=3 * FEW_REPEATS).contains(&needle.len())
            && needle.chars().all(is_cjk)
        {
            let mut condition = Self::new(scope);
            condition.chains = vec![chain_of_run(&needle)];
            return Ok(Some(condition));
        }
        let Some((mut condition, tokens)) = Self::of_tokens(index, text, scope)? else {
            return Ok(None);
        };
        let has_pair = tokens
            .iter()
            .any(|(_, key)| matches!(key, Key::Gram(_, second) if *second != ALONE));
        if !has_pair
            && has_lone_character(index, &tokens)
            && index.manifest.stored
            && text.chars().all(char::is_alphanumeric)
        {
            condition.recheck = Some(Recheck::literal(&needle));
        }
        Ok(Some(condition))
    }

    /// What postings show of the text's tokens in a row, and those tokens with their positions.
    fn of_tokens(index: &Index, text: &str, scope: Scope) -> Result<Option<(Self, Chain)>> {
        let mut tokens = Chain::with_capacity(text.len() / 3);
        plan_phrase(&*index.analyzer, text, &mut |planned| {
            if !planned.is_implied {
                tokens.push((planned.token.position, Key::new(planned.token.term)));
            }
        });
        let Some(&(first, _)) = tokens.first() else {
            return Ok(None);
        };
        let (mut condition, mut chain) = (Self::new(scope), Chain::with_capacity(tokens.len()));
        for (position, key) in tokens.iter().cloned() {
            if lacks_positions(index, &key) {
                condition.chains.push(vec![(0, key)]);
            } else {
                chain.push((position.wrapping_sub(first), key));
            }
        }
        condition
            .chains
            .extend(Some(chain).filter(|chain| !chain.is_empty()));
        condition.count_repeats();
        condition.set_long_chain_apart()?;
        Ok(Some((condition, tokens)))
    }

    /// Notes the terms that repeat often, and keeps one of the chains that are alike.
    fn count_repeats(&mut self) {
        if self.chains.iter().map(Vec::len).sum::<usize>() <= FEW_REPEATS {
            return;
        }
        let mut counts: foldhash::HashMap<&Key, usize> = Default::default();
        for (_, key) in self.chains.iter().flatten() {
            *counts.entry(key).or_default() += 1;
        }
        let often = counts.into_iter().filter(|&(_, count)| count > FEW_REPEATS);
        self.counts = often
            .map(|(key, count)| (key.clone(), count as u32))
            .collect();
        self.chains
            .sort_unstable_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        self.chains.dedup();
    }

    /// For a condition with at most one chain of several terms, after its repeats were counted.
    fn set_long_chain_apart(&mut self) -> Result<()> {
        if !self.counts.is_empty() && self.chains[0].len() > FEW_REPEATS {
            let long = LongChain::new(self.chains.remove(0).into_iter())?;
            self.chains
                .extend(long.terms.iter().map(|key| vec![(0, key.clone())]));
            self.long_chain = Some(long);
        }
        Ok(())
    }
}

/// With literal recall a character has no positions of its own, and its pairs have them.
fn lacks_positions(index: &Index, key: &Key) -> bool {
    matches!(key, Key::Gram(only, ALONE) if char::from_u32(*only).is_some_and(is_cjk))
        && index.analyzer.guarantees().literal_recall
}

/// Whether postings leave a character's place among the tokens open, as in T恤.
fn has_lone_character(index: &Index, tokens: &Chain) -> bool {
    tokens.len() > 1 && tokens.iter().any(|(_, key)| lacks_positions(index, key))
}

fn chain_of_run(run: &str) -> Chain {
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
