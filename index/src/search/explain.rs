//! Why did a document score as it did, or not match at all? Why did nothing match?

use super::collect::Scope;
use super::matcher::Reach;
use super::plan::is_literal;
use super::query::Query;
use super::scoring::ScoredTerm;
use super::tree::{self, Form, Node};
use super::{DocumentExplanation, QueryExplanation, QueryTerm, TermScore};
use crate::error::{Blame, Decoded, Result};
use crate::mask::DocMask;
use crate::postings::Frequency;
use crate::segment::Part;
use std::slice::from_ref;

impl Query<'_> {
    pub(super) fn explanation(&self) -> Result<QueryExplanation> {
        let mut terms = Vec::new();
        for term in &self.scorer.terms {
            self.check()?;
            let documents = self.live_holders(term, Part::Main)?;
            terms.push(QueryTerm {
                term: term.text.into(),
                documents,
                rest_documents: self.live_holders(term, Part::Rest)?,
                // Neither its weight nor its order may show that a deleted document had it.
                weight: if documents == 0 {
                    self.scorer.weight_if_absent(term)
                } else {
                    term.weight
                },
            });
        }
        terms.sort_by(|a, b| {
            b.weight
                .total_cmp(&a.weight)
                .then_with(|| a.term.cmp(&b.term))
        });
        let (mut required, mut excluded) = (Vec::new(), Vec::new());
        for source in &self.plan.sources {
            match source {
                Node::Not(inner) => excluded.push(self.in_words(inner)),
                _ => required.push(self.in_words(source)),
            }
        }
        Ok(QueryExplanation {
            analyzer: self.index.analyzer.name().to_owned(),
            tree: self.plan.tree.to_string(),
            terms,
            required,
            excluded,
        })
    }

    fn live_holders(&self, term: &ScoredTerm<'_>, part: Part) -> Result<u64> {
        let mut live = 0;
        for (number, segment) in self.index.segments.iter().enumerate() {
            match self.scorer.list(term, number, part) {
                None => {}
                Some(list) if segment.deleted.len() == 0 => live += u64::from(list.len),
                Some(list) => {
                    let count = |doc, _| live += u64::from(!segment.deleted.contains(doc));
                    list.for_each(count).blame(&segment.path)?;
                }
            }
        }
        Ok(live)
    }

    /// What a document has that meets the node.
    fn in_words(&self, node: &Node<'_>) -> String {
        let list = |separator| {
            let each: Vec<String> = node.children().map(|child| self.in_words(child)).collect();
            format!("({})", each.join(separator))
        };
        match node {
            Node::Text(typed) => {
                let (text, guarantees) = (&typed.text, self.index.analyzer.guarantees());
                let what = match typed.form {
                    Form::Regex => format!("a match of {text:?}"),
                    Form::Verbatim => format!("the text {text:?} verbatim"),
                    _ if is_literal(typed, guarantees) => {
                        let mut needle = String::new();
                        guarantees.folds.fold(text, &mut needle);
                        format!("the text {needle:?}")
                    }
                    _ => format!("the tokens of {text:?} in a row"),
                };
                what + if typed.scope == tree::Scope::Title {
                    " in its title"
                } else {
                    ""
                }
            }
            Node::Field(_) => node.typed(),
            Node::Not(inner) => format!("not {}", self.in_words(inner)),
            Node::Or(_) | Node::Alternatives { .. } => list(" or "),
            Node::Group(_) => list(" and "),
            Node::Require(inner) | Node::Prefer(inner) => self.in_words(inner),
        }
    }

    /// The parts of a document's score.
    pub(super) fn term_scores(&self, number: usize, doc: u32) -> Decoded<Vec<TermScore>> {
        let lengths = self.index.segments[number].lengths(doc..doc + 1)?;
        let Some((tier, _)) = self.by_tier(number, &[doc])?.pop() else {
            return Ok(Vec::new());
        };
        let part = |term: String, frequency: Frequency, score, note| TermScore {
            term,
            count: frequency.text,
            title_count: frequency.title,
            score,
            note,
        };
        let mut scores = Vec::new();
        for term in &self.scorer.terms {
            let frequency = |part| {
                let list = self.scorer.list(term, number, part);
                list.map_or(Ok(Frequency::default()), |list| list.frequency(doc))
            };
            let main = frequency(Part::Main)?;
            if main.total() > 0 {
                let score = term.weight * self.scorer.formula.share(main, lengths.of(doc));
                scores.push(part(term.text.into(), main, score * tier.grade.scale, None));
            } else if let Some(share) = self.scorer.rest_share
                && frequency(Part::Rest)?.total() > 0
            {
                scores.push(part(
                    term.text.into(),
                    main,
                    term.weight * share,
                    Some("occurs in the rest"),
                ));
            }
        }
        for choice in &self.choices {
            for extra in choice.extras(self, number, Some(&[doc]))? {
                let (words, score) = (
                    extra.alternative.words.join(" "),
                    extra.score * tier.grade.scale,
                );
                scores.push(part(
                    words,
                    Frequency::default(),
                    score,
                    Some("stands for a word of the query"),
                ));
            }
        }
        if tier.note.is_some() {
            let mut words = Vec::new();
            self.plan
                .tree
                .for_each_scored(&mut |text| words.push(&*text.text));
            scores.push(part(
                words.join(" "),
                Frequency::default(),
                tier.grade.bonus,
                tier.note,
            ));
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
        if let Some((number, doc)) = self.index.locate(id)? {
            let path = &self.index.segments[number].path;
            terms = self.term_scores(number, doc).blame(path)?;
            let found: foldhash::HashSet<&str> =
                terms.iter().map(|score| score.term.as_str()).collect();
            let explained = self.explanation()?.terms.into_iter().map(|term| term.term);
            missing_terms.extend(explained.filter(|term| !found.contains(&**term)));
            for (requirement, source) in self.plan.requirements.iter().zip(&self.plan.sources) {
                let meeting =
                    self.meeting(number, from_ref(requirement), Reach::Both, Some(&[doc]));
                if meeting.blame(path)?.is_empty() {
                    reasons.push(match source {
                        Node::Not(inner) => {
                            format!("it has {}, which the query excludes", self.in_words(inner))
                        }
                        _ => format!("it lacks {}", self.in_words(source)),
                    });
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
        self.check()?;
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

impl Scope<'_> {
    /// For a search with no hit: taking the query's conditions in turn and then the filters, the
    /// one after which no document is left. None if there was none to begin with.
    pub(super) fn removed_by(&self) -> Result<Option<String>> {
        let (query, plan, tests) = (self.query, self.query.plan, self.filters.each());
        let is_any_left = |steps: usize| {
            let requirements = &plan.requirements[..steps.min(plan.requirements.len())];
            query.in_any_segment(|number| {
                let segment = &query.index.segments[number];
                let mut allowed = DocMask::live(segment);
                for test in &tests[..steps - requirements.len()] {
                    test.keep(segment, &mut allowed)?;
                }
                match self.is_browsing || steps == 0 && !plan.needs_term {
                    true => Ok(!allowed.is_empty()),
                    false => query.has_match(number, requirements, &allowed),
                }
            })
        };
        // The fewest steps that leave nothing; all of them do.
        let (mut low, mut high) = (0, plan.requirements.len() + tests.len());
        while low < high {
            let middle = (low + high) / 2;
            if is_any_left(middle)? {
                low = middle + 1
            } else {
                high = middle
            }
        }
        Ok(low
            .checked_sub(1)
            .and_then(|step| match plan.sources.get(step) {
                // The whole query is no condition of itself.
                Some(source) => (*source != plan.tree).then(|| source.typed()),
                None => Some(tests[step - plan.sources.len()].to_string()),
            }))
    }
}
