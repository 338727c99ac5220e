//! Filters, facets, sorts, totals and pages against a plain scan of a model.

use crate::support::*;
use fastrand::Rng;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::Path;
use tempfile::TempDir;
use zici_index::{
    Document, FieldKind, Index, IndexError, IndexWriter, Mode, SearchOptions, Value, WriteOptions,
    check,
};

const FIELDS: [(&str, FieldKind); 4] = [
    ("date", FieldKind::Date),
    ("price", FieldKind::Number),
    ("source", FieldKind::Keyword),
    ("tags", FieldKind::Keyword),
];
const WORDS: [&str; 7] = [
    "新华社",
    "新华",
    "人民日报社论",
    "人民日报社评",
    "a",
    "B",
    "𠮷",
];
/// Each year's first day, counted from that of 2022.
const YEAR_STARTS: [i64; 3] = [0, 365, 730];

/// A value as the model knows it, with no help from the engine's types.
#[derive(Clone, Debug)]
struct Datum {
    /// As the engine reads it, and prints it.
    text: String,
    /// Of a number; of a date, its minutes from the start of 2022 in UTC.
    magnitude: i64,
}

impl Datum {
    fn random(random: &mut Rng, field: &str) -> Self {
        let (text, magnitude) = match field {
            "price" => {
                let most = random.choice([5, 900]).unwrap();
                let halves = random.i64(-20..most);
                ((halves as f64 / 2.0).to_string(), halves)
            }
            // Around New Year, where zones decide.
            "date" => {
                let year = random.usize(..3);
                let days = [("01-01", 0), ("01-02", 1), ("01-15", 14), ("02-01", 31)];
                let last = ("12-31", if year == 2 { 365 } else { 364 });
                let (day, number) = *random.choice(&[&days[..], &[last]].concat()).unwrap();
                let (hour, is_day) = (random.i64(0..24), random.u8(..4) == 0);
                let zones = [("", 8), ("Z", 0), ("+08:00", 8), ("-11:00", -11)];
                let (zone, east) = random.choice(zones).unwrap();
                let (time, hours) = match is_day {
                    true => (String::new(), -8),
                    false => (format!("T{hour:02}:00:00{zone}"), hour - east),
                };
                let minutes = 60 * (24 * (YEAR_STARTS[year] + number) + hours);
                (format!("{}-{day}{time}", 2022 + year), minutes)
            }
            _ => (random.choice(WORDS).unwrap().to_owned(), 0),
        };
        Self { text, magnitude }
    }

    fn order(&self, other: &Self, field: &str) -> Ordering {
        match field {
            "date" | "price" => self.magnitude.cmp(&other.magnitude),
            _ => self.text.cmp(&other.text),
        }
    }

    /// A date with no zone stands for all the dates that are written as starting with it.
    fn against_operand(&self, operand: &Self, field: &str) -> Ordering {
        if field == "date" && operand.text.len() <= 19 {
            let full = format!("{}T00:00:00", self.text);
            return full[..operand.text.len()].cmp(&operand.text);
        }
        self.order(operand, field)
    }
}

type Values = BTreeMap<&'static str, Vec<Datum>>;
/// Each live document's values.
type Model = BTreeMap<String, Values>;

fn random_values(random: &mut Rng, fields: usize) -> Values {
    let mut values = Values::new();
    for (name, _) in &FIELDS[..fields] {
        let count = if *name == "tags" {
            random.usize(..4)
        } else {
            usize::from(random.u8(..5) > 0)
        };
        let mut own: Vec<Datum> = Vec::new();
        for datum in (0..count).map(|_| Datum::random(random, name)) {
            if own.iter().all(|other| other.text != datum.text) {
                own.push(datum);
            }
        }
        values.extend((!own.is_empty()).then_some((*name, own)));
    }
    values
}

fn document<'a>(doc: &'a Doc, values: &Values) -> Document<'a> {
    let mut document = doc.as_document();
    for (name, kind) in FIELDS {
        let mut texts = values
            .get(name)
            .into_iter()
            .flatten()
            .map(|datum| &datum.text);
        let value = match name {
            "tags" => kind.parse_list(texts).unwrap(),
            _ => texts
                .next()
                .map(|text| kind.parse(text).unwrap().unwrap().into_owned()),
        };
        if let Some(value) = value {
            document.fields.set(name, value);
        }
    }
    document
}

