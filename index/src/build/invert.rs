//! Sealed chunks to posting lists, on all threads.

use super::Chunk;
use super::tokens::{FIRST_WORD, SortedTokens, occurrence, scatter, second_character};
use super::vocabulary::prefix;
use crate::codec::prefetch;
use crate::error::Result;
use crate::postings::{Occurrence, Positions, Postings};
use crate::segment::{Part, SegmentWriter, TermWriter};
use crate::term::{ALONE, Term, TermLayout};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Tokens in one task: about half a megabyte to write.
const TASK_TOKENS: usize = 1 << 18;
/// Word runs in one task.
const TASK_RUNS: usize = 1 << 14;

/// The tokens of one chunk that share a key.
#[derive(Clone, Copy)]
struct Run {
    /// The first character, or a word's [`order_of`].
    order: u64,
    key: u32,
    chunk: u32,
    start: u32,
    end: u32,
}

/// Words this long may differ and yet have one order.
const LONG_WORD: u8 = 8;

/// Sorts as the words do: their first seven bytes, and then their length.
fn order_of(word: &[u8]) -> u64 {
    prefix(word) & !0xff | word.len().min(LONG_WORD.into()) as u64
}

/// What a chunk holds, and what inverting and writing it will add.
pub(super) fn memory(chunk: &Chunk, threads: usize) -> usize {
    let parts = chunk.parts.iter().map(|part| token_memory(part, threads));
    parts.sum::<usize>() + 3 * chunk.table.memory()
}

fn token_memory(chunk: &SortedTokens, threads: usize) -> usize {
    // Each thread's scratch space grows to the largest group of tokens that it meets.
    let mut sizes: Vec<usize> = (0..chunk.runs.len())
        .map(|run| chunk.run(run).len())
        .collect();
    if threads < sizes.len() {
        sizes.select_nth_unstable_by_key(threads, |&size| std::cmp::Reverse(size));
    }
    let scratch = sizes.iter().take(threads).sum::<usize>() * (24 + Postings::BYTES_PER_OCCURRENCE);
    let runs = chunk.runs.len() * (8 + size_of::<Run>());
    size_of_val(&chunk.tokens[..]) + runs + 2 * chunk.words.memory() + scratch
}

pub(super) struct Inversion<'a> {
    pub part: Part,
    /// That part of each chunk.
    pub chunks: Vec<&'a SortedTokens>,
    pub first_docs: &'a [u32],
    pub documents: u32,
    pub layout: TermLayout,
}

