//! File formats. Each has two halves: a cheap one that finds where records end, so that the
//! [`Splitter`] can cut a file into portions, and one that reads a [`Portion`] on any thread.

mod file;
mod http;
mod json;
mod layout;
mod lines;
mod markdown;
mod office;
mod output;
mod passages;
mod record;
mod request;
mod splitter;
mod subtitles;
mod table;
mod warc;
mod whole;
mod xml;

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use zici_base::Schema;

use crate::buffer::Buffer;
use crate::decode::{self, Text};
use crate::report::Origin;
use crate::{HtmlMode, Item, ReadError, ReadOptions};
pub(crate) use file::FileParts;
use layout::Layout;
pub(crate) use office::{Rows, Unparsed, signature as office_signature};
use output::Output;
pub use record::{HeldRecords, RecordReader};
pub(crate) use record::{Names, is_named};
use request::Request;
pub(crate) use splitter::Splitter;

/// [`ReadOptions`], checked and resolved.
#[derive(Clone)]
pub(crate) struct Settings {
    pub options: ReadOptions,
    encoding: Option<&'static Encoding>,
    /// The fields to keep: those of the options, and perhaps of an index.
    pub schema: Schema,
    /// In a survey of the columns, those that need no more values.
    pub settled: Option<HashSet<String>>,
}

impl Settings {
    pub fn new(options: &ReadOptions) -> Result<Self, ReadError> {
        let encoding = options.encoding.as_ref().map(|label| {
            decode::for_label(label).ok_or_else(|| ReadError::UnknownEncoding(label.clone()))
        });
        if options.passages == Some(0) || options.overlap > options.passages.unwrap_or(0) / 2 {
            return Err(ReadError::BadPassages);
        }
        let mut schema = Schema::default();
        (options.fields.iter()).try_for_each(|field| schema.declare(field))?;
        Ok(Self {
            schema,
            settled: None,
            options: options.clone(),
            encoding: encoding.transpose()?,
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

/// What is known of a file's encoding when a portion is cut from it.
#[derive(Clone, Copy, PartialEq)]
enum Coding {
    /// Nothing: each document will be detected on its own.
    Unknown,
    Detected(&'static Encoding),
    Forced(&'static Encoding),
    /// The file is in this UTF-16, and its portions are in UTF-8.
    Transcoded(&'static Encoding),
}

impl Coding {
    /// Detects the encoding from `bytes`, unless it is known.
    fn settled_by(self, bytes: &[u8]) -> Self {
        if self == Self::Unknown {
            Self::Detected(decode::detect(&without_damage(bytes), &[]))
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
pub(crate) struct Portion {
    pub bytes: Buffer,
    origin: Arc<Origin>,
    layout: Layout,
    coding: Coding,
    /// The byte that ends its lines.
    newline: u8,
    first_line: u64,
    /// In a JSON array, how many records came before it.
    values_before: u64,
    /// Whether it is the first of its file.
    is_opening: bool,
}

impl Portion {
    pub fn read(self, settings: &Settings, visit: &mut dyn FnMut(Item<'_>)) {
        let output = &mut Output {
            origin: &self.origin,
            options: &settings.options,
            visit,
        };
        let request = Request {
            settings,
            is_opening: self.is_opening,
        };
        match &self.layout {
            Layout::Whole(format) => whole::read(&self, *format, settings, output),
            Layout::TextLines => lines::read_text(&self, output),
            Layout::JsonLines => json::read_lines(&self, request, output),
            Layout::JsonValues(envelope) => json::values::read(&self, envelope, request, output),
            Layout::Table(table) => table.read(&self, request, output),
            Layout::Warc => warc::read(&self, settings, output),
        }
    }

    fn line_counter(&self) -> LineCounter<'_> {
        LineCounter {
            portion: self,
            counted: 0,
            line: self.first_line,
        }
    }
}

/// A byte that no text has.
fn is_damage(byte: &u8) -> bool {
    matches!(byte, 0x00..=0x08 | 0x0E..=0x19)
}

/// Whether binary data stands among the records, which are then looked at more closely.
fn has_damage(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some() || opens_with_damage(bytes)
}

fn opens_with_damage(bytes: &[u8]) -> bool {
    decode::is_binary(bytes) || decode::is_binary(&bytes[..bytes.len().min(512)])
}

/// What an encoding can be told from: if the bytes open with binary data, only the longer
/// stretches between its bytes.
fn without_damage(bytes: &[u8]) -> Cow<'_, [u8]> {
    // In random data, one byte in twelve is damage.
    const MIN_SOUND_BYTES: usize = 96;
    if !opens_with_damage(bytes) {
        return bytes.into();
    }
    let sound = bytes
        .split(is_damage)
        .filter(|stretch| stretch.len() >= MIN_SOUND_BYTES);
    sound.collect::<Vec<_>>().join(&b'\n').into()
}

/// Gives the line of each record, for offsets that never decrease.
struct LineCounter<'a> {
    portion: &'a Portion,
    counted: usize,
    line: u64,
}

impl LineCounter<'_> {
    fn line_at(&mut self, offset: usize) -> u64 {
        let passed = &self.portion.bytes[self.counted..offset];
        self.line += bytecount::count(passed, self.portion.newline) as u64;
        self.counted = offset;
        self.line
    }
}
