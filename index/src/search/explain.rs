//! Why did a document score as it did, or not match at all?

use super::query::Query;
use super::{DocumentExplanation, QueryExplanation, QueryTerm, TermScore};
use crate::error::{Blame, Decoded, Result};

impl Query<'_> {
    pub(super) fn explanation(&self) -> QueryExplanation {
        let terms = self.scorer.terms.iter();
        QueryExplanation {
            analyzer: self.index.analyzer.name().to_owned(),
            terms: terms
                .map(|term| QueryTerm {
                    term: term.text.into(),
                    documents: term.documents,
                    weight: term.weight,
                })
                .collect(),
            required: self
                .plan
                .required
                .iter()
                .map(|condition| condition.describe())
                .collect(),
            excluded: self
                .plan
                .excluded
                .iter()
                .map(|condition| condition.describe())
                .collect(),
        }
    }

    pub(super) fn term_scores(&self, segment: usize, doc: u32) -> Decoded<Vec<TermScore>> {
        let lengths = self.index.segments[segment].lengths(doc..doc + 1)?;
        let mut scores = Vec::new();
        for term in &self.scorer.terms {
            let frequency = self
                .scorer
                .list(term, segment)
                .map(|list| list.frequency(doc))
                .transpose()?;
            if let Some(frequency) = frequency.filter(|frequency| frequency.total() > 0) {
                let score = term.weight * self.scorer.formula.share(frequency, lengths.of(doc));
                scores.push(TermScore {
                    term: term.text.into(),
                    count: frequency.text,
                    title_count: frequency.title,
                    score,
                });
            }
        }
        Ok(scores)
    }

    /// Given its rank, if it is a hit, and the reasons that the query has no part in.
    pub(super) fn explain_document(
        &self,
        id: &str,
        rank: Option<usize>,
        mut reasons: Vec<String>,
    ) -> Result<DocumentExplanation> {
        let (mut terms, mut missing_terms) = (Vec::new(), Vec::new());
        if let Some((segment, doc)) = self.index.locate(id)? {
            let path = &self.index.segments[segment].path;
            terms = self.term_scores(segment, doc).blame(path)?;
            let found: foldhash::HashSet<&str> =
                terms.iter().map(|score| score.term.as_str()).collect();
            missing_terms.extend(
                self.scorer
                    .terms
                    .iter()
                    .filter(|term| !found.contains(term.text))
                    .map(|term| term.text.to_owned()),
            );
            for (conditions, is_wanted) in
                [(&self.plan.required, true), (&self.plan.excluded, false)]
            {
                for condition in conditions {
                    let mut matcher = self
                        .matcher(condition, segment, Some(vec![doc]))
                        .blame(path)?;
                    let mut docs = std::mem::take(&mut matcher.candidates);
                    let mut filter = self.filter(segment);
                    filter.required.push(matcher);
                    filter.retain(&mut docs).blame(path)?;
                    match (is_wanted, docs.is_empty()) {
                        (true, true) => reasons.push(format!("it lacks {}", condition.describe())),
                        (false, false) => reasons.push(format!(
                            "it has {}, which the query excludes",
                            condition.describe()
                        )),
                        _ => {}
                    }
                }
            }
            if rank.is_none() && reasons.is_empty() {
                reasons.push(match self.scorer.terms.len() {
                    0 => "the query has no terms; an exact search finds punctuation and stop words"
                        .into(),
                    _ => "it has none of the query's terms".into(),
                });
            }
        } else {
            reasons.push("the index has no document with this id".into());
        }
        Ok(DocumentExplanation {
            id: id.into(),
            matched: rank.is_some(),
            rank,
            reasons,
            terms,
            missing_terms,
        })
    }
}
