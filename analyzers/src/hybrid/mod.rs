//! `hybrid` and `unigram`: CJK characters, their pairs, and the words of other scripts.

mod bulk;
mod emoji;
mod extras;
mod plural;
mod scan;
mod words;

use std::ops::Range;

use crate::fold::Seam;
use crate::word_trie::WordTrie;
use crate::{AnalyzerConfig, Purpose, TermSink, Token};
use extras::Kind;
use scan::{Piece, scan};
pub(crate) use words::is_separator;

pub(crate) struct Hybrid {
    pairs: bool,
    extra_tokens: bool,
    /// Each occurrence of one of these is a token too.
    pub listed: WordTrie<()>,
}

impl Hybrid {
    pub fn new(config: &AnalyzerConfig, listed: WordTrie<()>) -> Self {
        Self {
            pairs: config.guarantees().pairs,
            extra_tokens: config.guarantees().extra_tokens,
            listed,
        }
    }

    #[inline]
    pub fn tokenize(
        &self,
        text: &str,
        seams: &[Seam],
        purpose: Purpose,
        mut emit: impl FnMut(Token<'_>),
    ) {
        let mut emit = |term: &str, Range { start, end }, position, kind: Kind| {
            if kind.suits(purpose) {
                emit(Token {
                    term,
                    start,
                    end,
                    position,
                });
            }
        };
        if self.listed.is_empty() {
            self.spans(text, seams, emit);
        } else {
            self.spans_and_listed_words(text, seams, &mut emit);
        }
    }

    /// The terms of `hybrid` with pairs and no listed words.
    pub fn terms(&self, text: &str, seams: &[Seam], sink: &mut dyn TermSink) {
        bulk::terms(text, self.extra_tokens.then_some(seams), sink);
    }

    #[inline]
    fn spans(
        &self,
        text: &str,
        seams: &[Seam],
        mut emit: impl FnMut(&str, Range<usize>, u32, Kind),
    ) {
        let seams = self.extra_tokens.then_some(seams);
        scan(text, seams, |piece, position| match piece {
            Piece::Word(term, range, kind) => emit(term, range, position, kind),
            Piece::Run(run, mut ordinals) => {
                let after = |at: usize| at + text.as_bytes()[at].leading_ones() as usize;
                let (mut at, mut i) = (run.start, 0);
                while at < run.end {
                    let (end, position) = (after(at), position + i as u32);
                    emit(&text[at..end], at..end, position, Kind::Ordinary);
                    if self.pairs && end < run.end {
                        let end = after(end);
                        emit(&text[at..end], at..end, position, Kind::Ordinary);
                    }
                    if let [ordinal, later @ ..] = ordinals
                        && ordinal.index == i
                    {
                        let term = ordinal.value.to_string();
                        emit(&term, ordinal.range.clone(), position, Kind::Extra);
                        ordinals = later;
                    }
                    (at, i) = (end, i + 1);
                }
            }
        });
    }

    /// A listed word takes the position of the first token that it reaches.
    fn spans_and_listed_words(
        &self,
        text: &str,
        seams: &[Seam],
        emit: &mut impl FnMut(&str, Range<usize>, u32, Kind),
    ) {
        let mut listed = text
            .char_indices()
            .flat_map(|(start, _)| {
                self.listed
                    .whole_word_ends(text, start)
                    .map(move |end| start..end)
            })
            .peekable();
        // The spans with the latest start, which a listed word must not repeat, and their position.
        let (mut latest, mut latest_position) = (Vec::<Range<usize>>::new(), 0);
        let mut next_span = |span: Option<(&str, Range<usize>, Kind)>, position| {
            let before = span.as_ref().map_or(text.len(), |span| span.1.start);
            while let Some(word) = listed.next_if(|word| word.start < before) {
                if !latest.contains(&word) {
                    let overlaps = latest.iter().any(|span| word.start < span.end);
                    let position = if overlaps || span.is_none() {
                        latest_position
                    } else {
                        position
                    };
                    emit(&text[word.clone()], word, position, Kind::Ordinary);
                }
            }
            if let Some((term, span, kind)) = span {
                latest.retain(|earlier| earlier.start == span.start);
                if *term == text[span.clone()] {
                    latest.push(span.clone());
                }
                latest_position = position;
                emit(term, span, position, kind);
            }
        };
        self.spans(text, seams, |term, span, position, kind| {
            next_span(Some((term, span, kind)), position);
        });
        next_span(None, 0);
    }
}
