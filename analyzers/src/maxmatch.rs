//! `maxmatch`: at each place the longest listed word, or else one character.

use crate::Token;
use crate::word_trie::WordTrie;

pub(crate) fn tokenize(words: &WordTrie<()>, text: &str, mut emit: impl FnMut(Token<'_>)) {
    let (mut start, mut position) = (0, 0);
    while let Some(c) = text[start..].chars().next() {
        let end = words
            .ends(text, start)
            .last()
            .unwrap_or(start + c.len_utf8());
        if !c.is_whitespace() {
            emit(Token {
                term: &text[start..end],
                start,
                end,
                position,
            });
            position += 1;
        }
        start = end;
    }
}
