//! Sealed chunks to posting lists, on all threads.

use super::Chunk;
use super::sorted::{AHEAD, SortedTokens};
use super::token::FIRST_WORD;
use super::vocabulary::{PREFIX_BYTES, prefix};
use crate::codec::prefetch;
use crate::error::Result;
use crate::postings::{Occurrence, Postings};
use crate::segment::{Part, SegmentWriter, TermWriter};
use crate::term::{ALONE, Term, TermLayout};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Tokens in one task: about half a megabyte to write.
const TASK_TOKENS: usize = 1 << 18;
/// Word runs in one task.
const TASK_RUNS: usize = 1 << 14;
/// So few tokens may all be worked on at once.
const FEW_TOKENS: usize = 1 << 22;

/// The tokens of one piece that share a key.
#[derive(Clone, Copy)]
struct Run {
    /// The first character, or a word's [`order_of`].
    order: u128,
    key: u32,
    piece: u32,
    start: u32,
    end: u32,
}

impl Run {
    fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    /// The length of its word, if its order holds all of that. Longer words may share an order.
    #[inline(always)]
    fn short_word_len(&self) -> Option<usize> {
        Some(usize::from(self.order as u8)).filter(|&len| len < PREFIX_BYTES)
    }
}

/// Sorts as the words do: all but the last byte of their prefix, and then their length.
fn order_of(word: &[u8]) -> u128 {
    prefix(word) & !0xff | word.len().min(PREFIX_BYTES) as u128
}

/// What a chunk holds, and what inverting and writing it will add.
pub(super) fn memory(chunk: &Chunk, threads: usize) -> usize {
    let pieces = chunk.parts.iter().flatten();
    let tokens: usize = pieces.map(|piece| token_memory(piece, threads)).sum();
    tokens + 3 * chunk.table.memory()
}

fn token_memory(piece: &SortedTokens, threads: usize) -> usize {
    // Each thread's scratch space grows to the largest group of tokens that it meets.
    let mut sizes: Vec<usize> = (0..piece.runs.len())
        .map(|run| piece.run(run).len())
        .collect();
    if threads < sizes.len() {
        sizes.select_nth_unstable_by_key(threads, |&size| Reverse(size));
    }
    let each = size_of::<Occurrence>() + Postings::BYTES_PER_OCCURRENCE;
    let scratch = sizes.iter().take(threads).sum::<usize>() * each;
    piece.memory() + piece.runs.len() * size_of::<Run>() + scratch
}

pub(super) struct Inversion<'a> {
    pub part: Part,
    /// That part of each chunk, and the chunk's first document.
    pub pieces: Vec<(&'a SortedTokens, u32)>,
    pub documents: u32,
    pub layout: TermLayout,
}

#[derive(Default)]
struct Scratch {
    occurrences: Vec<Occurrence>,
    /// By second character; all zero between groups.
    counts: Vec<u32>,
    distinct: Vec<u32>,
    postings: Postings,
}

