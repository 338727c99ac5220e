//! A record as every format gives it: values, each in a column.

use std::borrow::Cow;
use std::ops::Range;

/// Where a value's text is.
pub(crate) enum Span {
    /// In the record as it was written.
    Source(Range<usize>),
    /// In [`Values::decoded`], as it had escapes.
    Decoded(Range<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nesting {
    Alone,
    /// An element of an array.
    Element,
    /// A member of an object in an array.
    Member,
}

/// Sixteen bytes, since a record may hold little else than short numbers. Its size is limited, so
/// its offsets fit.
pub(super) struct Value {
    column: u32,
    bytes: Range<u32>,
    is_decoded: bool,
    pub nesting: Nesting,
}

impl Value {
    pub fn column(&self) -> usize {
        self.column as usize
    }
}

/// One record's values. It is used again for the next, so reading allocates nothing.
#[derive(Default)]
pub(crate) struct Values {
    list: Vec<Value>,
    pub decoded: String,
}

impl Values {
    pub fn clear(&mut self) {
        self.list.clear();
        self.decoded.clear();
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
    }

    pub fn push(&mut self, column: usize, span: Span, nesting: Nesting) {
        let is_decoded = matches!(span, Span::Decoded(_));
        let (Span::Source(bytes) | Span::Decoded(bytes)) = span;
        self.list.push(Value {
            column: column as u32,
            bytes: bytes.start as u32..bytes.end as u32,
            is_decoded,
            nesting,
        });
    }

    /// Adds a value that is not as the source has it.
    pub fn push_text(&mut self, column: usize, text: &str) {
        let start = self.decoded.len();
        self.decoded += text;
        self.push(
            column,
            Span::Decoded(start..self.decoded.len()),
            Nesting::Alone,
        );
    }

    /// `source` is the text that the values were found in.
    pub fn of<'a>(&'a self, source: &'a str) -> Record<'a> {
        Record {
            values: self,
            source,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    values: &'a Values,
    source: &'a str,
}

impl<'a> Record<'a> {
    pub(super) fn iter(self) -> impl Iterator<Item = (&'a Value, &'a str)> {
        self.values.list.iter().map(move |value| {
            let text = match value.is_decoded {
                true => &self.values.decoded,
                false => self.source,
            };
            (
                value,
                &text[value.bytes.start as usize..value.bytes.end as usize],
            )
        })
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.iter().map(|(_, text)| text)
    }

    /// All that a column holds: an array's strings as lines, and its objects' as paragraphs.
    pub(super) fn column(self, column: usize) -> Cow<'a, str> {
        let mut values = self.iter().filter(|(value, _)| value.column() == column);
        let mut joined = Cow::from(values.next().map_or("", |(_, text)| text));
        for (value, text) in values {
            match value.nesting {
                Nesting::Element => joined.to_mut().extend(["\n", text]),
                _ => append(&mut joined, "\n\n", text.into()),
            }
        }
        joined
    }
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// Adds a part unless it is blank. The first is not copied.
pub(crate) fn append<'a>(whole: &mut Cow<'a, str>, separator: &str, part: Cow<'a, str>) {
    match (is_blank(whole), is_blank(&part)) {
        (_, true) => {}
        (true, _) => *whole = part,
        _ => whole.to_mut().extend([separator, &part]),
    }
}
