//! Some of an index's documents, to be read whole on many threads: what statistics count over.

use super::collect::counted_by;
use super::occurrences::OccurrenceFinder;
use super::{Mode, SearchOptions};
use crate::columns::{Column, FieldTests};
use crate::error::{Blame, Decoded, IndexError, Result};
use crate::mask::DocMask;
use crate::segment::StoreReader;
use crate::{FieldFilter, Index};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use zici_base::{Cancel, Field, Value};

/// A segment is read in at least this many turns, if it has the documents, so threads end together.
const TURNS_PER_SEGMENT: u32 = 128;
const MOST_DOCUMENTS_PER_TURN: u32 = 1024;
/// After so many turns, the pages that were read stop counting as this process's memory.
const TURNS_PER_RELEASE: usize = 32;

/// Live documents of an index that has their text.
#[derive(Clone)]
pub struct Selection<'a> {
    index: &'a Index,
    /// One for each segment.
    masks: Vec<DocMask>,
}

/// The values of a field, numbered in their order.
pub struct Grouping<'a> {
    field: &'a Field,
    values: Vec<Value<'static>>,
    /// For each segment, the number of the value with each code, from 1.
    numbers: Vec<Vec<u32>>,
}

/// One pass over a [`Selection`], which any number of threads share.
pub struct Scan<'a> {
    selection: &'a Selection<'a>,
    grouping: Option<&'a Grouping<'a>>,
    /// A segment's number, and some of its documents.
    turns: Vec<(usize, std::ops::Range<u32>)>,
    next_turn: AtomicUsize,
}

/// A document, as a [`Scan`] meets it.
#[non_exhaustive]
pub struct Scanned<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its title.
    pub title: &'a str,
    /// Its text.
    pub text: &'a str,
    /// Where its values are in [`Grouping::values`].
    pub groups: &'a [u32],
}

impl Index {
    /// The documents that pass the filters.
    pub fn select(&self, filters: &[FieldFilter]) -> Result<Selection<'_>> {
        self.require_store(|| "counting".into())?;
        let tests = FieldTests::new(self.schema(), filters)?;
        let masks = self.segments.iter().map(|segment| {
            let mask = tests.mask(segment).blame(&segment.path)?;
            Ok(mask.unwrap_or_else(|| DocMask::live(segment)))
        });
        Ok(Selection {
            index: self,
            masks: masks.collect::<Result<_>>()?,
        })
    }
}

impl<'a> Selection<'a> {
    /// How many documents it has.
    pub fn documents(&self) -> u64 {
        self.masks.iter().map(|mask| mask.len() as u64).sum()
    }

    /// The index's other documents.
    pub fn others(&self) -> Self {
        let masks = (self.index.segments.iter().zip(&self.masks)).map(|(segment, own)| {
            let mut others = DocMask::live(segment);
            others.remove(own);
            others
        });
        Self {
            index: self.index,
            masks: masks.collect(),
        }
    }

    /// Leaves out the documents whose postings show that they lack the query, and returns what
    /// finds it in the others. `mode` is `Exact`, `Verbatim` or `Regex`.
    pub fn narrow(&mut self, query: &str, mode: Mode, cancel: &Cancel) -> Result<OccurrenceFinder> {
        let options = SearchOptions {
            mode,
            cancel: cancel.clone(),
            ..SearchOptions::default()
        };
        let Self { index, masks } = self;
        index.prepare(query, &options, |scope| {
            let query = scope.query;
            let (finder, needs_text) = OccurrenceFinder::of(index, query.plan)?;
            for (number, (segment, mask)) in index.segments.iter().zip(masks).enumerate() {
                // A proof from the text would read each document twice.
                *mask = match needs_text {
                    true => (query.unproved(number, &query.plan.requirements, mask))
                        .map(|(_, candidates)| candidates),
                    false => query.matches(number, mask),
                }
                .blame(&segment.path)?;
            }
            query.check().map(|()| finder)
        })
    }