impl Inversion<'_> {
    pub fn write(&self, file: &SegmentWriter) -> Result<()> {
        let (grams, words) = rayon::join(
            || self.sorted_runs(|key| key < FIRST_WORD),
            || self.sorted_runs(|key| key >= FIRST_WORD),
        );
        // Words go first: their tasks are the slow ones, and threads should finish together.
        let tasks: Vec<&[Run]> = tasks(&words).chain(tasks(&grams)).collect();
        let next = AtomicUsize::new(0);
        (0..rayon::current_num_threads().min(most_at_once(&tasks)))
            .into_par_iter()
            .try_for_each(|_| {
                let mut scratch = Scratch {
                    counts: vec![0; FIRST_WORD as usize],
                    ..Scratch::default()
                };
                let mut terms = TermWriter::new(self.documents, self.layout);
                loop {
                    let ordinal = next.fetch_add(1, Relaxed);
                    let Some(runs) = tasks.get(ordinal) else {
                        return Ok(());
                    };
                    invert(self, runs, &mut scratch, &mut terms);
                    file.write_terms(self.part, ordinal, &mut terms)?;
                }
            })
    }

    fn sorted_runs(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<Run> {
        let pieces = self.pieces.iter().map(|&(piece, _)| piece);
        let count = |piece: &SortedTokens| piece.runs.iter().filter(|run| is_wanted(run.0)).count();
        let mut runs = Vec::with_capacity(pieces.clone().map(count).sum());
        for (number, piece) in (0..).zip(pieces) {
            for (index, &(key, end)) in piece
                .runs
                .iter()
                .enumerate()
                .filter(|(_, run)| is_wanted(run.0))
            {
                let order = key
                    .checked_sub(FIRST_WORD)
                    .map_or(key.into(), |word| order_of(piece.words.get(word)));
                runs.push(Run {
                    order,
                    key,
                    piece: number,
                    start: piece.run(index).start,
                    end,
                });
            }
        }
        runs.par_sort_unstable_by_key(|run| run.order);
        runs
    }

    #[inline(always)]
    fn packed(&self, run: &Run) -> &[u8] {
        (self.pieces[run.piece as usize].0).packed(run.start..run.end)
    }

    /// Each token's second character, and its occurrence.
    #[inline(always)]
    fn tokens(&self, run: &Run) -> impl Iterator<Item = (u32, Occurrence)> {
        let (piece, first_doc) = self.pieces[run.piece as usize];
        piece.packing.read(self.packed(run), first_doc)
    }

    #[inline(always)]
    fn word(&self, run: &Run) -> &[u8] {
        (self.pieces[run.piece as usize].0.words).get(run.key - FIRST_WORD)
    }

    /// Writes the words that share an order.
    #[inline(always)]
    fn write_words(&self, runs: &mut [Run], scratch: &mut Scratch, terms: &mut TermWriter) {
        let (order, short_len) = (runs[0].order.to_be_bytes(), runs[0].short_word_len());
        if short_len.is_none() {
            runs.sort_by_key(|run| self.word(run));
        }
        for same_word in runs.chunk_by(|a, b| short_len.is_some() || self.word(a) == self.word(b)) {
            let occurrences = &mut scratch.occurrences;
            let len = same_word.iter().map(Run::len).sum();
            occurrences.resize(occurrences.len().max(len), 0);
            let mut slots = occurrences.iter_mut();
            for run in same_word {
                for ((_, occurrence), slot) in self.tokens(run).zip(&mut slots) {
                    *slot = occurrence;
                }
            }
            (scratch.postings).collect(&occurrences[..len], self.documents);
            let word = short_len.map_or_else(|| self.word(&same_word[0]), |len| &order[..len]);
            terms.push(Term::Word(word), &scratch.postings);
        }
    }

    /// Writes the grams that start with one character.
    #[inline(always)]
    fn write_grams(&self, runs: &[Run], scratch: &mut Scratch, terms: &mut TermWriter) {
        let Scratch {
            occurrences,
            counts,
            distinct,
            postings,
        } = scratch;
        let (first, len) = (runs[0].key, runs.iter().map(Run::len).sum::<usize>());
        let counts = &mut counts[..FIRST_WORD as usize];
        distinct.clear();
        for (at, run) in runs.iter().enumerate() {
            // Each run is in another piece, where the processor cannot guess it.
            if let Some(later) = runs.get(at + 3) {
                prefetch(self.packed(later), 16);
            }
            for (second, _) in self.tokens(run) {
                let count = &mut counts[second as usize];
                if *count == 0 {
                    distinct.push(second);
                }
                *count += 1;
            }
        }

        let is_implied = self.layout.implies(first);
        if is_implied {
            let all = runs.iter().map(
                #[inline(always)]
                |run| self.tokens(run).map(|token| token.1),
            );
            postings.count(all, len.min(self.documents as usize));
            terms.push(Term::Gram(first, ALONE), postings);
        }

        distinct.sort_unstable();
        let mut start = 0;
        for &second in distinct.iter() {
            start += std::mem::replace(&mut counts[second as usize], start);
        }
        let ahead = AHEAD / size_of::<Occurrence>();
        occurrences.resize(occurrences.len().max(len + ahead), 0);
        let sorted = &mut occurrences[..];
        for run in runs {
            for (second, occurrence) in self.tokens(run) {
                let next = &mut counts[second as usize];
                let room = &mut sorted[*next as usize..][..=ahead];
                *next += 1;
                room[0] = occurrence;
                prefetch(bytemuck::bytes_of(&room[ahead]), 1);
            }
        }

        let mut start = 0;
        for &second in distinct.iter() {
            let end = std::mem::take(&mut counts[second as usize]) as usize;
            if !(is_implied && second == ALONE) {
                postings.collect(&sorted[start..end], self.documents);
                terms.push(Term::Gram(first, second), postings);
            }
            start = end;
        }
    }
}

/// How many tasks may run together. A token takes twice its room again while it is worked on, so
/// where a few characters make up the text, they take turns.
fn most_at_once(tasks: &[&[Run]]) -> usize {
    let size = |runs: &&[Run]| runs.iter().map(Run::len).sum();
    let mut sizes: Vec<usize> = tasks.iter().map(size).collect();
    sizes.sort_unstable_by_key(|&size| Reverse(size));
    let room = FEW_TOKENS.max(sizes.iter().sum::<usize>() / 2);
    let fitting = sizes.iter().scan(room, |room, &size| {
        *room = room.checked_sub(size)?;
        Some(())
    });
    fitting.count().max(1).min(tasks.len())
}

/// Cuts sorted runs into tasks, never between two of the same order.
fn tasks(mut runs: &[Run]) -> impl Iterator<Item = &[Run]> {
    std::iter::from_fn(move || {
        let (mut len, mut tokens) = (0, 0);
        for group in runs.chunk_by(|a, b| a.order == b.order) {
            len += group.len();
            tokens += group.iter().map(Run::len).sum::<usize>();
            if tokens >= TASK_TOKENS || len >= TASK_RUNS {
                break;
            }
        }
        runs.split_off(..len).filter(|task| !task.is_empty())
    })
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn invert(inversion: &Inversion, runs: &[Run], scratch: &mut Scratch, terms: &mut TermWriter) {
    let mut group = Vec::new();
    let mut ahead = runs.iter().take_while(|run| run.key >= FIRST_WORD).skip(32);
    for same_order in runs.chunk_by(|a, b| a.order == b.order) {
        group.clear();
        group.extend_from_slice(same_order);
        group.sort_unstable_by_key(|run| run.piece);
        if group[0].key < FIRST_WORD {
            inversion.write_grams(&group, scratch, terms);
        } else {
            for run in ahead.by_ref().take(group.len()) {
                // Each run is in another piece, where the processor cannot guess it.
                prefetch(inversion.packed(run), 1);
            }
            inversion.write_words(&mut group, scratch, terms);
        }
    }
}
