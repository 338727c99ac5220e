//! Turns the figures into advice.
//!
//! The best analyzer and all that fall short by too little to matter are equals. The first is
//! recommended, unless another's index is clearly smaller.

use serde::Serialize;

use super::report::Quality;
use super::{AnalyzerReport, SampleSummary};
use crate::significance::Difference;

/// An index must be this much smaller to decide between equals.
const CLEARLY_SMALLER: f64 = 0.9;
/// With fewer documents or queries, figures say little.
const TOO_FEW: usize = 30;

/// Advice that follows from a report's figures.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The analyzer to search with; `None` if there was nothing to choose from or to judge by.
    pub recommended: Option<String>,
    /// The advice in one sentence.
    pub summary: String,
    /// How the others compare, and what the figures do not show.
    pub details: Vec<String>,
}

impl Advice {
    pub(super) fn new(analyzers: &[AnalyzerReport], sample: &SampleSummary) -> Self {
        let deciding = Quality::deciding(analyzers);
        let mut verdict = match deciding.and_then(|quality| Standings::new(quality, analyzers)) {
            Some(standings) => standings.for_search(),
            None => Self {
                recommended: None,
                summary: "No recommendation: there was no query to search for. Give more Chinese text, or your own queries with --queries.".into(),
                details: Vec::new(),
            },
        };
        verdict.details.extend(
            Standings::new(Quality::Segmentation, analyzers).map(|standings| standings.for_words()),
        );
        if deciding == Some(Quality::Findability) {
            let queries = analyzers[0]
                .findability
                .as_ref()
                .map_or(0, |found| found.overall.queries);
            if sample.documents < TOO_FEW {
                verdict.details.push(format!("With fewer than {TOO_FEW} documents the figures are rough; --lines splits long files into more."));
            }
            if queries < TOO_FEW {
                verdict.details.push(format!(
                    "With fewer than {TOO_FEW} queries the figures are rough."
                ));
            }
            verdict.details.push("Findability measures looking strings up, not ranking: for that, give judged queries with --beir.".into());
        }
        verdict
    }
}

struct Standing<'a> {
    analyzer: &'a AnalyzerReport,
    figure: f64,
    from_best: Difference,
}

/// The analyzers that have a figure, in the order given.
struct Standings<'a> {
    quality: Quality,
    all: Vec<Standing<'a>>,
    best: &'a AnalyzerReport,
}

impl<'a> Standings<'a> {
    fn new(quality: Quality, analyzers: &'a [AnalyzerReport]) -> Option<Self> {
        let figures = || {
            analyzers
                .iter()
                .filter_map(|analyzer| Some((analyzer, quality.of(analyzer)?)))
        };
        let (best, _) = figures().min_by(|a, b| b.1.total_cmp(&a.1))?;
        let standing = |(analyzer, figure)| {
            Some(Standing {
                analyzer,
                figure,
                from_best: quality.test(analyzer, best)?,
            })
        };
        Some(Self {
            quality,
            all: figures().map(standing).collect::<Option<_>>()?,
            best,
        })
    }

    fn for_search(&self) -> Advice {
        let size = |standing: &Standing| standing.analyzer.cost.index_bytes as f64;
        let close = || {
            self.all
                .iter()
                .filter(|standing| standing.from_best.is_small())
        };
        let smallest = close().map(size).fold(f64::INFINITY, f64::min);
        let chosen = close()
            .find(|equal| size(equal) * CLEARLY_SMALLER <= smallest)
            .unwrap_or(&self.all[0]);
        let (name, label, figure) = (&chosen.analyzer.name, self.quality.label(), chosen.figure);
        let others = || self.all.iter().filter(|other| other.analyzer.name != *name);
        let rivals: Vec<&Standing> = others()
            .filter(|other| other.from_best.is_small())
            .collect();
        let rival_names = rivals
            .iter()
            .map(|rival| &*rival.analyzer.name)
            .collect::<Vec<_>>()
            .join(", ");
        let summary = if self.all.len() == 1 {
            format!("{name} has {label} {figure:.3}; name more analyzers to compare it with.")
        } else if rivals.is_empty() && others().all(|other| other.from_best.matters()) {
            format!("Use {name}: it has the best {label}, {figure:.3}.")
        } else if rivals.is_empty() {
            format!(
                "{name} has the best {label}, {figure:.3}, but its lead could be chance: more queries would tell."
            )
        } else if rivals
            .iter()
            .all(|rival| size(chosen) < size(rival) * CLEARLY_SMALLER)
        {
            format!(
                "Use {name}: its {label}, {figure:.3}, is level with that of {rival_names}, and its index is smaller."
            )
        } else {
            format!(
                "Use {name}: its {label}, {figure:.3}, is level with that of {rival_names}, so there is no reason to switch."
            )
        };
        let details = others().map(|other| {
            let shortfall = self.quality.test(other.analyzer, chosen.analyzer);
            format!(
                "{} scores {:.3}{}, with {:.0}% of the index size.{}",
                other.analyzer.name,
                other.figure,
                shortfall.as_ref().map_or_else(String::new, caveat),
                100.0 * size(other) / size(chosen),
                weakness(other.analyzer).unwrap_or_default()
            )
        });
        Advice {
            recommended: (self.all.len() > 1).then(|| name.clone()),
            summary,
            details: details.collect(),
        }
    }

    fn for_words(&self) -> String {
        let (best, others): (Vec<_>, Vec<_>) = self
            .all
            .iter()
            .partition(|standing| standing.analyzer.name == self.best.name);
        let mut sentence = format!(
            "For cutting words, {} is closest to the gold standard, with F1 {:.3}",
            self.best.name, best[0].figure
        );
        for other in others {
            sentence += &format!(
                "; {} has {:.3}{}",
                other.analyzer.name,
                other.figure,
                caveat(&other.from_best)
            );
        }
        sentence + "."
    }
}

fn caveat(difference: &Difference) -> String {
    if difference.is_small() {
        " (the difference is too small to matter)".into()
    } else if difference.could_be_chance() {
        format!(
            " (the difference could be chance, p = {:.2})",
            difference.p_value
        )
    } else {
        String::new()
    }
}

/// The kind of query on which it misses most, if that is a lot.
fn weakness(analyzer: &AnalyzerReport) -> Option<String> {
    let worst = analyzer
        .findability
        .as_ref()?
        .by_kind
        .iter()
        .min_by(|a, b| a.scores.recall.total_cmp(&b.scores.recall))?;
    let missed = 100.0 * (1.0 - worst.scores.recall);
    (missed >= 10.0).then(|| {
        format!(
            " It misses {:.0}% of the matches of {} queries.",
            missed.floor(),
            worst.kind.label()
        )
    })
}
