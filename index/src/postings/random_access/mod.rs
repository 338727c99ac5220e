//! A common term's list, laid out so that any document is looked up with nothing to decode.
//!
//! [`Members`] give a document's ordinal in the list, and the ordinal gives its counts and positions.

mod bitmap;
mod buckets;
mod counts;
mod gaps;

use super::{Columns, Frequency, PositionReader, Postings};
use crate::codec::packing::RUN;
use crate::codec::ranked_bits::{self, ABSENT};
use crate::codec::{Input, Output};
use crate::error::{Decoded, ensure};
use bitmap::Bitmap;
use buckets::Buckets;
use counts::Counts;
use gaps::Gaps;
use std::ops::Range;

const DISAGREES: &str = "a list disagrees with its own tables";

/// In a rarer list, the table of buckets would cost more room than its speed is worth.
pub(super) fn suits(postings: usize, documents: u32) -> bool {
    postings > RUN && postings >= documents as usize / 64
}

/// From here on a bitmap is little larger than buckets, and faster.
#[inline(always)]
fn is_bitmap(postings: usize, documents: u32) -> bool {
    postings >= documents as usize / 12
}

#[inline(always)]
pub(super) fn encode(postings: &Postings, documents: u32, out: &mut Output) {
    let exception_count = out.len();
    out.put(&[0; 4]);
    match is_bitmap(postings.len(), documents) {
        true => ranked_bits::encode(postings.docs(), documents, out),
        false => buckets::encode(postings.docs(), documents, out),
    }
    let exceptions = counts::encode(postings, out);
    out.overwrite(exception_count, &exceptions.to_le_bytes());
    if postings.has_positions() {
        gaps::encode(postings, out);
    }
}

/// The documents of a list, each of which has an ordinal: how many come before it.
trait Members {
    /// The document's ordinal, or [`ABSENT`].
    fn locate(&self, doc: u32) -> u32;

    /// Writes the documents of a window, given room for a [`RUN`] more, and returns their ordinals.
    fn list(&self, window: Range<u32>, docs: &mut [u32]) -> Range<usize>;

    /// Starts loading what [`approach`](Self::approach) reads.
    fn prefetch(&self, doc: u32);

    /// Starts loading the rest of what [`locate`](Self::locate) reads, and returns an ordinal
    /// close to the document's.
    fn approach(&self, doc: u32) -> usize;
}

#[derive(Clone, Copy)]
enum AnyMembers<'a> {
    Bitmap(Bitmap<'a>),
    Buckets(Buckets<'a>),
}

/// Compiles the body for each kind of members, so that its loops do not ask which they have.
macro_rules! with_members {
    ($any:expr, |$members:ident| $body:expr) => {
        match $any {
            AnyMembers::Bitmap($members) => $body,
            AnyMembers::Buckets($members) => $body,
        }
    };
}

#[derive(Clone, Copy)]
pub(super) struct RandomAccess<'a> {
    members: AnyMembers<'a>,
    counts: Counts<'a>,
    /// The positions, if the list keeps them.
    rest: Input<'a>,
    documents: u32,
}

impl<'a> RandomAccess<'a> {
    #[inline(always)]
    pub fn read(mut input: Input<'a>, len: u32, documents: u32) -> Decoded<Self> {
        let (len, exceptions) = (len as usize, u32::from_le_bytes(input.array()?));
        let members = match is_bitmap(len, documents) {
            true => AnyMembers::Bitmap(Bitmap::read(&mut input, documents)?),
            false => AnyMembers::Buckets(Buckets::read(&mut input, len, documents)?),
        };
        Ok(Self {
            members,
            counts: Counts::read(&mut input, len, exceptions as usize)?,
            rest: input,
            documents,
        })
    }

    /// No branch depends on whether a document has the term, as that is a coin toss.
    #[inline(always)]
    pub fn probe(&self, columns: &mut Columns) {
        let len = columns.len;
        let (docs, ordinals) = (&columns.docs[..len], &mut columns.title);
        // The documents often came from this very list.
        if len == self.counts.len()
            && self.list(0..self.documents, ordinals) == (0..len)
            && ordinals[..len] == *docs
        {
            return self.counts.read_ordinals(0..len, columns);
        }
        with_members!(
            self.members,
            |members| for (ordinal, &doc) in ordinals.iter_mut().zip(docs) {
                *ordinal = members.locate(doc);
            }
        );
        self.counts.probe(columns);
    }

