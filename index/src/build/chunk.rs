//! A few hundred thousand tokens, gathered by one thread and sorted on their first character.

use super::slab::Slab;
use super::vocabulary::{Vocabulary, Words};
use crate::Document;
use crate::codec::prefetch;
use crate::postings::Occurrence;
use crate::segment::{Compressor, DocumentTable, Row, StoreBlock, StoreWriter, StoredFields};
use crate::term::{ALONE, GRAM_CHARACTERS, Term};
use zici_analyzers::{Analyzer, TermSink};

/// A token's key is its first character, or this plus its word's number.
pub(super) const FIRST_WORD: u32 = GRAM_CHARACTERS.end;

/// A token is `second character << 46 | document << 31 | is_text << 30 | position`.
const POSITION_BITS: u32 = 30;
const SECOND_SHIFT: u32 = 46;
const MAX_DOCUMENTS: u32 = 1 << (SECOND_SHIFT - POSITION_BITS - 1);

/// Enough to fill two huge pages, and few enough to be sorted in the cache.
const FULL_TOKENS: usize = 1 << 19;

#[inline(always)]
pub(super) fn second_character(token: u64) -> u32 {
    (token >> SECOND_SHIFT) as u32
}

/// The token as a segment numbers it, if its chunk starts at `first_doc`.
#[inline(always)]
pub(super) fn occurrence(token: u64, first_doc: u32) -> Occurrence {
    let field = (token & ((1 << SECOND_SHIFT) - 1)) >> POSITION_BITS;
    (field + 2 * u64::from(first_doc)) << 32 | token & ((1 << POSITION_BITS) - 1)
}

/// One step of a counting sort: puts the value at its key's next place.
#[inline(always)]
pub(super) fn scatter(value: u64, next: &mut u32, sorted: &mut [u64]) {
    let place = *next as usize;
    *next += 1;
    sorted[place] = value;
    // Stores finish in order, so each one that misses the cache holds up all the others.
    let ahead = &sorted[(sorted.len() - 1).min(place + 8)];
    prefetch(bytemuck::bytes_of(ahead), 1);
}

/// A thread's scratch space, shared by its builders.
#[derive(Default)]
pub(crate) struct Workspace {
    /// By key; all zero between uses.
    counts: Vec<u32>,
    compressor: Compressor,
}

#[derive(Default)]
pub(crate) struct ChunkBuilder {
    keys: Vec<u32>,
    tokens: Vec<u64>,
    vocabulary: Vocabulary,
    table: DocumentTable,
    sequence: Vec<u64>,
    pub(super) store: StoreWriter,
}

pub(crate) struct Chunk {
    pub(super) tokens: Slab,
    /// Each key that occurs, and where its tokens end.
    pub(super) runs: Vec<(u32, u32)>,
    pub(super) words: Words,
    pub(super) table: DocumentTable,
    /// Each document's place in the input.
    pub(super) sequence: Vec<u64>,
    pub(super) store: Vec<StoreBlock>,
}

impl ChunkBuilder {
    pub fn is_empty(&self) -> bool {
        self.sequence.is_empty()
    }

    pub fn memory(&self) -> usize {
        12 * self.keys.len()
            + 4 * self.vocabulary.words.memory()
            + self.table.memory()
            + self.store.memory()
    }

    pub fn is_full(&self) -> bool {
        self.keys.len() >= FULL_TOKENS || self.table.len() == MAX_DOCUMENTS
    }

