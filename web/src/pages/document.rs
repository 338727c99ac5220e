//! A document's stored text, with the query's matches marked.

use std::ops::Range;

use askama::Template;
use zici_index::{Details, Hit, Index, IndexError};

use super::Frame;
use super::marks::{self, Piece};
use super::show::WebLink;
use crate::problem::Problem;
use crate::reply::Reply;
use crate::search::Search;

/// A book comes in parts of about 40,000 Han characters, which a phone lays out at once.
const PART_BYTES: usize = 120_000;

#[derive(Template)]
#[template(path = "document.html")]
struct DocumentPage<'a> {
    frame: &'a Frame<'a>,
    id: &'a str,
    name: &'a str,
    title: Vec<Piece<'a>>,
    text: Vec<Piece<'a>>,
    rest: Option<Vec<Piece<'a>>>,
    url: &'a str,
    web: Option<WebLink>,
    back: String,
    part: usize,
    parts: usize,
    previous: Option<String>,
    next: Option<String>,
}

pub(crate) fn document(frame: &Frame<'_>) -> Result<Reply, Problem> {
    frame.params.require("id")?;
    let id = frame.params.get("id").unwrap_or_default();
    let index = frame.source.collection(frame.params)?.index()?;
    let document = index
        .document(id)?
        .ok_or_else(|| Problem::NoSuchDocument(id.to_owned()))?;
    let details = matches_in(&index, id, &Search::read(frame.params, &index)?)?;

    // The rest follows the text, in the same run of parts.
    let rest_start = document.text.len();
    let parts = (rest_start + document.rest.len())
        .div_ceil(PART_BYTES)
        .max(1);
    let first_match = match details.snippet_in_rest {
        true => details
            .rest_matches
            .first()
            .map(|first| rest_start + first.0),
        false => details.matches.first().map(|first| first.0),
    };
    let part_of_first_match = first_match.unwrap_or(0) / PART_BYTES + 1;
    let part = frame
        .params
        .number("part", 1..=parts)?
        .unwrap_or(part_of_first_match);
    let rest_range = part_range(&document.rest, rest_start, part);
    let link = |part: usize| frame.same_link(&[("part", &part.to_string())]);
    let (name, name_matches) = match document.title.trim() {
        "" => (id, &[][..]),
        _ => (&*document.title, &*details.title_matches),
    };
    Reply::html(&DocumentPage {
        frame,
        id,
        name,
        title: marks::pieces(name, name_matches),
        text: marks::pieces_within(
            &document.text,
            &details.matches,
            part_range(&document.text, 0, part),
        ),
        rest: (!rest_range.is_empty())
            .then(|| marks::pieces_within(&document.rest, &details.rest_matches, rest_range)),
        url: &document.url,
        web: WebLink::new(&document.url),
        back: frame.search_link("/", &[]),
        part,
        parts,
        previous: (part > 1).then(|| link(part - 1)),
        next: (part < parts).then(|| link(part + 1)),
    })
}

fn matches_in(index: &Index, id: &str, search: &Search<'_>) -> Result<Details, IndexError> {
    if search.query.trim().is_empty() {
        return Ok(Details::default());
    }
    let mut hits = [Hit::new(id)];
    index.describe(search.query, &search.options, &mut hits)?;
    Ok(hits[0].details.take().unwrap_or_default())
}

/// The share that a part has of a text which starts at `start` of the whole. Parts count from 1, and
/// meet at character boundaries.
fn part_range(text: &str, start: usize, part: usize) -> Range<usize> {
    let boundary = |at: usize| {
        (at.saturating_sub(start)..text.len())
            .find(|&at| text.is_char_boundary(at))
            .unwrap_or(text.len())
    };
    boundary((part - 1) * PART_BYTES)..boundary(part * PART_BYTES)
}
