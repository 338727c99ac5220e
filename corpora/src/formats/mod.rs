//! File formats. Each has two halves: a cheap one that finds where records end, so that the
//! [`Splitter`] can cut a file into chunks, and one that reads a [`Chunk`] on any thread.

mod fields;
mod json_cursor;
mod json_record;
mod layout;
mod lines;
mod output;
mod splitter;
mod whole;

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
    options: ReadOptions,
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
    /// Nothing: it is all ASCII so far, or is decoded as a whole.
    Unknown,
    Detected(&'static Encoding),
    Forced(&'static Encoding),
    /// The file is in this UTF-16, and its chunks are in UTF-8.
    Transcoded(&'static Encoding),
}

impl Coding {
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
    first_line: u64,
}

impl Chunk {
    pub fn read(self, settings: &Settings, visit: &mut dyn FnMut(Item<'_>)) {
        let output = &mut Output {
            origin: &self.origin,
            visit,
        };
        match &self.layout {
            Layout::Whole(format) => whole::read(&self, *format, settings, output),
            Layout::TextLines { newline } => lines::read_text(&self, *newline, output),
            Layout::JsonLines { newline } => lines::read_json(&self, *newline, settings, output),
        }
    }
}
