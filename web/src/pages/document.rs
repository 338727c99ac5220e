//! A document's stored text, with the query's matches marked.

use std::ops::Range;

use askama::Template;
use zici_index::{Details, Hit, Index, IndexError};

use super::Frame;
use super::marks::{self, Piece};
use super::show::{self, WebLink};
use crate::problem::Problem;
use crate::reply::Reply;
use crate::search::Search;

/// A book comes in parts of about 40,000 Han characters, which a phone lays out at once.
const PART_BYTES: usize = 120_000;
/// Of one part. A query such as 的 could otherwise make an element of every other character.
const MAX_MARKS: usize = 2000;

#[derive(Template)]
#[template(path = "document.html")]
struct DocumentPage<'a> {
    frame: &'a Frame<'a>,
    id: &'a str,
    name: &'a str,
    title: Vec<Piece<'a>>,
    fields: Vec<(String, String)>,
    text: Vec<Piece<'a>>,
    rest: Vec<Piece<'a>>,
    url: &'a str,
    web: Option<WebLink>,
    back: String,
    tour: Tour,
    part: usize,
    parts: usize,
    previous: Option<String>,
    next: Option<String>,
}

/// Going from match to match. They are numbered from 0 here, and from 1 in `at`.
struct Tour {
    total: usize,
    /// Those that are marked on this page.
    marked: Range<usize>,
    /// Whether others are on it too.
    is_capped: bool,
    /// The one to bring into view. A part that was turned to has none.
    current: Option<usize>,
    /// Links to the match before and the match after, which go round at the ends.
    steps: [String; 2],
}

pub(crate) fn document(frame: &Frame<'_>) -> Result<Reply, Problem> {
    frame.params.require("id")?;
    let id = frame.params.get("id").unwrap_or_default();
    let index = frame.source.collection(frame.params)?.index()?;
    let document = index
        .document(id)?
        .ok_or_else(|| Problem::NoSuchDocument(id.to_owned()))?;
    let details = matches_in(
        &index,
        id,
        &Search::read(frame.params, &index, frame.cancel)?,
    )?;

    // The rest is paged and toured as if it were the end of the text.
    let (whole, seam) = (
        [&*document.text, &*document.rest].concat(),
        document.text.len(),
    );
    let in_rest =
        marks::joined(&details.rest_matches).map(|(start, end)| (seam + start, seam + end));
    let matches: Vec<_> = marks::joined(&details.matches).chain(in_rest).collect();
    let parts = whole.len().div_ceil(PART_BYTES).max(1);
    let turned_to = frame.params.number("part", 1..=parts)?;
    let in_text = matches.partition_point(|found| found.0 < seam);
    let first = 1 + if details.snippet_in_rest { in_text } else { 0 };
    // A concordance names a match by where it starts.
    let start = frame.params.number("start", 0..=usize::MAX)?;
    let first = start.map_or(first, |start| {
        1 + matches.partition_point(|found| found.1 <= start)
    });
    let at = frame.params.number("at", 1..=usize::MAX)?.unwrap_or(first);
    let current = at
        .min(matches.len())
        .checked_sub(1)
        .filter(|_| turned_to.is_none());
    let part = turned_to.unwrap_or(current.map_or(0, |at| matches[at].0 / PART_BYTES) + 1);
    let range = part_range(&whole, part);
    let tour = Tour::new(frame, &matches, &range, current);
    let pieces = |within: Range<usize>| {
        let mut pieces = marks::pieces_within(&whole, &matches[tour.marked.clone()], within);
        let start = current.map(|at| matches[at].0);
        (pieces.iter_mut()).for_each(|piece| piece.is_current = Some(piece.start) == start);
        pieces
    };

    let link = |part: usize| frame.same_link(&[("part", &part.to_string()), ("at", "")]);
    let (name, name_matches) = match document.title.trim() {
        "" => (id, &[][..]),
        _ => (&*document.title, &*details.title_matches),
    };
    Reply::html(&DocumentPage {
        frame,
        id,
        name,
        title: marks::pieces(name, name_matches),
        fields: (document.fields.iter())
            .map(|(name, value)| (name.to_owned(), show::value(value)))
            .collect(),
        text: pieces(range.start..range.end.min(seam)),
        rest: pieces(range.start.max(seam)..range.end),
        url: &document.url,
        web: WebLink::new(&document.url),
        back: frame.search_link("/", &[]),
        tour,
        part,
        parts,
        previous: (part > 1).then(|| link(part - 1)),
        next: (part < parts).then(|| link(part + 1)),
    })
}

impl Tour {
    fn new(
        frame: &Frame<'_>,
        matches: &[(usize, usize)],
        part: &Range<usize>,
        current: Option<usize>,
    ) -> Self {
        let first = matches.partition_point(|found| found.1 <= part.start);
        let end = matches.partition_point(|found| found.0 < part.end);
        let here = current.unwrap_or(first);
        let start = here - (here - first) % MAX_MARKS;
        let total = matches.len();
        let link = |at: usize| {
            let at = (at % total.max(1) + 1).to_string();
            frame.same_link(&[("at", &at), ("part", "")]) + "#match"
        };
        Self {
            total,
            marked: start..end.min(start + MAX_MARKS),
            is_capped: end - first > MAX_MARKS,
            current,
            steps: [
                (here + total).saturating_sub(1),
                current.map_or(here, |at| at + 1),
            ]
            .map(link),
        }
    }
}

fn matches_in(index: &Index, id: &str, search: &Search<'_>) -> Result<Details, IndexError> {
    if search.query.trim().is_empty() {
        return Ok(Details::default());
    }
    let (mut hits, mut options) = ([Hit::new(id)], search.options.clone());
    options.snippets = true;
    index.describe(search.query, &options, &mut hits)?;
    Ok(hits[0].details.take().unwrap_or_default())
}

/// Parts count from 1, and meet at character boundaries.
fn part_range(text: &str, part: usize) -> Range<usize> {
    let boundary = |at: usize| {
        (at..text.len())
            .find(|&at| text.is_char_boundary(at))
            .unwrap_or(text.len())
    };
    boundary((part - 1) * PART_BYTES)..boundary(part * PART_BYTES)
}
