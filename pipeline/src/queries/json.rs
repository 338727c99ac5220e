//! Queries as JSON: records one after another, or an array of records or strings.

use serde_json::{Deserializer, Map, Value};

use super::{Fault, NamedQuery, Placed, Role, bad_count, parse_count};

const FORM: &str = r#"write each query like {"id": "q1", "text": "猫"}"#;

/// The queries, and whether they were records; or `None` if this is not JSON.
pub(super) fn parse(text: &str) -> Option<Result<(Vec<Placed>, bool), Fault>> {
    let mut solid = text.chars().filter(|c| !c.is_whitespace());
    let opening = (solid.next()?, solid.next()?);
    matches!(opening, ('{', '"') | ('[', '{' | '"' | ']')).then(|| read(text))
}

fn read(text: &str) -> Result<(Vec<Placed>, bool), Fault> {
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    let (mut placed, mut has_records) = (Vec::new(), false);
    let (mut counted, mut line) = (0, 1);
    loop {
        let start = text.len() - text[values.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let items = match values.next() {
            None => return Ok((placed, has_records)),
            Some(Ok(Value::Array(items))) => (placed.len() + 1..).zip(items).collect(),
            Some(Ok(record)) => vec![(line, record)],
            Some(Err(error)) => return Err((line, format!("bad JSON ({error}); {FORM}"))),
        };
        for (number, item) in items {
            has_records |= item.is_object();
            let query = match &item {
                Value::String(text) => NamedQuery::new(number.to_string(), text.trim(), 1),
                Value::Object(record) => from_record(record, number, line)?,
                other => return Err((line, format!("{other:.40} is not a query; {FORM}"))),
            };
            placed.push((line, query));
        }
    }
}

fn from_record(
    record: &Map<String, Value>,
    number: usize,
    line: usize,
) -> Result<NamedQuery, Fault> {
    let field = |role: Role| match record.values().nth(role.find(record.keys())?)? {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let Some(text) = field(Role::Query) else {
        return Err((line, format!("a record has no text or query; {FORM}")));
    };
    let count = match field(Role::Count) {
        Some(count) => parse_count(&count).ok_or_else(|| bad_count(line, &count))?,
        None => 1,
    };
    let id = field(Role::Id).filter(|id| !id.is_empty());
    Ok(NamedQuery::new(
        id.unwrap_or(number.to_string()),
        text,
        count,
    ))
}
