//! Lays tokens out under their characters, in as many rows as their overlaps need.

use std::ops::Range;

use super::visible;
use crate::compare::Alignment;

/// A stretch of the text that is shown on one line. A token is shown in the block where it starts.
pub(super) struct Block<'a> {
    pub characters: Vec<String>,
    pub analyzers: Vec<(&'a str, Vec<TokenRow>)>,
}

/// Tokens that do not overlap, in order: the columns that each spans, and its term.
pub(super) type TokenRow = Vec<(Range<usize>, String)>;

pub(super) fn blocks(alignment: &Alignment, characters_per_block: usize) -> Vec<Block<'_>> {
    let characters: Vec<(usize, char)> = alignment.text.char_indices().collect();
    let mut blocks = Vec::new();
    let mut rest = &characters[..];
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at(block_length(alignment, rest, characters_per_block));
        let (last, last_character) = chunk[chunk.len() - 1];
        let bytes = chunk[0].0..last + last_character.len_utf8();
        let column = |offset: usize| chunk.partition_point(|&(at, _)| at < offset);
        let analyzers = alignment.analyzers.iter().map(|analyzer| {
            let mut rows: Vec<TokenRow> = vec![Vec::new()];
            let mut tokens: Vec<_> = analyzer
                .tokens
                .iter()
                .filter(|token| bytes.contains(&token.start))
                .collect();
            // Single characters get a row to themselves if they go first.
            tokens.sort_by_key(|token| (token.text.chars().nth(1).is_some(), token.start));
            for token in tokens {
                let start = column(token.start).min(chunk.len() - 1);
                let columns = start..column(token.end).max(start + 1);
                let is_free = |row: &TokenRow| {
                    row.iter()
                        .all(|(taken, _)| taken.end <= columns.start || columns.end <= taken.start)
                };
                let free = rows.iter().position(is_free);
                let mut term = visible(&token.text);
                if token.end > bytes.end {
                    // It runs on into the next block: show little more than this block holds of it.
                    term = crate::words::shortened(&term, columns.len() + 3);
                }
                match free {
                    Some(row) => rows[row].push((columns, term)),
                    None => rows.push(vec![(columns, term)]),
                }
            }
            rows.iter_mut()
                .for_each(|row| row.sort_by_key(|(columns, _)| columns.start));
            (&*analyzer.name, rows)
        });
        blocks.push(Block {
            characters: chunk
                .iter()
                .map(|(_, c)| visible(c.encode_utf8(&mut [0; 4])))
                .collect(),
            analyzers: analyzers.collect(),
        });
    }
    blocks
}

/// Between half of `most` and all of it: wherever the fewest tokens are cut in two.
fn block_length(alignment: &Alignment, characters: &[(usize, char)], most: usize) -> usize {
    if characters.len() <= most {
        return characters.len();
    }
    let tokens_cut = |&length: &usize| {
        let at = characters[length].0;
        let tokens = alignment
            .analyzers
            .iter()
            .flat_map(|analyzer| &analyzer.tokens);
        tokens
            .filter(|token| token.start < at && at < token.end)
            .count()
    };
    (most / 2..=most)
        .rev()
        .min_by_key(tokens_cut)
        .unwrap_or(most)
}
