//! What a scored document of one segment must still pass to be a hit.

use super::condition::Recheck;
use super::matcher::Matcher;
use crate::error::Decoded;
use crate::segment::{IndexSegment, StoreReader};
use rayon::prelude::*;
use zici_analyzers::{Analyzer, Folds};

/// Documents that one thread rechecks at a time; fewer are not worth sharing out.
const RECHECK_BATCH: usize = 256;

pub(super) struct Filter<'a, 'm> {
    pub segment: &'a IndexSegment,
    /// The segment's place in the index.
    pub number: usize,
    pub analyzer: &'a dyn Analyzer,
    pub folds: Folds,
    /// Only matchers that are not settled; scored documents are candidates of them all.
    pub required: Vec<Matcher<'m>>,
    pub excluded: Vec<Matcher<'m>>,
}

impl Filter<'_, '_> {
    /// Keeps those of `docs`, which rise, that pass.
    pub fn retain(&self, docs: &mut Vec<u32>) -> Decoded<()> {
        self.required
            .iter()
            .try_for_each(|matcher| matcher.confirm_positions(docs))?;
        // Each exclusion that only stored text can settle, with the documents that it may bar.
        let mut doubts = Vec::new();
        for matcher in &self.excluded {
            let is_candidate = |doc: &u32| matcher.candidates.binary_search(doc).is_ok();
            let mut barred: Vec<u32> = docs.iter().copied().filter(is_candidate).collect();
            matcher.confirm_positions(&mut barred)?;
            match matcher.recheck {
                Some(recheck) => doubts.push((recheck, barred)),
                None => docs.retain(|doc| barred.binary_search(doc).is_err()),
            }
        }
        if !doubts.is_empty()
            || self
                .required
                .iter()
                .any(|matcher| matcher.recheck.is_some())
        {
            let recheck = |docs: &[u32]| self.recheck(docs, &doubts);
            *docs = match docs.len() {
                ..=RECHECK_BATCH => recheck(docs)?,
                _ => docs
                    .par_chunks(RECHECK_BATCH)
                    .map(recheck)
                    .collect::<Decoded<Vec<_>>>()?
                    .concat(),
            };
        }
        Ok(())
    }

    /// Reads and folds each document once, however many conditions ask about it.
    fn recheck(&self, docs: &[u32], doubts: &[(&Recheck, Vec<u32>)]) -> Decoded<Vec<u32>> {
        let (mut reader, mut folded, mut kept) = (
            StoreReader::new(self.segment),
            [String::new(), String::new()],
            Vec::new(),
        );
        for &doc in docs {
            let wanted = self
                .required
                .iter()
                .filter_map(|matcher| Some((matcher.recheck?, true)));
            let unwanted = doubts
                .iter()
                .filter(|(_, barred)| barred.binary_search(&doc).is_ok());
            let mut checks = wanted
                .chain(unwanted.map(|(recheck, _)| (*recheck, false)))
                .peekable();
            if checks.peek().is_none() {
                kept.push(doc);
                continue;
            }
            let stored = reader.get(doc)?;
            let fields = [stored.title, stored.text];
            fields
                .iter()
                .zip(&mut folded)
                .for_each(|(field, folded)| self.folds.fold(field, folded));
            let holds = |recheck: &Recheck| {
                fields
                    .iter()
                    .zip(&folded)
                    .any(|(field, folded)| recheck.holds(field, folded, self.analyzer))
            };
            if checks.all(|(recheck, is_wanted)| holds(recheck) == is_wanted) {
                kept.push(doc);
            }
        }
        Ok(kept)
    }
}
