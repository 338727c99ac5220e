//! A few hundred thousand tokens, gathered by one thread and sorted on their first character.

use super::slab::Slab;
use super::vocabulary::{Vocabulary, Words};
use crate::codec::prefetch;
use crate::postings::Occurrence;
use crate::segment::Symbols;
use crate::term::{ALONE, GRAM_CHARACTERS, Term};
use std::ops::Range;
use zici_analyzers::{Analyzer, TermSink};

/// A token's key is its first character, or this plus its word's number.
pub(super) const FIRST_WORD: u32 = GRAM_CHARACTERS.end;

/// A token is `second character << 46 | document << 31 | is_text << 30 | position`.
const POSITION_BITS: u32 = 30;
const SECOND_SHIFT: u32 = 46;
pub(super) const MAX_DOCUMENTS: u32 = 1 << (SECOND_SHIFT - POSITION_BITS - 1);

/// Enough to fill two huge pages, and few enough to be sorted in the cache.
const FULL_TOKENS: usize = 1 << 19;

#[inline(always)]
pub(super) fn second_character(token: u64) -> u32 {
    (token >> SECOND_SHIFT) as u32
}

/// The token as a segment numbers it, if its chunk starts at `first_doc`.
#[inline(always)]
pub(super) fn occurrence(token: u64, first_doc: u32) -> Occurrence {
    let field = (token & ((1 << SECOND_SHIFT) - 1)) >> POSITION_BITS;
    (field + 2 * u64::from(first_doc)) << 32 | token & ((1 << POSITION_BITS) - 1)
}

/// One step of a counting sort: puts the value at its key's next index.
#[inline(always)]
pub(super) fn scatter(value: u64, next: &mut u32, sorted: &mut [u64]) {
    let index = *next as usize;
    *next += 1;
    sorted[index] = value;
    // Stores finish in order, so each one that misses the cache holds up all the others.
    let ahead = &sorted[(sorted.len() - 1).min(index + 8)];
    prefetch(bytemuck::bytes_of(ahead), 1);
}

/// Where a list counts a token. A rest is the text of lists of its own.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Title = 0,
    Text = 1,
}

#[derive(Default)]
pub(super) struct TokenBuffer {
    keys: Vec<u32>,
    tokens: Vec<u64>,
    vocabulary: Vocabulary,
}

pub(super) struct SortedTokens {
    pub tokens: Slab,
    /// Each key that occurs, and where its tokens end.
    pub runs: Vec<(u32, u32)>,
    pub words: Words,
}

impl TokenBuffer {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() >= FULL_TOKENS
    }

    pub fn memory(&self) -> usize {
        12 * self.len() + 4 * self.vocabulary.words.memory()
    }

    pub fn truncate(&mut self, len: usize) {
        self.keys.truncate(len);
        self.tokens.truncate(len);
    }

    /// Returns how many positions hold a token, and adds the text's symbols to `symbols`.
    pub fn add(
        &mut self,
        (doc, field): (u32, Field),
        text: &str,
        analyzer: &dyn Analyzer,
        symbols: Option<&mut Symbols>,
    ) -> Result<u32, &'static str> {
        if text.is_empty() {
            return Ok(0);
        }
        let field = (u64::from(doc) << 1 | field as u64) << POSITION_BITS;
        let mut sink = FieldSink {
            buffer: self,
            field,
            length: 0,
            last_start: 0,
            next_position: 0,
            went_back: false,
            unfilled: symbols,
        };
        analyzer.terms(text, &mut sink);
        if let Some(symbols) = sink.unfilled {
            *symbols = Symbols::ANY;
        }
        if sink.went_back {
            Err("the analyzer gave a token a lower position than the one before it")
        } else if sink.next_position > 1 << POSITION_BITS
            || sink.buffer.keys.len() > 1 << POSITION_BITS
        {
            Err("it has more than a billion tokens; split it")
        } else {
            Ok(sink.length)
        }
    }

    /// Hands the tokens over. `counts` is scratch space, all zero between uses.
    pub fn sort(&mut self, counts: &mut Vec<u32>) -> SortedTokens {
        let words = self.vocabulary.take();
        counts.resize(counts.len().max(FIRST_WORD as usize + words.len()), 0);
        let mut runs = Vec::new();
        for &key in &self.keys {
            let count = &mut counts[key as usize];
            if *count == 0 {
                runs.push((key, 0));
            }
            *count += 1;
        }
        let mut end = 0;
        for (key, run_end) in &mut runs {
            end += std::mem::replace(&mut counts[*key as usize], end);
            *run_end = end;
        }
        let mut slab = Slab::zeroed(self.tokens.len());
        let (sorted, counts) = (&mut slab[..], &mut counts[..]);
        for (&key, &token) in self.keys.iter().zip(&self.tokens) {
            scatter(token, &mut counts[key as usize], sorted);
        }
        runs.iter().for_each(|&(key, _)| counts[key as usize] = 0);
        runs.shrink_to_fit();
        self.keys.clear();
        self.tokens.clear();
        // Give back what a huge document took.
        self.keys.shrink_to(2 * FULL_TOKENS);
        self.tokens.shrink_to(2 * FULL_TOKENS);
        SortedTokens {
            tokens: slab,
            runs,
            words,
        }
    }
}

