//! What a candidate of one segment must still pass to be a hit.

use super::matcher::{Doubt, Matcher, union};
use super::recheck::{Fields, Recheck, Rechecker};
use crate::error::Decoded;
use crate::segment::{IndexSegment, StoreReader};
use rayon::prelude::*;
use zici_analyzers::Analyzer;
use zici_base::Cancel;

/// Documents that one thread rechecks at a time; fewer are not worth sharing out.
const RECHECK_BATCH: usize = 256;

/// Once cancelled, it lets through no document whose text it would have to read.
#[derive(Clone, Copy)]
pub(super) struct Filter<'a, 'm> {
    pub segment: &'a IndexSegment,
    /// The segment's number in the index.
    pub number: usize,
    pub analyzer: &'a dyn Analyzer,
    pub cancel: &'m Cancel,
    /// Of the query, and of one tier of its hits.
    pub doubts: [&'m [Doubt<'m>]; 2],
}

/// What is left to ask of a document's text once positions have been read.
enum Question<'a> {
    Stored(&'a Recheck, Fields),
    Any(Vec<Case<'a>>),
    Not(Case<'a>),
}

/// The documents that meet a matcher if their text answers the questions.
struct Case<'a> {
    docs: Vec<u32>,
    questions: Vec<Question<'a>>,
}

impl Filter<'_, '_> {
    /// Whether every candidate passes.
    pub fn is_settled(&self) -> bool {
        self.doubts.iter().all(|doubts| doubts.is_empty())
    }

    /// Keeps those of the candidates `docs`, which rise, that pass.
    pub fn retain(&self, docs: &mut Vec<u32>) -> Decoded<()> {
        let questions = self.examine(self.doubts.into_iter().flatten(), docs)?;
        if !questions.is_empty() {
            let recheck = |docs: &[u32]| self.recheck(docs, &questions);
            *docs = match docs.len() {
                ..=RECHECK_BATCH => recheck(docs)?,
                _ => docs
                    .par_chunks(RECHECK_BATCH)
                    .map(recheck)
                    .collect::<Decoded<Vec<_>>>()?
                    .concat(),
            };
        }
        Ok(())
    }

    /// Drops the documents that positions rule out.
    fn examine<'d>(
        &self,
        doubts: impl IntoIterator<Item = &'d Doubt<'d>>,
        docs: &mut Vec<u32>,
    ) -> Decoded<Vec<Question<'d>>> {
        let mut questions = Vec::new();
        for doubt in doubts {
            if self.cancel.is_cancelled() {
                docs.clear();
            }
            match doubt {
                _ if docs.is_empty() => return Ok(Vec::new()),
                Doubt::Positions(chains) => chains.confirm(docs)?,
                Doubt::Stored(recheck, fields) => {
                    questions.push(Question::Stored(recheck, *fields))
                }
                Doubt::Not(matcher) => match self.case(matcher, docs)? {
                    case if case.docs.is_empty() => {}
                    case if case.questions.is_empty() => {
                        docs.retain(|doc| case.docs.binary_search(doc).is_err())
                    }
                    case => questions.push(Question::Not(case)),
                },
                Doubt::Any(sides) => {
                    let cases = sides.iter().map(|side| self.case(side, docs));
                    let mut cases = cases.collect::<Decoded<Vec<_>>>()?;
                    *docs = union(cases.iter().map(|case| &case.docs[..]));
                    if cases.iter().any(|case| !case.questions.is_empty()) {
                        cases.sort_by_key(|case| case.questions.len());
                        questions.push(Question::Any(cases));
                    }
                }
            }
        }
        Ok(questions)
    }

    fn case<'d>(&self, matcher: &'d Matcher<'d>, docs: &[u32]) -> Decoded<Case<'d>> {
        let is_candidate = |doc: &u32| {
            matcher
                .candidates
                .as_ref()
                .is_none_or(|own| own.binary_search(doc).is_ok())
        };
        let mut docs = docs.iter().copied().filter(is_candidate).collect();
        let questions = self.examine(&matcher.doubts, &mut docs)?;
        Ok(Case { docs, questions })
    }

    /// Reads a document only when a question needs it, and then once.
    fn recheck(&self, docs: &[u32], questions: &[Question<'_>]) -> Decoded<Vec<u32>> {
        let (mut reader, mut rechecker) = (
            StoreReader::new(self.segment),
            Rechecker::new(self.analyzer),
        );
        let mut kept = Vec::new();
        for &doc in docs.iter().take_while(|_| !self.cancel.is_cancelled()) {
            rechecker.next_document();
            let (mut unread, mut read) = (Some(&mut reader), None);
            let mut ask = |recheck: &Recheck, fields| {
                if let Some(reader) = unread.take() {
                    read = Some(reader.get(doc));
                }
                matches!(read, Some(Ok(document)) if rechecker.holds(recheck, fields, document))
            };
            let passes = answers(questions, doc, &mut ask);
            read.transpose()?;
            kept.extend(passes.then_some(doc));
        }
        Ok(kept)
    }
}

type Ask<'f> = dyn FnMut(&Recheck, Fields) -> bool + 'f;

fn answers(questions: &[Question<'_>], doc: u32, ask: &mut Ask<'_>) -> bool {
    let meets = |case: &Case<'_>, ask: &mut Ask<'_>| {
        case.docs.binary_search(&doc).is_ok() && answers(&case.questions, doc, ask)
    };
    questions.iter().all(|question| match question {
        Question::Stored(recheck, fields) => ask(recheck, *fields),
        Question::Any(cases) => cases.iter().any(|case| meets(case, ask)),
        Question::Not(case) => !meets(case, ask),
    })
}