struct Filter {
    field: &'static str,
    sign: &'static str,
    operand: Option<Datum>,
}

impl Filter {
    fn random(random: &mut Rng) -> Self {
        let field = random.choice(FIELDS).unwrap().0;
        let sign = random
            .choice(["=", "=", "=", "!=", "<", "<=", ">", ">="])
            .unwrap();
        let mut operand = Datum::random(random, field);
        if field == "date" {
            operand
                .text
                .truncate(random.choice([4, 7, 10, 99]).unwrap());
        }
        let is_blank = matches!(sign, "=" | "!=") && random.u8(..8) == 0;
        let operand = (!is_blank).then_some(operand);
        Self {
            field,
            sign,
            operand,
        }
    }

    fn passes(&self, values: &Values) -> bool {
        let own = values.get(self.field).map_or(&[][..], |own| own);
        let any = |holds: fn(Ordering) -> bool| match &self.operand {
            Some(operand) => own
                .iter()
                .any(|own| holds(own.against_operand(operand, self.field))),
            None => own.is_empty(),
        };
        match self.sign {
            "=" => any(Ordering::is_eq),
            "!=" => !any(Ordering::is_eq),
            "<" => any(Ordering::is_lt),
            "<=" => any(Ordering::is_le),
            ">" => any(Ordering::is_gt),
            _ => any(Ordering::is_ge),
        }
    }
}

fn passes_all(filters: &[Filter], values: &Values) -> bool {
    filters.iter().all(|filter| {
        let is_alike = |other: &&Filter| other.field == filter.field && other.sign == "=";
        match filter.sign {
            "=" => filters
                .iter()
                .filter(is_alike)
                .any(|other| other.passes(values)),
            _ => filter.passes(values),
        }
    })
}

fn facet(model: &Model, matches: &[(String, f32)], name: &str, limit: usize) -> Vec<(String, u64)> {
    let (field, unit) = name.split_once(':').unwrap_or((name, ""));
    let mut counts: BTreeMap<(i64, &str), u64> = BTreeMap::new();
    for datum in matches
        .iter()
        .filter_map(|hit| model[&hit.0].get(field))
        .flatten()
    {
        let key = match (field, unit) {
            ("date", "") => (0, &datum.text[..4]),
            ("date", "month") => (0, &datum.text[..7]),
            ("date", _) => (0, &datum.text[..10]),
            _ => (datum.magnitude, &*datum.text),
        };
        *counts.entry(key).or_default() += 1;
    }
    let mut counts: Vec<_> = counts
        .into_iter()
        .map(|(key, count)| (key.1.to_owned(), count))
        .collect();
    counts.sort_by_key(|(_, count)| !count);
    counts.truncate(if limit == 0 { usize::MAX } else { limit });
    counts
}

