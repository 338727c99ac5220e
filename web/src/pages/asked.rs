//! The search that a page's address asks for: the API's options, with defaults for people.

use zici_index::{FieldKind, Index, Match, Mode, QueryOutline};

use super::Frame;
use crate::problem::Problem;
use crate::search::Search;
use crate::source::Collection;

/// The date field that `from` and `to` are about: the one that `dates` names, or else the first.
pub(super) fn date_field<'a>(frame: &Frame<'a>, index: &'a Index) -> Option<&'a str> {
    let mut dates = index
        .schema()
        .iter()
        .filter(|field| field.kind == FieldKind::Date);
    frame
        .params
        .get("dates")
        .or_else(|| Some(&dates.next()?.name))
}

pub(super) fn read<'a>(frame: &Frame<'a>, index: &Index) -> Result<Search<'a>, Problem> {
    let mut search = Search::read(frame.params, index, frame.cancel)?;
    let options = &mut search.options;
    let is_chosen = frame.params.get("match").is_some()
        || index
            .search_defaults()
            .iter()
            .any(|(name, _)| name == "match");
    if !is_chosen && options.matching == Match::Any {
        options.matching = Match::Words;
    }
    for (name, sign) in [("from", ">="), ("to", "<=")] {
        if let Some(date) = frame.params.get(name) {
            let field = date_field(frame, index).ok_or(Problem::NoDates)?;
            options
                .filters
                .push(format!("{field}{sign}{date}").parse()?);
        }
    }
    (options.offset, options.snippets) = (0, true);
    Ok(search)
}

/// The same search for any of its words, if no document has them all. When one does, it was a
/// quotation, an exclusion or a filter that left nothing, and its user should be told which.
pub(super) fn fallback<'a>(
    collection: &Collection,
    search: &Search<'a>,
) -> Result<Option<Search<'a>>, Problem> {
    let options = &search.options;
    if options.matching != Match::Words || !matches!(options.mode, Mode::Syntax | Mode::Words) {
        return Ok(None);
    }
    let outline = QueryOutline::of(&*collection.index()?, search.query, options.mode);
    let words = outline.words.join(" ");
    let mut plain = Search {
        query: &words,
        ..search.clone()
    };
    (plain.options.mode, plain.options.filters) = (Mode::Words, Vec::new());
    if words.is_empty() || collection.count(&plain, 1)? > 0 {
        return Ok(None);
    }
    let mut any = search.clone();
    any.options.matching = Match::Any;
    Ok(Some(any))
}
