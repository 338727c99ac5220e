//! Which part of a query does one analyzer match in a document, and another not?

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;
use zici_analyzers::{Analyzer, OwnedToken};

use super::ranking::LONGEST_TERM_SHOWN;
use crate::words::shortened;

/// How a query's term fails to meet a document's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CauseKind {
    /// The document has it inside a longer term: 法院 in 人民法院.
    InsideLongerTerm,
    /// The document has it, cut in other places: 市长 in 南京市 长江.
    CutDifferently,
    /// The document has only part of it: 法院 for 人民法院.
    PartOnly,
    /// The document writes it in another script, width or case: 發展 for 发展.
    WrittenDifferently,
    /// The analyzer leaves it out of the query, as a stop word.
    LeftOut,
    /// It matches only character by character, which other documents do as well.
    OnlyCharacters,
}

/// A reason why an analyzer ranks a relevant document lower than another analyzer does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// What went wrong.
    pub kind: CauseKind,
    /// The term of the query.
    pub query_has: String,
    /// The document's terms at that place, separated by spaces.
    pub document_has: String,
    /// What the better analyzer matched there, in the text that was searched.
    #[serde(skip)]
    pub(super) place: Range<usize>,
}

/// One analyzer's tokens for a query and a document.
pub(super) struct Cut {
    query: Vec<OwnedToken>,
    document: Vec<Range<usize>>,
    /// Where the document first has each of the query's terms, if it does.
    places: Vec<Option<Range<usize>>>,
}

impl Cut {
    pub fn new(analyzer: &dyn Analyzer, query: &str, text: &str) -> Self {
        let mut tokens = analyzer.tokens(query);
        // A library user's analyzer may break the contract on offsets.
        tokens.retain(|token| query.get(span(token)).is_some());
        let mut first: HashMap<&str, Option<Range<usize>>> =
            tokens.iter().map(|token| (&*token.text, None)).collect();
        let mut document = Vec::new();
        analyzer.analyze(text, &mut |token| {
            if text.get(token.start..token.end).is_some() {
                document.push(token.start..token.end);
                if let Some(place) = first.get_mut(token.term) {
                    place.get_or_insert(token.start..token.end);
                }
            }
        });
        // Two terms may be spellings of one stretch.
        document.dedup();
        let places = tokens
            .iter()
            .map(|token| first[&*token.text].clone())
            .collect();
        Self {
            query: tokens,
            document,
            places,
        }
    }

    /// The query's tokens that the document has, as their spans in both.
    pub fn matches(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let tokens = self.query.iter().zip(&self.places);
        tokens.filter_map(|(token, place)| Some((span(token), place.clone()?)))
    }

    /// The document's tokens that touch `place`.
    pub fn tokens_at(&self, place: &Range<usize>) -> impl Iterator<Item = &Range<usize>> {
        self.document
            .iter()
            .filter(move |token| common(token, place) > 0)
    }

    /// The shortest token that holds `place`, or else all that touch it.
    fn terms_at(&self, text: &str, place: &Range<usize>) -> Vec<String> {
        let holding = self
            .tokens_at(place)
            .filter(|token| common(token, place) == place.len());
        let tokens = match holding.min_by_key(|token| token.len()) {
            Some(token) => vec![token],
            None => self.tokens_at(place).collect(),
        };
        let term = |token: &Range<usize>| shortened(&text[token.clone()], LONGEST_TERM_SHOWN);
        tokens.into_iter().map(term).collect()
    }
}

fn span(token: &OwnedToken) -> Range<usize> {
    token.start..token.end
}

fn common(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// What `winner` matches of `query` in `text` and `loser` does not. With none, both match the same.
pub(super) fn find(query: &str, text: &str, loser: &Cut, winner: &Cut) -> Vec<Cause> {
    let mut is_settled = vec![false; query.len()];
    loser
        .matches()
        .for_each(|(span, _)| is_settled[span].fill(true));
    let mut gains: Vec<_> = winner.matches().collect();
    gains.sort_by_key(|(span, _)| Reverse(span.len()));
    let mut causes = Vec::new();
    for (gained, place) in &gains {
        let Some(at) = gained.clone().find(|&at| !is_settled[at]) else {
            continue;
        };
        let missed = loser
            .query
            .iter()
            .map(span)
            .filter(|token| token.contains(&at));
        let missed = missed.max_by_key(|token| (common(token, gained), Reverse(token.len())));
        let word = missed.clone().unwrap_or(gained.clone());
        let literal = text
            .find(&query[word.clone()])
            .map(|at| at..at + word.len());
        let terms = loser.terms_at(text, literal.as_ref().unwrap_or(place));
        let kind = match &literal {
            _ if missed.is_none() => CauseKind::LeftOut,
            Some(_) if terms.len() == 1 => CauseKind::InsideLongerTerm,
            Some(_) => CauseKind::CutDifferently,
            None if common(&word, gained) == word.len() => CauseKind::WrittenDifferently,
            None => CauseKind::PartOnly,
        };
        is_settled[word.clone()].fill(true);
        causes.push(Cause {
            kind,
            query_has: shortened(&query[word], LONGEST_TERM_SHOWN),
            document_has: terms.join(" "),
            place: literal.unwrap_or(place.clone()),
        });
    }
    if causes.is_empty() {
        let is_apart = |gained: &Range<usize>| {
            let mut tokens = loser
                .query
                .iter()
                .map(span)
                .filter(|token| common(token, gained) > 0);
            tokens.all(|token| token.len() < gained.len() && query[token].chars().nth(1).is_none())
        };
        let apart = gains.iter().filter(|(gained, _)| is_apart(gained));
        causes.extend(apart.map(|(gained, place)| Cause {
            kind: CauseKind::OnlyCharacters,
            query_has: shortened(&query[gained.clone()], LONGEST_TERM_SHOWN),
            document_has: loser.terms_at(text, place).join(" "),
            place: place.clone(),
        }));
    }
    let mut seen = foldhash::HashSet::default();
    causes.retain(|cause| seen.insert(cause.query_has.clone()));
    causes
}

#[cfg(test)]
mod tests {
    use super::CauseKind::*;
    use super::*;

    #[test]
    fn each_kind_of_mismatch_is_told_apart() {
        let cut =
            |name, query, text| Cut::new(&*zici_analyzers::analyzer(name).unwrap(), query, text);
        for (loser, query, text, expected) in [
            (
                "jieba",
                "法院",
                "由人民法院受理",
                Some((InsideLongerTerm, "法院", "人民法院")),
            ),
            (
                "jieba",
                "市长",
                "南京市长江大桥",
                Some((CutDifferently, "市长", "南京市 长江大桥")),
            ),
            (
                "jieba",
                "人民法院",
                "去法院",
                Some((PartOnly, "人民法院", "法院")),
            ),
            (
                "cjk",
                "发展",
                "經濟發展",
                Some((WrittenDifferently, "发展", "發展")),
            ),
            (
                "unigram",
                "法院",
                "去法院",
                Some((OnlyCharacters, "法院", "法 院")),
            ),
            ("jieba", "法院", "去法院", None),
        ] {
            let causes = find(
                query,
                text,
                &cut(loser, query, text),
                &cut("hybrid", query, text),
            );
            let found: Vec<_> = causes
                .iter()
                .map(|it| (it.kind, &*it.query_has, &*it.document_has))
                .collect();
            assert_eq!(found, Vec::from_iter(expected), "{loser} {query}");
        }
    }
}
