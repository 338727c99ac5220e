//! The first matches by a field. Codes find them, and only they are scored.

use super::{Collector, SegmentMatches};
use crate::columns::{Column, NO_VALUE, Order};
use crate::error::{Decoded, Result};
use crate::mask::DocMask;
use crate::search::Sort;
use crate::search::top::{Ranked, Top};
use zici_base::{Field, Schema};

/// More documents that tie for the last places are ranked with pruning, instead of all scored.
const FEW_TIES: usize = 256;

pub(super) struct Sorted<'a> {
    field: &'a Field,
    order: Order,
    wanted: usize,
    /// Each with its sort key, if it has a value.
    hits: Vec<(Option<&'a [u8]>, Ranked<'a>)>,
}

impl<'a> Sorted<'a> {
    pub fn new(schema: &'a Schema, sort: &Sort, wanted: usize) -> Result<Self> {
        Ok(Self {
            field: schema.find(&sort.field)?,
            order: if sort.is_descending {
                Order::Falling
            } else {
                Order::Rising
            },
            wanted,
            hits: Vec::new(),
        })
    }

    pub fn into_hits(mut self) -> Vec<Ranked<'a>> {
        self.trim();
        self.hits.into_iter().map(|(_, hit)| hit).collect()
    }

    fn trim(&mut self) {
        self.hits.sort_unstable_by(|(a, first), (b, second)| {
            let by_value = if self.order == Order::Rising {
                a.cmp(b)
            } else {
                b.cmp(a)
            };
            let by_presence = a.is_none().cmp(&b.is_none());
            by_presence.then(by_value).then_with(|| first.cmp(second))
        });
        self.hits.truncate(self.wanted);
    }

    /// The documents that come before the last wanted one, and those that tie with it.
    fn split(&self, column: &Column<'_>, docs: &DocMask) -> Decoded<[DocMask; 2]> {
        let codes = column.codes()?;
        let (mut ahead, mut tied) = (docs.clone(), docs.clone());
        let last = codes.nth(docs, self.order, self.wanted);
        let mut first_tied = NO_VALUE;
        if last != NO_VALUE {
            let equal = column.codes_equal_to(column.sort_key(last)?)?;
            first_tied = match self.order {
                Order::Rising => equal.start,
                Order::Falling => equal.end - 1,
            };
            codes.keep(&[equal], &mut tied);
        }
        codes.keep(&[self.order.before(first_tied)], &mut ahead);
        tied.remove(&ahead);
        Ok([ahead, tied])
    }

    /// An array sorts by whichever of its values comes first.
    fn key_of(&self, column: &Column<'a>, doc: u32) -> Decoded<Option<&'a [u8]>> {
        let first = (column.codes_of(doc)?.0).min_by_key(|&code| self.order.rank(code));
        first.map(|code| column.sort_key(code)).transpose()
    }
}

impl<'a> Collector<'a> for Sorted<'a> {
    fn collect(&mut self, matches: &SegmentMatches<'_, 'a>) -> Decoded<()> {
        let &SegmentMatches {
            scope,
            segment,
            number,
            ref docs,
        } = matches;
        let column = segment.column(self.field)?;
        let [mut ahead, tied] = match &column {
            _ if docs.len() <= self.wanted => [docs.clone(), DocMask::none(segment)],
            Some(column) => self.split(column, docs)?,
            None => [DocMask::none(segment), docs.clone()],
        };
        let mut hits = Vec::new();
        if tied.len() <= FEW_TIES {
            ahead.add(&tied);
        } else {
            let mut top = Top::new(self.wanted.saturating_sub(ahead.len()).max(1));
            scope.rank(number, Some(&tied), &mut top)?;
            hits = top.into_sorted();
        }
        let docs = ahead.to_vec();
        let scored = docs.iter().zip(scope.query.scores(number, &docs)?);
        let scored = scored.map(|(&doc, score)| Ranked {
            score,
            segment,
            number,
            doc,
        });
        for hit in hits.into_iter().chain(scored) {
            let key = column.map(|column| self.key_of(&column, hit.doc));
            self.hits.push((key.transpose()?.flatten(), hit));
        }
        if self.hits.len() / 2 > self.wanted {
            self.trim();
        }
        Ok(())
    }
}
