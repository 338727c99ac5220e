//! One condition against one segment: cheap candidates first, the costly proof only on demand.

use super::condition::{Condition, Recheck};
use crate::bitset::DocSet;
use crate::error::Decoded;
use crate::postings::List;
use crate::segment::IndexSegment;
use crate::term::Term;

/// Scanning the words costs about as much as rechecking this many documents.
const FEW_CANDIDATES: usize = 32;
/// With no more candidates than this, nearly all will have their positions read, so that comes first.
const FEW_TO_CONFIRM: usize = 12;

pub(super) struct Matcher<'a> {
    pub recheck: Option<&'a Recheck>,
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
        list_of: impl Fn(Term<'_>) -> Decoded<Option<List<'a>>>,
        mut within: Option<Vec<u32>>,
    ) -> Decoded<Self> {
        let mut matcher = Self {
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
        if !matcher.chains.is_empty() {
            within = Some(intersect(&matcher.chains, within)?);
        }
        matcher.chains.retain(|chain| chain.len() > 1);
        if let Some(docs) = within.as_mut().filter(|docs| docs.len() <= FEW_TO_CONFIRM) {
            matcher.confirm_positions(docs)?;
            matcher.chains.clear();
        }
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
                list.for_each(|doc, _| {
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

    /// Keeps those of the candidates `docs`, which rise, that positions do not rule out.
    pub fn confirm_positions(&self, docs: &mut Vec<u32>) -> Decoded<()> {
        self.chains
            .iter()
            .try_for_each(|chain| keep_chained(chain, docs))
    }
}

/// Thins the documents by each chain's terms, or until so few are left that reading their
/// positions, which checks the other terms too, is cheaper.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn intersect(chains: &[Vec<(u32, List)>], within: Option<Vec<u32>>) -> Decoded<Vec<u32>> {
    let mut docs = within;
    for chain in chains {
        let mut lists = chain.iter().map(|(_, list)| list);
        let docs = match (&mut docs, lists.next()) {
            (_, None) => continue,
            (None, Some(rarest)) => docs.insert(rarest.documents()?),
            (Some(docs), Some(rarest)) => {
                rarest.intersect(docs)?;
                docs
            }
        };
        for list in lists {
            if docs.len() > FEW_TO_CONFIRM {
                list.intersect(docs)?;
            }
        }
    }
    Ok(docs.unwrap_or_default())
}

/// Keeps the documents where the chain's terms stand at their distances from one start.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_chained(chain: &[(u32, List)], docs: &mut Vec<u32>) -> Decoded<()> {
    // Each document's possible starts, in order, thinned by one term after another.
    let (mut starts, mut positions) =
        (Vec::<(u32, u32)>::with_capacity(64), Vec::with_capacity(64));
    let mut ahead = chain.iter().map(|(_, list)| list);
    ahead.next().inspect(|list| list.prefetch_positions(docs));
    for (place, (distance, list)) in chain.iter().enumerate() {
        ahead.next().inspect(|list| list.prefetch_positions(docs));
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
