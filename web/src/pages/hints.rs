//! What to try when a search finds nothing. Only searches that do find something are offered.

use zici_index::{Index, Match, Mode, QueryOutline};

use super::Frame;
use crate::problem::Problem;
use crate::search::Search;
use crate::source::Collection;

const MAX_TERMS_SHOWN: usize = 24;

pub(super) struct Hints {
    pub is_index_empty: bool,
    /// The part of the query, or the filter, after which no document was left.
    pub removed_by: Option<String>,
    /// Links to other searches, with their labels.
    pub offers: Vec<(String, String)>,
    /// The query's terms that no document has.
    pub unknown_terms: Vec<String>,
    /// Whether the analyzer made nothing of the query, as with punctuation or stop words.
    pub has_no_terms: bool,
    pub playground: String,
}

impl Hints {
    pub fn gather(
        frame: &Frame<'_>,
        collection: &Collection,
        search: &Search<'_>,
        removed_by: Option<String>,
    ) -> Result<Self, Problem> {
        let index = collection.index()?;
        let mut explaining = search.bare(1).options;
        explaining.explain = true;
        let explanation = index.search(search.query, &explaining)?.explanation;
        let terms = explanation.map_or_else(Vec::new, |explanation| explanation.terms);
        let unknown = terms
            .iter()
            .filter(|term| term.documents + term.rest_documents == 0);
        let is_words = matches!(search.options.mode, Mode::Syntax | Mode::Words)
            && !search.query.trim().is_empty();
        let offers = Offers {
            frame,
            collection,
            search,
        };
        Ok(Self {
            is_index_empty: index.stats().documents == 0,
            offers: offers.gather(&index, removed_by.as_deref()),
            removed_by,
            unknown_terms: unknown
                .take(MAX_TERMS_SHOWN)
                .map(|term| term.term.clone())
                .collect(),
            has_no_terms: is_words && index.analyzer().tokens(search.query).is_empty(),
            playground: frame.link("/playground", &[("text", search.query)]),
        })
    }
}

struct Offers<'a> {
    frame: &'a Frame<'a>,
    collection: &'a Collection,
    search: &'a Search<'a>,
}

impl Offers<'_> {
    fn gather(&self, index: &Index, removed_by: Option<&str>) -> Vec<(String, String)> {
        let (frame, search) = (self.frame, self.search);
        let mut offers = Vec::new();
        let mut offer = |changes: &[(&str, &str)], label: &str| {
            let changes = [changes, &[("page", "")]].concat();
            offers.push((frame.search_link("/", &changes), label.to_owned()));
        };
        let mut unfiltered = search.clone();
        unfiltered.options.filters.clear();
        if !search.options.filters.is_empty() && self.finds(&unfiltered) {
            let label = frame.say("去掉所有筛选条件", "Search without the filters");
            offer(&[("filter", ""), ("from", ""), ("to", "")], label);
        }
        if let Some((query, matching)) = self.looser(index, removed_by) {
            let label = frame.language.pick(
                format!("放宽条件，改搜：{query}"),
                format!("Loosen the query to: {query}"),
            );
            offer(&[("q", &query), ("all", ""), ("match", matching)], &label);
        }
        let finds_in = |mode| {
            let mut other = search.clone();
            (other.options.mode, other.options.matching) = (mode, Match::Any);
            self.finds(&other)
        };
        if search.is_exact() && finds_in(Mode::Syntax) {
            let label = frame.say(
                "关闭精确匹配，查看相关结果",
                "Turn off exact match to see related documents",
            );
            offer(&[("exact", ""), ("all", ""), ("match", "")], label);
        } else if !search.is_exact() && finds_in(Mode::Exact) {
            let label = frame.say(
                "原文中有这段文字，改用精确匹配",
                "The text does occur: search with exact match",
            );
            offer(&[("exact", "1"), ("regex", ""), ("verbatim", "")], label);
        }
        offers
    }

    fn finds(&self, search: &Search<'_>) -> bool {
        self.collection.count(search, 1).is_ok_and(|hits| hits > 0)
    }

    /// The least change that finds something, and its `match`: first to the part that removed the
    /// hits alone, and then to the whole query. What was excluded is never among the words.
    fn looser(&self, index: &Index, removed_by: Option<&str>) -> Option<(String, &'static str)> {
        let (query, mode) = (self.search.query, self.search.options.mode);
        if !matches!(mode, Mode::Syntax | Mode::Words) {
            return None;
        }
        let words = |text: &str| QueryOutline::of(index, text, mode).words.join(" ");
        let padded = format!(" {query} ");
        let mended = removed_by
            .map(|part| padded.replacen(&format!(" {part} "), &format!(" {} ", words(part)), 1));
        let queries = mended.into_iter().chain([words(query)]);
        let queries: Vec<_> = queries
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect();
        let mut tries = [(Match::Words, "words"), (Match::Any, "any")]
            .into_iter()
            .flat_map(|matching| queries.iter().map(move |query| (query, matching)));
        let (query, (_, name)) = tries.find(|(query, (matching, _))| {
            let mut other = Search {
                query,
                ..self.search.clone()
            };
            other.options.matching = *matching;
            !query.is_empty() && self.finds(&other)
        })?;
        Some((query.clone(), name))
    }
}
