//! A document as JSON Lines that read back as it is.

use std::io::{self, Write};

use serde::Serialize;

use crate::Document;

#[derive(Serialize)]
struct Extracted<T> {
    #[serde(flatten)]
    document: T,
    encoding: &'static str,
}

/// Writes the document's [export](Document::export) and its encoding, as one line.
pub fn write_extracted(document: &Document<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut line = Vec::with_capacity(document.content_bytes() + 256);
    let (document, encoding) = (document.export(), document.encoding);
    serde_json::to_writer(&mut line, &Extracted { document, encoding })?;
    line.push(b'\n');
    out.write_all(&line)
}
