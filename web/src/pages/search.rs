//! The search form, and what stands under it.

use askama::Template;
use hyper::StatusCode;
use zici_index::{FieldKind, Index, Match};

use super::hints::Hints;
use super::listing::{self, Listing};
use super::refine::{self, Choice, Facet};
use super::{Frame, asked, show};
use crate::problem::Problem;
use crate::reply::Reply;

/// The parameters that the form has a control for, and those that a new query starts without.
const NOT_CARRIED: [&str; 10] = [
    "q", "topic", "match", "all", "exact", "regex", "pinyin", "page", "offset", "more",
];
const DATE_RANGE: [&str; 3] = ["dates", "from", "to"];

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage<'a> {
    frame: &'a Frame<'a>,
    query: &'a str,
    topics: Vec<String>,
    controls: &'a Controls,
    body: Body<'a>,
}

/// What of the page depends on the index, as far as it was worked out before any problem.
#[derive(Default)]
struct Controls {
    matching: Option<Match>,
    reads_pinyin: bool,
    /// If so, the form must say when it is off.
    reads_pinyin_by_default: bool,
    /// The date fields, and whether the range is about each.
    dates: Vec<(String, bool)>,
    orders: Vec<Choice>,
    facets: Vec<Facet>,
    /// A corrected query, and the link to its search.
    suggestion: Option<(String, String)>,
    has_fallen_back: bool,
}

enum Body<'a> {
    /// With the number of documents.
    Welcome(String),
    Hits(Listing<'a>),
    NoHits(Hints),
    Refusal(String),
}

/// A problem shows under the form, so that the query can be mended where it was typed.
pub(crate) fn search(frame: &Frame<'_>) -> Result<Reply, Problem> {
    let mut controls = Controls::default();
    answer(frame, &mut controls).or_else(|problem| {
        let reply = render(
            frame,
            &controls,
            Body::Refusal(problem.message(frame.language)),
        )?;
        Ok(reply.with_status(match problem.is_too_early() {
            true => StatusCode::OK,
            false => problem.status(),
        }))
    })
}

fn render(frame: &Frame<'_>, controls: &Controls, body: Body<'_>) -> Result<Reply, Problem> {
    Reply::html(&SearchPage {
        frame,
        query: frame.params.get("q").unwrap_or_default(),
        topics: frame.source.topic_names()?,
        controls,
        body,
    })
}

fn answer(frame: &Frame<'_>, controls: &mut Controls) -> Result<Reply, Problem> {
    let collection = frame.source.collection(frame.params)?;
    let index = collection.index()?;
    let (mut search, stats) = (asked::read(frame, &index)?, index.stats());
    controls.matching = Some(search.options.matching);
    controls.reads_pinyin = search.options.pinyin;
    controls.reads_pinyin_by_default = index.search_options().pinyin;
    if search.query.trim().is_empty() && !search.options.browses(search.query) {
        return render(frame, controls, Body::Welcome(show::count(stats.documents)));
    }
    refine::ask_for_facets(&mut search, index.schema());
    let (mut found, mut page) = listing::find_page(frame, &collection, &search)?;
    controls.suggestion = found.suggestion.take().map(|query| {
        let link = frame.search_link("/", &[("q", &query), ("page", "")]);
        (query, link)
    });
    if found.hits.is_empty()
        && let Some(any) = asked::fallback(&collection, &search)?
    {
        (found, page) = listing::find_page(frame, &collection, &any)?;
        (search, controls.has_fallen_back) = (any, true);
    }
    if found.hits.is_empty() {
        let hints = Hints::gather(frame, &collection, &search, found.removed_by)?;
        return render(frame, controls, Body::NoHits(hints));
    }
    controls.dates = dates(frame, &index);
    controls.orders = refine::orders(frame, &search, index.schema());
    controls.facets = refine::facets(
        frame,
        &collection,
        &search,
        std::mem::take(&mut found.facets),
    )?;
    render(
        frame,
        controls,
        Body::Hits(Listing::new(frame, &found, page, stats.stored)),
    )
}

fn dates(frame: &Frame<'_>, index: &Index) -> Vec<(String, bool)> {
    let chosen = asked::date_field(frame, index);
    let dates = index
        .schema()
        .iter()
        .filter(|field| field.kind == FieldKind::Date);
    dates
        .map(|field| (field.name.clone(), chosen == Some(&field.name)))
        .collect()
}

impl SearchPage<'_> {
    fn is_on(&self, switch: &'static str) -> bool {
        matches!(self.frame.params.switch(switch), Ok(Some(true)))
    }

    /// Value, label and whether it is the one in force.
    fn matchings(&self) -> [(&'static str, &'static str, bool); 3] {
        let is = |matching| self.controls.matching.unwrap_or(Match::Words) == matching;
        [
            (
                "words",
                self.frame.say("所有词", "All the words"),
                is(Match::Words),
            ),
            ("any", self.frame.say("任一词", "Any word"), is(Match::Any)),
            (
                "all",
                self.frame.say("所有词，不拆开", "All, unbroken"),
                is(Match::All),
            ),
        ]
    }

    /// The parameters of this search that the next one keeps, in hidden fields.
    fn carried(&self) -> Vec<(&str, &str)> {
        let has_control = |name| {
            NOT_CARRIED.contains(&name)
                || !self.controls.dates.is_empty() && DATE_RANGE.contains(&name)
        };
        let params = self.frame.params.iter();
        params
            .filter(|&(name, value)| !has_control(name) && !value.is_empty())
            .collect()
    }

    fn filters(&self) -> Vec<Choice> {
        refine::filters(self.frame)
    }

    fn has_sidebar(&self) -> bool {
        !self.controls.facets.is_empty() || !self.controls.dates.is_empty()
    }
}
