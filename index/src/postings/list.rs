//! One face for the three layouts of a stored list.

use super::blocks::{Blocks, COUNT_LINES, POSITION_LINES};
use super::cursor::{Cursor, PositionCursor};
use super::random_access::RandomAccess;
use super::{Columns, Frequency, IN_TEXT, PositionReader, kind};
use crate::codec::Input;
use crate::codec::packing::{RUN, SLACK};
use crate::error::{Decoded, ensure};
use crate::mask::DocMask;
use std::ops::Range;

/// With more documents than this, each list prefetches for itself when its turn comes.
const FEW_DOCUMENTS: usize = 32;

/// Small, as queries copy and sort their lists; each use finds its way through the bytes again.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    /// Documents in the list.
    pub len: u32,
    pub has_positions: bool,
    form: Form,
    /// Documents in the segment.
    documents: u32,
    /// What follows the header, and [`SLACK`] bytes more.
    body: Input<'a>,
}

#[derive(Clone, Copy)]
enum Form {
    Single { doc: u32, position: u32 },
    Blocks,
    RandomAccess,
}

/// The counts of a term whose only position is this.
#[inline(always)]
fn once_at(position: u32) -> Frequency {
    let text = position / IN_TEXT;
    Frequency {
        text,
        title: 1 - text,
    }
}

impl<'a> List<'a> {
    /// `bytes` is the list and any [`SLACK`] bytes after it.
    #[inline(always)]
    pub fn read(bytes: &'a [u8], documents: u32) -> Decoded<Self> {
        let mut body = Input(bytes);
        let header = body.varint()?;
        let (kind, value) = (header & 3, header >> 2);
        let (len, has_positions, form) = match kind {
            kind::SINGLE => {
                ensure(
                    value >> 1 < documents.into(),
                    "a list names a document that does not exist",
                )?;
                let position = body.varint()?;
                ensure(position < IN_TEXT.into(), "a position is too high")?;
                let (doc, position) = ((value >> 1) as u32, position as u32 | (value as u32) << 31);
                (1, true, Form::Single { doc, position })
            }
            kind::RANDOM_ACCESS => (value >> 1, value & 1 == 1, Form::RandomAccess),
            _ => (value, kind == kind::WITH_POSITIONS, Form::Blocks),
        };
        ensure(
            (1..=documents.into()).contains(&len) && body.0.len() >= SLACK,
            "a list has an impossible length",
        )?;
        Ok(Self {
            len: len as u32,
            has_positions,
            form,
            documents,
            body,
        })
    }