    /// Adds the document or, on an error, nothing.
    pub fn add(
        &mut self,
        document: &Document<'_>,
        (sequence, hash): (u64, u64),
        analyzer: &dyn Analyzer,
        store: Option<&mut Workspace>,
    ) -> Result<(), &'static str> {
        let before = self.keys.len();
        let add_parts = || {
            let lengths = (
                self.add_field(0, &document.title, analyzer)?,
                self.add_field(1, &document.text, analyzer)?,
            );
            if let Some(workspace) = store {
                let fields = StoredFields {
                    title: &document.title,
                    url: &document.url,
                    text: &document.text,
                };
                self.store
                    .push(fields, &mut workspace.compressor)
                    .map_err(|_| "its text could not be compressed")?;
            }
            Ok(lengths)
        };
        let (title_tokens, text_tokens) = add_parts().inspect_err(|_| {
            self.keys.truncate(before);
            self.tokens.truncate(before);
        })?;
        let (id, source) = (document.id.as_bytes(), document.source.as_bytes());
        self.table.push(Row {
            id,
            source,
            hash,
            text_tokens,
            title_tokens,
        });
        self.sequence.push(sequence);
        Ok(())
    }

    fn add_field(
        &mut self,
        is_text: u64,
        text: &str,
        analyzer: &dyn Analyzer,
    ) -> Result<u32, &'static str> {
        if text.is_empty() {
            return Ok(0);
        }
        let field = (u64::from(self.table.len()) << 1 | is_text) << POSITION_BITS;
        let mut sink = FieldSink {
            builder: self,
            field,
            length: 0,
            next_position: 0,
            went_back: false,
        };
        analyzer.terms(text, &mut sink);
        if sink.went_back {
            Err("the analyzer gave a token a lower position than the one before it")
        } else if sink.next_position > 1 << POSITION_BITS
            || sink.builder.keys.len() > 1 << POSITION_BITS
        {
            Err("it has more than a billion tokens; split it")
        } else {
            Ok(sink.length)
        }
    }

    /// Sorts and hands over everything but the stored text, whose last block it closes.
    pub(super) fn seal(&mut self, workspace: &mut Workspace) -> std::io::Result<Chunk> {
        self.store.close_block(&mut workspace.compressor)?;
        let words = self.vocabulary.take();
        let counts = &mut workspace.counts;
        counts.resize(counts.len().max(FIRST_WORD as usize + words.len()), 0);
        let mut runs = Vec::new();
        for &key in &self.keys {
            let count = &mut counts[key as usize];
            if *count == 0 {
                runs.push((key, 0));
            }
            *count += 1;
        }
        let mut end = 0;
        for (key, run_end) in &mut runs {
            end += std::mem::replace(&mut counts[*key as usize], end);
            *run_end = end;
        }
        let mut slab = Slab::zeroed(self.tokens.len());
        let (sorted, counts) = (&mut slab[..], &mut counts[..]);
        for (&key, &token) in self.keys.iter().zip(&self.tokens) {
            scatter(token, &mut counts[key as usize], sorted);
        }
        runs.iter().for_each(|&(key, _)| counts[key as usize] = 0);
        runs.shrink_to_fit();
        self.keys.clear();
        self.tokens.clear();
        // Give back what a huge document took.
        self.keys.shrink_to(2 * FULL_TOKENS);
        self.tokens.shrink_to(2 * FULL_TOKENS);
        let (table, sequence) = (
            std::mem::take(&mut self.table),
            std::mem::take(&mut self.sequence),
        );
        Ok(Chunk {
            tokens: slab,
            runs,
            words,
            table,
            sequence,
            store: Vec::new(),
        })
    }
}

impl Chunk {
    pub(super) fn run(&self, index: usize) -> std::ops::Range<usize> {
        index
            .checked_sub(1)
            .map_or(0, |before| self.runs[before].1 as usize)..self.runs[index].1 as usize
    }
}

struct FieldSink<'a> {
    builder: &'a mut ChunkBuilder,
    field: u64,
    /// Positions that hold a token.
    length: u32,
    next_position: u64,
    went_back: bool,
}

impl FieldSink<'_> {
    /// Notes tokens at `count` positions from this one, and returns the first of them as a token.
    #[inline(always)]
    fn occupy(&mut self, position: u32, count: usize) -> u64 {
        let (start, end) = (u64::from(position), u64::from(position) + count as u64);
        self.went_back |= start + 1 < self.next_position;
        self.length = self
            .length
            .wrapping_add(end.saturating_sub(start.max(self.next_position)) as u32);
        self.next_position = self.next_position.max(end);
        self.field | start
    }

    #[inline(always)]
    fn push_run(&mut self, firsts: &[char], seconds: &[char], token: u64) {
        let code = |character: char| u32::from(character) % FIRST_WORD;
        self.builder
            .keys
            .extend(firsts.iter().map(|&first| code(first)));
        let tokens = seconds
            .iter()
            .enumerate()
            .map(|(at, &second)| u64::from(second) << SECOND_SHIFT | (token + at as u64));
        self.builder.tokens.extend(tokens);
    }
}

impl TermSink for FieldSink<'_> {
    fn term(&mut self, term: &str, position: u32) {
        let token = self.occupy(position, 1);
        let (key, second) = match Term::new(term) {
            Term::Gram(first, second) => (first, second),
            Term::Word(word) => (FIRST_WORD + self.builder.vocabulary.number(word), ALONE),
        };
        self.builder.keys.push(key);
        self.builder
            .tokens
            .push(u64::from(second) << SECOND_SHIFT | token);
    }

    /// One token stands for both a character and the pair that it starts.
    fn characters_and_pairs(&mut self, run: &[char], position: u32) {
        let Some((_, seconds)) = run.split_first() else {
            return;
        };
        let token = self.occupy(position, run.len());
        self.push_run(run, seconds, token);
        self.builder.tokens.push(token + seconds.len() as u64);
    }

    fn pairs(&mut self, run: &[char], position: u32) {
        let Some((_, seconds)) = run.split_first() else {
            return;
        };
        let token = self.occupy(position, seconds.len());
        self.push_run(&run[..seconds.len()], seconds, token);
    }
}
