//! One face for the three layouts of a stored list.

use super::blocks::{Blocks, COUNT_LINES, Cursor, POSITION_LINES};
use super::dense::Dense;
use super::{Frequency, IN_TEXT, kind};
use crate::codec::Input;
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
    #[inline]
    pub fn read(bytes: &'a [u8], documents: u32) -> Decoded<Self> {
        let mut input = Input(bytes);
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
            _ => Layout::Blocks(Blocks::read(input, len)?),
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

    /// Visits the documents in a range whose ends are multiples of 64 or the end of the segment.
    #[inline(always)]
    pub fn for_each(&self, docs: Range<u32>, mut visit: impl FnMut(u32, Frequency)) -> Decoded<()> {
        match self.layout {
            Layout::Single { doc, frequency, .. } if docs.contains(&doc) => visit(doc, frequency),
            Layout::Single { .. } => {}
            Layout::Blocks(blocks) => Cursor::new(blocks).for_each(docs, visit)?,
            Layout::Dense(dense) => dense.for_each(docs, visit),
        }
        Ok(())
    }

    /// Visits every document with its position gaps, which are empty if the list keeps none.
    pub fn for_each_with_gaps(&self, mut visit: impl FnMut(u32, Frequency, &[u32])) -> Decoded<()> {
        match self.layout {
            Layout::Single {
                doc,
                frequency,
                position,
            } => visit(doc, frequency, &[position]),
            Layout::Blocks(blocks) if self.has_positions => {
                Cursor::new(blocks).for_each_with_gaps(visit)?
            }
            _ => self.for_each(0..u32::MAX, |doc, frequency| visit(doc, frequency, &[]))?,
        }
        Ok(())
    }

    /// Looks up each of `docs`, best in rising order, and visits it by its index there.
    /// A document without the term is either passed over or visited with a zero frequency.
    #[inline(always)]
    pub fn probe(&self, docs: &[u32], mut visit: impl FnMut(usize, Frequency)) -> Decoded<()> {
        match self.layout {
            Layout::Single { doc, frequency, .. } => {
                if let Some(index) = docs.iter().position(|&other| other == doc) {
                    visit(index, frequency);
                }
            }
            Layout::Dense(dense) => dense.probe(docs, visit),
            Layout::Blocks(blocks) => {
                if docs.len() > FEW_DOCUMENTS {
                    blocks.prefetch(docs, COUNT_LINES);
                }
                Cursor::new(blocks).probe(docs, visit)?;
            }
        }
        Ok(())
    }

    /// Keeps those of `docs`, which rise, that the list holds.
    #[inline(always)]
    pub fn intersect(&self, docs: &mut Vec<u32>) -> Decoded<()> {
        let Layout::Blocks(blocks) = self.layout else {
            let mut is_held = vec![false; docs.len()];
            self.probe(docs, |at, frequency| is_held[at] = frequency.total() > 0)?;
            let mut is_held = is_held.into_iter();
            docs.retain(|_| is_held.next() == Some(true));
            return Ok(());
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
        let mut found = Frequency::default();
        self.probe(&[doc], |_, frequency| found = frequency)?;
        Ok(found)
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
            Layout::Blocks(blocks) if self.has_positions => Some(Cursor::new(blocks)),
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
    cursor: Option<Cursor<'a>>,
}

impl PositionReader<'_> {
    /// The rising positions in one document, the text's marked with [`IN_TEXT`].
    #[inline(always)]
    pub fn read(&mut self, doc: u32, positions: &mut Vec<u32>) -> Decoded<()> {
        positions.clear();
        if let Some(cursor) = &mut self.cursor {
            if let Some(at) = cursor.find(doc)? {
                cursor.positions(at, positions)?;
            }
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