    #[inline(always)]
    fn blocks(&self) -> Decoded<Blocks<'a>> {
        Blocks::read(self.body, self.len)
    }

    #[inline(always)]
    fn random_access(&self) -> Decoded<RandomAccess<'a>> {
        RandomAccess::read(self.body, self.len, self.documents)
    }

    /// Whether looking a document up decodes nothing.
    #[inline(always)]
    pub fn is_random_access(&self) -> bool {
        matches!(self.form, Form::RandomAccess)
    }

    /// Reads the documents in a range whose ends are multiples of 256 or the end of the segment.
    #[inline(always)]
    pub fn read_window(&self, docs: Range<u32>, columns: &mut Columns) -> Decoded<()> {
        match self.form {
            Form::Single { doc, position } => {
                columns.assign(&[doc]);
                columns.set(0, once_at(position));
                columns.len = usize::from(docs.contains(&doc));
            }
            Form::Blocks => self.blocks()?.read_window(docs, columns)?,
            Form::RandomAccess => self.random_access()?.read_window(docs, columns),
        }
        Ok(())
    }

    /// Visits every document, decoding a block or a few rows at a time.
    pub fn for_each(&self, mut visit: impl FnMut(u32, Frequency)) -> Decoded<()> {
        match self.form {
            Form::Single { doc, position } => visit(doc, once_at(position)),
            Form::Blocks => {
                let [mut docs, mut text, mut title] = [[0; RUN]; 3];
                self.blocks()?.scan(0..u32::MAX, |block| {
                    block.documents(&mut docs);
                    block.counts(&mut text, &mut title);
                    for at in 0..block.len {
                        let (text, title) = (text[at], title[at]);
                        visit(docs[at], Frequency { text, title });
                    }
                })?;
            }
            Form::RandomAccess => self.random_access()?.for_each(|doc, frequency| {
                visit(doc, frequency);
                Ok(())
            })?,
        }
        Ok(())
    }

    /// Every document, without its counts.
    #[inline(always)]
    pub fn documents(&self) -> Decoded<Vec<u32>> {
        Ok(match self.form {
            Form::Single { doc, .. } => vec![doc],
            Form::Blocks => self.blocks()?.documents()?,
            Form::RandomAccess => self.random_access()?.documents(),
        })
    }

    /// Adds every document to the mask. A damaged list may set a bit past the last document's.
    pub fn mark(&self, mask: &mut DocMask) -> Decoded<()> {
        if !(self.is_random_access() && self.random_access()?.add_bitmap_to(mask.words_mut())) {
            self.documents()?
                .into_iter()
                .for_each(|doc| mask.insert(doc));
        }
        Ok(())
    }

    /// Visits every document with its position gaps, which are empty if the list keeps none.
    pub fn for_each_with_gaps(&self, mut visit: impl FnMut(u32, Frequency, &[u32])) -> Decoded<()> {
        match self.form {
            _ if !self.has_positions => {
                self.for_each(|doc, frequency| visit(doc, frequency, &[]))?
            }
            Form::Single { doc, position } => visit(doc, once_at(position), &[position & !IN_TEXT]),
            Form::Blocks => self.blocks()?.for_each_with_gaps(visit)?,
            Form::RandomAccess => self.random_access()?.for_each_with_gaps(visit)?,
        }
        Ok(())
    }

    /// Looks up the counts of the documents in `columns`, which best rise; zeros without the term.
    #[inline(always)]
    pub fn probe(&self, columns: &mut Columns) -> Decoded<()> {
        match self.form {
            Form::Single { doc, position } => {
                columns.clear_counts();
                if let Some(row) = columns.docs().iter().position(|&other| other == doc) {
                    columns.set(row, once_at(position));
                }
            }
            Form::RandomAccess => self.random_access()?.probe(columns),
            Form::Blocks => {
                let blocks = self.blocks()?;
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
        match self.form {
            Form::Single { doc, .. } => docs.retain(|&other| other == doc),
            Form::RandomAccess => self.random_access()?.intersect(docs),
            Form::Blocks => {
                let blocks = self.blocks()?;
                if docs.len() > FEW_DOCUMENTS {
                    blocks.prefetch(docs, COUNT_LINES);
                }
                let (mut cursor, slots, mut kept) = (Cursor::new(blocks), &mut docs[..], 0);
                for at in 0..slots.len() {
                    slots[kept] = slots[at];
                    kept += usize::from(cursor.find(slots[kept])?.is_some());
                }
                docs.truncate(kept);
            }
        }
        Ok(())
    }

    /// Checks the parts that only a lookup reads.
    pub fn verify_lookups(&self) -> Decoded<()> {
        match self.form {
            Form::RandomAccess => self.random_access()?.verify(),
            _ => Ok(()),
        }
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
    pub fn prefetch<'l>(lists: impl Iterator<Item = &'l Self> + Clone, docs: &[u32]) -> Decoded<()>
    where
        'a: 'l,
    {
        if docs.len() > FEW_DOCUMENTS {
            return Ok(());
        }
        for list in lists.clone() {
            match list.form {
                Form::RandomAccess => list.random_access()?.prefetch_members(docs),
                Form::Blocks => list.blocks()?.prefetch(docs, COUNT_LINES),
                Form::Single { .. } => {}
            }
        }
        for list in lists.filter(|list| list.is_random_access()) {
            list.random_access()?.prefetch_counts(docs);
        }
        Ok(())
    }

    /// Opens the positions of each document, best rising, into its slot, which starts out empty.
    #[inline(always)]
    pub fn open<'s>(
        &self,
        docs: &[u32],
        slots: impl Iterator<Item = &'s mut PositionReader<'a>>,
    ) -> Decoded<()>
    where
        'a: 's,
    {
        let slots = docs.iter().copied().zip(slots);
        match self.form {
            _ if !self.has_positions => {}
            Form::Single { doc, position } => {
                for (_, slot) in slots.filter(|(other, _)| *other == doc) {
                    *slot = PositionReader::only(position);
                }
            }
            Form::RandomAccess => self.random_access()?.open(slots)?,
            Form::Blocks => {
                let blocks = self.blocks()?;
                blocks.prefetch(docs, POSITION_LINES);
                let mut cursor = PositionCursor::new(blocks);
                for (doc, slot) in slots {
                    *slot = cursor.open(doc)?;
                }
            }
        }
        Ok(())
    }
}
