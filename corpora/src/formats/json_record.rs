//! One JSON object to one document.

use super::fields::{FieldNames, Role};
use super::json_cursor::{Cursor, Value};
use super::output::{Output, Record};
use crate::report::Cause;

/// Keeps the buffers that escaped strings are decoded into, from record to record.
pub(super) struct RecordParser<'a> {
    names: &'a FieldNames,
    buffers: [String; 4],
}

/// For each role, the best field so far and its rank.
type Found<'j> = [Option<(usize, Value<'j>)>; 4];

/// A null gives way to any other field that suits the role.
const NULL_RANK: usize = usize::MAX;

impl<'a> RecordParser<'a> {
    pub fn new(names: &'a FieldNames) -> Self {
        Self {
            names,
            buffers: Default::default(),
        }
    }

    /// Reads the record that starts on `line`. If it has no id, it is known by `number`.
    pub fn read(
        &mut self,
        json: &str,
        line: u64,
        number: u64,
        encoding: &'static str,
        output: &mut Output<'_>,
    ) {
        let mut cursor = Cursor::new(json);
        match self.parse(json, &mut cursor) {
            Ok(record) => {
                if cursor.lone_surrogates > 0 {
                    let message = "a \\u escape holds half a character and became U+FFFD";
                    output.warn(Some(line), message.to_owned());
                }
                output.document(record, Some(number), encoding);
            }
            Err(message) => output.skip(Some(line), Cause::Malformed(message)),
        }
    }

    fn parse<'j>(&'j mut self, json: &str, cursor: &mut Cursor<'j>) -> Result<Record<'j>, String> {
        let mut found = Found::default();
        let parsed = cursor.object(|key, cursor| self.member(key, cursor, &mut found));
        // Lines cut from an array keep their comma.
        cursor.eat(b',');
        if parsed.is_none() || cursor.peek().is_some() {
            return Err(syntax_error(json));
        }
        let mut parts = [""; 4];
        for ((role, found), buffer) in Role::ALL.into_iter().zip(found).zip(&mut self.buffers) {
            let required =
                role == Role::Text || (role == Role::Id && self.names.chosen(role).is_some());
            parts[role as usize] = match found.map(|(_, value)| value) {
                None if required => return Err(self.names.missing(role, "field", &keys(json))),
                None | Some(Value::Null) => "",
                Some(Value::Plain(text) | Value::Scalar(text)) => text,
                Some(Value::Unescaped) => buffer,
                Some(Value::Nested(nested)) => match flatten(role, nested) {
                    Some(text) => {
                        *buffer = text;
                        buffer
                    }
                    None if role == Role::Text => return Err(NESTED_TEXT.to_owned()),
                    None if role == Role::Id => nested,
                    None => "",
                },
            };
        }
        let [id, title, url, text] = parts;
        Ok(Record {
            id,
            title,
            url,
            text,
        })
    }

    fn member<'j>(
        &mut self,
        key: &str,
        cursor: &mut Cursor<'j>,
        found: &mut Found<'j>,
    ) -> Option<()> {
        // One field can play several roles, so each role reads it from the same start.
        let start = cursor.clone();
        let mut consumed = false;
        for role in Role::ALL {
            let (best, buffer) = (&mut found[role as usize], &mut self.buffers[role as usize]);
            let (rank, path) = match self.names.rank(role, key) {
                Some(rank) => (rank, None),
                None => match self
                    .names
                    .chosen(role)
                    .and_then(|name| path_below(name, key))
                {
                    Some(path) => (0, Some(path)),
                    None => continue,
                },
            };
            if best
                .as_ref()
                .is_some_and(|(best_rank, _)| *best_rank < rank)
            {
                continue;
            }
            (*cursor, consumed) = (start.clone(), true);
            match descend(cursor, path, buffer)? {
                Some(Value::Null) => drop(best.get_or_insert((NULL_RANK, Value::Null))),
                Some(value) => *best = Some((rank, value)),
                None => {}
            }
        }
        if consumed {
            Some(())
        } else {
            cursor.skip_value()
        }
    }
}

const NESTED_TEXT: &str = "the text field holds objects, not text; name a field inside it, like \
                           --text-field content.text";

/// What is left of a dotted name like `meta.title` below the field `meta`.
fn path_below<'n>(name: &'n str, key: &str) -> Option<&'n str> {
    name.strip_prefix(key)?.strip_prefix('.')
}

/// Consumes a value, and gives it, or what `path` names inside it if that exists.
fn descend<'j>(
    cursor: &mut Cursor<'j>,
    path: Option<&str>,
    buffer: &mut String,
) -> Option<Option<Value<'j>>> {
    let Some(path) = path else {
        return cursor.value(buffer).map(Some);
    };
    let mut found = None;
    if cursor.peek() != Some(b'{') {
        return cursor.skip_value().map(|()| found);
    }
    cursor.object(|key, cursor| {
        let below = path_below(path, key);
        if key != path && below.is_none() {
            return cursor.skip_value();
        }
        found = descend(cursor, below, buffer)?;
        Some(())
    })?;
    Some(found)
}

/// Reads an array of paragraphs as lines, and MongoDB's `{"$oid": "…"}` as the id inside.
fn flatten(role: Role, nested: &str) -> Option<String> {
    if role == Role::Id {
        let object: serde_json::Value = serde_json::from_str(nested).ok()?;
        return Some(object.get("$oid")?.as_str()?.to_owned());
    }
    Some(serde_json::from_str::<Vec<String>>(nested).ok()?.join("\n"))
}

/// Whether this is an object with a text field.
pub(super) fn is_record(json: &str, names: &FieldNames) -> bool {
    RecordParser::new(names)
        .parse(json, &mut Cursor::new(json))
        .is_ok()
}

fn keys(json: &str) -> Vec<String> {
    let mut keys = Vec::new();
    Cursor::new(json).object(|key, cursor| {
        keys.push(key.to_owned());
        cursor.skip_value()
    });
    keys
}

fn syntax_error(json: &str) -> String {
    match serde_json::from_str::<serde::de::IgnoredAny>(json) {
        Ok(_) => {
            "not a JSON object; a record looks like {\"id\": \"1\", \"text\": \"…\"}".to_owned()
        }
        Err(error) => {
            let message = error.to_string();
            let what = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(what, _)| what);
            let place = match (error.line(), error.column()) {
                (1, column) => format!("byte {column}"),
                (line, _) => format!("line {line}"),
            };
            format!("not valid JSON: {what} at {place} of the record; repair or remove it")
        }
    }
}
