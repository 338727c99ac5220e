//! An analyzer's terms to keys and tokens.

use super::token::{FIRST_WORD, MAX_OFFSETS, MAX_POSITIONS, Stretch, Token};
use super::tokens::TokenBuffer;
use crate::mask::set_bits;
use crate::segment::Symbols;
use crate::term::{ALONE, GRAM_CHARACTERS, Term};
use std::ops::Range;
use zici_analyzers::{Analyzer, TermSink};

/// Where a list counts a token. A rest is the text of lists of its own.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Title = 0,
    Text = 1,
}

/// What a text may have besides [`FREE_TOKENS`], so that its size bounds its memory. Prose has a
/// third of this at most, and only a dictionary or a fold to many characters gives more.
const MAX_TOKENS_PER_BYTE: usize = 2;
const FREE_TOKENS: usize = 1 << 21;

/// Adds the text's tokens to `buffer`, and its symbols to `symbols`. Returns how many positions
/// hold a token. `counts` is for sorting.
pub(super) fn add_text(
    (buffer, counts): (&mut TokenBuffer, &mut Vec<u32>),
    (doc, field): (u32, Field),
    text: &str,
    analyzer: &dyn Analyzer,
    symbols: Option<&mut Symbols>,
) -> Result<u32, &'static str> {
    if text.is_empty() {
        return Ok(0);
    }
    let allowance = FREE_TOKENS + MAX_TOKENS_PER_BYTE * text.len();
    let mut sink = FieldSink {
        stretch: Stretch {
            first_token: buffer.tokens.len(),
            field: doc << 1 | field as u32,
            position: 0,
            offsets: 0,
        },
        buffer,
        counts,
        allowance: Some(allowance.min(MAX_POSITIONS as usize)),
        length: 0,
        last_start: 0,
        next_position: 0,
        went_back: false,
        unfilled: symbols,
    };
    analyzer.terms(text, &mut sink);
    sink.close_stretch();
    if let Some(symbols) = sink.unfilled {
        *symbols = Symbols::ANY;
    }
    if sink.went_back {
        Err("the analyzer gave a token a lower position than the one before it")
    } else if sink.allowance.is_none() {
        Err("it has millions of tokens and over two for each byte, or over a billion; split it")
    } else {
        Ok(sink.length)
    }
}

struct FieldSink<'a> {
    buffer: &'a mut TokenBuffer,
    counts: &'a mut Vec<u32>,
    /// How many more tokens the buffer may set aside; none once the text has had too many.
    allowance: Option<usize>,
    /// The open one, which the buffer does not have yet.
    stretch: Stretch,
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
    /// Notes tokens at `count` positions from this one, and returns the first one's offset.
    #[inline(always)]
    fn occupy(&mut self, position: u32, count: usize) -> u32 {
        let (start, end) = (u64::from(position), u64::from(position) + count as u64);
        let offset = position.wrapping_sub(self.stretch.position);
        if self.buffer.overflows() | (u64::from(offset) + count as u64 > MAX_OFFSETS) {
            self.start_stretch(position);
        }
        self.went_back |= position < std::mem::replace(&mut self.last_start, position);
        self.length = self
            .length
            .wrapping_add(end.saturating_sub(start.max(self.next_position)) as u32);
        self.next_position = self.next_position.max(end);
        position - self.stretch.position
    }

    fn close_stretch(&mut self) {
        if self.next_position > MAX_POSITIONS {
            self.allowance = None;
        }
        let offsets = self
            .next_position
            .saturating_sub(self.stretch.position.into());
        self.buffer.stretches.push(Stretch {
            offsets: offsets as u32,
            ..self.stretch
        });
    }

    #[cold]
    fn start_stretch(&mut self, position: u32) {
        self.close_stretch();
        if self.allowance.is_none() {
            self.buffer.drop_document();
        }
        if self.buffer.overflows() {
            let set_aside = self.buffer.set_aside(self.counts);
            self.allowance = self.allowance.and_then(|left| left.checked_sub(set_aside));
        }
        self.stretch.first_token = self.buffer.tokens.len();
        self.stretch.position = position;
    }

    #[inline(always)]
    fn push_run<C: Copy + Into<u32>>(&mut self, firsts: &[C], seconds: &[C], position: u32) {
        let offset = self.occupy(position, firsts.len());
        let pairs = firsts.iter().zip(seconds).enumerate();
        self.buffer
            .tokens
            .extend(pairs.map(|(at, (&first, &second))| {
                Token::new(first.into() % FIRST_WORD, second.into(), offset + at as u32)
            }));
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
        let offset = self.occupy(position, 1);
        let (key, second) = self.key(term);
        self.buffer.tokens.push(Token::new(key, second, offset));
    }

    fn words(&mut self, text: &str, spans: &[Range<usize>], mut position: u32) {
        for spans in spans.chunks(64) {
            let offset = self.occupy(position, spans.len());
            let (mut tokens, mut others) = ([Token::default(); 64], 0_u64);
            for (at, span) in spans.iter().enumerate() {
                let (first, second, is_gram) = common_gram(text.as_bytes(), span);
                tokens[at] = Token::new(first, second, offset + at as u32);
                others |= u64::from(!is_gram) << at;
            }
            for at in set_bits(others) {
                let (key, second) = self.key(&text[spans[at as usize].clone()]);
                tokens[at as usize] = Token::new(key, second, offset + at);
            }
            self.buffer.tokens.extend(&tokens[..spans.len()]);
            position = position.saturating_add(spans.len() as u32);
        }
    }

    /// One token stands for both a character and the pair that it starts.
    fn characters_and_pairs(&mut self, firsts: &[u32], seconds: &[u32], position: u32) {
        self.push_run(firsts, seconds, position);
    }

    fn pairs(&mut self, mut run: &[char], mut position: u32) {
        /// The buffer makes room only between steps.
        const STEP: usize = 1 << 12;
        while let [_, seconds @ ..] = run
            && !seconds.is_empty()
        {
            let len = seconds.len().min(STEP);
            self.push_run(&run[..len], seconds, position);
            (run, position) = (&run[len..], position.saturating_add(len as u32));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One term at each position that the text lists.
    struct Listed;

    impl Analyzer for Listed {
        fn name(&self) -> &str {
            "listed"
        }

        fn analyze(&self, text: &str, emit: &mut dyn FnMut(zici_analyzers::Token<'_>)) {
            for position in text.split(' ').map(|number| number.parse().unwrap()) {
                emit(zici_analyzers::Token {
                    term: "a",
                    start: 0,
                    end: 1,
                    position,
                });
            }
        }
    }

    #[test]
    fn positions_are_kept_however_far_apart() {
        let positions = [
            3,
            MAX_OFFSETS - 1,
            MAX_OFFSETS,
            500_000_001,
            MAX_POSITIONS - 1,
        ];
        let text = positions.map(|it| it.to_string()).join(" ");
        let (mut buffer, mut counts) = (TokenBuffer::default(), Vec::new());
        let length = add_text(
            (&mut buffer, &mut counts),
            (5, Field::Text),
            &text,
            &Listed,
            None,
        );
        assert_eq!(length, Ok(5));
        let piece = buffer.sort(&mut counts).remove(0);
        let read = piece.packing.read(piece.packed(piece.run(0)), 0);
        assert!(read.eq(positions.map(|position| (ALONE, 11 << 32 | position))));
    }
}
