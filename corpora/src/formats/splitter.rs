//! Cuts one file into portions of whole records.

use std::sync::Arc;

use encoding_rs::UTF_8;

use super::layout::Opening;
use super::{Coding, Layout, Portion, Settings, json, warc, without_damage};
use crate::batch::Part;
use crate::buffer::CHUNK_BYTES;
use crate::decode;
use crate::report::{Cause, Origin};
use crate::stream::Stream;
use crate::{MAX_DOCUMENT_BYTES, Skip};

/// How far to look for the end of a record that is too large, before giving up on its file.
const MAX_OVERSIZED_BYTES: usize = 4 * MAX_DOCUMENT_BYTES;

/// How much of a portion shows its encoding, from its first byte that is not ASCII.
const DETECTION_BYTES: usize = 16 << 10;

pub(crate) struct Splitter {
    stream: Stream,
    origin: Arc<Origin>,
    layout: Layout,
    coding: Coding,
    newline: u8,
    /// The line that the pending bytes start on.
    line: u64,
    /// How many JSON values came before them.
    values: u64,
    /// Whether the file's first portion is yet to come.
    is_opening: bool,
    finished: bool,
}

impl Splitter {
    pub fn new(
        mut stream: Stream,
        origin: &Arc<Origin>,
        first_line: u64,
        settings: &Settings,
    ) -> Result<Self, Cause> {
        // An archive is no text itself, though its records may be.
        let is_archive = warc::is_warc(stream.pending());
        let utf16 = decode::utf16(stream.pending()).filter(|_| !is_archive);
        let coding = match settings.encoding.or(utf16) {
            Some(named) if decode::is_utf16(named) && !is_archive => {
                let encoding = utf16.unwrap_or(named);
                stream.transcode(encoding);
                Coding::Transcoded(encoding)
            }
            Some(encoding) => Coding::Forced(encoding),
            // The mark is about to be dropped, and with it the sign that this UTF-8 is no accident.
            None if stream.ended() && decode::is_marked_utf8(stream.pending()) => {
                Coding::Detected(UTF_8)
            }
            None => Coding::Unknown,
        };
        stream.discard(stream.pending().len() - decode::without_marks(stream.pending()).len());
        let (bytes, is_slice) = (stream.pending(), first_line > 1);
        if bytes.trim_ascii().is_empty() && stream.ended() && !is_slice {
            return Err(stream
                .error
                .as_ref()
                .map_or(Cause::Empty, Cause::unreadable));
        }
        // Classic Mac OS ended lines with a carriage return, and Excel for Mac long went on.
        let first_end = memchr::memchr2(b'\r', b'\n', bytes).map_or(&[][..], |at| &bytes[at..]);
        let count = |byte| bytecount::count(bytes, byte);
        let is_mac = matches!(first_end, [b'\r', next, ..] if *next != b'\n')
            && count(b'\r') > 2 * count(b'\n');
        let layout = Layout::choose(
            Opening {
                name: &origin.name,
                bytes,
                coding,
                is_slice,
            },
            settings,
        )?;
        let mut splitter = Self {
            stream,
            origin: Arc::clone(origin),
            layout,
            coding,
            newline: if is_mac { b'\r' } else { b'\n' },
            line: first_line,
            values: 0,
            is_opening: !is_slice,
            finished: false,
        };
        if let Layout::Table(table) = &splitter.layout {
            splitter.discard(table.header_bytes);
        }
        Ok(splitter)
    }

    /// The format of the file, if each of its line feed bytes ends a record.
    pub fn line_format(&self) -> Option<crate::Format> {
        match self.layout {
            _ if self.newline != b'\n' || matches!(self.coding, Coding::Transcoded(_)) => None,
            Layout::JsonLines => Some(crate::Format::Json),
            Layout::TextLines => Some(crate::Format::Text),
            _ => None,
        }
    }

    /// Whether its documents have named values.
    pub fn has_columns(&self) -> bool {
        self.layout.has_columns()
    }

