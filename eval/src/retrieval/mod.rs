//! How well are documents ranked? Judged queries, searched and scored.

mod collection;
mod constants;
mod judgments;
pub(crate) mod layout;
mod measure;
mod qrels;
mod run;
mod scores;
mod sheet;
mod tuning;

use std::path::{Path, PathBuf};

use zici_index::{Index, Weights};

pub(crate) use self::collection::Ranked;
pub use self::collection::TestCollection;
pub(crate) use self::judgments::{Judged, Judgment, Judgments};
pub use self::measure::Measure;
pub(crate) use self::measure::discount;
pub(crate) use self::qrels::{read_qrels, refuse_workbook};
pub use self::run::Run;
pub use self::scores::{Convention, QueryScores, RetrievalScores, Scoring};
pub(crate) use self::sheet::Sheet;
pub use self::tuning::{Tuning, tune};
use crate::contender::{Contender, check_names};
use crate::error::{EvalError, Result};
use crate::gate::Baseline;
use crate::progress::Progress;
use crate::searching;
use crate::sources::{Qrels, Sources};

/// Several ways to rank, to be scored on the same judgments.
///
/// ```
/// use zici_eval::{Experiment, Measure, Progress, Qrels, Run, Sources};
///
/// let mut sources = Sources::default();
/// sources.qrels.push(Qrels::Grades(vec![("q".into(), "right".into(), 1)]));
/// let mut experiment = Experiment::default();
/// let hits = [("wrong".into(), 2.0), ("right".into(), 1.0)];
/// experiment.runs.push(Run::new("mine", [("q".into(), hits)]));
/// let outcome = experiment.evaluate(sources, &mut Progress::default())?;
/// assert_eq!(outcome.scores[0].mean(Measure::MRR), 0.5);
/// # Ok::<(), zici_eval::EvalError>(())
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Experiment {
    /// Each gets a temporary index of the corpus.
    pub analyzers: Vec<Contender>,
    /// Built indexes, which are searched with the defaults that they store.
    pub indexes: Vec<PathBuf>,
    /// The results of other systems.
    pub runs: Vec<Run>,
    /// Ranking constants to change, by name, for the analyzers and indexes.
    pub constants: Vec<(String, f32)>,
    /// What to measure.
    pub scoring: Scoring,
    /// Earlier scores, against which each system's get a gate.
    pub baseline: Option<Baseline>,
}

/// What an [`Experiment`] found: for its analyzers, then its indexes, then its runs. It prints as a
/// table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each system's scores.
    pub scores: Vec<RetrievalScores>,
    /// Each system's hits.
    pub runs: Vec<Run>,
}

impl Experiment {
    /// Adds the TREC runs in some files. One alone goes by its tag, and several by their paths.
    pub fn read_runs(&mut self, paths: &[PathBuf]) -> Result<()> {
        let is_alone = paths.len() + self.analyzers.len() + self.indexes.len() == 1;
        for path in paths {
            let run = Run::read(path)?;
            self.runs.push(if is_alone {
                run
            } else {
                run.named(path.display())
            });
        }
        Ok(())
    }

    /// Scores each system, and tests it against the first. Only analyzers need a corpus, so
    /// without them `sources` may name a file of judgments in its place.
    pub fn evaluate(self, mut sources: Sources, progress: &mut Progress) -> Result<Evaluation> {
        if self.scoring.cutoffs.contains(&0) {
            return Err(EvalError::Input("a cut-off must be 1 or more".into()));
        }
        if !self.constants.is_empty() && self.analyzers.is_empty() && self.indexes.is_empty() {
            return Err(EvalError::Input(
                "ranking constants cannot change a finished run; leave them out".into(),
            ));
        }
        let mut runs = Vec::new();
        let judgments = if self.analyzers.is_empty() {
            if sources.qrels.is_empty() && sources.paths.iter().all(|path| !path.is_dir()) {
                sources
                    .qrels
                    .extend(sources.paths.drain(..).map(Qrels::File));
            }
            sources.read_judgments()?
        } else {
            let collection = sources.read_collection(progress)?;
            let weights = constants::with_changes(Weights::default(), &self.constants)?;
            for contender in &self.analyzers {
                runs.push(
                    collection
                        .rank(contender, self.scoring.depth(), weights, progress)?
                        .run,
                );
            }
            collection.judgments
        };
        for dir in &self.indexes {
            runs.push(self.search_index(dir, &judgments, sources.allow_missing, progress)?);
        }
        for run in self.runs {
            if judgments
                .queries
                .keys()
                .all(|id| run.ranking(id).is_empty())
            {
                progress.warn(format!(
                    "the run {} has no result for any judged query; check that both use the same query ids",
                    run.name
                ));
            }
            runs.push(run);
        }
        check_names(runs.iter().map(|run| &*run.name))?;
        // A gate names the queries that fell, whether or not all are to be shown.
        let mut scoring = self.scoring.clone();
        scoring.per_query |= self.baseline.is_some();
        let mut scores = progress.map("scoring", &runs, |run| {
            let mut scores = RetrievalScores::new(&run.name, run, &judgments, &scoring);
            scores.gate = self
                .baseline
                .as_ref()
                .map(|baseline| baseline.check(&scores))
                .transpose()?;
            scores.per_query.take_if(|_| !self.scoring.per_query);
            Ok(scores)
        })?;
        RetrievalScores::test_all(&mut scores);
        Ok(Evaluation { scores, runs })
    }

    fn search_index(
        &self,
        dir: &Path,
        judgments: &Judgments,
        allow_missing: bool,
        progress: &mut Progress,
    ) -> Result<Run> {
        let index = Index::open(dir)?;
        judgments.check_presence(|id| Ok(index.contains(id)?), allow_missing, progress)?;
        let weights = constants::with_changes(searching::weights(&index), &self.constants)?;
        let depth = self.scoring.depth();
        collection::search_all(&dir.display().to_string(), judgments, progress, |query| {
            Ok(searching::rank(&index, query, depth, weights)?.collect())
        })
    }
}
