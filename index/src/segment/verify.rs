//! Is a segment's structure sound? Checksums catch accidents; this catches a faulty writer.

use super::{IndexSegment, Part, StoreReader, Totals, merged_terms};
use crate::directory::Manifest;
use crate::error::{Blame, Decoded, Result, ensure};
use crate::postings::{Frequency, List};
use crate::term::{ALONE, GRAM_CHARACTERS, Term, TermLayout};
use std::ops::ControlFlow;

/// Far above what a document may hold, and low enough that no sum of two overflows.
const LIMIT: u32 = 1 << 30;
/// Bytes read between two releases of the segment's memory.
const RELEASE_BYTES: usize = 32 << 20;

impl IndexSegment {
    /// Visits a list's documents, each proved to exist, to be in order and to have sane counts.
    pub fn visit_checked(
        &self,
        list: &List<'_>,
        mut visit: impl FnMut(u32, Frequency, &[u32]),
    ) -> Result<()> {
        let (mut next, mut seen, mut is_sound) = (0, 0, true);
        let visited = list.for_each_with_gaps(|doc, frequency, gaps| {
            is_sound &= (next..self.documents()).contains(&doc)
                && frequency.text.max(frequency.title) <= LIMIT
                && (1..=LIMIT).contains(&frequency.total())
                && gaps.iter().all(|&gap| gap < LIMIT);
            if is_sound {
                visit(doc, frequency, gaps);
                (next, seen) = (doc + 1, seen + 1);
            }
        });
        visited
            .and(ensure(
                is_sound && seen == list.len,
                "a list is out of order or miscounted",
            ))
            .blame(&self.path)
    }

    pub fn verify_checksums(&self) -> Result<()> {
        self.pages.verify_all().blame(&self.path)
    }

    /// Checks everything; the segment belongs to shard number `shard` of the manifest.
    pub fn verify(&self, manifest: &Manifest, shard: usize, layout: TermLayout) -> Result<()> {
        self.verify_checksums()?;
        self.require_layout(layout)?;
        self.verify_documents(manifest, shard).blame(&self.path)?;
        let columns = self.columns();
        (columns.and_then(|columns| columns.verify(&manifest.fields))).blame(&self.path)?;
        self.verify_terms(Part::Rest, layout)?;
        let terms = self.verify_terms(Part::Main, layout)?;
        ensure(terms == self.term_count(), "the number of terms is wrong").blame(&self.path)
    }

    /// Returns how many terms the part has.
    fn verify_terms(&self, part: Part, layout: TermLayout) -> Result<u64> {
        self.dictionary(part).verify_dead_ends().blame(&self.path)?;
        let (mut terms, mut unreleased) = (0u64, 0);
        merged_terms(
            &[self],
            part,
            |term| term,
            |term, holders| {
                let list = self.list_at(holders[0].1).blame(&self.path)?;
                self.visit_checked(&list, |_, _, _| {})?;
                list.verify_lookups().blame(&self.path)?;
                let is_implied = matches!(term, Term::Gram(only, ALONE) if layout.implies(only));
                ensure(
                    list.has_positions != is_implied,
                    "a list has the wrong layout for its term",
                )
                .blame(&self.path)?;
                let is_character =
                    |code| GRAM_CHARACTERS.contains(&code) && char::from_u32(code).is_some();
                let is_text = match term {
                    Term::Gram(first, second) => {
                        is_character(first) && (second == ALONE || is_character(second))
                    }
                    Term::Word(word) => super::table::as_text(word).is_ok(),
                };
                ensure(
                    is_text
                        && self
                            .dictionary(part)
                            .list(term)
                            .blame(&self.path)?
                            .is_some(),
                    "a term cannot be looked up",
                )
                .blame(&self.path)?;
                terms += 1;
                unreleased += holders[0].1.bytes as usize;
                if unreleased > RELEASE_BYTES {
                    self.release();
                    unreleased = 0;
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(terms)
    }

    fn verify_documents(&self, manifest: &Manifest, shard: usize) -> Decoded<()> {
        let stored = manifest.stored;
        let (mut reader, mut unreleased) = (StoreReader::new(self), 0);
        let (mut block_end, mut blocks) = (0, 0);
        let totals = (0..self.documents()).map(|doc| {
            ensure(
                manifest.shard_of(self.id_text(doc)?) == shard,
                "a document is in the wrong shard",
            )?;
            if stored {
                if doc == block_end {
                    block_end = self.store_block_from(doc)?.0.docs().end;
                    blocks += 1;
                }
                let fields = reader.get(doc)?;
                let is_listed = self.has_rest(doc)?;
                ensure(
                    is_listed != fields.rest.is_empty(),
                    "the table of rests is wrong",
                )?;
                unreleased += fields.text.len();
            }
            if unreleased > RELEASE_BYTES {
                self.release();
                unreleased = 0;
            }
            self.row(doc)
                .map(|row| Totals::of_document(row.text_tokens, row.title_tokens))
        });
        ensure(
            totals.sum::<Decoded<Totals>>()? == self.totals()
                && self.longest()? == self.count_longest()?,
            "its totals are wrong",
        )?;
        ensure(
            self.lists_store_blocks(blocks),
            "the table of stored text is wrong",
        )?;
        let (mut before, mut last_live) = (None, None);
        for ordinal in 0..self.documents() {
            let (doc, id) = self.in_id_order(ordinal)?;
            ensure(
                before.replace((id, doc)) < Some((id, doc)),
                "the table of ids is out of order",
            )?;
            ensure(
                self.deleted.contains(doc) || last_live.replace(id) != Some(id),
                "an id occurs twice",
            )?;
        }
        Ok(())
    }
}
