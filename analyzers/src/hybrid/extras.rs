//! By which other tokens is a word found? They stand beside the word, at its position, and the
//! folded text stays as it is, so that literal search keeps its meaning.

use std::ops::Range;

use super::plural;
use super::words::{self, Word};
use crate::Purpose;
use crate::fold::Seam;
use crate::number;

/// Longer words are hashes and encoded data, whose humps mean nothing.
const MAX_CAMEL_CASE_BYTES: usize = 64;

/// The longest number that is taken for a model or a version, as in `Ubuntu 22.04.1`.
const MAX_MODEL_NUMBER_BYTES: usize = 8;

/// How far a token stands for the text that it covers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Every text with these words has it.
    Ordinary,
    Extra,
    /// A part of a camel-case name, or that part's singular.
    CamelCase,
}

impl Kind {
    #[inline]
    pub fn suits(self, purpose: Purpose) -> bool {
        match purpose {
            Purpose::Matching | Purpose::Reading => true,
            Purpose::Query | Purpose::Exclusion => self != Self::CamelCase,
            Purpose::Condition => self == Self::Ordinary,
        }
    }
}

/// Finds the extra tokens of one text's words, which are given in order.
pub(super) struct Extras<'a> {
    pub text: &'a str,
    /// Those not yet passed.
    pub seams: &'a [Seam],
    /// Room for a term that is not a piece of the text.
    pub term: &'a mut String,
}

impl Extras<'_> {
    /// Whether `word` may have any. Most have none, and this is all that they cost.
    #[inline(always)]
    pub fn may_follow(&self, word: &Word) -> bool {
        let (bytes, end) = (self.text.as_bytes(), word.range.end);
        let after = |skip| bytes.get(end + skip).copied().unwrap_or(0);
        word.mixed
            | word.compound
            | (bytes[end - 1] == b's')
            | matches!(after(0), b'+' | b'#')
            | (matches!(after(0), b' ' | b'-')
                & after(1).is_ascii_digit()
                & bytes[end - 1].is_ascii_alphabetic())
            | self.seams.first().is_some_and(|seam| seam.at < end)
    }

    /// Emits them in the order of their starts.
    pub fn of(&mut self, word: &Word, emit: &mut impl FnMut(&str, Range<usize>, Kind)) {
        let (text, Range { start, end }) = (self.text, word.range.clone());
        let passed = self.seams.iter().take_while(|seam| seam.at < end).count();
        let (seams, ahead) = self.seams.split_at(passed);
        self.seams = ahead;
        let seams = &seams[seams.partition_point(|seam| seam.at <= start)..];

        let (whole, rest) = (&text[start..end], &text[end..]);
        if let Some(len) = language_suffix(whole, rest) {
            emit(&text[start..end + len], start..end + len, Kind::Ordinary);
        } else if let Some(number) = model_number(whole, rest) {
            let joined = self.spell([whole, number]);
            emit(joined, start..end + 1 + number.len(), Kind::Extra);
        }
        if !word.mixed && !word.compound && seams.is_empty() {
            return self.singular(start..end, Kind::Extra, emit);
        }
        let mut from = start;
        let signs = seams
            .iter()
            .filter(|seam| !seam.is_hump)
            .map(|seam| seam.at);
        for to in signs.filter(|&at| text.is_char_boundary(at)).chain([end]) {
            words::parts(&text[from..to], |part| {
                self.part(word, from + part.start..from + part.end, seams, emit);
            });
            from = to;
        }
    }

    /// A number, or letters with nothing between them that ASCII has.
    fn part(
        &mut self,
        word: &Word,
        Range { start, end }: Range<usize>,
        seams: &[Seam],
        emit: &mut impl FnMut(&str, Range<usize>, Kind),
    ) {
        let text = self.text;
        let part = text[start..end].trim_end_matches(['.', ',']);
        if number::grouped_len(part) == Some(part.len()) {
            return emit(
                self.spell(part.split(',')),
                start..start + part.len(),
                Kind::Extra,
            );
        }
        let mut start = start;
        for piece in part.split([',', '·']) {
            let range = start..start + piece.len();
            start = range.end + text[range.end..].chars().next().map_or(0, char::len_utf8);
            // The letters of `e.g.` and `don't` are noise, but that of `4800B` is not.
            let is_noise = !word.mixed && matches!(piece.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z']);
            if piece.is_empty() || is_noise {
                continue;
            }
            if range != word.range {
                emit(piece, range.clone(), Kind::Extra);
            }
            self.singular(range.clone(), Kind::Extra, emit);
            if word.range.len() <= MAX_CAMEL_CASE_BYTES {
                self.camel_case_parts(range, seams, emit);
            }
        }
    }

    fn camel_case_parts(
        &mut self,
        name: Range<usize>,
        seams: &[Seam],
        emit: &mut impl FnMut(&str, Range<usize>, Kind),
    ) {
        let humps = seams.iter().filter(|seam| seam.is_hump).map(|seam| seam.at);
        let mut start = name.start;
        for end in (humps.filter(|&at| name.start < at && at < name.end)).chain([name.end]) {
            if (2..name.len()).contains(&(end - start)) {
                emit(&self.text[start..end], start..end, Kind::CamelCase);
                self.singular(start..end, Kind::CamelCase, emit);
            }
            start = end;
        }
    }

    fn singular(
        &mut self,
        word: Range<usize>,
        kind: Kind,
        emit: &mut impl FnMut(&str, Range<usize>, Kind),
    ) {
        match plural::singular(&self.text[word.clone()]) {
            Some((stem, "")) => emit(stem, word, kind),
            Some((stem, ending)) => emit(self.spell([stem, ending]), word, kind),
            None => {}
        }
    }

    fn spell<'p>(&mut self, pieces: impl IntoIterator<Item = &'p str>) -> &str {
        self.term.clear();
        self.term.extend(pieces);
        self.term
    }
}

/// The length of the `++` of `C++` or the `#` of `C#`. After a longer word, `#` closes a hashtag.
fn language_suffix(word: &str, rest: &str) -> Option<usize> {
    match (word.as_bytes(), rest.as_bytes()) {
        ([.., last], [b'+', b'+', ..]) if last.is_ascii_alphabetic() => Some(2),
        ([only], [b'#', ..]) if only.is_ascii_alphabetic() => Some(1),
        _ => None,
    }
}

/// The number of `Mate 60` or `GPT-4`.
fn model_number<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    let rest = rest.strip_prefix([' ', '-'])?;
    if !rest.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let is_in_number = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'.';
    let bytes = rest.bytes().take(MAX_MODEL_NUMBER_BYTES + 1);
    let len = bytes.take_while(is_in_number).count();
    (len <= MAX_MODEL_NUMBER_BYTES && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .then(|| rest[..len].trim_end_matches('.'))
}
