//! What an analyzer costs in tokens, terms and time.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use serde::Serialize;

use crate::contender::Prepared;
use crate::document::{Document, texts};
use crate::error::Result;
use crate::progress::Progress;
use crate::scratch_index::{ScratchIndex, Text};

const DOCUMENTS_PER_STEP: usize = 256;

/// An analyzer's cost on the sample. An external program's times include starting it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// Tokens in all titles and texts.
    pub tokens: u64,
    /// Distinct terms.
    pub vocabulary: usize,
    /// Tokenizing speed on one thread, in 10^6 bytes of UTF-8.
    pub mb_per_second: f64,
    /// The size of an index that does not store the text, less the analyzer's dictionary.
    pub index_bytes: u64,
    /// The time to build it, on all cores.
    pub build_seconds: f64,
    /// `(rank, occurrences)` of terms from the commonest down, at ranks spaced for a log scale.
    pub frequency_curve: Vec<(usize, u64)>,
}

impl Cost {
    pub(super) fn measure(
        name: &str,
        prepared: &Prepared,
        documents: &[Document],
        progress: &mut Progress,
    ) -> Result<Self> {
        let index =
            ScratchIndex::build(name, &prepared.analyzer, documents, Text::Omitted, progress)?;
        let task = format!("{name}: tokenizing");
        let mut counts: HashMap<Box<str>, u64> = HashMap::default();
        let (mut tokens, mut tokenizing) = (0, Duration::ZERO);
        for (step, chunk) in documents.chunks(DOCUMENTS_PER_STEP).enumerate() {
            progress.step(&task, step * DOCUMENTS_PER_STEP, documents.len())?;
            // Two passes, so that the time leaves out the counting of terms.
            let started = Instant::now();
            texts(chunk).for_each(|text| prepared.analyzer.analyze(text, &mut |_| tokens += 1));
            tokenizing += started.elapsed();
            for text in texts(chunk) {
                prepared
                    .analyzer
                    .analyze(text, &mut |token| match counts.get_mut(token.term) {
                        Some(count) => *count += 1,
                        None => _ = counts.insert(token.term.into(), 1),
                    });
            }
        }
        let bytes: usize = documents.iter().map(Document::content_bytes).sum();
        let seconds = prepared.program_seconds.unwrap_or(tokenizing.as_secs_f64());
        Ok(Self {
            tokens,
            vocabulary: counts.len(),
            mb_per_second: bytes as f64 / 1e6 / seconds.max(1e-9),
            index_bytes: index.bytes(progress)?,
            build_seconds: index.build_seconds + prepared.program_seconds.unwrap_or(0.0),
            frequency_curve: frequency_curve(counts.into_values().collect()),
        })
    }
}

fn frequency_curve(mut counts: Vec<u64>) -> Vec<(usize, u64)> {
    counts.sort_unstable_by(|a, b| b.cmp(a));
    let last = counts.len();
    let next = |&rank: &usize| (rank < last).then(|| (rank + rank.div_ceil(4)).min(last));
    std::iter::successors((last > 0).then_some(1), next)
        .map(|rank| (rank, counts[rank - 1]))
        .collect()
}
