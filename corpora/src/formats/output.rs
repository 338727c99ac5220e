//! Where a format's reader sends what it finds.

use std::borrow::Cow;
use std::sync::Arc;

use zici_base::{IdKind, Value};

use super::passages::{self, Marks, Size};
use crate::decode::Text;
use crate::report::{Cause, Origin};
use crate::{Document, Item, ReadOptions, Skip, Warning};

pub(super) struct Output<'a> {
    pub origin: &'a Arc<Origin>,
    pub options: &'a ReadOptions,
    pub visit: &'a mut dyn FnMut(Item<'_>),
}

impl Output<'_> {
    /// Without an id of its own, the record is `path:number`, or `path` if it is the whole file.
    pub fn document(
        &mut self,
        document: Document<'_>,
        number: Option<u64>,
        encoding: &'static str,
    ) {
        self.marked(document, Marks::of(&[]), number, encoding);
    }

    /// As [`document`](Self::document), for one whose markup shows its headings or pages.
    pub fn marked(
        &mut self,
        document: Document<'_>,
        marks: Marks<'_>,
        number: Option<u64>,
        encoding: &'static str,
    ) {
        let name = self.origin.name.as_str();
        let mut document = document.source(&self.origin.source);
        (document.id, document.id_kind) = match (document.id, number) {
            (Cow::Borrowed(id), _) if !id.trim_ascii().is_empty() => {
                (id.trim_ascii().into(), IdKind::Given)
            }
            (id, _) if !id.trim_ascii().is_empty() => {
                (id.trim_ascii().to_owned().into(), IdKind::Given)
            }
            (_, Some(number)) => (format!("{name}:{number}").into(), IdKind::Place),
            (_, None) => (name.into(), IdKind::Place),
        };
        document.source_name = self.origin.source_name().into();
        document.line = number;
        document.encoding = encoding;
        let overlap = self.options.overlap;
        match self.options.passages {
            Some(most) => self.passages(document, marks, Size { most, overlap }),
            None => (self.visit)(Item::Document(document)),
        }
    }

    /// Only the first has the rest, so that a word of it is one hit.
    fn passages(&mut self, mut whole: Document<'_>, marks: Marks<'_>, size: Size) {
        let (text, mut rest) = (
            std::mem::take(&mut whole.text),
            std::mem::take(&mut whole.rest),
        );
        let mut number = 0;
        passages::cut(&text, marks, size, |text, path, page| {
            let mut passage = whole.clone().rest(std::mem::take(&mut rest));
            number += 1;
            (passage.id, passage.text) = (format!("{}#{number}", whole.id).into(), text.into());
            passage
                .fields
                .set("parent", Value::Keyword(whole.id.clone()));
            if !path.is_empty() {
                passage.fields.set("heading", Value::Keyword(path.into()));
            }
            if let Some(page) = page {
                passage.fields.set("page", Value::Number(page as f64));
            }
            (self.visit)(Item::Document(passage));
        });
    }

    pub fn skip(&mut self, line: Option<u64>, cause: Cause) {
        (self.visit)(Item::Skipped(Skip::new(self.origin, line, cause)));
    }

    pub fn warn(&mut self, line: Option<u64>, message: String) {
        (self.visit)(Item::Warning(Warning::new(self.origin, line, message)));
    }

    /// Warns if decoding lost anything. `line` is where `text` starts.
    pub fn check_decoding(&mut self, line: u64, text: &Text<'_>) {
        if text.broken == 0 {
            return;
        }
        let before = text
            .text
            .split(char::REPLACEMENT_CHARACTER)
            .next()
            .unwrap_or_default();
        let line = line + bytecount::count(before.as_bytes(), b'\n') as u64;
        let count = match text.broken {
            1 => "1 byte sequence is".to_owned(),
            count => format!("{count} byte sequences are"),
        };
        let encoding = text.encoding.name();
        self.warn(
            Some(line),
            format!(
                "{count} not valid {encoding} and became U+FFFD; if the file is in another \
                 encoding, name it with --encoding"
            ),
        );
    }
}
