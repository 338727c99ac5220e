//! One term's positions in one document, decoded only as far as they are asked for.

use super::{Frequency, IN_TEXT};
use crate::codec::packing::{Packed, RUN};

/// Rising positions, the text's marked with [`IN_TEXT`]. The default has none.
#[derive(Clone, Copy, Default)]
pub(crate) struct PositionReader<'a> {
    run: Packed<'a>,
    /// The next gap's index in the run.
    at: usize,
    /// The index at which another run takes over.
    run_end: usize,
    /// Gaps not yet read, and how many of them are the text's.
    left: u32,
    text: u32,
    position: u32,
    has_position: bool,
}

impl<'a> PositionReader<'a> {
    #[inline(always)]
    pub(super) fn in_one_run(run: Packed<'a>, at: usize, counts: Frequency) -> Self {
        run.prefetch(at);
        Self {
            run,
            at,
            run_end: usize::MAX,
            left: counts.total(),
            text: counts.text,
            ..Self::default()
        }
    }

    /// For gaps in runs of [`RUN`], each after a byte with its width.
    #[inline(always)]
    pub(super) fn in_runs(run: Packed<'a>, at: usize, counts: Frequency) -> Self {
        Self {
            run_end: RUN,
            ..Self::in_one_run(run, at, counts)
        }
    }

    #[inline(always)]
    pub(super) fn only(position: u32) -> Self {
        Self {
            position,
            has_position: true,
            ..Self::default()
        }
    }

    /// The first position that is at least `wanted`. Earlier ones are gone for good.
    #[inline(always)]
    pub fn seek(&mut self, wanted: i64) -> Option<i64> {
        while !self.has_position || i64::from(self.position) < wanted {
            if self.left == 0 {
                return None;
            }
            if self.at == self.run_end {
                (self.run, self.at) = (self.run.following(), 0);
            }
            let base = if self.left == self.text {
                IN_TEXT
            } else {
                self.position
            };
            self.position = base.wrapping_add(self.run.get(self.at));
            (self.at, self.left, self.has_position) = (self.at + 1, self.left - 1, true);
        }
        Some(self.position.into())
    }
}