impl SortedTokens {
    pub(super) fn run(&self, index: usize) -> Range<usize> {
        index
            .checked_sub(1)
            .map_or(0, |before| self.runs[before].1 as usize)..self.runs[index].1 as usize
    }
}

struct FieldSink<'a> {
    buffer: &'a mut TokenBuffer,
    field: u64,
    /// Positions that hold a token.
    length: u32,
    /// A term may lie inside the run before it, but not before that run.
    last_start: u32,
    next_position: u64,
    went_back: bool,
    /// Until the analyzer has shown its folded text, which not all do.
    unfilled: Option<&'a mut Symbols>,
}

impl FieldSink<'_> {
    /// Notes tokens at `count` positions from this one, and returns the first of them as a token.
    #[inline(always)]
    fn occupy(&mut self, position: u32, count: usize) -> u64 {
        let (start, end) = (u64::from(position), u64::from(position) + count as u64);
        self.went_back |= position < std::mem::replace(&mut self.last_start, position);
        self.length = self
            .length
            .wrapping_add(end.saturating_sub(start.max(self.next_position)) as u32);
        self.next_position = self.next_position.max(end);
        self.field | start
    }

    #[inline(always)]
    fn push_run<C: Copy + Into<u32>>(&mut self, firsts: &[C], seconds: &[C], token: u64) {
        let code = |character: C| character.into() % FIRST_WORD;
        self.buffer
            .keys
            .extend(firsts.iter().map(|&first| code(first)));
        let tokens = seconds
            .iter()
            .enumerate()
            .map(|(at, &second)| u64::from(second.into()) << SECOND_SHIFT | (token + at as u64));
        self.buffer.tokens.extend(tokens);
    }

    /// The term's key, and its second character.
    #[inline(always)]
    fn key(&mut self, term: &str) -> (u32, u32) {
        match Term::new(term) {
            Term::Gram(first, second) => (first, second),
            Term::Word(word) => (FIRST_WORD + self.buffer.vocabulary.number(word), ALONE),
        }
    }
}

/// The characters of a term, and whether it is a gram of one or two that take three bytes each.
/// No branch depends on which it is.
#[inline(always)]
fn common_gram(text: &[u8], span: &Range<usize>) -> (u32, u32, bool) {
    let bytes = (text[span.start..].first_chunk()).map_or(0, |&bytes| u64::from_le_bytes(bytes));
    // Another length of character leaves high bits set.
    let code =
        |bytes: u32| ((bytes & 0xFF) << 12 | bytes >> 2 & 0xFC0 | bytes >> 16 & 0x3F) ^ 0xE_0000;
    let is_common = |code| (GRAM_CHARACTERS.start..1 << 16).contains(&code);
    let (first, second, len) = (code(bytes as u32), code((bytes >> 24) as u32), span.len());
    let is_gram = is_common(first) & ((len == 3) | (len == 6) & is_common(second));
    (
        first,
        std::hint::select_unpredictable(len == 3, ALONE, second),
        is_gram,
    )
}

impl TermSink for FieldSink<'_> {
    fn folded(&mut self, text: &str) {
        if let Some(symbols) = self.unfilled.take() {
            symbols.add(text);
        }
    }

    fn term(&mut self, term: &str, position: u32) {
        let token = self.occupy(position, 1);
        let (key, second) = self.key(term);
        self.buffer.keys.push(key);
        self.buffer
            .tokens
            .push(u64::from(second) << SECOND_SHIFT | token);
    }

    fn words(&mut self, text: &str, spans: &[Range<usize>], position: u32) {
        let mut token = self.occupy(position, spans.len());
        for spans in spans.chunks(64) {
            let (mut keys, mut tokens, mut others) = ([0; 64], [0; 64], 0_u64);
            for (at, span) in spans.iter().enumerate() {
                let (first, second, is_gram) = common_gram(text.as_bytes(), span);
                keys[at] = first;
                tokens[at] = u64::from(second) << SECOND_SHIFT | (token + at as u64);
                others |= u64::from(!is_gram) << at;
            }
            while others != 0 {
                let at = others.trailing_zeros() as usize;
                let (key, second) = self.key(&text[spans[at].clone()]);
                keys[at] = key;
                tokens[at] = u64::from(second) << SECOND_SHIFT | (token + at as u64);
                others &= others - 1;
            }
            self.buffer.keys.extend(&keys[..spans.len()]);
            self.buffer.tokens.extend(&tokens[..spans.len()]);
            token += spans.len() as u64;
        }
    }

    /// One token stands for both a character and the pair that it starts.
    fn characters_and_pairs(&mut self, firsts: &[u32], seconds: &[u32], position: u32) {
        let token = self.occupy(position, firsts.len());
        self.push_run(firsts, &seconds[..firsts.len()], token);
    }

    fn pairs(&mut self, run: &[char], position: u32) {
        let Some((_, seconds)) = run.split_first() else {
            return;
        };
        let token = self.occupy(position, seconds.len());
        self.push_run(&run[..seconds.len()], seconds, token);
    }
}
