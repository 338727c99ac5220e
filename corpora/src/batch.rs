//! The parallel half of reading: raw portions to documents.

use std::sync::Arc;

use crate::formats::{Portion, Rows, Settings, Unparsed};
use crate::{Item, Skip};

pub(crate) enum Part {
    Portion(Portion),
    Document(Unparsed),
    Rows(Rows),
    Skipped(Skip),
}

impl Part {
    pub fn len(&self) -> usize {
        match self {
            Self::Portion(portion) => portion.bytes.len(),
            Self::Document(document) => document.file.bytes() as usize,
            Self::Rows(rows) => rows.bytes,
            Self::Skipped(_) => 0,
        }
    }
}

/// About a megabyte of input, or one larger document, read but not yet decoded or parsed.
pub struct Batch {
    parts: Vec<Part>,
    input_bytes: u64,
    settings: Arc<Settings>,
}

impl Batch {
    pub(crate) fn new(parts: Vec<Part>, input_bytes: u64, settings: Arc<Settings>) -> Self {
        Self {
            parts,
            input_bytes,
            settings,
        }
    }

    /// This batch's share of [`Corpus::total_bytes`](crate::Corpus::total_bytes), for progress.
    pub fn input_bytes(&self) -> u64 {
        self.input_bytes
    }

    /// The bytes that the batch holds in memory, after decompression.
    pub fn held_bytes(&self) -> usize {
        self.parts.iter().map(Part::len).sum()
    }

    /// Has the values of every column looked at for their kind, except those that are `settled`.
    pub(crate) fn sample_all_but<'a>(&mut self, settled: impl Iterator<Item = &'a str>) {
        Arc::make_mut(&mut self.settings).settled = Some(settled.map(str::to_owned).collect());
    }

    /// Decodes and parses the batch, passing each result to `visit` in input order.
    pub fn read(self, visit: &mut dyn FnMut(Item<'_>)) {
        for part in self.parts {
            match part {
                Part::Portion(portion) => portion.read(&self.settings, visit),
                Part::Document(document) => document.read(&self.settings, visit),
                Part::Rows(rows) => rows.read(&self.settings, visit),
                Part::Skipped(skip) => visit(Item::Skipped(skip)),
            }
        }
    }
}
