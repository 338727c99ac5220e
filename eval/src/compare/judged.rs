//! Every analyzer on one set of judged queries.

use serde::Serialize;
use zici_index::Weights;

use super::diagnosis::Diagnosis;
use crate::contender::Contender;
use crate::error::Result;
use crate::progress::Progress;
use crate::retrieval::{Measure, RetrievalScores, Scoring, TestCollection};

/// The ranking scores of one test collection, and what explains them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct JudgedSet {
    /// Its folder, or the paths of its corpus.
    pub name: String,
    /// How many documents were searched.
    pub documents: usize,
    /// Each analyzer's scores, in the order given.
    pub scores: Vec<RetrievalScores>,
    /// Each analyzer against the best of the others, in the same order.
    pub diagnoses: Vec<Diagnosis>,
}

impl JudgedSet {
    pub(super) fn new(
        collection: &TestCollection,
        contenders: &[Contender],
        progress: &mut Progress,
    ) -> Result<Self> {
        let (scoring, mut ranked) = (Scoring::default(), Vec::new());
        for contender in contenders {
            ranked.push(collection.rank(
                contender,
                scoring.depth(),
                Weights::default(),
                progress,
            )?);
        }
        let mut scores = progress.map("scoring", &ranked, |ranked| {
            Ok(RetrievalScores::new(
                &ranked.run.name,
                &ranked.run,
                &collection.judgments,
                &scoring,
            ))
        })?;
        RetrievalScores::test_all(&mut scores);
        let mut diagnoses = Vec::new();
        for own in 0..scores.len() {
            let ndcg = |&other: &usize| scores[other].mean(Measure::NDCG);
            let others = (0..scores.len()).filter(|&other| other != own);
            if let Some(best) = others.min_by(|a, b| ndcg(b).total_cmp(&ndcg(a))) {
                let sides = [own, best].map(|side| (&ranked[side], &scores[side]));
                diagnoses.push(Diagnosis::new(collection, sides, progress)?);
            }
        }
        Ok(Self {
            name: collection.name.clone(),
            documents: collection.documents.len(),
            scores,
            diagnoses,
        })
    }
}
