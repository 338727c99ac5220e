//! One face for the three layouts of a stored list.

use super::blocks::{Blocks, COUNT_LINES, POSITION_LINES};
use super::cursor::{Cursor, PositionCursor};
use super::dense::Dense;
use super::{Columns, Frequency, IN_TEXT, kind};
use crate::codec::Input;
use crate::codec::packing::{RUN, SLACK};
use crate::error::{Decoded, ensure};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    /// Documents in the list.
    pub len: u32,
    pub has_positions: bool,
    layout: Layout<'a>,
}

#[derive(Clone, Copy)]
enum Layout<'a> {
    Single {
        doc: u32,
        frequency: Frequency,
        position: u32,
    },
    Blocks(Blocks<'a>),
    Dense(Dense<'a>),
}

impl<'a> List<'a> {
    /// `bytes` is the list and any [`SLACK`] bytes after it.
    #[inline]
    pub fn read(bytes: &'a [u8], documents: u32) -> Decoded<Self> {
        let own = bytes.len().saturating_sub(SLACK);
        let mut input = Input(&bytes[..own]);
        let header = input.varint()?;
        let (kind, value) = (header & 3, header >> 2);
        if kind == kind::SINGLE {
            ensure(
                value >> 1 < documents.into(),
                "a list names a document that does not exist",
            )?;
            let text = value as u32 & 1;
            let layout = Layout::Single {
                doc: (value >> 1) as u32,
                frequency: Frequency {
                    text,
                    title: 1 - text,
                },
                position: input.varint()? as u32,
            };
            return Ok(Self {
                len: 1,
                has_positions: true,
                layout,
            });
        }
        ensure(
            (1..=documents.into()).contains(&value),
            "a list has an impossible length",
        )?;
        let len = value as u32;
        let layout = match kind {
            kind::DENSE => Layout::Dense(Dense::read(input, len, documents)?),
            _ => Layout::Blocks(Blocks::read(Input(&bytes[own - input.0.len()..]), len)?),
        };
        Ok(Self {
            len,
            has_positions: kind == kind::WITH_POSITIONS,
            layout,
        })
    }

    #[cfg(test)]
    pub fn is_dense(&self) -> bool {
        matches!(self.layout, Layout::Dense(_))
    }

    /// Reads the documents in a range whose ends are multiples of 64 or the end of the segment.
    #[inline(always)]
    pub fn read_window(&self, docs: Range<u32>, columns: &mut Columns) -> Decoded<()> {
        match self.layout {
            Layout::Single { doc, frequency, .. } => {
                columns.assign(&[doc]);
                columns.set(0, frequency);
                columns.len = usize::from(docs.contains(&doc));
            }
            Layout::Blocks(blocks) => blocks.read_window(docs, columns)?,
            Layout::Dense(dense) => dense.read_window(docs, columns),
        }
        Ok(())
    }

    /// Visits every document, decoding a block or a few rows at a time.
    pub fn for_each(&self, mut visit: impl FnMut(u32, Frequency)) -> Decoded<()> {
        match self.layout {
            Layout::Single { doc, frequency, .. } => visit(doc, frequency),
            Layout::Blocks(blocks) => {
                let [mut docs, mut text, mut title] = [[0; RUN]; 3];
                blocks.scan(0..u32::MAX, |block| {
                    block.documents(&mut docs);
                    block.counts(&mut text, &mut title);
                    for at in 0..block.len {
                        let (text, title) = (text[at], title[at]);
                        visit(docs[at], Frequency { text, title });
                    }
                })?;
            }
            Layout::Dense(dense) => dense.for_each(visit),
        }
        Ok(())
    }

    /// Every document, without its counts.
    #[inline(always)]
    pub fn documents(&self) -> Decoded<Vec<u32>> {
        let mut all = Vec::with_capacity(self.len as usize);
        if let Layout::Blocks(blocks) = self.layout {
            let mut docs = [0; RUN];
            blocks.scan(
                0..u32::MAX,
                #[inline(always)]
                |block| {
                    block.documents(&mut docs);
                    all.extend_from_slice(&docs[..block.len]);
                },
            )?;
        } else {
            self.for_each(|doc, _| all.push(doc))?;
        }
        Ok(all)
    }

    /// Visits every document with its position gaps, which are empty if the list keeps none.
    pub fn for_each_with_gaps(&self, mut visit: impl FnMut(u32, Frequency, &[u32])) -> Decoded<()> {
        match self.layout {
            Layout::Single {
                doc,
                frequency,
                position,
            } => visit(doc, frequency, &[position]),
            Layout::Blocks(blocks) if self.has_positions => blocks.for_each_with_gaps(visit)?,
            _ => self.for_each(|doc, frequency| visit(doc, frequency, &[]))?,
        }
        Ok(())
    }

    /// Looks up the counts of the documents in `columns`, which best rise; zeros without the term.
    #[inline(always)]
    pub fn probe(&self, columns: &mut Columns) -> Decoded<()> {
        match self.layout {
            Layout::Single { doc, frequency, .. } => {
                columns.clear_counts();
                if let Some(row) = columns.docs().iter().position(|&other| other == doc) {
                    columns.set(row, frequency);
                }
            }
            Layout::Dense(dense) => dense.probe(columns),
            Layout::Blocks(blocks) => {
                if columns.len > FEW_DOCUMENTS {
                    blocks.prefetch(columns.docs(), COUNT_LINES);
                }
                Cursor::new(blocks).probe(columns)?;
            }
        }
        Ok(())
    }

    /// Keeps those of `docs`, which rise, that the list holds.
    #[inline(always)]
    pub fn intersect(&self, docs: &mut Vec<u32>) -> Decoded<()> {
        let blocks = match self.layout {
            Layout::Blocks(blocks) => blocks,
            Layout::Single { doc, .. } => {
                docs.retain(|&other| other == doc);
                return Ok(());
            }
            Layout::Dense(dense) => {
                docs.retain(|&doc| dense.contains(doc));
                return Ok(());
            }
        };
        if docs.len() > FEW_DOCUMENTS {
            blocks.prefetch(docs, COUNT_LINES);
        }
        let (mut cursor, slots, mut kept) = (Cursor::new(blocks), &mut docs[..], 0);
        for at in 0..slots.len() {
            slots[kept] = slots[at];
            kept += usize::from(cursor.find(slots[kept])?.is_some());
        }
        docs.truncate(kept);
        Ok(())
    }

    pub fn frequency(&self, doc: u32) -> Decoded<Frequency> {
        let mut columns = Columns::default();
        columns.assign(&[doc]);
        self.probe(&mut columns)?;
        Ok(columns.frequency(0))
    }

    /// Starts loading what [`probe`](Self::probe) will need from each list for a few documents.
    /// Probing waits for memory at each step, and this way those waits overlap.
    #[inline(always)]
    pub fn prefetch<'l>(lists: impl Iterator<Item = &'l Self> + Clone, docs: &[u32])
    where
        'a: 'l,
    {
        if docs.len() > FEW_DOCUMENTS {
            return;
        }
        for list in lists.clone() {
            match &list.layout {
                Layout::Dense(dense) => docs.iter().for_each(|&doc| dense.prefetch_row(doc)),
                Layout::Blocks(blocks) => blocks.prefetch(docs, COUNT_LINES),
                Layout::Single { .. } => {}
            }
        }
        for list in lists {
            if let Layout::Dense(dense) = &list.layout {
                docs.iter().for_each(|&doc| dense.prefetch_code(doc));
            }
        }
    }

    /// Starts loading the positions of these rising documents.
    #[inline(always)]
    pub fn prefetch_positions(&self, docs: &[u32]) {
        if let Layout::Blocks(blocks) = &self.layout {
            blocks.prefetch(docs, POSITION_LINES);
        }
    }

    #[inline(always)]
    pub fn positions(&self) -> PositionReader<'a> {
        let cursor = match self.layout {
            Layout::Blocks(blocks) if self.has_positions => Some(PositionCursor::new(blocks)),
            _ => None,
        };
        PositionReader {
            layout: self.layout,
            cursor,
        }
    }
}

/// With more documents than this, each list prefetches for itself when its turn comes.
const FEW_DOCUMENTS: usize = 32;

/// Fastest when asked about documents in rising order.
pub(crate) struct PositionReader<'a> {
    layout: Layout<'a>,
    cursor: Option<PositionCursor<'a>>,
}

impl PositionReader<'_> {
    /// The rising positions in one document, the text's marked with [`IN_TEXT`].
    #[inline(always)]
    pub fn read(&mut self, doc: u32, positions: &mut Vec<u32>) -> Decoded<()> {
        positions.clear();
        if let Some(cursor) = &mut self.cursor {
            cursor.read(doc, positions)?;
        } else if let Layout::Single {
            doc: only,
            frequency,
            position,
        } = self.layout
            && only == doc
        {
            positions.push(position | (frequency.text * IN_TEXT));
        }
        Ok(())
    }
}
