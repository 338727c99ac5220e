//! Encodes a rising run of terms, with their lists and their part of the dictionary.
//!
//! A run refers to its own bytes by relative offsets, so threads can write runs in any order.

use crate::codec::Output;
use crate::codec::packing::Staged;
use crate::postings::{Layouts, Postings};
use crate::term::{Term, TermLayout};

/// Terms in a dictionary block: lookups scan one block, and each costs an index entry.
const BLOCK_TERMS: usize = 16;

/// The grams that share a first character.
pub(super) struct Group {
    pub first: u32,
    pub blocks: u32,
    pub index_offset: u64,
}

/// The part of the dictionary that is kept in memory until the segment is finished.
#[derive(Default)]
pub(super) struct DictionaryRun {
    pub groups: Vec<Group>,
    pub word_blocks: Output,
    /// For each block: where it starts in `word_blocks`, and where its first list starts.
    pub word_index: Vec<[u64; 2]>,
    pub terms: u64,
    pub peak_memory: usize,
}

pub(crate) struct TermWriter {
    documents: u32,
    layouts: Layouts,
    pub(super) out: Output,
    pub(super) run: DictionaryRun,
    open_group: Option<u32>,
    /// The open group's second characters, each with where its list starts.
    seconds: Vec<(u32, usize)>,
    group_memory: usize,
    scratch: [Staged; 3],
}

impl TermWriter {
    pub fn new(documents: u32, layout: TermLayout) -> Self {
        let (out, run, seconds) = Default::default();
        Self {
            documents,
            // Exact search runs on `hybrid`'s postings; other analyzers are chosen for their size.
            layouts: match layout {
                TermLayout::ImpliedCharacters => Layouts::Fastest,
                TermLayout::Plain => Layouts::Smallest,
            },
            out,
            run,
            open_group: None,
            seconds,
            group_memory: 0,
            scratch: Default::default(),
        }
    }

    /// Whether the run may end before this term. A group must stay in one run.
    pub fn may_end_before(&self, term: Term<'_>) -> bool {
        !matches!(term, Term::Gram(first, _) if self.open_group == Some(first))
    }

    #[inline(always)]
    pub fn push(&mut self, term: Term<'_>, postings: &Postings) {
        if self.may_end_before(term) {
            self.close_group();
        }
        let start = self.out.len();
        postings.encode(
            self.documents,
            self.layouts,
            &mut self.scratch,
            &mut self.out,
        );
        self.group_memory = self.group_memory.max(postings.memory());
        match term {
            Term::Gram(first, second) => {
                self.open_group = Some(first);
                self.seconds.push((second, start));
            }
            Term::Word(word) => {
                let run = &mut self.run;
                if run.word_index.is_empty() || run.terms.is_multiple_of(BLOCK_TERMS as u64) {
                    run.word_index
                        .push([run.word_blocks.len() as u64, start as u64]);
                }
                run.word_blocks.prefixed(word);
                run.word_blocks.varint((self.out.len() - start) as u64);
            }
        }
        self.run.terms += 1;
    }

    /// Writes the open group's dictionary after its lists.
    pub(super) fn close_group(&mut self) {
        let memory = std::mem::take(&mut self.group_memory) + self.out.len();
        self.run.peak_memory = self.run.peak_memory.max(memory);
        let Some(first) = self.open_group.take() else {
            return;
        };
        let lists_end = self.out.len();
        let mut index = Vec::with_capacity(self.seconds.len().div_ceil(BLOCK_TERMS));
        let mut before = 0;
        for (at, &(second, start)) in self.seconds.iter().enumerate() {
            if at % BLOCK_TERMS == 0 {
                index.push((second, self.out.len()));
                self.out.varint((self.out.len() - start) as u64);
                before = second;
            }
            let end = self.seconds.get(at + 1).map_or(lists_end, |next| next.1);
            self.out.varint((second - before).into());
            self.out.varint((end - start) as u64);
            before = second;
        }
        let index_offset = self.out.len();
        for &(second, block) in &index {
            self.out.put(&second.to_le_bytes());
            self.out.put(&((index_offset - block) as u32).to_le_bytes());
        }
        self.run.groups.push(Group {
            first,
            blocks: index.len() as u32,
            index_offset: index_offset as u64,
        });
        self.seconds.clear();
    }
}
