//! Position gaps in one run for every 32 documents, and a table of where the runs are.

use super::{Frequency, PositionReader, Postings};
use crate::codec::lanes::MASK_LANES;
use crate::codec::packing::{Packed, pack, width_of};
use crate::codec::{Input, Output, u32_at};
use crate::error::{Damage, Decoded};

/// Documents that share a run: as many as one vector of counts adds up.
pub(super) const GROUP: usize = MASK_LANES;
/// A run's offset and its width.
const ENTRY_BYTES: usize = 5;

#[inline(always)]
pub(super) fn encode(postings: &Postings, out: &mut Output) {
    let (table, bytes) = (out.len(), postings.len().div_ceil(GROUP) * ENTRY_BYTES);
    out.room(bytes);
    out.advance(bytes);
    for start in (0..postings.len()).step_by(GROUP) {
        let run = postings.gaps_of(start..postings.len().min(start + GROUP));
        // Every gap takes room, so a list's size bounds the work of reading it.
        let width = width_of(run).max(1);
        let entry = (out.len() - table - bytes) as u64 | u64::from(width) << 32;
        let at = table + start / GROUP * ENTRY_BYTES;
        out.overwrite(at, &entry.to_le_bytes()[..ENTRY_BYTES]);
        pack(run, width, out);
    }
}

pub(super) struct Gaps<'a> {
    table: &'a [[u8; ENTRY_BYTES]],
    runs: &'a [u8],
}

impl<'a> Gaps<'a> {
    #[inline(always)]
    pub fn read(mut input: Input<'a>, len: usize) -> Decoded<Self> {
        Ok(Self {
            table: input.rows(len.div_ceil(GROUP))?,
            runs: input.0,
        })
    }

    /// The run of the document at this ordinal, proved to have at least `len` gaps.
    #[inline(always)]
    pub fn run(&self, ordinal: usize, len: usize) -> Decoded<Packed<'a>> {
        let entry = self.table.get(ordinal / GROUP).filter(|entry| entry[4] > 0);
        let entry = entry.ok_or(Damage("a list has fewer positions than it counts"))?;
        let mut input = Input(self.runs);
        input.take(u32_at(entry, 0) as usize)?;
        Packed::read(&mut input, len, entry[4])
    }

    /// The positions of the document at this ordinal, which follow `before` others in their run.
    #[inline(always)]
    pub fn open(
        &self,
        ordinal: usize,
        before: usize,
        counts: Frequency,
    ) -> Decoded<PositionReader<'a>> {
        let run = self.run(ordinal, before + counts.total() as usize)?;
        Ok(PositionReader::in_one_run(run, before, counts))
    }
}
