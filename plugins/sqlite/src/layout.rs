//! How an analyzer's tokens lie in FTS5's positions.
//!
//! FTS5 counts positions itself, so it cannot leave one empty. It marks a match from the first
//! token at its first position to the first token at its last. And in a query, it takes tokens
//! that share a position for synonyms. So in a document each position opens with the token that
//! covers just its own text, and a query has one term for each position that it is to mark.

use std::cell::LazyCell;
use std::ops::Range;

use zici_analyzers::{Analyzer, OwnedToken, is_cjk, plan_phrase};
use zici_plugins::{ranked_tokens, whole_term};

use crate::expression::Clause;

/// Holds the position of a stopped token. No analyzer has it as a term.
const FILLER: &str = " ";

/// A term for FTS5. Spans mean nothing in a query.
pub struct Placed<'a> {
    pub term: &'a str,
    pub span: Range<usize>,
    /// It shares the position of the one before.
    pub is_colocated: bool,
}

impl<'a> Placed<'a> {
    fn next(term: &'a str, span: Range<usize>) -> Self {
        Self {
            term,
            span,
            is_colocated: false,
        }
    }
}

type Emit<'e> = &'e mut dyn FnMut(Placed<'_>);

/// Every token of a column's text.
pub fn document(analyzer: &dyn Analyzer, text: &str, emit: Emit<'_>) {
    let mut positions = Positions {
        text,
        has_characters: analyzer.guarantees().characters,
        position: 0,
        terms: String::new(),
        tokens: Vec::new(),
        rest: 0..0,
        emit,
    };
    analyzer.analyze(text, &mut |token| {
        while positions.position < token.position {
            positions.advance(token.start);
        }
        let term = positions.terms.len()..positions.terms.len() + token.term.len();
        positions.terms.push_str(token.term);
        positions.tokens.push((term, token.start..token.end));
    });
    while !positions.tokens.is_empty() || !positions.rest.is_empty() {
        positions.advance(text.len());
    }
}

/// Gathers the tokens of one position at a time.
struct Positions<'a, 'e> {
    text: &'a str,
    has_characters: bool,
    position: u32,
    terms: String,
    /// Each token's bytes in `terms`, and in `text`.
    tokens: Vec<(Range<usize>, Range<usize>)>,
    /// What is known of this position's text if its token was stopped: the end of the pair before.
    rest: Range<usize>,
    emit: Emit<'e>,
}

impl Positions<'_, '_> {
    /// Emits this position's tokens. The next token starts at `next_start`.
    fn advance(&mut self, next_start: usize) {
        let term = |i: usize| &self.terms[self.tokens[i].0.clone()];
        let span = |i: usize| self.tokens[i].1.clone();
        let all = 0..self.tokens.len();
        let of_length = |len| {
            all.clone()
                .find(|&i| self.has_characters && is_run(term(i), len))
        };
        let pair = of_length(2);
        let is_in_run = pair.is_some() || !self.rest.is_empty();
        let words = all.clone().rev().filter(|_| !is_in_run);
        let own = of_length(1)
            .or_else(|| words.max_by_key(|&i| (span(i).end <= next_start, span(i).len())));
        // A pair's text is its first character, perhaps some that fold to nothing, and its last.
        let halves = pair.map(|pair| {
            let Range { start, end } = span(pair);
            let len = |character: Option<char>| character.map_or(0, char::len_utf8);
            let source = || self.text[start..end].chars();
            (
                start..start + len(source().next()),
                end - len(source().next_back())..end,
            )
        });
        let opening = match (own, &halves) {
            (Some(own), _) => Placed::next(term(own), span(own)),
            (None, Some((first, _))) => Placed::next(FILLER, first.clone()),
            (None, None) => Placed::next(FILLER, self.rest.clone()),
        };
        let end = opening.span.end;
        (self.emit)(opening);
        for i in all.filter(|&i| Some(i) != own) {
            (self.emit)(Placed {
                is_colocated: true,
                ..Placed::next(term(i), span(i))
            });
        }
        self.rest = halves.map_or(end..end, |(_, last)| last);
        self.position += 1;
        self.terms.clear();
        self.tokens.clear();
    }
}

/// The terms that match `text` as a phrase.
pub fn phrase(analyzer: &dyn Analyzer, text: &str, emit: Emit<'_>) {
    let has_characters = analyzer.guarantees().characters;
    let (mut next_position, mut ends_in_pair) = (None, false);
    let all = LazyCell::new(|| analyzer.tokens(text));
    plan_phrase(analyzer, text, &mut |planned| {
        let token = planned.token;
        for position in next_position.unwrap_or(token.position)..token.position {
            // Outside a run, a stopped word's extra token holds its position in a document.
            let extra = all
                .binary_search_by_key(&position, |token| token.position)
                .ok();
            let extra = extra.filter(|_| !ends_in_pair || Some(position) != next_position);
            emit(Placed::next(extra.map_or(FILLER, |i| &all[i].text), 0..0));
        }
        emit(Placed::next(token.term, 0..0));
        next_position = Some(token.position + 1);
        ends_in_pair = has_characters && is_run(token.term, 2);
    });
    if ends_in_pair {
        emit(Placed::next(FILLER, 0..0));
    }
}

/// As [`phrase`], for `text*`. A stop word may be the start of another word.
pub fn prefix(analyzer: &dyn Analyzer, text: &str, emit: Emit<'_>) {
    if !analyzer.tokens(text).is_empty() {
        return phrase(analyzer, text, emit);
    }
    let term = whole_term(analyzer, text);
    if !term.is_empty() {
        emit(Placed::next(&term, 0..0));
    }
}

/// The term that a clause of a ranked query stands for, if there is one.
pub fn clause(analyzer: &dyn Analyzer, Clause { index, count, text }: Clause<'_>, emit: Emit<'_>) {
    let tokens = ranked_tokens(analyzer, text);
    let end = if index + 1 == count {
        tokens.len()
    } else {
        index + 1
    };
    let chosen = tokens.get(index..end).unwrap_or_default();
    for (i, token) in chosen.iter().enumerate() {
        emit(Placed {
            is_colocated: i > 0,
            ..Placed::next(&token.text, 0..0)
        });
    }
    // The second character changes no match, and makes one mark of the pair.
    if let [OwnedToken { text: pair, .. }] = chosen
        && analyzer.guarantees().characters
        && is_run(pair, 2)
        && let Some((second, _)) = pair.char_indices().nth(1)
        && tokens.iter().any(|token| token.text == pair[second..])
    {
        emit(Placed::next(&pair[second..], 0..0));
    }
}

/// Whether `term` is `len` CJK characters.
fn is_run(term: &str, len: usize) -> bool {
    term.chars().all(is_cjk) && term.chars().count() == len
}
