//! A document scores once for a word and the other ways to write it: for the best of them.
//!
//! The word as typed is among the query's terms. What another way earns beyond that is an *extra*,
//! found for every document that has one before ranking starts.

use super::SearchOptions;
use super::matcher::Reach;
use super::plan::{Alternative, Choice};
use super::query::Query;
use super::scoring::Scorer;
use super::segment_scorer::SegmentScorer;
use crate::Index;
use crate::error::{Decoded, Result};

pub(super) struct ChoiceScorer<'a> {
    typed: Scorer<'a>,
    others: Vec<(&'a Alternative<'a>, Scorer<'a>)>,
}

/// What one of the other ways earns in a document, beyond the word as typed.
pub(super) struct Extra<'a> {
    pub doc: u32,
    pub score: f32,
    pub alternative: &'a Alternative<'a>,
}

impl<'a> ChoiceScorer<'a> {
    pub fn new(index: &'a Index, choice: &'a Choice<'a>, options: &SearchOptions) -> Result<Self> {
        let with_scorer =
            |other: &'a Alternative<'a>| Ok((other, Scorer::new(index, &other.tokens, options)?));
        Ok(Self {
            typed: Scorer::new(index, &choice.typed, options)?,
            others: choice
                .others
                .iter()
                .map(with_scorer)
                .collect::<Result<_>>()?,
        })
    }

    /// By document, among those given or else all.
    pub fn extras(
        &self,
        query: &Query<'a>,
        number: usize,
        among: Option<&[u32]>,
    ) -> Decoded<Vec<Extra<'a>>> {
        let segment = &query.index.segments[number];
        let sums = |scorer, docs: &[u32]| SegmentScorer::new(scorer, segment, number).sums(docs);
        let mut best = Vec::new();
        for (alternative, scorer) in &self.others {
            let holders = |reach| {
                query.meeting(
                    number,
                    std::slice::from_ref(&alternative.requirement),
                    reach,
                    among,
                )
            };
            let extra = |doc, score| Extra {
                doc,
                score,
                alternative,
            };
            // However rare or long it is, it weighs no more than what was typed.
            let weight = alternative.worth * self.typed.whole_weight;
            let (docs, scale) = (
                holders(Reach::Main)?,
                weight / scorer.whole_weight.max(f32::EPSILON),
            );
            best.extend(
                docs.iter()
                    .zip(sums(scorer, &docs)?)
                    .map(|(&doc, sum)| extra(doc, sum * scale)),
            );
            if let Some(share) = scorer.rest_share {
                best.extend(
                    holders(Reach::Rest)?
                        .into_iter()
                        .map(|doc| extra(doc, weight * share)),
                );
            }
        }
        best.sort_by(|a, b| a.doc.cmp(&b.doc).then(b.score.total_cmp(&a.score)));
        best.dedup_by_key(|extra| extra.doc);
        let docs: Vec<u32> = best.iter().map(|extra| extra.doc).collect();
        for (extra, typed) in best.iter_mut().zip(sums(&self.typed, &docs)?) {
            extra.score = (extra.score - typed).max(0.0);
        }
        Ok(best)
    }
}

impl Query<'_> {
    /// By document, its extras for all the query's words together.
    pub(super) fn extras(&self, number: usize, among: Option<&[u32]>) -> Decoded<Vec<(u32, f32)>> {
        let mut extras = Vec::new();
        for choice in &self.choices {
            extras.extend(
                choice
                    .extras(self, number, among)?
                    .iter()
                    .map(|extra| (extra.doc, extra.score)),
            );
        }
        extras.sort_by_key(|extra| extra.0);
        extras.dedup_by(|later, first| {
            if later.0 == first.0 {
                first.1 += later.1;
            }
            later.0 == first.0
        });
        Ok(extras)
    }
}

#[cfg(test)]
mod tests {
    use crate::search::collect::Scope;
    use crate::search::plan::Plan;
    use crate::search::query::Query;
    use crate::search::tree::{Form, Node, Scope::Anywhere};
    use crate::{Document, Index, IndexWriter, SearchOptions, WriteOptions};

    #[test]
    fn a_document_scores_for_the_best_way_that_it_has_whole() {
        let dir = tempfile::tempdir().unwrap();
        let hybrid = zici_analyzers::analyzer("hybrid").unwrap();
        let mut writer = IndexWriter::create(&dir, hybrid, &WriteOptions::default()).unwrap();
        for (id, text) in [
            ("both", "内存，記憶體"),
            ("other", "啊啊，記憶體"),
            ("typed", "内存，啊啊啊"),
            ("apart", "记忆，身体啊"),
        ] {
            writer.add(&Document::new(id, text)).unwrap();
        }
        writer.commit().unwrap();
        let (index, options) = (Index::open(&dir).unwrap(), SearchOptions::default());
        let search = |tree| {
            let plan = Plan::new(&index, tree, &options).unwrap();
            let scope = Scope {
                query: &Query::new(&index, &plan, &options).unwrap(),
                filters: crate::columns::FieldTests::new(index.schema(), &[]).unwrap(),
                is_browsing: false,
            };
            let hits = scope
                .query
                .hits(&options, &scope.collect(&options).unwrap().hits)
                .unwrap();
            let mut found: Vec<_> = hits
                .into_iter()
                .map(|hit| (hit.id, hit.score, hit.details.unwrap().matches))
                .collect();
            found.sort_by(|a, b| a.0.cmp(&b.0));
            found
        };
        let choice = |form| Node::Alternatives {
            typed: Box::new(Node::text("内存", form, Anywhere)),
            others: vec![(Node::text("记忆体", form, Anywhere), 1.0)],
        };
        for form in [Form::Word, Form::Quoted] {
            let found = search(choice(form));
            let marks: Vec<_> = found.iter().map(|hit| (&*hit.0, &hit.2[..])).collect();
            assert_eq!(
                marks,
                [
                    ("both", &[(0, 6), (9, 18)][..]),
                    ("other", &[(9, 18)]),
                    ("typed", &[(0, 6)])
                ]
            );
            assert!(
                found.iter().all(|hit| (hit.1 - found[0].1).abs() < 1e-5),
                "{found:?}"
            );
        }
        let excluding = Node::Group(vec![
            Node::text("啊", Form::Word, Anywhere),
            Node::Not(Box::new(choice(Form::Word))),
        ]);
        assert!(matches!(&search(excluding)[..], [only] if only.0 == "apart"));
    }
}
