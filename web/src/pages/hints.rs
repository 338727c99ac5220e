//! What to try when a search finds nothing. Only searches that do find something are offered.

use zici_index::{Index, Match, Mode, QueryOutline};

use super::Frame;
use crate::problem::Problem;
use crate::search::Search;
use crate::source::Collection;

const MAX_TERMS_SHOWN: usize = 24;

pub(super) struct Hints {
    pub is_index_empty: bool,
    /// The condition after which no document was left.
    pub removed_by: Option<String>,
    /// Links to other searches, with their labels.
    pub offers: Vec<(String, &'static str)>,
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
    ) -> Result<Self, Problem> {
        let index = collection.index()?;
        let mut explaining = search.bare(1).options;
        explaining.explain = true;
        let results = index.search(search.query, &explaining)?;
        let terms = results
            .explanation
            .map_or_else(Vec::new, |explanation| explanation.terms);
        let unknown = terms
            .iter()
            .filter(|term| term.documents + term.rest_documents == 0);
        Ok(Self {
            removed_by: results.removed_by,
            is_index_empty: index.stats().documents == 0,
            offers: offers(frame, collection, &index, search),
            unknown_terms: unknown
                .take(MAX_TERMS_SHOWN)
                .map(|term| term.term.clone())
                .collect(),
            has_no_terms: index.analyzer().tokens(search.query).is_empty(),
            playground: frame.link("/playground", &[("text", search.query)]),
        })
    }
}

fn offers(
    frame: &Frame<'_>,
    collection: &Collection,
    index: &Index,
    search: &Search<'_>,
) -> Vec<(String, &'static str)> {
    let finds = |query: &str, mode, matching| {
        let mut other = Search {
            query,
            ..search.clone()
        };
        other.options.offset = 0;
        other.options.mode = mode;
        other.options.matching = matching;
        collection.count(&other, 1).is_ok_and(|hits| hits > 0)
    };
    if search.options.offset > 0
        && finds(search.query, search.options.mode, search.options.matching)
    {
        let label = frame.say(
            "结果没有这么多页，回到第一页",
            "The hits end before this page: go to the first",
        );
        return vec![(frame.search_link("/", &[("page", "")]), label)];
    }

    let mut offers = Vec::new();
    let words = QueryOutline::of(index, search.query, search.options.mode)
        .words
        .join(" ");
    if finds(&words, Mode::Syntax, Match::Any) {
        let label = if search.is_exact() {
            frame.say(
                "关闭精确匹配，查看相关结果",
                "Turn off exact match to see related documents",
            )
        } else {
            frame.say(
                "放宽条件，查看含有任一词的结果",
                "Loosen the query to see documents with any of these words",
            )
        };
        offers.push((
            frame.search_link(
                "/",
                &[("q", &words), ("exact", ""), ("all", ""), ("page", "")],
            ),
            label,
        ));
    }
    if !search.is_exact() && finds(search.query, Mode::Exact, Match::Any) {
        let label = frame.say(
            "原文中有这段文字，改用精确匹配",
            "The text does occur: search with exact match",
        );
        offers.push((
            frame.search_link("/", &[("exact", "1"), ("page", "")]),
            label,
        ));
    }
    offers
}
