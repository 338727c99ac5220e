//! A filter, a sort and facets on fast fields. Where a loop written by hand may beat tantivy's own
//! query or collector, both are offered, and the benchmark takes the faster.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::json;
use std::hint::black_box;
use std::ops::Bound;
use std::sync::LazyLock;
use tantivy::aggregation::AggregationCollector;
use tantivy::aggregation::agg_req::Aggregations;
use tantivy::collector::{Count, TopDocs};
use tantivy::query::{BooleanQuery, ConstScoreQuery, EnableScoring, Query, RangeQuery};
use tantivy::schema::{FAST, Schema, SchemaBuilder};
use tantivy::time::OffsetDateTime;
use tantivy::time::format_description::well_known::Rfc3339;
use tantivy::{DateTime, DocAddress, Order, Score, Searcher, TantivyDocument, Term};

const TOP: usize = 10;

/// The start of each year from 2015 to 2025.
static YEARS: LazyLock<Vec<DateTime>> = LazyLock::new(|| {
    let start = |year| date(&format!("{year}-01-01T00:00:00Z")).expect("it is RFC 3339");
    (2015..=2025).map(start).collect()
});

static FACETS: LazyLock<Aggregations> = LazyLock::new(|| {
    let nanos = |date: DateTime| date.into_timestamp_nanos();
    let range = |year: &[DateTime]| json!({"from": nanos(year[0]), "to": nanos(year[1])});
    let ranges: Vec<_> = YEARS.windows(2).map(range).collect();
    let request = json!({
        "source": {"terms": {"field": "source", "size": 20}},
        "date": {"range": {"field": "date", "ranges": ranges}},
    });
    serde_json::from_value(request).expect("it is an aggregation")
});

fn date(text: &str) -> Result<DateTime> {
    Ok(DateTime::from_utc(OffsetDateTime::parse(text, &Rfc3339)?))
}

#[derive(Deserialize)]
pub struct Values {
    source: String,
    date: String,
    price: f64,
}

pub fn declare(schema: &mut SchemaBuilder) {
    schema.add_text_field("source", FAST);
    schema.add_date_field("date", FAST);
    schema.add_f64_field("price", FAST);
}

impl Values {
    pub fn add_to(&self, schema: &Schema, doc: &mut TantivyDocument) -> Result<()> {
        doc.add_text(schema.get_field("source")?, &self.source);
        doc.add_date(schema.get_field("date")?, date(&self.date)?);
        doc.add_f64(schema.get_field("price")?, self.price);
        Ok(())
    }
}

/// The documents to show, and how many matches were counted.
type Answer = (Vec<DocAddress>, usize);

pub fn answer(searcher: &Searcher, way: &str, query: Box<dyn Query>) -> Result<Answer> {
    let top = TopDocs::with_limit(TOP);
    let [from, to] = [YEARS[9], YEARS[10]];
    Ok(match way {
        "filter-query" => {
            let field = searcher.schema().get_field("date")?;
            let [from, to] = [from, to].map(|date| Term::from_field_date(field, date));
            let range = RangeQuery::new(Bound::Included(from), Bound::Excluded(to));
            let filter = ConstScoreQuery::new(Box::new(range), 0.0);
            let both = BooleanQuery::intersection(vec![query, Box::new(filter)]);
            (addresses(searcher.search(&both, &top.order_by_score())?), 0)
        }
        "filter-loop" => (addresses(best_between(searcher, &*query, from, to)?), 0),
        "sort-collector" => {
            let newest = top.order_by_fast_field::<DateTime>("date", Order::Desc);
            (addresses(searcher.search(&query, &newest)?), 0)
        }
        "facets-aggregation" => {
            let facets = AggregationCollector::from_aggs(FACETS.clone(), Default::default());
            let (total, facets) = searcher.search(&query, &(Count, facets))?;
            black_box(facets);
            (Vec::new(), total)
        }
        "facets-loop" => (Vec::new(), count_by_source_and_year(searcher, &*query)?),
        _ => bail!("unknown query kind {way}"),
    })
}

fn addresses<T>(hits: Vec<(T, DocAddress)>) -> Vec<DocAddress> {
    hits.into_iter().map(|(_, address)| address).collect()
}

/// Keeps block-max pruning, which an intersection with a range gives up.
fn best_between(
    searcher: &Searcher,
    query: &dyn Query,
    from: DateTime,
    to: DateTime,
) -> Result<Vec<(Score, DocAddress)>> {
    let weight = query.weight(EnableScoring::enabled_from_searcher(searcher))?;
    let mut best: Vec<(Score, DocAddress)> = Vec::with_capacity(TOP + 1);
    let floor = |best: &[(Score, DocAddress)]| best.get(TOP - 1).map_or(Score::MIN, |last| last.0);
    for (number, segment) in (0..).zip(searcher.segment_readers()) {
        let dates = segment.fast_fields().date("date")?;
        weight.for_each_pruning(floor(&best), segment, &mut |doc, score| {
            if dates
                .first(doc)
                .is_some_and(|date| from <= date && date < to)
            {
                let at = best.partition_point(|other| other.0 >= score);
                best.insert(at, (score, DocAddress::new(number, doc)));
                best.truncate(TOP);
            }
            floor(&best)
        })?;
    }
    Ok(best)
}

fn count_by_source_and_year(searcher: &Searcher, query: &dyn Query) -> Result<usize> {
    let weight = query.weight(EnableScoring::disabled_from_searcher(searcher))?;
    let (mut total, years) = (0, &YEARS[..]);
    for segment in searcher.segment_readers() {
        let sources = segment.fast_fields().str("source")?.context("no sources")?;
        let dates = segment.fast_fields().date("date")?;
        let mut by_source = vec![0u32; sources.num_terms()];
        let mut by_year = vec![0u32; years.len() + 1];
        let (mut ordinals, mut moments) = (Vec::new(), Vec::new());
        weight.for_each_no_score(segment, &mut |docs| {
            total += docs.len();
            ordinals.resize(docs.len(), None);
            moments.resize(docs.len(), None);
            sources.ords().first_vals(docs, &mut ordinals);
            dates.first_vals(docs, &mut moments);
            for &ordinal in ordinals.iter().flatten() {
                by_source[ordinal as usize] += 1;
            }
            for date in moments.iter().flatten() {
                by_year[years.partition_point(|start| start <= date)] += 1;
            }
        })?;
        black_box((by_source, by_year));
    }
    Ok(total)
}