    pub fn next_part(&mut self) -> Option<Part> {
        let mut target = CHUNK_BYTES;
        while !self.finished {
            self.stream.fill(target);
            self.follow_encoding();
            let pending = self.stream.pending().len();
            if self.stream.ended() && self.stream.error.is_none() {
                self.finished = true;
                return Some(self.chunk(pending, 0));
            }
            if let (len @ 1.., values) = self.whole_records() {
                return Some(self.chunk(len, values));
            }
            let line = (!matches!(self.layout, Layout::Whole(_))).then_some(self.line);
            let cause = if let Some(error) = self.stream.error.take() {
                self.finished = true;
                Cause::unreadable(&error)
            } else if pending > MAX_DOCUMENT_BYTES {
                self.finished = !self.pass_oversized();
                Cause::TooLarge {
                    ends_file: self.finished && line.is_some(),
                }
            } else {
                // Doubling keeps the repeated search for a record's end linear.
                target = (2 * target).min(MAX_DOCUMENT_BYTES + 1);
                continue;
            };
            return Some(Part::Skipped(Skip::new(&self.origin, line, cause)));
        }
        None
    }

    /// Looks at every portion, since a file can be ASCII for megabytes and GBK after that.
    fn follow_encoding(&mut self) {
        let previous = match (self.coding, &self.layout) {
            (_, Layout::Whole(_) | Layout::Warc) => return,
            (Coding::Forced(_) | Coding::Transcoded(_), _) => return,
            (Coding::Unknown, _) => None,
            (Coding::Detected(encoding), _) => Some(encoding),
        };
        let bytes = without_damage(self.stream.pending());
        let first = encoding_rs::Encoding::ascii_valid_up_to(&bytes);
        let found = decode::detect(
            &bytes[first..bytes.len().min(first + DETECTION_BYTES)],
            previous.as_slice(),
        );
        // Records in UTF-8 are recognised one by one, whatever the portion's encoding is.
        self.coding = Coding::Detected(previous.filter(|_| found == UTF_8).unwrap_or(found));
    }

    /// The length of the pending records that are complete, and how many are JSON values.
    fn whole_records(&self) -> (usize, u64) {
        let bytes = self.stream.pending();
        let len = match &self.layout {
            Layout::Whole(_) => 0,
            Layout::TextLines | Layout::JsonLines => {
                memchr::memrchr(self.newline, bytes).map_or(0, |at| at + 1)
            }
            Layout::JsonValues(envelope) => {
                return json::values::whole_values(bytes, self.coding, envelope);
            }
            Layout::Table(table) => table.whole_rows(bytes),
            Layout::Warc => warc::whole_records(bytes),
        };
        (len, 0)
    }

    fn chunk(&mut self, len: usize, values: u64) -> Part {
        let portion = Portion {
            bytes: self.stream.take(len),
            origin: Arc::clone(&self.origin),
            layout: self.layout.clone(),
            coding: self.coding,
            newline: self.newline,
            first_line: self.line,
            values_before: self.values,
            is_opening: std::mem::take(&mut self.is_opening),
        };
        if !self.finished {
            self.line += bytecount::count(&portion.bytes, self.newline) as u64;
            self.values += values;
        }
        Part::Portion(portion)
    }

    fn discard(&mut self, len: usize) {
        self.line += bytecount::count(&self.stream.pending()[..len], self.newline) as u64;
        self.stream.discard(len);
    }

    /// Moves past the record that the pending bytes begin, if its end can be found.
    fn pass_oversized(&mut self) -> bool {
        let declared = match self.layout {
            Layout::TextLines | Layout::JsonLines => None,
            Layout::Warc => warc::declared_len(self.stream.pending()),
            Layout::Whole(_) | Layout::JsonValues(_) | Layout::Table(_) => return false,
        };
        let mut passed = 0;
        while passed.max(declared.unwrap_or(0)) <= MAX_OVERSIZED_BYTES {
            let bytes = self.stream.pending();
            let end = match declared {
                Some(len) => Some(len - passed).filter(|&left| left <= bytes.len()),
                None => memchr::memchr(self.newline, bytes).map(|at| at + 1),
            };
            passed += bytes.len();
            self.discard(end.unwrap_or(bytes.len()));
            if end.is_some() || self.stream.ended() {
                return true;
            }
            self.stream.fill(CHUNK_BYTES);
        }
        false
    }
}
