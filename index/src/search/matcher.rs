//! One condition against one segment: cheap candidates first, the costly proof only on demand.

use super::condition::{Condition, Recheck};
use crate::bitset::DocSet;
use crate::error::Decoded;
use crate::postings::{List, Places};
use crate::segment::{IndexSegment, Part};
use crate::term::Term;

/// Scanning the words costs about as much as rechecking this many documents.
const FEW_CANDIDATES: usize = 32;
/// With no more candidates than this, nearly all will have their positions read, so that comes first.
const FEW_TO_CONFIRM: usize = 12;
/// Terms times documents whose positions are open together.
const OPEN_AT_ONCE: usize = 128;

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
            for list in segment
                .dictionary(Part::Main)
                .words_containing(fragment.as_bytes())?
            {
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
            if list.is_direct() || docs.len() > FEW_TO_CONFIRM {
                list.intersect(docs)?;
            }
        }
    }
    Ok(docs.unwrap_or_default())
}

/// Keeps the documents where the chain's terms stand at their distances from one start.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_chained(chain: &[(u32, List)], docs: &mut Vec<u32>) -> Decoded<()> {
    // All terms are opened for many documents first, so that the waits for memory overlap.
    let (batch, mut table, mut kept) = (OPEN_AT_ONCE.div_ceil(chain.len()), Vec::new(), 0);
    for first in (0..docs.len()).step_by(batch) {
        let batch = first..docs.len().min(first + batch);
        table.clear();
        table.resize(batch.len() * chain.len(), Places::default());
        for (term, (_, list)) in chain.iter().enumerate() {
            let slots = table
                .chunks_exact_mut(chain.len())
                .map(|row| &mut row[term]);
            list.open(&docs[batch.clone()], slots)?;
        }
        for (at, row) in batch.zip(table.chunks_exact_mut(chain.len())) {
            docs[kept] = docs[at];
            kept += usize::from(first_start(chain, row).is_some());
        }
    }
    docs.truncate(kept);
    Ok(())
}

/// Each term in turn either confirms the start or moves it on.
#[inline(always)]
fn first_start(chain: &[(u32, List)], places: &mut [Places]) -> Option<i64> {
    let (mut start, mut missing) = (i64::MIN / 2, chain.len());
    loop {
        for (&(distance, _), places) in chain.iter().zip(&mut *places) {
            let own = places.seek(start + i64::from(distance))? - i64::from(distance);
            missing = if own == start { missing } else { chain.len() } - 1;
            start = own;
            if missing == 0 {
                return Some(start);
            }
        }
    }
}
