//! File formats. Each has two halves: a cheap one that finds where records end, so that the
//! [`Splitter`] can cut a file into chunks, and one that reads a [`Chunk`] on any thread.

mod fields;
mod http;
mod json_cursor;
mod json_record;
mod json_values;
mod layout;
mod lines;
mod output;
mod row;
mod splitter;
mod table;
mod warc;
mod whole;
mod xml;

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use crate::buffer::Buffer;
use crate::decode::{self, Text};
use crate::report::Origin;
use crate::{HtmlMode, Item, ReadError, ReadOptions};
use fields::FieldNames;
use layout::Layout;
use output::Output;
pub(crate) use splitter::Splitter;

/// [`ReadOptions`], checked and resolved.
pub(crate) struct Settings {
    pub options: ReadOptions,
    encoding: Option<&'static Encoding>,
    fields: FieldNames,
}

impl Settings {
    pub fn new(options: &ReadOptions) -> Result<Self, ReadError> {
        let encoding = options.encoding.as_ref().map(|label| {
            decode::for_label(label).ok_or_else(|| ReadError::UnknownEncoding(label.clone()))
        });
        Ok(Self {
            options: options.clone(),
            encoding: encoding.transpose()?,
            fields: FieldNames::new(options),
        })
    }

    fn html_mode(&self) -> HtmlMode {
        if self.options.all_text {
            HtmlMode::AllText
        } else {
            HtmlMode::MainText
        }
    }
}

/// What is known of a file's encoding when a chunk is cut from it.
#[derive(Clone, Copy, PartialEq)]
enum Coding {
    /// Nothing: each document will be detected on its own.
    Unknown,
    Detected(&'static Encoding),
    Forced(&'static Encoding),
    /// The file is in this UTF-16, and its chunks are in UTF-8.
    Transcoded(&'static Encoding),
}

impl Coding {
    /// Detects the encoding from `bytes`, unless it is known.
    fn settled_by(self, bytes: &[u8]) -> Self {
        if self == Self::Unknown {
            Self::Detected(decode::detect(bytes, &[]))
        } else {
            self
        }
    }

    /// Decodes a whole file, or one record of it.
    fn decode<'a>(self, bytes: &'a [u8], labels: &[&'static Encoding]) -> Text<'a> {
        match self {
            Self::Unknown => Text::detected(bytes, labels),
            Self::Detected(encoding) => Text::record(bytes, encoding),
            Self::Forced(encoding) => Text::forced(bytes, encoding),
            Self::Transcoded(encoding) => {
                let text = Text::in_encoding(bytes, UTF_8).text;
                let broken = text.matches(char::REPLACEMENT_CHARACTER).count();
                Text {
                    text,
                    encoding,
                    broken,
                }
            }
        }
    }
}

/// Whole records of one file.
pub(crate) struct Chunk {
    pub bytes: Buffer,
    origin: Arc<Origin>,
    layout: Layout,
    coding: Coding,
    /// The byte that ends its lines.
    newline: u8,
    first_line: u64,
    /// In a JSON array, how many records came before it.
    values_before: u64,
}

impl Chunk {
    pub fn read(self, settings: &Settings, visit: &mut dyn FnMut(Item<'_>)) {
        let output = &mut Output {
            origin: &self.origin,
            visit,
        };
        match &self.layout {
            Layout::Whole(format) => whole::read(&self, *format, settings, output),
            Layout::TextLines => lines::read_text(&self, output),
            Layout::JsonLines => lines::read_json(&self, settings, output),
            Layout::JsonValues => json_values::read(&self, settings, output),
            Layout::Table(header) => table::read(&self, header, output),
            Layout::Warc => warc::read(&self, settings, output),
        }
    }

    fn line_counter(&self) -> LineCounter<'_> {
        LineCounter {
            chunk: self,
            counted: 0,
            line: self.first_line,
        }
    }
}

/// Gives the line of each record, for offsets that never decrease.
struct LineCounter<'a> {
    chunk: &'a Chunk,
    counted: usize,
    line: u64,
}

impl LineCounter<'_> {
    fn line_at(&mut self, offset: usize) -> u64 {
        let passed = &self.chunk.bytes[self.counted..offset];
        self.line += bytecount::count(passed, self.chunk.newline) as u64;
        self.counted = offset;
        self.line
    }
}