/// Returns how many documents match. Which match the query alone is tested elsewhere.
fn check_one_search(random: &mut Rng, index: &Index, model: &Model, texts: &[Doc]) -> usize {
    let mut options = asking(
        random
            .choice([Mode::Syntax, Mode::Syntax, Mode::Exact])
            .unwrap(),
        0,
    );
    options.matching = if random.u8(..4) == 0 {
        zici_index::Match::All
    } else {
        zici_index::Match::Any
    };
    if random.u8(..10) == 0 {
        options.weights.title = 0.0;
    }
    let query = match random.u8(..6) {
        0 => String::new(),
        1 => format!("{} -大", substring(random, texts, 3)),
        _ => substring(random, texts, 4),
    };
    let mut expected = match &*query {
        "" => model.keys().map(|id| (id.clone(), 0.0)).collect(),
        _ => hits(index, &query, &options),
    };

    let filters: Vec<Filter> = (0..random.usize(..4))
        .map(|_| Filter::random(random))
        .collect();
    expected.retain(|(id, _)| passes_all(&filters, &model[id]));
    for Filter {
        field,
        sign,
        operand,
    } in &filters
    {
        let operand = operand.as_ref().map_or("", |operand| &operand.text);
        options
            .filters
            .push(format!("{field}{sign}{operand}").parse().unwrap());
    }
    if random.bool() {
        let (field, is_descending) = (random.choice(FIELDS).unwrap().0, random.bool());
        let order = |a: &&Datum, b: &&Datum| match is_descending {
            true => b.order(a, field),
            false => a.order(b, field),
        };
        let first = |id: &String| model[id].get(field)?.iter().min_by(order);
        expected.sort_by(|a, b| match (first(&a.0), first(&b.0)) {
            (Some(a), Some(b)) => order(&a, &b),
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
        let direction = if is_descending { ":desc" } else { "" };
        options.sort = Some(format!("{field}{direction}").parse().unwrap());
    }
    let names = ["date", "date:month", "date:day", "price", "source", "tags"];
    options.facets = names
        .into_iter()
        .filter(|_| random.u8(..5) == 0)
        .map(Into::into)
        .collect();
    options.facet_limit = random.usize(..5);
    options.total = query.is_empty() || random.bool();
    options.limit = random.choice([0, 1, 3, 10]).unwrap();
    options.offset = random.choice([0, 0, 2, 40]).unwrap();

    let (found, context) = (
        index.search(&query, &options).unwrap(),
        format!("{query:?} {options:?}"),
    );
    let limit = if options.limit == 0 {
        usize::MAX
    } else {
        options.limit
    };
    let page: Vec<_> = expected
        .iter()
        .skip(options.offset)
        .take(limit)
        .cloned()
        .collect();
    let own: Vec<_> = found
        .hits
        .iter()
        .map(|hit| (hit.id.clone(), hit.score))
        .collect();
    assert_eq!(own, page, "{context}");
    assert_eq!(
        found.total,
        options.total.then_some(expected.len() as u64),
        "{context}"
    );
    assert_eq!(found.facets.len(), options.facets.len());
    for (name, counts) in &found.facets {
        let own: Vec<_> = counts
            .iter()
            .map(|own| (own.value.to_string(), own.count))
            .collect();
        assert_eq!(
            own,
            facet(model, &expected, name, options.facet_limit),
            "{name} {context}"
        );
    }
    for hit in found.hits.iter().take(10) {
        let blank = Doc::new("", "");
        assert_eq!(
            hit.fields,
            Some(document(&blank, &model[&hit.id]).fields.into_owned())
        );
    }
    if random.u8(..10) == 0 {
        let mut visited = Vec::new();
        let visit = |document: &Document<'_>, _| {
            visited.push(document.id.to_string());
            Ok::<(), IndexError>(())
        };
        index.for_each_match(&query, &options, visit).unwrap();
        let mut ids: Vec<_> = expected.iter().map(|hit| hit.0.clone()).collect();
        visited.sort();
        ids.sort();
        assert_eq!(visited, ids, "{context}");
    }
    expected.len()
}

/// Starts from the format 1 fixture, whose documents have no fields.
fn start_old(dir: &Path) -> Model {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/hybrid");
    for name in file_names(&fixture) {
        std::fs::copy(fixture.join(&name), dir.join(name)).unwrap();
    }
    let (index, mut model) = (Index::open(dir).unwrap(), Model::new());
    for batch in index.stored_batches().unwrap() {
        let note = |document: &Document<'_>| {
            model.insert(document.id.to_string(), Values::new());
            Ok::<(), IndexError>(())
        };
        batch.read(note).unwrap();
    }
    model
}

#[test]
fn every_search_equals_a_scan_after_any_history() {
    let mut matches = 0;
    for seed in 0..9 {
        let (random, dir) = (&mut Rng::with_seed(seed), TempDir::new().unwrap());
        let mut model = match seed % 3 {
            0 => start_old(dir.path()),
            shards => {
                let analyzer = if seed == 4 { "cjk" } else { "hybrid" };
                build_at(
                    dir.path(),
                    analyzer,
                    &[],
                    &layout(2 * shards as u32 - 1, 1, 1 << 30),
                )
                .unwrap();
                Model::new()
            }
        };
        for _ in 0..4 {
            let memory = random.choice([200 << 10, 1 << 30]).unwrap();
            let mut writer = IndexWriter::open(&dir, &layout(1, 2, memory)).unwrap();
            for (name, kind) in FIELDS {
                writer
                    .declare(&format!("{name}:{kind}").parse().unwrap())
                    .unwrap();
            }
            // Some segments lack some columns.
            let (count, fields) = (
                random.choice([5, 200, 1500]).unwrap(),
                random.usize(..8).min(4),
            );
            let texts: Vec<Doc> = (0..count)
                .map(|_| {
                    let id = random.usize(..3000);
                    doc(random, id)
                })
                .collect();
            let mut documents = Vec::new();
            for doc in &texts {
                let values = random_values(random, fields);
                documents.push(document(doc, &values));
                model.insert(doc.id.clone(), values);
            }
            writer.add_all(&documents).unwrap();
            for id in (0..random.usize(..300)).map(|_| format!("d{}", random.usize(..3000))) {
                writer.delete(&id).unwrap();
                model.remove(&id);
            }
            if random.u8(..4) == 0 {
                writer.merge_all();
            }
            writer.commit().unwrap();
            assert!(check(&dir).unwrap().ok);
            let index = Index::open(&dir).unwrap();
            for _ in 0..40 {
                matches += check_one_search(random, &index, &model, &texts);
            }
        }
    }
    assert!(matches > 100_000, "{matches}");
}

