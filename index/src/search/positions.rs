//! Do a condition's terms stand in a row?

use super::condition::{Condition, Key};
use super::long_chain::{LongChain, PositionSet};
use super::recheck::Fields;
use crate::error::Decoded;
use crate::postings::{Columns, Frequency, IN_TEXT, List, PositionReader};
use crate::term::Term;

/// With no more candidates than this, nearly all will have their positions read, so that comes first.
pub(super) const FEW_TO_CONFIRM: usize = 12;
/// Terms times documents whose positions are open together.
const OPEN_AT_ONCE: usize = 128;

/// A condition's chains, with one segment's lists.
pub(super) struct Chains<'a> {
    /// Each rarest first.
    short: Vec<Vec<(u32, List<'a>)>>,
    long: Option<(&'a LongChain<Key>, Vec<List<'a>>)>,
    fields: Fields,
}

impl<'a> Chains<'a> {
    /// None if a term has no list.
    pub fn look_up(
        condition: &'a Condition,
        fields: Fields,
        list_of: impl Fn(Term<'_>) -> Decoded<Option<List<'a>>>,
    ) -> Decoded<Option<Self>> {
        let mut short = Vec::with_capacity(condition.chains.len());
        for chain in &condition.chains {
            let mut lists = Vec::with_capacity(chain.len());
            for (distance, key) in chain {
                let Some(list) = list_of(key.term())? else {
                    return Ok(None);
                };
                lists.push((*distance, list));
            }
            lists.sort_unstable_by_key(|(_, list)| list.len);
            short.push(lists);
        }
        short.sort_unstable_by_key(|chain| chain[0].1.len);
        let mut long = None;
        if let Some(chain) = &condition.long_chain {
            let lists = chain.terms.iter().map(|key| list_of(key.term()));
            let Some(lists) = lists.collect::<Decoded<_>>()? else {
                return Ok(None);
            };
            long = Some((chain, lists));
        }
        Ok(Some(Self {
            short,
            long,
            fields,
        }))
    }

    /// Thins the candidates by the terms, and returns the chains that still need positions.
    pub fn intersect(mut self, candidates: &mut Option<Vec<u32>>) -> Decoded<Option<Self>> {
        if self.short.is_empty() {
            return Ok(None);
        }
        let mut docs = intersect(&self.short, candidates.take())?;
        if self.fields == Fields::Title {
            for (_, list) in self.short.iter().flatten() {
                keep_counted(list, &mut docs, |frequency| frequency.title > 0)?;
            }
        }
        *candidates = Some(docs);
        self.short.retain(|chain| chain.len() > 1);
        Ok((!self.short.is_empty() || self.long.is_some()).then_some(self))
    }

    /// Keeps those of the candidates `docs`, which rise, that positions do not rule out.
    pub fn confirm(&self, docs: &mut Vec<u32>) -> Decoded<()> {
        let end = end_of(self.fields);
        self.short
            .iter()
            .try_for_each(|chain| keep_chained(chain, end, docs))?;
        if let Some((chain, lists)) = &self.long {
            for doc in std::mem::take(docs) {
                let mut sets = vec![PositionSet::default(); lists.len()];
                for (list, set) in lists.iter().zip(&mut sets) {
                    positions(list, doc, self.fields)?.for_each(|position| set.push(position));
                }
                docs.extend(chain.occurs(&sets).then_some(doc));
            }
        }
        Ok(())
    }
}

/// Above every position in the fields, and far below any other.
fn end_of(fields: Fields) -> i64 {
    if fields == Fields::Title {
        (IN_TEXT / 2).into()
    } else {
        i64::MAX
    }
}

/// Rising.
pub(super) fn positions<'a>(
    list: &List<'a>,
    doc: u32,
    fields: Fields,
) -> Decoded<impl Iterator<Item = i64> + use<'a>> {
    let (mut reader, mut next) = (PositionReader::default(), 0);
    list.open(&[doc], std::iter::once(&mut reader))?;
    let all = std::iter::from_fn(move || reader.seek(next).inspect(|position| next = position + 1));
    Ok(all.take_while(move |&position| position < end_of(fields)))
}

/// Keeps those of `docs`, which rise, in which the term is frequent enough.
pub(super) fn keep_counted(
    list: &List<'_>,
    docs: &mut Vec<u32>,
    is_enough: impl Fn(Frequency) -> bool,
) -> Decoded<()> {
    if docs.is_empty() {
        return Ok(());
    }
    let mut columns = Columns::default();
    columns.assign(docs);
    list.probe(&mut columns)?;
    let mut rows = 0..;
    docs.retain(|_| {
        rows.next()
            .is_some_and(|row| is_enough(columns.frequency(row)))
    });
    Ok(())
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
            if list.is_random_access() || docs.len() > FEW_TO_CONFIRM {
                list.intersect(docs)?;
            }
        }
    }
    Ok(docs.unwrap_or_default())
}

/// Keeps the documents where the chain's terms stand at their distances from one start.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_chained(chain: &[(u32, List)], end: i64, docs: &mut Vec<u32>) -> Decoded<()> {
    // All terms are opened for many documents first, so that the waits for memory overlap.
    let (batch, mut table, mut kept) = (OPEN_AT_ONCE.div_ceil(chain.len()), Vec::new(), 0);
    for first in (0..docs.len()).step_by(batch) {
        let batch = first..docs.len().min(first + batch);
        table.clear();
        table.resize(batch.len() * chain.len(), PositionReader::default());
        for (term, (_, list)) in chain.iter().enumerate() {
            let slots = table
                .chunks_exact_mut(chain.len())
                .map(|row| &mut row[term]);
            list.open(&docs[batch.clone()], slots)?;
        }
        for (at, row) in batch.zip(table.chunks_exact_mut(chain.len())) {
            docs[kept] = docs[at];
            kept += usize::from(first_start(chain, row).is_some_and(|start| start < end));
        }
    }
    docs.truncate(kept);
    Ok(())
}

/// Each term in turn either confirms the start or moves it on.
#[inline(always)]
fn first_start(chain: &[(u32, List)], reader: &mut [PositionReader]) -> Option<i64> {
    let (mut start, mut missing) = (i64::MIN / 2, chain.len());
    loop {
        for (&(distance, _), reader) in chain.iter().zip(&mut *reader) {
            let own = reader.seek(start + i64::from(distance))? - i64::from(distance);
            missing = if own == start { missing } else { chain.len() } - 1;
            start = own;
            if missing == 0 {
                return Some(start);
            }
        }
    }
}