#[derive(Default)]
struct Scratch {
    occurrences: Vec<Occurrence>,
    seconds: Vec<u32>,
    sorted: Vec<Occurrence>,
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
        (0..rayon::current_num_threads().min(tasks.len()))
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
        let count =
            |chunk: &&SortedTokens| chunk.runs.iter().filter(|run| is_wanted(run.0)).count();
        let mut runs = Vec::with_capacity(self.chunks.iter().map(count).sum());
        for (number, chunk) in (0..).zip(&self.chunks) {
            for (index, &(key, end)) in chunk
                .runs
                .iter()
                .enumerate()
                .filter(|(_, run)| is_wanted(run.0))
            {
                let order = key
                    .checked_sub(FIRST_WORD)
                    .map_or(key.into(), |word| order_of(chunk.words.get(word)));
                runs.push(Run {
                    order,
                    key,
                    chunk: number,
                    start: chunk.run(index).start as u32,
                    end,
                });
            }
        }
        runs.par_sort_unstable_by_key(|run| run.order);
        runs
    }

    #[inline(always)]
    fn tokens(&self, run: &Run) -> &[u64] {
        &self.chunks[run.chunk as usize].tokens[run.start as usize..run.end as usize]
    }

    #[inline(always)]
    fn gather(&self, run: &Run, occurrences: &mut Vec<Occurrence>) {
        let first_doc = self.first_docs[run.chunk as usize];
        occurrences.extend(
            self.tokens(run)
                .iter()
                .map(|&token| occurrence(token, first_doc)),
        );
    }

    /// Writes the words that share an order.
    #[inline(always)]
    fn write_words(&self, runs: &mut [Run], scratch: &mut Scratch, terms: &mut TermWriter) {
        let word = |run: &Run| {
            self.chunks[run.chunk as usize]
                .words
                .get(run.key - FIRST_WORD)
        };
        let mut write = |same_word: &[Run]| {
            scratch.occurrences.clear();
            for run in same_word {
                self.gather(run, &mut scratch.occurrences);
            }
            scratch
                .postings
                .collect(&scratch.occurrences, Positions::Kept);
            terms.push(Term::Word(word(&same_word[0])), &scratch.postings);
        };
        if (runs[0].order as u8) < LONG_WORD || runs.iter().all(|run| word(run) == word(&runs[0])) {
            return write(runs);
        }
        runs.sort_by_key(word);
        runs.chunk_by(|a, b| word(a) == word(b)).for_each(write);
    }

    /// Each run is in another chunk, where the processor cannot guess it.
    #[inline(always)]
    fn prefetch_word(&self, run: &Run) {
        prefetch(bytemuck::cast_slice(self.tokens(run)), 1);
        let word = self.chunks[run.chunk as usize]
            .words
            .get(run.key - FIRST_WORD);
        prefetch(word, 1);
    }

    /// Writes the grams that start with one character.
    #[inline(always)]
    fn write_grams(&self, runs: &[Run], scratch: &mut Scratch, terms: &mut TermWriter) {
        let Scratch {
            occurrences,
            seconds,
            sorted,
            counts,
            distinct,
            postings,
        } = scratch;
        let first = runs[0].key;
        occurrences.clear();
        seconds.clear();
        for (at, run) in runs.iter().enumerate() {
            // Each run is in another chunk, where the processor cannot guess it.
            if let Some(later) = runs.get(at + 2) {
                prefetch(bytemuck::cast_slice(self.tokens(later)), 16);
            }
            self.gather(run, occurrences);
            seconds.extend(
                self.tokens(run)
                    .iter()
                    .map(|&token| second_character(token)),
            );
        }
        let is_implied = self.layout.implies(first);
        if is_implied {
            postings.collect(occurrences, Positions::Dropped);
            terms.push(Term::Gram(first, ALONE), postings);
        }

        let counts = &mut counts[..FIRST_WORD as usize];
        distinct.resize(seconds.len().min(counts.len()) + 1, 0);
        let (distinct, mut found) = (&mut distinct[..], 0);
        for &second in seconds.iter() {
            let count = &mut counts[(second % FIRST_WORD) as usize];
            *count += 1;
            distinct[found] = second;
            found += usize::from(*count == 1);
        }
        let distinct = &mut distinct[..found];
        distinct.sort_unstable();
        let mut start = 0;
        for &second in distinct.iter() {
            start += std::mem::replace(&mut counts[second as usize], start);
        }
        sorted.resize(sorted.len().max(occurrences.len()), 0);
        let sorted = &mut sorted[..];
        for (&second, &occurrence) in seconds.iter().zip(occurrences.iter()) {
            let next = &mut counts[(second % FIRST_WORD) as usize];
            scatter(occurrence, next, sorted);
        }

        let mut start = 0;
        for &second in distinct.iter() {
            let end = std::mem::take(&mut counts[second as usize]) as usize;
            if !(is_implied && second == ALONE) {
                postings.collect(&sorted[start..end], Positions::Kept);
                terms.push(Term::Gram(first, second), postings);
            }
            start = end;
        }
    }
}

/// Cuts sorted runs into tasks, never between two of the same order.
fn tasks(mut runs: &[Run]) -> impl Iterator<Item = &[Run]> {
    std::iter::from_fn(move || {
        let (mut len, mut tokens) = (0, 0);
        for group in runs.chunk_by(|a, b| a.order == b.order) {
            len += group.len();
            tokens += group
                .iter()
                .map(|run| (run.end - run.start) as usize)
                .sum::<usize>();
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
        group.sort_unstable_by_key(|run| run.chunk);
        if group[0].key < FIRST_WORD {
            inversion.write_grams(&group, scratch, terms);
        } else {
            for run in ahead.by_ref().take(group.len()) {
                inversion.prefetch_word(run);
            }
            inversion.write_words(&mut group, scratch, terms);
        }
    }
}
