//! `whitespace`: runs of non-whitespace, unchanged.

use crate::Token;

pub(crate) fn tokenize(text: &str, mut emit: impl FnMut(Token<'_>)) {
    for (term, position) in text.split_whitespace().zip(0..) {
        let start = term.as_ptr().addr() - text.as_ptr().addr();
        emit(Token {
            term,
            start,
            end: start + term.len(),
            position,
        });
    }
}
