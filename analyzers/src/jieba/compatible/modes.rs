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
    let (mut block, mut lengths) = (Block::default(), Vec::new());
    for (run, is_block) in runs(text, is_block_character) {
        if is_block {
            block.read(text, run);
            lexicon.best_route(&block.codes, &mut block.route);
            every_word_of_block(lexicon, &block, &mut lengths, &mut emit);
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
    lengths: &mut Vec<usize>,
    emit: &mut impl FnMut(Range<usize>),
) {
    let (mut covered, mut latin) = (0, Vec::new());
    for at in 0..block.codes.len() {
        if !latin.is_empty() && !block.is_alphanumeric(at) {
            latin.drain(..).for_each(&mut *emit);
        }
        lexicon.lengths_at(&block.route, &block.codes, at, lengths);
        if lengths.len() > 1 || at < covered {
            for &len in lengths.iter().filter(|&&len| len > 1) {
                covered = at + len;
                emit(block.bytes(at..covered));
            }
            continue;
        }
        covered = at + lengths.first().unwrap_or(&1);
        let word = block.bytes(at..covered);
        match latin.last_mut() {
            _ if !block.is_alphanumeric(at) => emit(word),
            Some(Range { end, .. }) if *end == word.start => *end = word.end,
            _ => latin.push(word),
        }
    }
    latin.into_iter().for_each(emit);
}
