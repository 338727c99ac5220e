//! jieba's cuts that do without its hidden Markov model.

use std::ops::Range;

use super::{Block, characters, runs};
use crate::jieba::batch::is_block_character;
use crate::jieba::lexicon::Lexicon;

pub(super) fn by_dictionary(lexicon: &Lexicon, text: &str, mut emit: impl FnMut(Range<usize>)) {
    let mut block = Block::default();
    for (run, is_block) in runs(text, is_block_character) {
        if is_block {
            block.read(text, run);
            lexicon.best_route(&block.codes, &mut block.route);
            block.follow_route(
                |at| block.is_alphanumeric(at),
                |word, _| emit(block.bytes(word)),
            );
        } else {
            characters(text, run).for_each(&mut emit);
        }
    }
}

pub(super) fn every_word(lexicon: &Lexicon, text: &str, mut emit: impl FnMut(Range<usize>)) {
    let (mut block, mut ends) = (Block::default(), Vec::new());
    for (run, is_block) in runs(text, is_block_character) {
        if is_block {
            block.read(text, run);
            every_word_of_block(lexicon, &block, &mut ends, &mut emit);
            continue;
        }
        // What lies between spaces is one piece, even if it is empty. Python counts four control
        // characters as spaces.
        let is_space = |c: char| c.is_whitespace() || ('\x1C'..='\x1F').contains(&c);
        let mut from = run.start;
        for space in characters(text, run.clone()).filter(|c| text[c.clone()].starts_with(is_space))
        {
            emit(from..space.start);
            from = space.end;
            emit(space);
        }
        emit(from..run.end);
    }
}

fn every_word_of_block(
    lexicon: &Lexicon,
    block: &Block,
    ends: &mut Vec<usize>,
    emit: &mut impl FnMut(Range<usize>),
) {
    let (mut covered, mut latin) = (0, Vec::new());
    for at in 0..block.codes.len() {
        if !block.is_alphanumeric(at) {
            latin.drain(..).for_each(&mut *emit);
        }
        ends.clear();
        ends.extend(lexicon.lengths_at(&block.codes[at..]).map(|len| at + len));
        ends.sort_unstable();
        if ends.len() > 1 || at < covered {
            for &end in ends.iter().filter(|&&end| end > at + 1) {
                emit(block.bytes(at..end));
                covered = end;
            }
            continue;
        }
        covered = ends.first().copied().unwrap_or(at + 1);
        let word = block.bytes(at..covered);
        match latin.last_mut() {
            _ if !block.is_alphanumeric(at) => emit(word),
            Some(Range { end, .. }) if *end == word.start => *end = word.end,
            _ => latin.push(word),
        }
    }
    latin.into_iter().for_each(emit);
}
