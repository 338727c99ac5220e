//! How much is a term worth in a document? Statistics are those of the whole index.

mod rescore;

pub use rescore::Rescorer;

use super::positions::keep_counted;
use super::tokens::Tokens;
use super::{Few, Scoring, SearchOptions, Weights};
use crate::Index;
use crate::codec::lanes::LANES;
use crate::error::{Blame, Decoded, Result};
use crate::postings::{Columns, Frequency, List};
use crate::segment::{IndexSegment, Part, Totals};
use crate::term::{ALONE, Term};
use zici_analyzers::is_cjk;

/// Up to this many, searching a query's own terms beats asking the dictionary again.
const FEW_TERMS: usize = 32;
/// The most of a term's weight that a rest earns.
const MAX_REST_SHARE: f32 = 0.05;

pub(super) struct ScoredTerm<'a> {
    pub text: &'a str,
    pub term: Term<'a>,
    /// That have it in their title or text, deleted ones included.
    pub documents: u64,
    /// Times [`Formula::share`], this is the term's score.
    pub weight: f32,
    /// How often the query has it.
    repeats: u32,
    /// Its place among a segment's [`Scorer::lists`].
    slot: usize,
}

pub(super) struct Scorer<'a> {
    pub formula: Formula,
    /// Most weight for each posting first, as ranking adds up lists until the others weigh too
    /// little. Every score is summed in this order, so no layout of the index changes it.
    pub terms: Vec<ScoredTerm<'a>>,
    /// Of all the terms.
    pub whole_weight: f32,
    /// The part of a term's weight that a rest earns: less than any title or text of the index
    /// can. None if no document has a rest.
    pub rest_share: Option<f32>,
    /// Positions of the query that hold a token.
    length: u32,
    weighing: Weighing,
    /// By [`Part`]: for each segment in turn, each term's list.
    lists: [Vec<Option<List<'a>>>; 2],
}

#[derive(Clone, Copy)]
struct Weighing {
    scoring: Scoring,
    weights: Weights,
    /// Whether terms are characters and pairs, not words.
    is_by_kind: bool,
    documents: u64,
}

impl Weighing {
    fn weight(&self, term: &ScoredTerm<'_>, having: u64) -> f32 {
        let (all, having) = (self.documents as f64, having as f64);
        let once = match self.scoring {
            Scoring::Bm25 => {
                let by_kind = if self.is_by_kind {
                    weight_of_kind(term.term, &self.weights)
                } else {
                    1.0
                };
                (1.0 + (all - having + 0.5) / (having + 0.5)).ln() as f32
                    * (self.weights.k1 + 1.0)
                    * by_kind
            }
            Scoring::TfIdf => (1.0 + ((all + 1.0) / (having + 1.0)).ln()).powi(2) as f32,
        };
        once * term.repeats as f32
    }
}

impl<'a> Scorer<'a> {
    pub fn new(index: &'a Index, tokens: &'a Tokens, options: &SearchOptions) -> Result<Self> {
        let totals = index.totals();
        let mut terms = Vec::with_capacity(tokens.len());
        terms.extend(tokens.iter().map(|(text, _)| ScoredTerm {
            text,
            term: Term::new(text),
            documents: 0,
            weight: 0.0,
            repeats: 1,
            slot: 0,
        }));
        terms.sort_unstable_by_key(|scored| scored.term);
        terms.dedup_by(|later, first| {
            first.repeats += u32::from(later.term == first.term);
            later.term == first.term
        });
        let formula = Formula::new(options.scoring, options.weights, totals);
        let rest_share = index
            .has_rests()
            .then(|| rest_share(index, formula))
            .transpose()?;
        let keys: Few<Term<'a>> = terms.iter().map(|scored| scored.term).collect();
        let look_up = |part| {
            let mut lists = Vec::with_capacity(index.segments.len() * keys.len());
            for segment in &index.segments {
                segment
                    .dictionary(part)
                    .lists(&keys, &mut lists)
                    .blame(&segment.path)?;
            }
            Ok::<_, crate::IndexError>(lists)
        };
        let lists = [
            look_up(Part::Main)?,
            rest_share.map_or(Ok(Vec::new()), |_| look_up(Part::Rest))?,
        ];
        let weighing = Weighing {
            scoring: options.scoring,
            weights: options.weights,
            is_by_kind: index.analyzer.guarantees().characters,
            documents: totals.documents,
        };
        for (slot, scored) in terms.iter_mut().enumerate() {
            let own = lists[Part::Main as usize]
                .iter()
                .skip(slot)
                .step_by(keys.len())
                .flatten();
            (scored.documents, scored.slot) = (own.map(|list| u64::from(list.len)).sum(), slot);
            scored.weight = weighing.weight(scored, scored.documents);
        }
        let worth = |term: &ScoredTerm<'_>| term.weight / (term.documents + 1) as f32;
        terms.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        Ok(Self {
            formula,
            whole_weight: terms.iter().map(|term| term.weight).sum(),
            terms,
            rest_share,
            length: tokens.length,
            weighing,
            lists,
        })
    }

    /// What a term would weigh if no document had it.
    pub fn weight_if_absent(&self, term: &ScoredTerm<'_>) -> f32 {
        self.weighing.weight(term, 0)
    }

