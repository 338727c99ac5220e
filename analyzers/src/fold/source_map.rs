//! Where did a piece of folded text come from? Only the places where offsets shift are recorded.

use std::ops::Range;

/// `folded` came from `source`. Up to the next edit, the two texts then run in step.
struct Edit {
    folded: Range<usize>,
    source: Range<usize>,
}

/// Edits in ascending order.
#[derive(Default)]
pub(crate) struct SourceMap {
    edits: Vec<Edit>,
}

impl SourceMap {
    pub(super) fn clear(&mut self) {
        self.edits.clear();
    }

    #[inline]
    pub(super) fn record(&mut self, folded: Range<usize>, source: Range<usize>) {
        match self.edits.last_mut() {
            // One character that becomes many takes one edit.
            Some(last) if last.source == source && last.folded.end == folded.start => {
                last.folded.end = folded.end;
            }
            _ => self.edits.push(Edit { folded, source }),
        }
    }

    /// Notes that from these offsets on, the two texts run in step.
    pub(super) fn align(&mut self, folded: usize, source: usize) {
        let ends = self
            .edits
            .last()
            .map(|last| (last.folded.end, last.source.end));
        if ends != Some((folded, source)) {
            self.record(folded..folded, source..source);
        }
    }

    /// Makes one edit of all that was written since `folded.start`, which composition rewrote.
    pub(super) fn merge(&mut self, folded: Range<usize>, source_end: usize) {
        let mut cursor = Cursor {
            edits: &self.edits,
            passed: self.edits.len(),
        };
        let source_start = cursor.start(folded.start);
        let kept = self
            .edits
            .partition_point(|edit| edit.folded.start < folded.start);
        self.edits.truncate(kept);
        self.record(folded, source_start..source_end);
    }

    /// Whether the two texts run in step throughout.
    pub(crate) fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub(crate) fn cursor(&self) -> Cursor<'_> {
        Cursor {
            edits: &self.edits,
            passed: 0,
        }
    }
}

/// Looks up ranges, in constant time when each is near the one before.
pub(crate) struct Cursor<'a> {
    edits: &'a [Edit],
    passed: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    pub(crate) fn source(&mut self, folded: Range<usize>) -> Range<usize> {
        // Most lie between the same two edits as the one before.
        match self.edits.get(self.passed.wrapping_sub(1)..) {
            Some([last, next, ..])
                if last.folded.end <= folded.start && folded.end < next.folded.start =>
            {
                let shifted = |at: usize| last.source.end + (at - last.folded.end);
                shifted(folded.start)..shifted(folded.end)
            }
            _ => self.seek(folded),
        }
    }

    fn seek(&mut self, folded: Range<usize>) -> Range<usize> {
        let start = self.start(folded.start);
        if folded.is_empty() {
            return start..start;
        }
        let end = match self.last_edit_from(folded.end - 1) {
            Some(edit) => edit.source.end + folded.end.saturating_sub(edit.folded.end),
            None => folded.end,
        };
        start..end
    }

    #[inline]
    fn start(&mut self, at: usize) -> usize {
        match self.last_edit_from(at) {
            Some(edit) if at < edit.folded.end => edit.source.start,
            Some(edit) => edit.source.end + (at - edit.folded.end),
            None => at,
        }
    }

    /// The last edit that starts at or before `at`.
    #[inline]
    fn last_edit_from(&mut self, at: usize) -> Option<&Edit> {
        while self
            .edits
            .get(self.passed)
            .is_some_and(|edit| edit.folded.start <= at)
        {
            self.passed += 1;
        }
        while self.passed > 0 && self.edits[self.passed - 1].folded.start > at {
            self.passed -= 1;
        }
        self.edits[..self.passed].last()
    }
}