    /// Groups by a field as a facet does: a date by year, or as `NAME:month` or `NAME:day`.
    pub fn grouping(&self, name: &str) -> Result<Grouping<'a>> {
        let (field, calendar) = counted_by(self.index.schema(), name)?;
        let mut keys = Vec::new();
        for segment in &self.index.segments {
            let keys_of = |column: Column<'_>| {
                let key_of = |code| -> Decoded<Vec<u8>> {
                    Ok(match column.value(code)? {
                        Value::Date(date) => <[u8; 11]>::from(calendar(date).start()).into(),
                        _ => column.key(code)?.into(),
                    })
                };
                column.all_codes().map(key_of).collect::<Decoded<Vec<_>>>()
            };
            let column = segment.column(field).blame(&segment.path)?;
            keys.push((column.map_or(Ok(Vec::new()), keys_of)).blame(&segment.path)?);
        }
        let mut distinct: Vec<(&Vec<u8>, Value<'_>)> = (keys.iter())
            .flat_map(|keys| keys.chunk_by(|a, b| a == b))
            .filter_map(|same| Some((&same[0], Value::from_key(field.kind, &same[0])?)))
            .collect();
        distinct.sort_by_key(|own| own.0);
        distinct.dedup_by_key(|own| own.0);
        let number = |key: &Vec<u8>| distinct.partition_point(|own| own.0 < key) as u32;
        let numbers = keys.iter().map(|keys| keys.iter().map(number).collect());
        Ok(Grouping {
            field,
            numbers: numbers.collect(),
            values: distinct.into_iter().map(|own| own.1.into_owned()).collect(),
        })
    }

    /// Starts a pass. A `grouping` must be of the same index.
    pub fn scan(&'a self, grouping: Option<&'a Grouping<'a>>) -> Scan<'a> {
        let mut turns = Vec::new();
        for (number, segment) in self.index.segments.iter().enumerate() {
            let documents = segment.documents();
            let step = (documents / TURNS_PER_SEGMENT).clamp(1, MOST_DOCUMENTS_PER_TURN);
            let starts = (0..documents).step_by(step as usize);
            turns.extend(starts.map(|start| (number, start..documents.min(start + step))));
        }
        Scan {
            selection: self,
            grouping,
            turns,
            next_turn: AtomicUsize::new(0),
        }
    }
}

impl Grouping<'_> {
    /// Each value that the index has, rising.
    pub fn values(&self) -> &[Value<'static>] {
        &self.values
    }
}

impl Scan<'_> {
    /// Visits documents that no other thread has taken, until there are none. An error ends the
    /// pass for every thread.
    pub fn read<E: From<IndexError>>(
        &self,
        visit: impl FnMut(&Scanned<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.take_turns(visit)
            .inspect_err(|_| self.next_turn.store(self.turns.len(), Relaxed))
    }

    fn take_turns<E: From<IndexError>>(
        &self,
        mut visit: impl FnMut(&Scanned<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut open, mut groups) = (None, Vec::new());
        loop {
            let turn = self.next_turn.fetch_add(1, Relaxed);
            let Some((number, docs)) = self.turns.get(turn).cloned() else {
                return Ok(());
            };
            let segment = &self.selection.index.segments[number];
            open.take_if(|(own, _)| *own != number);
            let (_, reader) = open.get_or_insert_with(|| (number, StoreReader::new(segment)));
            let column = self.grouping.map(|grouping| segment.column(grouping.field));
            let column = column.transpose().blame(&segment.path)?.flatten();
            let is_last = docs.end == segment.documents();
            for doc in docs.filter(|&doc| self.selection.masks[number].contains(doc)) {
                groups.clear();
                if let Some((column, grouping)) = column.as_ref().zip(self.grouping) {
                    let (codes, _) = column.codes_of(doc).blame(&segment.path)?;
                    let numbers = &grouping.numbers[number];
                    groups.extend(codes.filter_map(|code| numbers.get(code as usize - 1)));
                }
                let fields = reader.get(doc).blame(&segment.path)?;
                visit(&Scanned {
                    id: segment.id_text(doc).blame(&segment.path)?,
                    title: fields.title,
                    text: fields.text,
                    groups: &groups,
                })?;
            }
            if is_last || (turn + 1).is_multiple_of(TURNS_PER_RELEASE) {
                segment.release();
            }
        }
    }
}