    pub fn list(&self, term: &ScoredTerm<'_>, segment: usize, part: Part) -> Option<&List<'a>> {
        self.lists[part as usize]
            .get(segment * self.terms.len() + term.slot)?
            .as_ref()
    }

    /// A term's list, if it was looked up and is quickly found.
    pub fn known_list(
        &self,
        term: Term<'_>,
        segment: usize,
        part: Part,
    ) -> Option<Option<&List<'a>>> {
        let scored = self
            .terms
            .iter()
            .take(FEW_TERMS)
            .find(|scored| scored.term == term)?;
        Some(self.list(scored, segment, part))
    }

    /// The documents whose title has the query's terms, and is no longer than it.
    pub fn with_whole_title(&self, segment: &IndexSegment, number: usize) -> Decoded<Vec<u32>> {
        let lists = self
            .terms
            .iter()
            .map(|term| self.list(term, number, Part::Main));
        let rarest = lists.min_by_key(|list| list.map(|list| list.len)).flatten();
        let Some(rarest) = rarest.filter(|_| segment.totals().titled > 0) else {
            return Ok(Vec::new());
        };
        let mut docs = Vec::new();
        if rarest.len > segment.documents() / 16 {
            docs = segment
                .lengths(0..segment.documents())?
                .with_title_length(self.length);
        } else {
            rarest.for_each(|doc, frequency| {
                if frequency.title > 0 {
                    docs.push(doc);
                }
            })?;
            if let (Some(&first), Some(&last)) = (docs.first(), docs.last()) {
                let lengths = segment.lengths(first..last.saturating_add(1))?;
                docs.retain(|&doc| lengths.of(doc)[1] == self.length);
            }
        }
        for term in &self.terms {
            if let Some(list) = self
                .list(term, number, Part::Main)
                .filter(|_| !docs.is_empty())
            {
                keep_counted(list, &mut docs, |frequency| frequency.title >= term.repeats)?;
            }
        }
        Ok(docs)
    }
}

/// Half of what one occurrence earns in the longest text or title.
fn rest_share(index: &Index, formula: Formula) -> Result<f32> {
    let mut longest = [0; 2];
    for segment in &index.segments {
        let own = segment.longest().blame(&segment.path)?;
        longest = [0, 1].map(|field| own[field].max(longest[field]));
    }
    let once = [
        Frequency { text: 1, title: 0 },
        Frequency { text: 0, title: 1 },
    ];
    let shares = once.map(|frequency| formula.share(frequency, longest) / 2.0);
    Ok(shares
        .into_iter()
        .filter(|&share| share > 0.0)
        .fold(MAX_REST_SHARE, f32::min))
}

fn weight_of_kind(term: Term<'_>, weights: &Weights) -> f32 {
    let Term::Gram(first, second) = term else {
        return weights.word;
    };
    let [first, last] = [first, second].map(|code| char::from_u32(code).unwrap_or_default());
    if !is_cjk(first) {
        return weights.word;
    }
    let is_asking = |character| {
        matches!(
            character,
            '什' | '么' | '怎' | '哪' | '吗' | '呢' | '谁' | '啥'
        )
    };
    let asks = is_asking(first)
        || is_asking(last)
        || matches!((first, last), ('如', '何') | ('多', '少') | ('是', '否'));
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
    fn new(scoring: Scoring, weights: Weights, totals: Totals) -> Self {
        let Weights { k1, b, title, .. } = weights;
        let slope = |tokens: u64, documents: u64| {
            (f64::from(b) * documents as f64 / tokens.max(1) as f64) as f32
        };
        // Neither may be 0, or an empty field or an absent term would score 0 / 0.
        Self {
            scoring,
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
    pub fn share(&self, frequency: Frequency, lengths: [u32; 2]) -> f32 {
        match self.scoring {
            Scoring::Bm25 => self.bm25(frequency, lengths),
            Scoring::TfIdf => tf_idf(frequency, lengths),
        }
    }

    /// Adds `weight` times its share to the score of each row.
    #[inline(always)]
    pub fn add(&self, weight: f32, rows: &Columns, lengths: &[Vec<u32>; 2], scores: &mut [f32]) {
        // Whole vectors: the columns have room, and a remainder would be divided one by one.
        let len = rows.len.next_multiple_of(LANES);
        let counts = rows.text[..len].iter().zip(&rows.title[..len]);
        let lengths = lengths[0][..len].iter().zip(&lengths[1][..len]);
        let formula = *self;
        for ((score, (&text_length, &title_length)), (&text, &title)) in
            scores[..len].iter_mut().zip(lengths).zip(counts)
        {
            *score +=
                weight * formula.share(Frequency { text, title }, [text_length, title_length]);
        }
    }

    /// BM25F's x / (x + k1), with both multiplied by both norms to leave one division.
    #[inline(always)]
    fn bm25(&self, frequency: Frequency, [text_length, title_length]: [u32; 2]) -> f32 {
        let text_norm = self.flat + self.text_slope * real(text_length);
        let title_norm = self.flat + self.title_slope * real(title_length);
        let count = real(frequency.text) * title_norm
            + self.title_weight * real(frequency.title) * text_norm;
        count / (count + self.k1 * text_norm * title_norm)
    }
}

#[inline(always)]
fn tf_idf(frequency: Frequency, [text_length, title_length]: [u32; 2]) -> f32 {
    (real(frequency.total()) / (real(text_length) + real(title_length)).max(1.0)).sqrt()
}

/// Counts and lengths are below 2³¹, and signed integers convert faster.
#[inline(always)]
fn real(count: u32) -> f32 {
    count as i32 as f32
}
