//! How much is a term worth in a document? Statistics are those of the whole index.

use super::plan::Plan;
use super::{Scoring, SearchOptions, Weights};
use crate::Index;
use crate::error::{Blame, Result};
use crate::postings::{Frequency, List};
use crate::segment::{Lengths, Totals};
use crate::term::{ALONE, Term};
use zici_analyzers::{Tokenizer, is_cjk};

pub(super) struct ScoredTerm<'a> {
    pub text: &'a str,
    pub term: Term<'a>,
    pub documents: u64,
    /// Times [`Formula::share`], this is the term's score.
    pub weight: f32,
    /// Where its lists, one for each segment, start in [`Scorer::lists`].
    first_list: usize,
}

pub(super) struct Scorer<'a> {
    pub formula: Formula,
    /// Weightiest first. Every score is summed in this order, so no layout of the index changes it.
    pub terms: Vec<ScoredTerm<'a>>,
    lists: Vec<Option<List<'a>>>,
}

impl<'a> Scorer<'a> {
    pub fn new(index: &'a Index, plan: &'a Plan<'_>, options: &SearchOptions) -> Result<Self> {
        let totals = index.totals();
        let mut texts: Vec<(Term<'a>, &'a str)> = plan
            .scored
            .iter()
            .map(|(text, _)| (Term::new(text), text))
            .collect();
        texts.sort_unstable_by_key(|(term, _)| *term);
        let mut terms = Vec::with_capacity(texts.len());
        let mut lists = Vec::with_capacity(texts.len() * index.segments.len());
        for repeats in texts.chunk_by(|a, b| a.0 == b.0) {
            let ((term, text), first_list) = (repeats[0], lists.len());
            for segment in &index.segments {
                lists.push(segment.list(term).blame(&segment.path)?);
            }
            let documents: u64 = lists[first_list..]
                .iter()
                .flatten()
                .map(|list| u64::from(list.len))
                .sum();
            let (all, having) = (totals.documents as f64, documents as f64);
            let weight = match options.scoring {
                Scoring::Bm25 => {
                    let by_kind = match plan.traits.tokenizer {
                        Some(Tokenizer::Hybrid | Tokenizer::Unigram) => {
                            weight_of_kind(term, text, &options.weights)
                        }
                        _ => 1.0,
                    };
                    (1.0 + (all - having + 0.5) / (having + 0.5)).ln() as f32
                        * (options.weights.k1 + 1.0)
                        * by_kind
                }
                Scoring::TfIdf => (1.0 + ((all + 1.0) / (having + 1.0)).ln()).powi(2) as f32,
            };
            terms.push(ScoredTerm {
                text,
                term,
                documents,
                weight: weight * repeats.len() as f32,
                first_list,
            });
        }
        terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        Ok(Self {
            formula: Formula::new(options, totals),
            terms,
            lists,
        })
    }

    pub fn list(&self, term: &ScoredTerm<'_>, segment: usize) -> Option<&List<'a>> {
        self.lists[term.first_list + segment].as_ref()
    }
}

fn weight_of_kind(term: Term<'_>, text: &str, weights: &Weights) -> f32 {
    let Term::Gram(_, second) = term else {
        return weights.word;
    };
    if !text.starts_with(is_cjk) {
        return weights.word;
    }
    let asks = text.contains(['什', '么', '怎', '哪', '吗', '呢', '谁', '啥'])
        || matches!(text, "如何" | "多少" | "是否");
    (if second == ALONE { 1.0 } else { weights.pair }) * if asks { weights.question } else { 1.0 }
}

#[derive(Clone, Copy)]
pub(super) struct Formula {
    scoring: Scoring,
    k1: f32,
    title_weight: f32,
    /// A field's norm is `flat + slope · length`, which is 1 at the mean length.
    flat: f32,
    text_slope: f32,
    title_slope: f32,
}

impl Formula {
    fn new(options: &SearchOptions, totals: Totals) -> Self {
        let Weights { k1, b, title, .. } = options.weights;
        let slope = |tokens: u64, documents: u64| {
            (f64::from(b) * documents as f64 / tokens.max(1) as f64) as f32
        };
        // Neither may be 0, or an empty field or an absent term would score 0 / 0.
        Self {
            scoring: options.scoring,
            k1: k1.max(1e-6),
            title_weight: title,
            flat: (1.0 - b).max(1e-6),
            text_slope: slope(totals.text_tokens, totals.documents),
            title_slope: slope(totals.title_tokens, totals.titled),
        }
    }

    /// Whether [`share`](Self::share) is at most 1, so that weights are bounds to prune by.
    pub fn is_bounded(&self) -> bool {
        self.scoring == Scoring::Bm25
    }

    /// The part of a term's weight that a document earns; 0 without the term.
    #[inline(always)]
    pub fn share(&self, frequency: Frequency, lengths: &Lengths<'_>, doc: u32) -> f32 {
        // Counts and lengths are below 2³¹, and signed integers convert faster.
        let real = |count: u32| count as i32 as f32;
        if self.scoring == Scoring::TfIdf {
            return (real(frequency.total())
                / (real(lengths.text(doc)) + real(lengths.title(doc))).max(1.0))
            .sqrt();
        }
        // BM25F's x / (x + k1), with both multiplied by the text's norm to save a division.
        let text_norm = self.flat + self.text_slope * real(lengths.text(doc));
        let mut count = real(frequency.text);
        if frequency.title > 0 {
            let title_norm = self.flat + self.title_slope * real(lengths.title(doc));
            count += self.title_weight * real(frequency.title) * text_norm / title_norm;
        }
        count / (count + self.k1 * text_norm)
    }
}
