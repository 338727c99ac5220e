//! Which documents are relevant to each query, and how much.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use zici_pipeline::NamedQuery;

use crate::error::{EvalError, Result};
use crate::progress::Progress;
use crate::query_log::one_line;

/// With more than one in so many absent, the judgments are about something else.
const ONE_ABSENT_IN: usize = 10;

/// One row of a file of judgments.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Judgment {
    pub query_id: String,
    /// The query's text, which only a sheet gives.
    pub query: Option<String>,
    pub document: String,
    /// 0 means judged not relevant.
    pub grade: u32,
}

impl Judgment {
    pub fn new(query_id: &str, document: &str, grade: i32) -> Self {
        Self {
            query_id: query_id.to_owned(),
            query: None,
            document: document.to_owned(),
            grade: grade.try_into().unwrap_or(0),
        }
    }
}

/// One query's judgments.
#[derive(Clone, Debug, Default)]
pub(crate) struct Judged {
    pub text: Option<String>,
    pub grades: HashMap<String, u32>,
}

impl Judged {
    /// The grades above 0, highest first.
    pub fn ideal(&self) -> Vec<u32> {
        let mut ideal: Vec<u32> = self
            .grades
            .values()
            .copied()
            .filter(|&grade| grade > 0)
            .collect();
        ideal.sort_unstable_by(|a, b| b.cmp(a));
        ideal
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Judgments {
    /// By query id.
    pub queries: BTreeMap<String, Judged>,
}

impl Judgments {
    /// Gives each judgment its query among `known`. Of two grades for one pair, the later counts.
    pub fn of(judgments: Vec<Judgment>, known: &[NamedQuery]) -> Self {
        let mut names = QueryNames::default();
        known
            .iter()
            .for_each(|query| names.add(&query.id, &query.text));
        let mut queries: BTreeMap<String, Judged> = BTreeMap::new();
        for judgment in judgments {
            let id = names.resolve(&judgment);
            let judged = queries.entry(id).or_insert_with_key(|id| Judged {
                text: names.text_of.get(id).cloned(),
                grades: HashMap::default(),
            });
            judged.grades.insert(judgment.document, judgment.grade);
        }
        Self { queries }
    }

    /// The id and text of each judged query whose text is known.
    pub fn texts(&self) -> Vec<(&str, &str)> {
        let queries = self.queries.iter();
        queries
            .filter_map(|(id, judged)| Some((&**id, judged.text.as_deref()?)))
            .collect()
    }

    pub fn require_relevant(&self) -> Result<()> {
        if self
            .queries
            .values()
            .any(|judged| !judged.ideal().is_empty())
        {
            return Ok(());
        }
        let problem =
            "no query has a relevant document; the judgments need a grade or score above 0";
        Err(EvalError::Input(problem.into()))
    }

    /// A few judged queries or relevant documents that are not there count as missed. Many would
    /// make every score wrong, and are an error.
    pub fn check_presence(
        &self,
        is_present: impl Fn(&str) -> Result<bool>,
        allow_missing: bool,
        progress: &mut Progress,
    ) -> Result<()> {
        let queries = self
            .queries
            .iter()
            .filter(|(_, judged)| !judged.ideal().is_empty());
        let lost_queries = queries.clone().filter(|(_, judged)| judged.text.is_none());
        let lost_queries: Vec<&String> = lost_queries.map(|(id, _)| id).collect();
        let grades = self.queries.values().flat_map(|judged| &judged.grades);
        let relevant: BTreeSet<&String> = grades
            .filter(|(_, grade)| **grade > 0)
            .map(|(id, _)| id)
            .collect();
        let mut lost_documents = Vec::new();
        for &id in &relevant {
            lost_documents.extend((!is_present(id)?).then_some(id));
        }
        for (lost, all, what) in [
            (
                lost_queries,
                queries.count(),
                "judged queries are not in the queries",
            ),
            (
                lost_documents,
                relevant.len(),
                "relevant documents are not in the corpus",
            ),
        ] {
            let Some(example) = lost.first() else {
                continue;
            };
            let problem = format!("{} of {all} {what}, such as {example:?}", lost.len());
            let same_ids = "the judgments must use the same ids";
            if lost.len() == all {
                let remedy = "so give the same paths, and the queries with --queries";
                return Err(EvalError::Input(format!("{problem}; {same_ids}, {remedy}")));
            } else if !allow_missing && lost.len() > (all / ONE_ABSENT_IN).max(1) {
                let remedy = "or add --allow-missing to count them as missed";
                return Err(EvalError::Input(format!("{problem}; {same_ids}, {remedy}")));
            }
            progress.warn(format!("{problem}; they count as missed"));
        }
        Ok(())
    }
}

/// A log's ids are often line numbers, which change with the log. So a sheet's text decides which
/// query a row is about, and its id only where the text cannot.
#[derive(Default)]
struct QueryNames {
    text_of: HashMap<String, String>,
    id_of: HashMap<String, String>,
}

impl QueryNames {
    fn add(&mut self, id: &str, text: &str) {
        self.text_of.insert(id.to_owned(), text.to_owned());
        self.id_of
            .entry(one_line(text))
            .or_insert_with(|| id.to_owned());
    }

    fn resolve(&mut self, judgment: &Judgment) -> String {
        let mut id = judgment.query_id.clone();
        let known = self.text_of.get(&id).map(|text| one_line(text));
        let Some(text) = judgment.query.as_deref().map(one_line) else {
            // Some tools name a query by its text.
            let by_text = self.id_of.get(&id).filter(|_| known.is_none());
            return by_text.cloned().unwrap_or(id);
        };
        if known.as_ref() == Some(&text) {
            return id;
        }
        if let Some(other) = self.id_of.get(&text) {
            return other.clone();
        }
        if known.is_some_and(|known| is_saved_with_loss(&known, &text)) {
            return id;
        }
        while self.text_of.contains_key(&id) {
            id.push('+');
        }
        self.add(&id, &text);
        id
    }
}

/// Saved as GBK or Big5, a character that the encoding lacks becomes one or two question marks.
fn is_saved_with_loss(original: &str, saved: &str) -> bool {
    let mut characters = original.chars();
    let mut kept = saved.chars().filter(|&c| c != '?');
    let marks = saved.matches('?').count();
    (1..=marks).contains(
        &original
            .chars()
            .count()
            .saturating_sub(kept.clone().count()),
    ) && kept.all(|c| characters.any(|other| other == c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheets_text_says_which_query_of_a_changed_log_was_judged() {
        let log = [("1", "狗"), ("2", "猫"), ("3", "😀鱼")]
            .map(|(id, text)| NamedQuery::new(id, text, 1));
        let rows = [("1", "猫"), ("2", "鸟"), ("3", "??鱼")].map(|(id, text)| Judgment {
            query: Some(text.into()),
            ..Judgment::new(id, "d", 1)
        });
        let judgments = Judgments::of(rows.into(), &log);
        assert_eq!(
            judgments.texts(),
            [("2", "猫"), ("2+", "鸟"), ("3", "😀鱼")]
        );
    }
}
