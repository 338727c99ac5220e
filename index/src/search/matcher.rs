//! One condition against one segment: cheap candidates first, the costly proof only on demand.

use super::condition::{Condition, Recheck};
use crate::bitset::DocSet;
use crate::error::Decoded;
use crate::postings::{Frequency, List};
use crate::segment::{IndexSegment, StoreReader};
use crate::term::Term;
use rayon::prelude::*;
use zici_analyzers::Analyzer;

/// Scanning the words costs about as much as rechecking this many documents.
const FEW_CANDIDATES: usize = 32;
/// Documents that one thread rechecks at a time; fewer are not worth sharing out.
const RECHECK_BATCH: usize = 256;

pub(super) struct Matcher<'a> {
    segment: &'a IndexSegment,
    analyzer: &'a dyn Analyzer,
    recheck: Option<&'a Recheck>,
    /// Chains of more than one term, each rarest first.
    chains: Vec<Vec<(u32, List<'a>)>>,
    /// Rising, and a superset of the documents that meet the condition.
    pub candidates: Vec<u32>,
}

impl<'a> Matcher<'a> {
    /// Considers only the documents `within`, if those are given.
    pub fn new(
        condition: &'a Condition<'_>,
        segment: &'a IndexSegment,
        analyzer: &'a dyn Analyzer,
        list_of: impl Fn(Term<'_>) -> Decoded<Option<List<'a>>>,
        mut within: Option<Vec<u32>>,
    ) -> Decoded<Self> {
        let mut matcher = Self {
            segment,
            analyzer,
            recheck: condition.recheck.as_ref(),
            chains: Vec::new(),
            candidates: Vec::new(),
        };
        for chain in &condition.chains {
            let mut lists = Vec::with_capacity(chain.len());
            for (distance, key) in chain {
                let Some(list) = list_of(key.term())? else {
                    return Ok(matcher);
                };
                lists.push((*distance, list));
            }
            lists.sort_unstable_by_key(|(_, list)| list.len);
            matcher.chains.push(lists);
        }
        matcher.chains.sort_unstable_by_key(|chain| chain[0].1.len);
        let mut lists = matcher.chains.iter().flatten().map(|(_, list)| list);
        if let Some(rarest) = lists.next() {
            let mut docs = intersect(rarest, within, segment.documents())?;
            List::prefetch(lists.clone(), &docs);
            for list in lists {
                docs = intersect(list, Some(docs), segment.documents())?;
            }
            within = Some(docs);
        }
        matcher.chains.retain(|chain| chain.len() > 1);
        // One letter is in most words, so their union would cost more than it saves.
        for fragment in condition
            .fragments
            .iter()
            .filter(|fragment| fragment.len() > 1)
        {
            if within
                .as_ref()
                .is_some_and(|docs| docs.len() <= FEW_CANDIDATES)
            {
                break;
            }
            let mut holders = DocSet::default();
            for list in segment.words_containing(fragment.as_bytes())? {
                list.for_each(0..segment.documents(), |doc, _| {
                    holders.insert(doc);
                })?;
            }
            match &mut within {
                Some(docs) => docs.retain(|&doc| holders.contains(doc)),
                None => within = Some(holders.iter().collect()),
            }
        }
        matcher.candidates = within.unwrap_or_else(|| (0..segment.documents()).collect());
        Ok(matcher)
    }

    /// Whether every candidate meets the condition.
    pub fn is_settled(&self) -> bool {
        self.chains.is_empty() && self.recheck.is_none()
    }

    /// Keeps those of the candidates `docs`, which rise, that meet the condition.
    pub fn confirm(&self, docs: &mut Vec<u32>) -> Decoded<()> {
        for chain in &self.chains {
            keep_chained(chain, docs)?;
        }
        let Some(recheck) = self.recheck else {
            return Ok(());
        };
        let recheck_batch = |docs: &[u32]| {
            let (mut reader, mut folded, mut kept) =
                (StoreReader::new(self.segment), String::new(), Vec::new());
            for &doc in docs {
                let fields = reader.get(doc)?;
                if [fields.title, fields.text]
                    .iter()
                    .any(|field| recheck.holds(field, self.analyzer, &mut folded))
                {
                    kept.push(doc);
                }
            }
            Ok(kept)
        };
        *docs = match docs.len() {
            ..=RECHECK_BATCH => recheck_batch(docs)?,
            _ => docs
                .par_chunks(RECHECK_BATCH)
                .map(recheck_batch)
                .collect::<Decoded<Vec<_>>>()?
                .concat(),
        };
        Ok(())
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn intersect(list: &List, within: Option<Vec<u32>>, documents: u32) -> Decoded<Vec<u32>> {
    let mut kept = vec![0; within.as_ref().map_or(list.len as usize, Vec::len)];
    let (slots, mut len) = (&mut kept[..], 0);
    let mut keep = |doc: u32, frequency: Frequency| {
        if let Some(slot) = slots.get_mut(len) {
            *slot = doc;
            len += usize::from(frequency.total() > 0);
        }
    };
    match within {
        None => list.for_each(0..documents, keep)?,
        Some(docs) => list.probe(&docs, |at, frequency| keep(docs[at], frequency))?,
    }
    kept.truncate(len);
    Ok(kept)
}

/// Keeps the documents where the chain's terms stand at their distances from one start.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_chained(chain: &[(u32, List)], docs: &mut Vec<u32>) -> Decoded<()> {
    // Each document's possible starts, in order, thinned by one term after another.
    let (mut starts, mut positions) =
        (Vec::<(u32, u32)>::with_capacity(64), Vec::with_capacity(64));
    for (place, (distance, list)) in chain.iter().enumerate() {
        let (mut reader, mut next, mut kept) = (list.positions(), 0, 0);
        for &doc in docs.iter() {
            reader.read(doc, &mut positions)?;
            if place == 0 {
                starts.extend(
                    positions
                        .iter()
                        .map(|position| (doc, position.wrapping_sub(*distance))),
                );
                (next, kept) = (starts.len(), starts.len());
            }
            while let Some(&(_, start)) = starts.get(next).filter(|(of, _)| *of == doc) {
                starts[kept] = (doc, start);
                kept += usize::from(
                    positions
                        .binary_search(&start.wrapping_add(*distance))
                        .is_ok(),
                );
                next += 1;
            }
        }
        starts.truncate(kept);
        docs.clear();
        docs.extend(starts.chunk_by(|a, b| a.0 == b.0).map(|of_one| of_one[0].0));
    }
    Ok(())
}
