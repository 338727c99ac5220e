//! Cuts one file into chunks of whole records.

use std::sync::Arc;

use super::{Chunk, Coding, Layout, Settings};
use crate::batch::Part;
use crate::buffer::CHUNK_BYTES;
use crate::decode::{self, UTF8_BOM};
use crate::report::{Cause, Origin};
use crate::stream::Stream;
use crate::{MAX_DOCUMENT_BYTES, Skip};

pub(crate) struct Splitter {
    stream: Stream,
    origin: Arc<Origin>,
    layout: Layout,
    coding: Coding,
    /// The line that the pending bytes start on.
    line: u64,
    finished: bool,
}

impl Splitter {
    pub fn new(
        mut stream: Stream,
        origin: &Arc<Origin>,
        first_line: u64,
        settings: &Settings,
    ) -> Result<Self, Cause> {
        let coding = match settings
            .encoding
            .or_else(|| decode::utf16(stream.pending()))
        {
            Some(encoding) if decode::is_utf16(encoding) => {
                let encoding = decode::utf16(stream.pending()).unwrap_or(encoding);
                stream.transcode(encoding);
                Coding::Transcoded(encoding)
            }
            Some(encoding) => Coding::Forced(encoding),
            None => Coding::Unknown,
        };
        while stream.pending().starts_with(UTF8_BOM) {
            stream.discard(UTF8_BOM.len());
        }
        let head = stream.pending();
        if stream.ended() && stream.error.is_none() && head.trim_ascii().is_empty() {
            return Err(Cause::Empty);
        }
        if decode::is_binary(head) {
            return Err(Cause::Binary);
        }
        let layout = Layout::choose(&origin.name, head, &settings.options);
        let origin = Arc::clone(origin);
        Ok(Self {
            stream,
            origin,
            layout,
            coding,
            line: first_line,
            finished: false,
        })
    }

    pub fn next_part(&mut self) -> Option<Part> {
        if self.finished {
            return None;
        }
        let newline = match self.layout {
            Layout::Whole(_) => None,
            Layout::TextLines { newline } | Layout::JsonLines { newline } => Some(newline),
        };
        let mut target = CHUNK_BYTES;
        loop {
            self.stream.fill(target);
            let pending = self.stream.pending();
            let cut = newline.and_then(|newline| memchr::memrchr(newline, pending));
            let len = match cut {
                _ if self.stream.ended() && self.stream.error.is_none() => {
                    self.finished = true;
                    pending.len()
                }
                Some(last) => last + 1,
                None if self.stream.ended() || pending.len() > MAX_DOCUMENT_BYTES => {
                    self.finished = true;
                    let error = self.stream.error.take();
                    let cause = error.map_or(Cause::TooLarge, |e| Cause::Unreadable(e.to_string()));
                    let line = newline.map(|_| self.line);
                    return Some(Part::Skipped(Skip::new(&self.origin, line, cause)));
                }
                None => {
                    target = (2 * target).min(MAX_DOCUMENT_BYTES + 1);
                    continue;
                }
            };
            let bytes = self.stream.take(len);
            let first_line = self.line;
            if let Some(newline) = newline {
                self.line += bytecount::count(&bytes, newline) as u64;
                if self.coding == Coding::Unknown && !bytes.is_ascii() {
                    self.coding = Coding::Detected(decode::detect(&bytes, &[]));
                }
            }
            let (origin, layout) = (Arc::clone(&self.origin), self.layout.clone());
            return Some(Part::Chunk(Chunk {
                bytes,
                origin,
                layout,
                coding: self.coding,
                first_line,
            }));
        }
    }
}
