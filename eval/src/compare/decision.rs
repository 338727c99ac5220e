//! Which analyzer does the evidence choose, if any?
//!
//! One figure decides, and whatever another analyzer beats on it significantly is out. If several
//! remain within 0.01 of the best, the other figures choose among them; then size, if ranking was
//! measured well enough to call them equal; and last the default, `hybrid`.

use super::report::Quality;
use super::{AnalyzerReport, Report};
use crate::significance::{Difference, SMALLEST_THAT_MATTERS};

/// An index must be this much smaller to decide between equals.
const CLEARLY_SMALLER: f64 = 0.9;
/// Fewer queries or sentences decide nothing.
pub(super) const FEWEST_CASES: usize = 20;
/// Among fewer documents, nearly every string is in one or in all.
pub(super) const FEWEST_DOCUMENTS: usize = 10;
/// Findability speaks for a log only if it covers this share of the searches.
const LEAST_COVERAGE: f64 = 0.5;

/// Why an analyzer is chosen, or why none is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    /// All others are significantly worse.
    Lead,
    /// Its equals are significantly worse on this other figure.
    Other(Quality),
    /// Its equals have larger indexes.
    Size,
    /// It is `hybrid`, and nothing here is measurably better.
    Default,
    /// None: there is nothing to compare it with.
    Alone,
    /// None: the best are equals.
    Level,
    /// None: the lead could be chance.
    Chance,
    /// None: there are too few queries or sentences.
    FewCases,
    /// None: there are too few documents.
    FewDocuments,
    /// None: most of the log occurs nowhere literally.
    LogNotCovered,
}

pub(super) struct Decision<'a> {
    pub quality: Quality,
    pub ground: Ground,
    /// The one that is chosen, or else the one with the best figure.
    pub leader: &'a AnalyzerReport,
    /// The others that are not significantly worse.
    pub rivals: Vec<&'a AnalyzerReport>,
}

impl<'a> Decision<'a> {
    /// `None` if no analyzer has the figure.
    pub fn new(quality: Quality, report: &'a Report) -> Option<Self> {
        let mut all: Vec<_> = report
            .analyzers
            .iter()
            .filter(|it| quality.of(it).is_some())
            .collect();
        let figure = |analyzer: &AnalyzerReport| quality.of(analyzer).unwrap_or(0.0);
        all.sort_by(|a, b| figure(b).total_cmp(&figure(a)));
        let best = *all.first()?;
        let mut rivals = unbeaten(quality, &all);
        let close = rivals
            .iter()
            .filter(|it| figure(best) - figure(it) < SMALLEST_THAT_MATTERS);
        let (ground, leader) = match weakness(quality, report) {
            _ if all.len() == 1 => (Ground::Alone, best),
            Some(ground) => (ground, best),
            None if rivals.len() == 1 => (Ground::Lead, best),
            None => among_equals(quality, close.copied().collect(), report),
        };
        rivals.retain(|rival| rival.name != leader.name);
        Some(Self {
            quality,
            ground,
            leader,
            rivals,
        })
    }

    pub fn recommends(&self) -> bool {
        matches!(
            self.ground,
            Ground::Lead | Ground::Other(_) | Ground::Size | Ground::Default
        )
    }
}

/// What makes a figure too thin to decide by.
fn weakness(quality: Quality, report: &Report) -> Option<Ground> {
    let cases = report
        .analyzers
        .iter()
        .map(|it| quality.cases(it))
        .max()
        .unwrap_or(0);
    let is_unlabelled = quality == Quality::Findability;
    if is_unlabelled && report.queries.coverage < LEAST_COVERAGE {
        Some(Ground::LogNotCovered)
    } else if is_unlabelled && report.sample.documents < FEWEST_DOCUMENTS {
        Some(Ground::FewDocuments)
    } else {
        (cases < FEWEST_CASES).then_some(Ground::FewCases)
    }
}

/// Those that no other of them beats. The tests are not corrected for their number, since the
/// mistake to avoid is recommending something worse.
fn unbeaten<'a>(quality: Quality, all: &[&'a AnalyzerReport]) -> Vec<&'a AnalyzerReport> {
    let beats = |one, other| {
        quality.of(one) > quality.of(other)
            && quality
                .test(other, one)
                .as_ref()
                .is_some_and(Difference::is_significant)
    };
    all.iter()
        .copied()
        .filter(|one| !all.iter().any(|other| beats(other, one)))
        .collect()
}

/// `equals` start with the best, and may be only that.
fn among_equals<'a>(
    quality: Quality,
    mut equals: Vec<&'a AnalyzerReport>,
    report: &Report,
) -> (Ground, &'a AnalyzerReport) {
    let best = equals[0];
    let undecided = if equals.len() == 1 {
        Ground::Chance
    } else {
        Ground::Level
    };
    if quality == Quality::Segmentation {
        return (undecided, best);
    }
    for other in [Quality::Findability, Quality::Segmentation] {
        if equals.len() > 1 && other != quality && weakness(other, report).is_none() {
            equals = unbeaten(other, &equals);
            if let [only] = equals[..] {
                return (Ground::Other(other), only);
            }
        }
    }
    let size = |analyzer: &AnalyzerReport| analyzer.cost.index_bytes as f64;
    let is_smallest = |one: &&AnalyzerReport| {
        let mut others = equals
            .iter()
            .filter(|other| other.name != one.name)
            .peekable();
        others.peek().is_some() && others.all(|other| size(one) < size(other) * CLEARLY_SMALLER)
    };
    // "Not significantly worse" is not enough: the interval must rule a loss that matters out.
    let is_equal = |one: &&AnalyzerReport| {
        quality == Quality::Retrieval
            && quality
                .test(one, best)
                .is_some_and(|test| test.ci95[0] > -SMALLEST_THAT_MATTERS)
    };
    if let Some(smallest) = equals.iter().copied().find(is_smallest).filter(is_equal) {
        return (Ground::Size, smallest);
    }
    match equals
        .iter()
        .filter(|it| it.has_characters_and_pairs)
        .collect::<Vec<_>>()[..]
    {
        [only] => (Ground::Default, only),
        _ => (undecided, best),
    }
}
