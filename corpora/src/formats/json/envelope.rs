//! Is the file's first object a record, or does it only wrap them, as `{"data": […]}` does?

use super::cursor::Cursor;
use super::parser::Parser;
use super::values;
use crate::formats::Request;
use crate::formats::layout::Opening;
use crate::formats::record::{Role, is_inside};

/// What programs call their lists of records.
const USUAL_KEYS: [&str; 9] = [
    "data",
    "items",
    "results",
    "rows",
    "records",
    "list",
    "hits",
    "documents",
    "docs",
];
const MAX_DEPTH: usize = 3;

#[derive(Default)]
struct Outline<'j> {
    has_text: bool,
    has_id_or_title: bool,
    /// The dotted path of its longest array of objects, and as much of that as is in sight.
    array: (String, &'j str),
}

/// The dotted path of the array that holds the records, and a dot.
pub(crate) fn envelope(opening: Opening<'_>, request: Request<'_>) -> Option<String> {
    let bytes = Some(opening.bytes.trim_ascii()).filter(|bytes| bytes.starts_with(b"{"))?;
    let coding = opening.coding.settled_by(bytes);
    let len = values::first_len(bytes, coding).unwrap_or(bytes.len());
    let json = coding.decode(&bytes[..len], &[]).text;
    let mut outline = Outline::default();
    outline.read(&mut Cursor::new(&json), "", 0, request);
    let (path, array) = outline.array;
    if outline.has_text || array.is_empty() {
        return None;
    }
    let prefix = format!("{path}.");
    let mut elements = Cursor::new(array);
    elements.eat(b'[');
    let first = elements.skip_value().map_or("", |first| &array[first]);
    let holds_records =
        2 * array.len() > json.len() || Parser::new(request, &prefix).is_record(first);
    let key = path.rsplit('.').next().unwrap_or_default();
    let is_usual = USUAL_KEYS
        .iter()
        .any(|usual| key.eq_ignore_ascii_case(usual));
    // `--text-field messages.content` asks for a conversation, not for each of its messages.
    let is_passed_through = request
        .names()
        .of(Role::Text)
        .any(|name| is_inside(&path, name));
    let is_alone = len == bytes.len();
    let wraps = (is_usual && !outline.has_id_or_title) || (is_alone && !is_passed_through);
    (holds_records && wraps).then_some(prefix)
}

impl<'j> Outline<'j> {
    /// Stops where the object is cut off.
    fn read(
        &mut self,
        cursor: &mut Cursor<'j>,
        prefix: &str,
        depth: usize,
        request: Request<'_>,
    ) -> Option<()> {
        cursor.object(|key, cursor| {
            let name = format!("{prefix}{key}");
            if cursor.peek() == Some(b'{') && depth < MAX_DEPTH {
                return self.read(cursor, &format!("{name}."), depth + 1, request);
            }
            let (is_array, ahead) = (cursor.opens_with(b"[{"), cursor.remainder());
            let skipped = cursor.skip_value();
            let len = skipped.as_ref().map_or(ahead.len(), |value| value.len());
            let suits = |role| request.names().rank(role, &name).is_some();
            if !is_array {
                self.has_text |= suits(Role::Text);
                self.has_id_or_title |= suits(Role::Id) || suits(Role::Title);
            } else if len > self.array.1.len() {
                self.array = (name, &ahead[..len]);
            }
            skipped.map(drop)
        })
    }
}
