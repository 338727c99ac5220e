//! What is gathered about the documents that match: the best, the first by a field, how many
//! there are, and how many have each value.

mod facets;
mod sorted;

use super::query::Query;
use super::top::{Ranked, Top};
use super::{Facets, SearchOptions};
use crate::columns::FieldTests;
use crate::error::{Blame, Decoded, Result};
use crate::mask::DocMask;
use crate::segment::IndexSegment;
use facets::FacetCounter;
pub(super) use facets::counted_by;
use sorted::Sorted;

/// Gathers something from all the matches, a segment at a time.
trait Collector<'a> {
    fn collect(&mut self, matches: &SegmentMatches<'_, 'a>) -> Decoded<()>;
}

/// Every match in one segment.
struct SegmentMatches<'s, 'a> {
    scope: &'s Scope<'a>,
    segment: &'a IndexSegment,
    /// The segment's number in the index.
    number: usize,
    docs: DocMask,
}

struct Count(u64);

impl<'a> Collector<'a> for Count {
    fn collect(&mut self, matches: &SegmentMatches<'_, 'a>) -> Decoded<()> {
        self.0 += matches.docs.len() as u64;
        Ok(())
    }
}

/// A query and its filters, which together decide what matches.
pub(super) struct Scope<'a> {
    pub query: &'a Query<'a>,
    pub filters: FieldTests<'a>,
    /// Whether there is no query, so that whatever passes the filters matches, with a score of 0.
    pub is_browsing: bool,
}

pub(super) struct Collected<'a> {
    /// The page that was asked for.
    pub hits: Vec<Ranked<'a>>,
    pub total: Option<u64>,
    pub facets: Facets,
}

impl<'a> Scope<'a> {
    pub fn collect(&self, options: &SearchOptions) -> Result<Collected<'a>> {
        let index = self.query.index;
        let wanted = match options.limit {
            0 => usize::MAX,
            limit => limit.saturating_add(options.offset),
        };
        let sorted = (options.sort.as_ref()).map(|sort| Sorted::new(index.schema(), sort, wanted));
        let (mut sorted, mut top) = (sorted.transpose()?, Top::new(wanted));
        let mut count = options.total.then_some(Count(0));
        let mut facets = FacetCounter::for_each(index.schema(), &options.facets)?;

        let mut collectors: Vec<&mut dyn Collector<'a>> = Vec::new();
        collectors.extend(sorted.as_mut().map(|own| own as &mut dyn Collector<'a>));
        collectors.extend(count.as_mut().map(|own| own as &mut dyn Collector<'a>));
        collectors.extend(facets.iter_mut().map(|own| own as &mut dyn Collector<'a>));
        for (number, segment) in index.segments.iter().enumerate() {
            let top = options.sort.is_none().then_some(&mut top);
            (self.collect_segment(number, top, &mut collectors)).blame(&segment.path)?;
        }

        self.query.check()?;
        let mut hits = sorted.map_or_else(|| top.into_sorted(), Sorted::into_hits);
        hits.drain(..options.offset.min(hits.len()));
        let facets = facets
            .into_iter()
            .map(|own| own.finish(options.facet_limit));
        Ok(Collected {
            hits,
            total: count.map(|count| count.0),
            facets: facets.collect(),
        })
    }

    /// The best alone are found by pruning, with no list of all the matches.
    #[inline]
    fn collect_segment(
        &self,
        number: usize,
        top: Option<&mut Top<'a>>,
        collectors: &mut [&mut dyn Collector<'a>],
    ) -> Decoded<()> {
        let segment = &self.query.index.segments[number];
        let allowed = self.filters.mask(segment)?;
        if allowed.as_ref().is_some_and(DocMask::is_empty) {
            return Ok(());
        }
        if let Some(top) = top {
            self.rank(number, allowed.as_ref(), top)?;
        }
        if collectors.is_empty() {
            return Ok(());
        }
        let matches = SegmentMatches {
            scope: self,
            segment,
            number,
            docs: self.matches_among(number, allowed)?,
        };
        (collectors.iter_mut()).try_for_each(|collector| collector.collect(&matches))
    }

    /// Every match in a segment.
    pub fn matches(&self, number: usize) -> Decoded<DocMask> {
        let segment = &self.query.index.segments[number];
        self.matches_among(number, self.filters.mask(segment)?)
    }

    fn matches_among(&self, number: usize, allowed: Option<DocMask>) -> Decoded<DocMask> {
        let allowed = allowed.unwrap_or_else(|| DocMask::live(&self.query.index.segments[number]));
        match self.is_browsing {
            true => Ok(allowed),
            false => self.query.matches(number, &allowed),
        }
    }

    #[inline]
    fn rank(&self, number: usize, allowed: Option<&DocMask>, top: &mut Top<'a>) -> Decoded<()> {
        if !self.is_browsing {
            return self.query.rank(number, allowed, top);
        }
        let segment = &self.query.index.segments[number];
        let allowed = allowed.cloned().unwrap_or_else(|| DocMask::live(segment));
        let (count, mut missing) = (allowed.len(), top.limit);
        let mut offer = |doc| {
            top.insert(Ranked {
                score: 0.0,
                segment,
                number,
                doc,
            });
        };
        // All tie, so they go by id: walk the ids if that will meet enough of them sooner.
        if missing.saturating_mul(segment.documents() as usize) >= count.saturating_mul(count) {
            allowed.iter().for_each(offer);
            return Ok(());
        }
        for position in 0..segment.documents() {
            let (doc, _) = segment.in_id_order(position)?;
            if allowed.contains(doc) {
                offer(doc);
                missing -= 1;
                if missing == 0 {
                    break;
                }
            }
        }
        Ok(())
    }
}
