//! From ranked documents to hits, a batch at a time, so that millions of them need little memory.

use super::highlight::Highlighter;
use super::query::Query;
use super::top::Ranked;
use super::{Few, Hit, SearchOptions};
use crate::codec::prefetch;
use crate::error::{Blame, Decoded, Result};
use crate::segment::{StoreReader, as_text};
use rayon::prelude::*;

/// The fewest hits in a batch.
const BATCH: usize = 1 << 14;
/// A batch may read every block of stored text, so there are never more batches than this.
const MAX_BATCHES: usize = 32;
/// Hits that one thread describes at a time; fewer are not worth sharing out.
const SHARE: usize = 1024;

/// A hit's segment, by number, and its document there.
pub(super) type Address = (usize, u32);

/// The hits of [`Index::stream`](crate::Index::stream), in order. It ends after an error.
pub struct Hits<'a> {
    query: &'a Query<'a>,
    options: &'a SearchOptions,
    batch: usize,
    ready: std::vec::IntoIter<Hit>,
    waiting: &'a [Ranked<'a>],
}

impl<'a> Hits<'a> {
    /// Makes the first batch at once, so that a short search fails before any of it is shown.
    pub(super) fn new(
        query: &'a Query<'a>,
        options: &'a SearchOptions,
        ranked: &'a [Ranked<'a>],
    ) -> Result<Self> {
        let mut hits = Self {
            query,
            options,
            batch: BATCH.max(ranked.len().div_ceil(MAX_BATCHES)),
            ready: Vec::new().into_iter(),
            waiting: ranked,
        };
        hits.refill()?;
        Ok(hits)
    }

    fn refill(&mut self) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let (batch, later) = waiting.split_at(self.batch.min(waiting.len()));
        self.ready = Vec::new().into_iter();
        self.ready = self.query.hits(self.options, batch)?.into_iter();
        self.waiting = later;
        Ok(())
    }
}

impl Iterator for Hits<'_> {
    type Item = Result<Hit>;

    fn next(&mut self) -> Option<Result<Hit>> {
        if self.ready.len() == 0
            && !self.waiting.is_empty()
            && let Err(error) = self.refill()
        {
            return Some(Err(error));
        }
        self.ready.next().map(Ok)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.ready.len() + self.waiting.len();
        (len, Some(len))
    }
}

impl ExactSizeIterator for Hits<'_> {}

impl Query<'_> {
    pub(super) fn hits(&self, options: &SearchOptions, ranked: &[Ranked<'_>]) -> Result<Vec<Hit>> {
        // Locate every id before reading any, so that the waits for memory overlap.
        let mut ids = Few::new();
        for Ranked { segment, doc, .. } in ranked {
            let id = segment.id(*doc).blame(&segment.path)?;
            prefetch(id, 1);
            ids.push(id);
        }
        let mut hits = Vec::with_capacity(ranked.len());
        for (found, id) in ranked.iter().zip(ids) {
            let mut hit = Hit::new(as_text(id).blame(&found.segment.path)?);
            hit.score = found.score;
            hits.push(hit);
        }
        let addresses = ranked.iter().map(|found| (found.number, found.doc));
        self.describe(options, addresses.zip(&mut hits))?;
        Ok(hits)
    }

    /// Gives the hits their fields, and the snippets and explanations that `options` asks for.
    pub(super) fn describe<'h>(
        &self,
        options: &SearchOptions,
        hits: impl Iterator<Item = (Address, &'h mut Hit)>,
    ) -> Result<()> {
        if !options.snippets && !options.explain && self.index.schema().is_empty() {
            return Ok(());
        }
        let highlighter =
            (options.snippets).then(|| Highlighter::new(self.index, self.plan, self.cancel));
        let mut hits: Vec<_> = hits.collect();
        // In stored order, neighbours share a decompressed block.
        hits.sort_unstable_by_key(|(address, _)| *address);
        for same_segment in hits.chunk_by_mut(|a, b| a.0.0 == b.0.0) {
            let segment = &self.index.segments[same_segment[0].0.0];
            let describe = |hits: &mut [_]| self.describe_run(options, highlighter.as_ref(), hits);
            let described = match same_segment.len() {
                ..=SHARE => describe(same_segment),
                _ => same_segment.par_chunks_mut(SHARE).try_for_each(describe),
            };
            described.blame(&segment.path)?;
        }
        self.check()
    }

    /// The hits are of one segment, and there is at least one.
    fn describe_run(
        &self,
        options: &SearchOptions,
        highlighter: Option<&Highlighter<'_>>,
        hits: &mut [(Address, &mut Hit)],
    ) -> Decoded<()> {
        let segment = &self.index.segments[hits[0].0.0];
        let (mut reader, columns) = (StoreReader::new(segment), segment.columns()?);
        for &mut ((number, doc), ref mut hit) in
            hits.iter_mut().take_while(|_| !self.cancel.is_cancelled())
        {
            if !self.index.schema().is_empty() {
                hit.fields = Some(columns.values(doc)?.into_owned());
            }
            if let Some(highlighter) = highlighter {
                let stored = self.index.manifest.stored.then(|| reader.get(doc));
                let details = stored.transpose()?.map(|own| highlighter.details(own));
                hit.details = Some(details.unwrap_or_default());
            }
            if options.explain {
                hit.explanation = Some(self.term_scores(number, doc)?);
            }
        }
        Ok(())
    }
}