fn priced(id: &str, price: f64) -> Document<'_> {
    Document::new(id, "电池").field("price", Value::Number(price))
}

fn create(dir: &TempDir) -> IndexWriter {
    let hybrid = zici_analyzers::analyzer("hybrid").unwrap();
    IndexWriter::create(dir, hybrid, &WriteOptions::default()).unwrap()
}

#[test]
fn a_changed_value_replaces_its_document_and_a_changed_kind_commits_nothing() {
    let dir = TempDir::new().unwrap();
    let mut writer = create(&dir);
    writer
        .add_all(&[priced("a", 1.0), priced("b", 2.0)])
        .unwrap();
    writer.commit().unwrap();
    let add = |documents: &[Document<'_>]| {
        let mut writer = IndexWriter::open(&dir, &WriteOptions::default())?;
        writer.add_all(documents)?;
        writer.commit()
    };
    let summary = add(&[priced("a", 1.0), priced("b", 3.0)]).unwrap();
    assert_eq!((summary.unchanged, summary.replaced), (1, 1));
    let refused = add(&[Document::new("b", "电池").field("price", Value::Keyword("贵".into()))]);
    assert!(matches!(refused, Err(IndexError::Field(_))), "{refused:?}");
    let stored = Index::open(&dir).unwrap().document("b").unwrap().unwrap();
    assert_eq!(stored.fields.get("price"), Some(&Value::Number(3.0)));
}

/// Codes of four bytes, a second window of scores, and a stream of several batches.
#[test]
fn a_large_segment_filters_sorts_counts_and_streams() {
    const COUNT: usize = 70_000;
    let ids: Vec<String> = (0..COUNT).map(|number| format!("{number:05}")).collect();
    let documents: Vec<_> = (0..)
        .zip(&ids)
        .map(|(price, id)| priced(id, price.into()))
        .collect();
    let dir = TempDir::new().unwrap();
    let mut writer = create(&dir);
    writer.add_all(&documents).unwrap();
    writer.commit().unwrap();
    let index = Index::open(&dir).unwrap();

    let mut options = asking(Mode::Syntax, 3);
    let found = |options: &SearchOptions| {
        Vec::from_iter(hits(&index, "电池", options).into_iter().map(|hit| hit.0))
    };
    options.filters = vec!["price>65,535".parse().unwrap()];
    assert_eq!(found(&options), ids[65_536..][..3]);
    options.sort = Some("price:desc".parse().unwrap());
    assert_eq!(found(&options), ["69999", "69998", "69997"]);

    (
        options.filters,
        options.limit,
        options.snippets,
        options.total,
    ) = (Vec::new(), 0, true, true);
    let streamed = index.stream("电池", &options, |results| {
        assert_eq!(results.total, Some(COUNT as u64));
        results.hits.collect::<Result<Vec<_>, _>>()
    });
    let streamed = streamed.unwrap();
    assert!(streamed.iter().map(|hit| &hit.id).eq(ids.iter().rev()));
    assert!(
        streamed
            .iter()
            .all(|hit| hit.details.as_ref().unwrap().matches == [(0, 6)])
    );
}

#[test]
fn a_term_counts_once_in_any_number_of_segments() {
    let docs = latest(&docs(&mut Rng::with_seed(1), 300));
    for shards in [1, 5] {
        let (index, _dir) = build("hybrid", &docs, &layout(shards, 1, 1 << 30));
        assert_eq!(
            index.overview().unwrap().terms,
            contents(&index).unwrap().len() as u64
        );
    }
}
