//! One page of hits.

use zici_index::{Fields, Hit};

use super::Frame;
use super::marks::{self, Piece};
use super::show::{self, WebLink};
use crate::problem::Problem;
use crate::search::{MAX_OFFSET, Search};
use crate::source::{Collection, Listed, ListedHit};

const HITS_PER_PAGE: usize = 10;
const MAX_PAGES: usize = MAX_OFFSET / HITS_PER_PAGE;
const FIELDS_OF_A_HIT: usize = 4;

pub(super) struct Listing<'a> {
    pub rows: Vec<Row<'a>>,
    pub first_rank: usize,
    /// As in `1–10 of 57 hits · 0.4 ms`.
    pub summary: String,
    /// As in `Page 1 of 6`.
    pub place: String,
    pub previous: Option<String>,
    pub next: Option<String>,
    pub last: Option<String>,
    /// Whether this is the last page, and hits remain.
    pub is_cut_off: bool,
}

pub(super) struct Row<'a> {
    pub id: &'a str,
    pub title: Vec<Piece<'a>>,
    pub snippet: Vec<Piece<'a>>,
    pub fields: Vec<(String, String)>,
    pub web: Option<WebLink>,
    /// The link to the stored text, if there is any.
    pub stored: Option<String>,
    /// Every other page with the same story, and the link to its stored text.
    pub copies: Vec<(WebLink, String)>,
    pub copies_label: String,
}

/// The page that is asked for, or the last if the hits end before it; and its number.
pub(super) fn find_page(
    frame: &Frame<'_>,
    collection: &Collection,
    search: &Search<'_>,
) -> Result<(Listed, usize), Problem> {
    let find = |page: usize| {
        let mut search = search.clone();
        let options = &mut search.options;
        (options.offset, options.limit) = ((page - 1) * HITS_PER_PAGE, HITS_PER_PAGE);
        options.total = true;
        collection
            .search(&search)
            .map(|found| (found.listed(), page))
    };
    let (name, range) = ("page", 1..=MAX_PAGES);
    let asked = frame.params.number(name, 1..=usize::MAX);
    let asked = asked.map_err(|_| Problem::OutOfRange { name, range })?;
    let (found, page) = find(asked.unwrap_or(1).min(MAX_PAGES))?;
    match last_page(&found) {
        last if last < page => find(last),
        _ => Ok((found, page)),
    }
}

fn last_page(found: &Listed) -> usize {
    let total = found.total.unwrap_or_default() as usize;
    total.div_ceil(HITS_PER_PAGE).clamp(1, MAX_PAGES)
}

impl<'a> Listing<'a> {
    pub fn new(frame: &Frame<'_>, found: &'a Listed, page: usize, is_stored: bool) -> Self {
        let rows: Vec<_> = found
            .hits
            .iter()
            .map(|hit| Row::new(frame, hit, is_stored))
            .collect();
        let link = |page: usize| frame.search_link("/", &[("page", &page.to_string())]);
        let (skipped, pages) = ((page - 1) * HITS_PER_PAGE, last_page(found));
        let (shown, total) = (
            skipped + rows.len(),
            found.total.unwrap_or_default() as usize,
        );
        let millis = (found.micros / 1e3).max(0.1);
        let [from, to, all, here, end] = [skipped + 1, shown, total, page, pages].map(show::count);
        let hits = if total == 1 { "hit" } else { "hits" };
        Self {
            rows,
            first_rank: skipped + 1,
            summary: frame.language.pick(
                format!("第 {from}–{to} 条，共 {all} 条 · {millis:.1} 毫秒"),
                format!("{from}–{to} of {all} {hits} · {millis:.1} ms"),
            ),
            place: (frame.language).pick(
                format!("第 {here} / {end} 页"),
                format!("Page {here} of {end}"),
            ),
            previous: (page > 1).then(|| link(page - 1)),
            next: (page < pages).then(|| link(page + 1)),
            last: (page + 1 < pages).then(|| link(pages)),
            is_cut_off: page == pages && shown < total,
        }
    }
}

impl<'a> Row<'a> {
    fn new(frame: &Frame<'_>, listed: &'a ListedHit, is_stored: bool) -> Self {
        let Hit {
            id,
            details,
            fields,
            ..
        } = &listed.hit;
        let details = details.as_ref();
        let titled = details.filter(|details| !details.title.trim().is_empty());
        let stored = |id: &str| frame.search_link("/document", &[("id", id)]);
        let copy = |id: &String| Some((WebLink::new(id)?, stored(id)));
        let fields = fields.iter().flat_map(Fields::iter).take(FIELDS_OF_A_HIT);
        Self {
            id,
            title: titled.map_or_else(
                || marks::pieces(id, &[]),
                |details| marks::pieces(&details.title, &details.title_matches),
            ),
            snippet: details.map_or_else(Vec::new, |details| {
                marks::pieces(&details.snippet, &details.snippet_matches)
            }),
            fields: fields
                .map(|(name, value)| (name.to_owned(), show::value(value)))
                .collect(),
            web: details.and_then(|details| WebLink::new(&details.url)),
            stored: is_stored.then(|| stored(id)),
            copies: listed.also_at.iter().filter_map(copy).collect(),
            copies_label: copies_label(frame, listed.also_at.len(), listed.also_on_sites),
        }
    }
}

fn copies_label(frame: &Frame<'_>, copies: usize, sites: usize) -> String {
    let noun = if copies == 1 { "copy" } else { "copies" };
    let plural = if sites == 1 { "" } else { "s" };
    let (chinese, english) = match sites {
        0 => (
            format!("本站另有 {copies} 份"),
            format!("{copies} more {noun} on this site"),
        ),
        _ if sites == copies => (
            format!("另见于 {sites} 个网站"),
            format!("also on {sites} site{plural}"),
        ),
        _ => (
            format!("另见于 {sites} 个网站，共另有 {copies} 份"),
            format!("also on {sites} site{plural}; {copies} more {noun} in all"),
        ),
    };
    frame.language.pick(chinese, english)
}