    #[inline(always)]
    pub fn intersect(&self, docs: &mut Vec<u32>) {
        let (slots, mut kept) = (&mut docs[..], 0);
        with_members!(self.members, |members| for at in 0..slots.len() {
            let doc = slots[at];
            slots[kept] = doc;
            kept += usize::from(members.locate(doc) != ABSENT);
        });
        docs.truncate(kept);
    }

    #[inline(always)]
    pub fn prefetch_members(&self, docs: &[u32]) {
        with_members!(self.members, |members| for &doc in docs {
            members.prefetch(doc);
        });
    }

    #[inline(always)]
    pub fn prefetch_counts(&self, docs: &[u32]) {
        with_members!(self.members, |members| for &doc in docs {
            self.counts.prefetch(members.approach(doc));
        });
    }

    #[inline(always)]
    fn list(&self, window: Range<u32>, docs: &mut [u32]) -> Range<usize> {
        list(&self.members, window, docs)
    }

    #[inline(always)]
    pub fn documents(&self) -> Vec<u32> {
        let mut docs = vec![0; self.counts.len() + RUN];
        let ordinals = self.list(0..self.documents, &mut docs);
        docs.truncate(ordinals.len());
        docs
    }

    /// Returns whether the documents are a bitmap, which is then added to `words`.
    pub fn add_bitmap_to(&self, words: &mut [u64]) -> bool {
        let AnyMembers::Bitmap(bitmap) = self.members else {
            return false;
        };
        bitmap.add_to(words);
        true
    }

    #[inline(always)]
    pub fn read_window(&self, window: Range<u32>, columns: &mut Columns) {
        columns.reserve(self.counts.len().min(window.len()));
        let ordinals = self.list(window, &mut columns.docs);
        self.counts.read_ordinals(ordinals, columns);
    }

    /// Opens the positions of each document into its slot.
    #[inline(always)]
    pub fn open<'s>(
        &self,
        slots: impl Iterator<Item = (u32, &'s mut PositionReader<'a>)>,
    ) -> Decoded<()>
    where
        'a: 's,
    {
        let gaps = Gaps::read(self.rest, self.counts.len())?;
        with_members!(self.members, |members| for (doc, slot) in slots {
            let ordinal = members.locate(doc) as usize;
            if ordinal < self.counts.len() {
                let before = self.counts.total_before(ordinal);
                *slot = gaps.open(ordinal, before, self.counts.at(ordinal))?;
            }
        });
        Ok(())
    }

    pub fn for_each(&self, mut visit: impl FnMut(u32, Frequency) -> Decoded<()>) -> Decoded<()> {
        const STEP: u32 = 4096;
        let mut columns = Columns::default();
        for first in (0..self.documents).step_by(STEP as usize) {
            self.read_window(first..first.saturating_add(STEP), &mut columns);
            (0..columns.len)
                .try_for_each(|row| visit(columns.docs[row], columns.frequency(row)))?;
        }
        Ok(())
    }

    /// Checks that looking a document up gives what reading the list through does.
    pub fn verify(&self) -> Decoded<()> {
        let mut ordinal = 0;
        self.for_each(|doc, frequency| {
            let found = with_members!(self.members, |members| members.locate(doc)) as usize;
            ensure(
                found == ordinal && self.counts.at(ordinal) == frequency,
                DISAGREES,
            )?;
            ordinal += 1;
            Ok(())
        })?;
        ensure(self.counts.at(ordinal) == Frequency::default(), DISAGREES)
    }

    pub fn for_each_with_gaps(&self, mut visit: impl FnMut(u32, Frequency, &[u32])) -> Decoded<()> {
        let gaps = Gaps::read(self.rest, self.counts.len())?;
        let (mut ordinal, mut before, mut own) = (0, 0, Vec::new());
        self.for_each(|doc, frequency| {
            if ordinal % gaps::GROUP == 0 {
                before = 0;
            }
            let count = frequency.total() as usize;
            let run = gaps.run(ordinal, before + count)?;
            own.clear();
            own.extend((before..before + count).map(|at| run.get(at)));
            visit(doc, frequency, &own);
            (ordinal, before) = (ordinal + 1, before + count);
            Ok(())
        })
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
#[inline(never)]
fn list(members: &AnyMembers, window: Range<u32>, docs: &mut [u32]) -> Range<usize> {
    with_members!(*members, |members| members.list(window, docs))
}

/// The answer for a document past the end of a damaged list. Apart, so that the usual case is a
/// predicted branch.
#[cold]
#[inline(never)]
fn outside() -> u32 {
    std::hint::black_box(ABSENT)
}
