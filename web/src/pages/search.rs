//! The search form and a page of hits.

use askama::Template;
use hyper::StatusCode;
use zici_index::Hit;

use super::Frame;
use super::hints::Hints;
use super::marks::{self, Piece};
use super::show::{self, WebLink};
use crate::problem::Problem;
use crate::reply::Reply;
use crate::search::{MAX_OFFSET, Search};
use crate::source::Found;

const HITS_PER_PAGE: usize = 10;
const LAST_PAGE: usize = MAX_OFFSET / HITS_PER_PAGE;

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage<'a> {
    frame: &'a Frame<'a>,
    query: &'a str,
    is_exact: bool,
    topics: Vec<String>,
    body: Body<'a>,
}

/// What stands under the form.
enum Body<'a> {
    /// With the number of documents.
    Welcome(String),
    Hits(Listing<'a>),
    NoHits(Hints),
    Refusal(String),
}

struct Listing<'a> {
    rows: Vec<Row<'a>>,
    page: usize,
    first_rank: usize,
    last_rank: usize,
    millis: String,
    previous: Option<String>,
    next: Option<String>,
}

struct Row<'a> {
    id: &'a str,
    title: Vec<Piece<'a>>,
    snippet: Vec<Piece<'a>>,
    web: Option<WebLink>,
    /// The link to the stored text, if there is any.
    stored: Option<String>,
    also_on_sites: usize,
    /// The same search with copies listed apart.
    copies: String,
}

/// A problem shows under the form, so that the query can be mended where it was typed.
pub(crate) fn search(frame: &Frame<'_>) -> Result<Reply, Problem> {
    let render = |body: Body<'_>, status| {
        let page = SearchPage {
            frame,
            query: frame.params.get("q").unwrap_or_default(),
            is_exact: matches!(frame.params.switch("exact"), Ok(Some(true))),
            topics: frame.source.topic_names()?,
            body,
        };
        Ok(Reply::html(&page)?.with_status(status))
    };
    with_body(frame, |body| render(body, StatusCode::OK)).or_else(|problem| {
        let status = if problem.is_too_early() {
            StatusCode::OK
        } else {
            problem.status()
        };
        render(Body::Refusal(problem.message(frame.language)), status)
    })
}

fn with_body(
    frame: &Frame<'_>,
    render: impl Fn(Body<'_>) -> Result<Reply, Problem>,
) -> Result<Reply, Problem> {
    let collection = frame.source.collection(frame.params)?;
    let index = collection.index()?;
    let (mut search, stats) = (Search::read(frame.params, &index)?, index.stats());
    if search.query.trim().is_empty() && !search.options.browses(search.query) {
        return render(Body::Welcome(show::count(stats.documents)));
    }
    let page = frame.params.number("page", 1..=LAST_PAGE)?.unwrap_or(1);
    search.options.offset = (page - 1) * HITS_PER_PAGE;
    // One more than is shown tells whether there is a next page, without counting every hit.
    search.options.limit = HITS_PER_PAGE + 1;
    let found = collection.search(&search)?;
    if found.hits().is_empty() {
        return render(Body::NoHits(Hints::gather(frame, &collection, &search)?));
    }
    render(Body::Hits(Listing::new(frame, &found, page, stats.stored)))
}

impl<'a> Listing<'a> {
    fn new(frame: &Frame<'_>, found: &'a Found, page: usize, is_stored: bool) -> Self {
        let hits = found.hits();
        let has_next = hits.len() > HITS_PER_PAGE && page < LAST_PAGE;
        let rows: Vec<_> = (hits.into_iter().take(HITS_PER_PAGE))
            .map(|(hit, also_on_sites)| Row::new(frame, hit, also_on_sites, is_stored))
            .collect();
        let link = |page: usize| frame.search_link("/", &[("page", &page.to_string())]);
        let skipped = (page - 1) * HITS_PER_PAGE;
        Self {
            page,
            first_rank: skipped + 1,
            last_rank: skipped + rows.len(),
            rows,
            millis: format!("{:.1}", (found.micros() / 1e3).max(0.1)),
            previous: (page > 1).then(|| link(page - 1)),
            next: has_next.then(|| link(page + 1)),
        }
    }
}

impl<'a> Row<'a> {
    fn new(frame: &Frame<'_>, hit: &'a Hit, also_on_sites: usize, is_stored: bool) -> Self {
        let details = hit.details.as_ref();
        let titled = details.filter(|details| !details.title.trim().is_empty());
        Self {
            id: &hit.id,
            title: titled.map_or_else(
                || marks::pieces(&hit.id, &[]),
                |details| marks::pieces(&details.title, &details.title_matches),
            ),
            snippet: details.map_or_else(Vec::new, |details| {
                marks::pieces(&details.snippet, &details.snippet_matches)
            }),
            web: details.and_then(|details| WebLink::new(&details.url)),
            stored: is_stored.then(|| frame.search_link("/document", &[("id", &hit.id)])),
            also_on_sites,
            copies: frame.search_link("/", &[("collapse", "0"), ("page", "")]),
        }
    }
}
