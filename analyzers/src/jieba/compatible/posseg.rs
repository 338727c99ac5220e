//! jieba's `posseg`, which has a cut of its own: `%` and `-` end a block, and new words are found
//! by the model that tags them.

use std::ops::Range;

use super::{Block, JiebaMode, JiebaTokenizer, characters, runs};
use crate::jieba::batch::is_block_character;
use crate::jieba::layout::HAN;
use crate::jieba::tagging;

impl JiebaTokenizer {
    /// Emits pieces that add up to `text`, with their tags. There is no full mode here:
    /// it is taken as [`JiebaMode::DictionaryOnly`].
    pub fn tag<'a>(
        &'a self,
        text: &str,
        mode: JiebaMode,
        mut emit: impl FnMut(Range<usize>, &'a str),
    ) {
        let (mut block, guesses) = (Block::default(), mode == JiebaMode::Precise);
        for (run, is_block) in runs(text, |c| is_block_character(c) && !matches!(c, '%' | '-')) {
            if !is_block {
                characters(text, run).for_each(|c| emit(c, "x"));
                continue;
            }
            block.read(text, run);
            self.lexicon.best_route(&block.codes, &mut block.route);
            let joins = |at| guesses || block.is_alphanumeric(at);
            block.follow_route(joins, |word, is_run| {
                let bytes = block.bytes(word.clone());
                if is_run && !guesses {
                    emit(bytes, "eng");
                } else if !is_run {
                    emit(bytes.clone(), self.tag_of(&text[bytes]));
                } else if word.len() == 1 || self.lexicon.contains(&block.codes[word.clone()]) {
                    characters(text, bytes).for_each(|c| emit(c.clone(), self.tag_of(&text[c])));
                } else {
                    guess(&block.codes[word.clone()], |part, tag| {
                        emit(
                            block.bytes(word.start + part.start..word.start + part.end),
                            tag,
                        );
                    });
                }
            });
        }
    }
}

/// Cuts and tags characters that the dictionary left single.
fn guess(codes: &[u16], mut emit: impl FnMut(Range<usize>, &'static str)) {
    let ascii = |code: &u16| u8::try_from(*code).unwrap_or(0);
    let is_han = |code: &u16| HAN.contains(code);
    let is_number = |code: &u16| matches!(ascii(code), b'0'..=b'9' | b'.');
    let is_latin = |code: &u16| ascii(code).is_ascii_alphanumeric();
    let mut start = 0;
    while let Some(first) = codes.get(start) {
        let run_end = |belongs: &dyn Fn(&u16) -> bool| {
            start
                + codes[start..]
                    .iter()
                    .take_while(|code| belongs(code))
                    .count()
        };
        let (end, tag) = match first {
            _ if is_han(first) => (run_end(&is_han), None),
            _ if is_number(first) => (run_end(&is_number), Some("m")),
            _ if is_latin(first) => (run_end(&is_latin), Some("eng")),
            _ => (
                run_end(&|code| !(is_han(code) || is_number(code) || is_latin(code))),
                Some("x"),
            ),
        };
        match tag {
            Some(tag) => emit(start..end, tag),
            None => tagging::cut(&codes[start..end], |word, tag| {
                emit(start + word.start..start + word.end, tag)
            }),
        }
        start = end;
    }
}
