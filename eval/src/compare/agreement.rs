//! Where do two word segmenters cut differently?

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;
use zici_analyzers::Analyzer;

use super::example::Excerpt;
use crate::document::Document;
use crate::error::Result;
use crate::progress::Progress;
use crate::words::{Words, differences, spaced, unfiltered};

/// Agreement settles long before this, and every segmenter's words are held in memory.
const BYTES_COMPARED: usize = 2_000_000;
const DIFFERENCES_LISTED: usize = 10;
/// A longer stretch is a clause that one side did not cut at all, which teaches nothing.
const LONGEST_DIFFERENCE: usize = 12;

/// How far two analyzers whose tokens do not overlap agree on word boundaries.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The two names.
    pub analyzers: [String; 2],
    /// Twice the cuts that both make, over the cuts of one plus those of the other. Cuts beside a
    /// space or punctuation are left out as trivial.
    pub boundary_agreement: f64,
    /// The commonest differences, most frequent first.
    pub differences: Vec<Disagreement>,
}

/// A string that two analyzers cut differently.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// Each analyzer's words, separated by spaces.
    pub cuts: [String; 2],
    /// How often, in the 2 MB of the sample that were compared.
    pub count: usize,
    /// Its first occurrence.
    #[serde(flatten)]
    pub excerpt: Excerpt,
}

/// One entry for each pair of word segmenters among `analyzers`.
pub(super) fn measure(
    analyzers: &[(&str, Arc<dyn Analyzer>)],
    documents: &[Document],
    progress: &mut Progress,
) -> Result<Vec<Agreement>> {
    let mut bytes = 0;
    let last = documents.iter().position(|document| {
        bytes += document.content_bytes();
        bytes >= BYTES_COMPARED
    });
    let documents = last.map_or(documents, |last| &documents[..=last]);
    let mut segmenters = Vec::new();
    for &(name, ref analyzer) in analyzers {
        if analyzer.guarantees().overlaps {
            continue;
        }
        let analyzer = unfiltered(analyzer)?;
        let task = format!("{name}: finding word boundaries");
        let words = progress.map(&task, documents, |document| {
            Ok(Words::of(&*analyzer, &document.text))
        })?;
        if !words.iter().any(|words| words.overlap) {
            segmenters.push((name, words));
        }
    }
    let mut agreements = Vec::new();
    for (index, (first, first_words)) in segmenters.iter().enumerate() {
        for (second, second_words) in &segmenters[index + 1..] {
            progress.step("comparing word boundaries", index, segmenters.len())?;
            agreements.push(Agreement::of(
                [first, second],
                documents,
                [first_words, second_words],
            ));
        }
    }
    Ok(agreements)
}

impl Agreement {
    fn of(names: [&str; 2], documents: &[Document], words: [&[Words]; 2]) -> Self {
        let (mut cuts, mut unshared) = (0, 0);
        let mut seen: HashMap<[String; 2], (usize, usize, Range<usize>)> = HashMap::default();
        for (number, document) in documents.iter().enumerate() {
            let text = &document.text;
            let [left, right] = words.map(|words| &words[number].spans[..]);
            cuts += real_cuts(text, left) + real_cuts(text, right);
            for (left, right) in differences(left, right) {
                unshared += real_cuts(text, left) + real_cuts(text, right);
                let span = left[0].start..left[left.len() - 1].end;
                let stretch = &text[span.clone()];
                if stretch.chars().nth(LONGEST_DIFFERENCE).is_none()
                    && stretch.chars().all(char::is_alphanumeric)
                {
                    seen.entry([spaced(text, left), spaced(text, right)])
                        .or_insert((0, number, span))
                        .0 += 1;
                }
            }
        }
        let mut seen: Vec<_> = seen.into_iter().collect();
        seen.sort_by(|a, b| b.1.0.cmp(&a.1.0).then_with(|| a.0.cmp(&b.0)));
        let disagreement = |(cuts, (count, number, span)): (_, (_, usize, _))| {
            let document = &documents[number];
            Disagreement {
                cuts,
                count,
                excerpt: Excerpt::new(document, &document.text, span),
            }
        };
        Self {
            analyzers: names.map(str::to_owned),
            boundary_agreement: 1.0 - unshared as f64 / cuts.max(1) as f64,
            differences: seen
                .into_iter()
                .take(DIFFERENCES_LISTED)
                .map(disagreement)
                .collect(),
        }
    }
}

/// The boundaries between `words` that have a letter or digit on both sides.
fn real_cuts(text: &str, words: &[Range<usize>]) -> usize {
    let is_real = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric)
    };
    words
        .iter()
        .skip(1)
        .filter(|word| is_real(word.start))
        .count()
}
