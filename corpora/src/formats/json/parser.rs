//! One JSON object to the values of a record.

use super::cursor::Cursor;
use super::paths::{Paths, ROOT};
use crate::formats::Request;
use crate::formats::output::Output;
use crate::formats::record::{Assembler, Names, Nesting, Position, Span, Values};
use crate::report::Cause;

/// What lies deeper is kept as it was written.
const MAX_DEPTH: usize = 32;

pub(super) struct Parser<'a> {
    names: Names<'a>,
    assembler: Assembler<'a>,
    paths: Paths,
    values: Values,
}

impl<'a> Parser<'a> {
    pub fn new(request: Request<'a>, envelope: &'a str) -> Self {
        let assembler = Assembler::new(request, envelope);
        Self {
            names: request.names(),
            paths: Paths::new(&assembler),
            assembler,
            values: Values::default(),
        }
    }

    pub fn read(&mut self, json: &str, at: Position, output: &mut Output<'_>) {
        let Some(lone_surrogates) = self.parse(json) else {
            return output.skip(Some(at.line), Cause::Malformed(syntax_error(json)));
        };
        let record = self.values.of(json);
        if let Some(role) = self.assembler.lacks(record) {
            let wanted = self.names.chosen(role).first().map(String::as_str);
            let message = Names::missing(wanted, role, "field", &keys(json));
            return output.skip(Some(at.line), Cause::Lacks(role.word(), message));
        }
        if lone_surrogates > 0 {
            let message = "a \\u escape holds half a character and became U+FFFD";
            output.warn(Some(at.line), message.to_owned());
        }
        self.assembler.read(record, at, output);
    }

    pub fn is_record(&mut self, json: &str) -> bool {
        self.parse(json).is_some() && self.assembler.lacks(self.values.of(json)).is_none()
    }

    pub fn finish(self, output: &mut Output<'_>) {
        self.assembler.finish(output);
    }

    /// Returns how many escapes held half a character.
    fn parse(&mut self, json: &str) -> Option<usize> {
        self.values.clear();
        let mut cursor = Cursor::new(json);
        self.object(&mut cursor, ROOT, Nesting::Alone, 0)?;
        // Lines cut from an array keep their comma.
        cursor.eat(b',');
        cursor.peek().is_none().then_some(cursor.lone_surrogates)
    }

    fn object(
        &mut self,
        cursor: &mut Cursor<'_>,
        path: usize,
        nesting: Nesting,
        depth: usize,
    ) -> Option<()> {
        let mut nth = 0;
        cursor.object(|key, cursor| {
            let member = self.paths.child(path, nth, key, &self.assembler);
            nth += 1;
            if !self.paths.get(member).is_wanted {
                return cursor.skip_value().map(drop);
            }
            let (start, count) = (cursor.clone(), self.values.len());
            match self.value(cursor, member, nesting, depth + 1) {
                // A fault in another field, such as the backslashes of a Windows path, costs nothing.
                None if depth == 0 && !self.paths.get(member).is_text => {
                    *cursor = start;
                    self.values.truncate(count);
                    self.as_written(cursor, member, nesting)
                }
                outcome => outcome,
            }
        })
    }

    fn value(
        &mut self,
        cursor: &mut Cursor<'_>,
        path: usize,
        nesting: Nesting,
        depth: usize,
    ) -> Option<()> {
        let opening = cursor.peek()?;
        if !matches!(opening, b'{' | b'[') {
            let span = cursor.scalar(&mut self.values.decoded)?;
            self.push(path, span, nesting);
            return Some(());
        }
        let is_compound_id = self.paths.get(path).is_id && !cursor.opens_with(b"{\"$");
        match opening {
            _ if depth > MAX_DEPTH || is_compound_id => self.as_written(cursor, path, nesting),
            b'{' if nesting == Nesting::Alone => self.object(cursor, path, nesting, depth),
            b'{' => self.object(cursor, path, Nesting::Member, depth),
            _ => {
                if cursor.opens_with(b"[]") {
                    self.push(path, Span::Source(0..0), nesting);
                }
                cursor.array(|cursor| self.value(cursor, path, Nesting::Element, depth + 1))
            }
        }
    }

    fn as_written(&mut self, cursor: &mut Cursor<'_>, path: usize, nesting: Nesting) -> Option<()> {
        let span = Span::Source(cursor.skip_value()?);
        self.push(path, span, nesting);
        Some(())
    }

    #[inline]
    fn push(&mut self, path: usize, span: Span, nesting: Nesting) {
        let column = self.paths.column(path, &mut self.assembler);
        self.values.push(column, span, nesting);
    }
}

/// The names to choose among, with those of the first object in each field.
fn keys(json: &str) -> Vec<String> {
    fn collect(cursor: &mut Cursor<'_>, prefix: &str, depth: usize, keys: &mut Vec<String>) {
        const ENOUGH: usize = 50;
        cursor.object(|key, cursor| {
            let (name, mut inside) = (format!("{prefix}{key}"), cursor.clone());
            inside.eat(b'[');
            match inside.opens_with(b"{\"") && depth < 2 {
                true => collect(&mut inside, &format!("{name}."), depth + 1, keys),
                false => keys.push(name),
            }
            cursor
                .skip_value()
                .filter(|_| keys.len() < ENOUGH)
                .map(drop)
        });
    }
    let mut keys = Vec::new();
    collect(&mut Cursor::new(json), "", 0, &mut keys);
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
