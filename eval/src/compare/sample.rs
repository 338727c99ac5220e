//! A seeded sample of a corpus of any size, drawn in one pass.
//!
//! Each title and text is hashed with the seed, and the documents with the lowest hashes are kept.
//! The sample is thus independent of the input's order and of where it lies.

use std::collections::BTreeMap;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::document::{Document, compared_part};
use crate::error::Result;
use crate::progress::Progress;
use crate::sources::Sources;

/// The documents that a comparison runs on: all of a small corpus, or a random part of a large one.
#[derive(Clone, Debug)]
pub struct Sample {
    budget: usize,
    by_hash: BTreeMap<(u128, String), Document>,
    summary: SampleSummary,
}

/// What was compared on.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SampleSummary {
    /// Whether part of the corpus was left out.
    pub sampled: bool,
    /// The seed of every random choice.
    pub seed: u64,
    /// Documents in the sample.
    pub documents: usize,
    /// Bytes of UTF-8 in their titles and texts.
    pub bytes: usize,
    /// Documents read.
    pub corpus_documents: usize,
    /// Bytes of UTF-8 in those.
    pub corpus_bytes: usize,
    /// Files and records that were not read.
    pub skipped: usize,
}

impl Default for Sample {
    fn default() -> Self {
        Self::new(Self::DEFAULT_BYTES, 0)
    }
}

impl Sample {
    /// Enough for stable figures, and little enough to compare in seconds.
    pub const DEFAULT_BYTES: usize = 20_000_000;

    /// An empty sample that will hold about `bytes` of text; `usize::MAX` keeps everything.
    pub fn new(bytes: usize, seed: u64) -> Self {
        let summary = SampleSummary {
            seed,
            ..SampleSummary::default()
        };
        Self {
            budget: bytes.max(1),
            by_hash: BTreeMap::new(),
            summary,
        }
    }

    /// Offers a document. Of one larger than the whole sample, only the start is kept.
    /// Documents that share an id are all kept, unless they are the same.
    pub fn add(&mut self, document: zici_base::Document<'_>) {
        let mut document = compared_part(document);
        let summary = &mut self.summary;
        summary.corpus_documents += 1;
        summary.corpus_bytes += document.content_bytes();
        if document.text.len() > self.budget {
            let end = (0..=self.budget).rfind(|&end| document.text.is_char_boundary(end));
            document.text = document.text[..end.unwrap_or(0)].to_owned().into();
            summary.sampled = true;
        }
        summary.bytes += document.content_bytes();
        let hash = xxh3_128_with_seed(&document.content_hash().to_le_bytes(), summary.seed);
        summary.bytes -= self
            .by_hash
            .insert((hash, document.id.to_string()), document)
            .map_or(0, |replaced| replaced.content_bytes());
        while let Some(last) = self.by_hash.last_entry()
            && summary.bytes - last.get().content_bytes() >= self.budget
        {
            summary.bytes -= last.remove().content_bytes();
            summary.sampled = true;
        }
        summary.documents = self.by_hash.len();
    }

    /// Offers every document of `sources`, and counts what cannot be read.
    pub fn read(&mut self, sources: &Sources, progress: &mut Progress) -> Result<()> {
        let skipped = sources.visit_documents(progress, |document| self.add(document))?;
        self.summary.skipped += skipped;
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_hash.is_empty()
    }

    /// The documents come in random order, so any prefix is a smaller sample.
    pub(super) fn finish(self) -> (SampleSummary, Vec<Document>) {
        (self.summary, self.by_hash.into_values().collect())
    }
}

impl<'a> Extend<zici_base::Document<'a>> for Sample {
    fn extend<I: IntoIterator<Item = zici_base::Document<'a>>>(&mut self, documents: I) {
        documents
            .into_iter()
            .for_each(|document| self.add(document));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(seed: u64, ids: impl Iterator<Item = usize>) -> Vec<Document> {
        let mut sample = Sample::new(300, seed);
        sample.extend(ids.map(|id| Document::new(id.to_string(), format!("{id}字"))));
        let (summary, documents) = sample.finish();
        assert!(
            summary.sampled && (300..321).contains(&summary.bytes),
            "{summary:?}"
        );
        documents
    }

    #[test]
    fn the_sample_depends_on_the_seed_and_not_on_the_order() {
        assert_eq!(draw(1, 0..500), draw(1, (0..500).rev()));
        assert_ne!(draw(1, 0..500), draw(2, 0..500));
    }

    #[test]
    fn documents_that_share_an_id_are_kept_unless_they_are_the_same() {
        let mut sample = Sample::default();
        sample.extend(["旧的", "新", "新"].map(|text| Document::new("a", text).rest("其余")));
        let (summary, documents) = sample.finish();
        assert_eq!((summary.bytes, documents.len()), (9, 2));
    }
}
