//! A text's tokens as two flat arrays, counted in the units that the text came in.

use std::ffi::{c_int, c_void};

use zici_analyzers::{Analyzer, Token, plan_phrase};
use zici_plugins::{ranked_tokens, text_of, whole_term};

#[derive(Clone, Copy)]
pub enum Mode {
    Index,
    Query,
    Phrase,
    Term,
}

impl TryFrom<c_int> for Mode {
    type Error = String;

    fn try_from(number: c_int) -> Result<Self, String> {
        match number {
            0 => Ok(Self::Index),
            1 => Ok(Self::Query),
            2 => Ok(Self::Phrase),
            3 => Ok(Self::Term),
            _ => Err(format!(
                "{number} is not a mode; use ZICI_INDEX or another in zici.h"
            )),
        }
    }
}

impl Mode {
    fn analyze(self, analyzer: &dyn Analyzer, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        match self {
            Self::Index => analyzer.analyze(text, emit),
            Self::Query => {
                for (position, token) in (0..).zip(ranked_tokens(analyzer, text)) {
                    emit(Token {
                        term: &token.text,
                        start: token.start,
                        end: token.end,
                        position,
                    });
                }
            }
            Self::Phrase => plan_phrase(analyzer, text, &mut |planned| {
                if !planned.is_implied {
                    emit(planned.token);
                }
            }),
            Self::Term => {
                emit(Token {
                    term: &whole_term(analyzer, text),
                    start: 0,
                    end: text.len(),
                    position: 0,
                });
            }
        }
    }
}

/// `zici_token`: the start and end of the term, those of its source, and its position.
type Entry = [u32; 5];

/// `zici_tokens`, followed by what its pointers point into.
#[repr(C)]
pub struct Tokens {
    tokens: *const Entry,
    count: usize,
    terms: *const c_void,
    terms_length: usize,
    _owner: Box<dyn Send>,
}

impl Tokens {
    pub fn of_utf8(analyzer: &dyn Analyzer, mode: Mode, bytes: &[u8]) -> Result<Self, String> {
        let spell = |term: &str, terms: &mut Vec<u8>| terms.extend_from_slice(term.as_bytes());
        Self::gather(analyzer, mode, &text_of(bytes), spell, |offset| {
            offset as u32
        })
    }

    pub fn of_utf16(analyzer: &dyn Analyzer, mode: Mode, units: &[u16]) -> Result<Self, String> {
        let mut text = String::with_capacity(3 * units.len());
        // How many units come before each byte that starts a character.
        let mut offsets = vec![0; 3 * units.len() + 1];
        let mut count = 0;
        for decoded in char::decode_utf16(units.iter().copied()) {
            let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            text.push(character);
            count += character.len_utf16() as u32;
            offsets[text.len()] = count;
        }
        let spell = |term: &str, terms: &mut Vec<u16>| {
            for character in term.chars() {
                match u16::try_from(character) {
                    Ok(unit) => terms.push(unit),
                    Err(_) => terms.extend_from_slice(character.encode_utf16(&mut [0; 2])),
                }
            }
        };
        Self::gather(analyzer, mode, &text, spell, |offset| offsets[offset])
    }

    fn gather<Unit: Send + 'static>(
        analyzer: &dyn Analyzer,
        mode: Mode,
        text: &str,
        spell: impl Fn(&str, &mut Vec<Unit>),
        units_before: impl Fn(usize) -> u32,
    ) -> Result<Self, String> {
        let mut entries: Vec<Entry> = Vec::with_capacity(text.len() / 3);
        let mut terms = Vec::with_capacity(text.len());
        mode.analyze(analyzer, text, &mut |token| {
            let term_start = terms.len() as u32;
            spell(token.term, &mut terms);
            let (start, end) = (units_before(token.start), units_before(token.end));
            entries.push([term_start, terms.len() as u32, start, end, token.position]);
        });
        if u32::try_from(terms.len()).is_err() {
            return Err("the text has too many tokens; split it".into());
        }
        Ok(Self {
            tokens: entries.as_ptr(),
            count: entries.len(),
            terms: terms.as_ptr().cast(),
            terms_length: terms.len(),
            _owner: Box::new((entries, terms)),
        })
    }
}
