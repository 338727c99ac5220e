//! The ways to narrow and order a search by its index's fields. Each is a link.

use zici_index::{Comparison, Facets, Field, FieldFilter, FieldKind, Schema};

use super::{Frame, show};
use crate::problem::Problem;
use crate::search::Search;
use crate::source::Collection;

const MAX_FACETS: usize = 8;
const VALUES_AT_FIRST: usize = 8;
/// After "more".
const MAX_VALUES: usize = 200;

pub(super) struct Choice {
    pub label: String,
    pub link: String,
    pub is_chosen: bool,
}

pub(super) struct Facet {
    pub name: String,
    /// Each with its count. The link of a chosen one takes it back.
    pub values: Vec<(Choice, String)>,
    pub more: Option<String>,
}

/// Has the search count its matches by the fields that are worth clicking on.
pub(super) fn ask_for_facets(search: &mut Search<'_>, schema: &Schema) {
    let options = &mut search.options;
    if options.facets.is_empty() {
        let fields = schema
            .iter()
            .filter(|field| field.kind != FieldKind::Number);
        options.facets = fields
            .take(MAX_FACETS)
            .map(|field| field.name.clone())
            .collect();
    }
    options.facet_limit = MAX_VALUES;
}

pub(super) fn facets(
    frame: &Frame<'_>,
    collection: &Collection,
    search: &Search<'_>,
    counted: Facets,
) -> Result<Vec<Facet>, Problem> {
    let mut facets = Vec::new();
    for (name, mut counts) in counted {
        let field = name
            .strip_suffix(":month")
            .or(name.strip_suffix(":day"))
            .unwrap_or(&name);
        let is_own =
            |filter: &FieldFilter| filter.field == field && filter.comparison == Comparison::Equal;
        let chosen: Vec<&FieldFilter> = search
            .options
            .filters
            .iter()
            .filter(|it| is_own(it))
            .collect();
        if !chosen.is_empty() {
            // Another value widens the search, so each is counted as if none were chosen.
            let mut wider = search.bare(1);
            wider.options.filters.retain(|filter| !is_own(filter));
            wider.options.facets = vec![name.clone()];
            counts = collection.search(&wider)?.listed().facets.remove(0).1;
        } else if counts.is_empty() || counts.len() == MAX_VALUES && counts[0].count == 1 {
            // Ids and the like, of which each document has its own.
            continue;
        }
        let mut values: Vec<_> = (counts.iter())
            .map(|counted| {
                let label = counted.value.to_string();
                let filter = chosen.iter().find(|filter| filter.value == label);
                let link = match filter {
                    Some(filter) => link_without(frame, filter),
                    None => link_with(frame, |_| true, &format!("{field}={label}")),
                };
                let is_chosen = filter.is_some();
                (
                    Choice {
                        label,
                        link,
                        is_chosen,
                    },
                    show::count(counted.count),
                )
            })
            .collect();
        let index = collection.index()?;
        if index
            .schema()
            .get(field)
            .is_some_and(|field| field.kind == FieldKind::Date)
        {
            values.sort_by(|a, b| b.0.label.cmp(&a.0.label));
        }
        let mut more = None;
        if values.len() > VALUES_AT_FIRST && frame.params.get("more") != Some(&name) {
            let later = values.split_off(VALUES_AT_FIRST);
            values.extend(later.into_iter().filter(|(choice, _)| choice.is_chosen));
            more = Some(frame.search_link("/", &[("more", &name)]));
        }
        facets.push(Facet { name, values, more });
    }
    Ok(facets)
}

/// The filters in force, each with the link that takes it off.
pub(super) fn filters(frame: &Frame<'_>) -> Vec<Choice> {
    let choice = |label, link| Choice {
        label,
        link,
        is_chosen: true,
    };
    let filters = frame.params.all("filter");
    let filters =
        filters.map(|text| choice(text.to_owned(), link_with(frame, |other| other != text, "")));
    let ends = [
        ("from", frame.say("起", "from")),
        ("to", frame.say("止", "to")),
    ];
    let ends = ends.into_iter().filter_map(|(name, word)| {
        let date = frame.params.get(name)?;
        let label = frame
            .language
            .pick(format!("{date} {word}"), format!("{word} {date}"));
        Some(choice(
            label,
            frame.search_link("/", &[(name, ""), ("page", "")]),
        ))
    });
    filters.chain(ends).collect()
}

fn link_without(frame: &Frame<'_>, filter: &FieldFilter) -> String {
    link_with(frame, |text| text.parse().ok().as_ref() != Some(filter), "")
}

fn link_with(frame: &Frame<'_>, keeps: impl Fn(&str) -> bool, added: &str) -> String {
    let filters = frame
        .params
        .all("filter")
        .filter(|text| keeps(text))
        .chain([added]);
    let changes: Vec<_> = filters
        .map(|text| ("filter", text))
        .chain([("page", "")])
        .collect();
    frame.search_link("/", &changes)
}

/// By relevance, and both ways by each date and number. Empty if there is no choice.
pub(super) fn orders(frame: &Frame<'_>, search: &Search<'_>, schema: &Schema) -> Vec<Choice> {
    let sort = search.options.sort.as_ref();
    let choice = |label, value: &str| Choice {
        label,
        link: frame.search_link("/", &[("sort", value), ("page", "")]),
        is_chosen: value.parse().ok().filter(|_| !value.is_empty()).as_ref() == sort,
    };
    let both_ways = |Field { name, kind, .. }: &Field| {
        let words = match kind {
            FieldKind::Date => frame
                .language
                .pick(["从新到旧", "从旧到新"], ["newest first", "oldest first"]),
            FieldKind::Number => frame
                .language
                .pick(["从高到低", "从低到高"], ["highest first", "lowest first"]),
            _ => ["Z–A", "A–Z"],
        };
        [("desc", words[0]), ("asc", words[1])]
            .map(|(way, words)| choice(format!("{name} · {words}"), &format!("{name}:{way}")))
    };
    let is_offered = |field: &&Field| {
        field.kind != FieldKind::Keyword || sort.is_some_and(|sort| sort.field == field.name)
    };
    let mut orders: Vec<_> = schema
        .iter()
        .filter(is_offered)
        .flat_map(both_ways)
        .collect();
    if !orders.is_empty() {
        orders.insert(0, choice(frame.say("相关度", "Relevance").to_owned(), ""));
    }
    orders
}
