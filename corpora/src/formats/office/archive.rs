//! A zip's members are read as a folder's files are, one at a time and in order of name.

use std::ffi::OsStr;
use std::sync::Arc;

use zici_office::Archive;

use crate::batch::Part;
use crate::buffer::Pool;
use crate::formats::layout::extension;
use crate::formats::{FileParts, Settings};
use crate::report::{Cause, Origin};
use crate::rules::is_hidden;
use crate::stream::Stream;
use crate::{Skip, decode};

/// An archive can be made to hold itself.
const MAX_DEPTH: usize = 3;

pub(crate) struct Members {
    archive: Archive,
    origin: Arc<Origin>,
    settings: Arc<Settings>,
    pool: Pool,
    /// The names of those yet to be read, and their places in the archive.
    waiting: std::vec::IntoIter<(String, usize)>,
    current: Option<FileParts>,
    depth: usize,
}

impl Members {
    pub fn new(
        archive: Archive,
        origin: Arc<Origin>,
        settings: &Arc<Settings>,
        pool: Pool,
    ) -> Result<Self, Cause> {
        let has = |name: &[u8]| archive.members().iter().any(|member| member.name == name);
        match extension(&origin.name).as_str() {
            _ if archive.members().is_empty() => return Err(Cause::Empty),
            "zip" => {}
            // OpenDocument, and China's OFD.
            _ if has(b"META-INF/manifest.xml") || has(b"OFD.xml") => return Err(Cause::UnreadKind),
            "" => {}
            _ => return Err(super::refusal(&origin.name, b"PK\x03\x04").unwrap_or(Cause::Binary)),
        }
        let mut waiting: Vec<_> = names(&archive).into_iter().zip(0..).collect();
        waiting.sort();
        Ok(Self {
            archive,
            origin,
            settings: Arc::clone(settings),
            pool,
            waiting: waiting.into_iter(),
            current: None,
            depth: 1,
        })
    }

    pub fn next_part(&mut self) -> Option<Part> {
        loop {
            if let Some(part) = self.current.as_mut().and_then(FileParts::next_part) {
                return Some(part);
            }
            self.current = None;
            let (name, place) = self.waiting.next()?;
            let origin = self.origin.inner(&name);
            match self.open(&name, place, &origin) {
                Ok(parts) => self.current = Some(parts),
                Err(cause) => return Some(Part::Skipped(Skip::new(&origin, None, cause))),
            }
        }
    }

    fn open(&self, name: &str, place: usize, origin: &Arc<Origin>) -> Result<FileParts, Cause> {
        if (name.split('/')).any(|step| step == "__MACOSX" || is_hidden(OsStr::new(step))) {
            return Err(Cause::Hidden);
        }
        let member = self.archive.open(&self.archive.members()[place])?;
        let stream = Stream::open(Box::new(member), &self.pool);
        let mut parts = FileParts::open(stream, origin, 1, &self.settings)?;
        if let FileParts::Archive(inner) = &mut parts {
            if self.depth == MAX_DEPTH {
                let message = format!("archives nest over {MAX_DEPTH} deep here; unpack the outer");
                return Err(Cause::Malformed(message));
            }
            inner.depth = self.depth + 1;
            inner.archive.nest_in(&self.archive);
        }
        Ok(parts)
    }
}

/// Windows writes names in GBK or Big5 and does not say which, so all are judged together.
fn names(archive: &Archive) -> Vec<String> {
    let unmarked = archive.members().iter().filter(|member| !member.is_utf8);
    let unmarked: Vec<_> = unmarked.map(|member| &*member.name).collect();
    let local = decode::Text::detected(&unmarked.join(&b'\n'), &[]).encoding;
    let name = |member: &zici_office::Member| {
        let encoding = if member.is_utf8 {
            encoding_rs::UTF_8
        } else {
            local
        };
        let path = decode::Text::in_encoding(&member.name, encoding).text;
        // It is only ever a name, but must not read as that of a file outside.
        let steps = path
            .split(['/', '\\'])
            .filter(|step| !["", ".", ".."].contains(step));
        steps.collect::<Vec<_>>().join("/")
    };
    archive.members().iter().map(name).collect()
}
