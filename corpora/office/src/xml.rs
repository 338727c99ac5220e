//! XML as a stream of tags and text. It is not parsed recursively, and no entity is expanded.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use crate::limits::MAX_BYTES;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 8 << 10;
const MAX_DEPTH: usize = 1000;

/// Names are without their prefixes, which differ between programs. An empty element has an end.
pub(crate) enum Node<'a> {
    Start(&'a str, Attributes<'a>),
    End(&'a str),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub(crate) struct Attributes<'a>(&'a BytesStart<'a>);

impl<'a> Attributes<'a> {
    pub fn get(self, name: &str) -> Option<Cow<'a, str>> {
        self.find(|key| key.rsplit(':').next() == Some(name))
    }

    pub fn number<T: std::str::FromStr>(self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }

    /// Its `r:id`, which may stand beside a plain `id`.
    pub fn relationship(self) -> Option<Cow<'a, str>> {
        self.find(|key| key.ends_with(":id"))
    }

    fn find(self, is_wanted: impl Fn(&str) -> bool) -> Option<Cow<'a, str>> {
        let mut all = self.0.attributes();
        let mut sound = all.with_checks(false).map_while(|attribute| attribute.ok());
        let value = sound.find(|own| is_wanted(own.key.as_ref()))?.value;
        match escape::unescape(&value) {
            Ok(Cow::Owned(unescaped)) => Some(unescaped.into()),
            _ => Some(value),
        }
    }
}

/// Reads a document, less the elements that are `ignored` and all inside them, until it ends or
/// `visit` says that it has enough.
pub(crate) fn walk(
    bytes: impl Read,
    ignored: &[&str],
    visit: &mut dyn FnMut(Node<'_>) -> Result<bool>,
) -> Result<()> {
    // A part may be in UTF-16, and then has a byte order mark.
    let utf8 = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    let mut reader = Reader::from_reader(BufReader::with_capacity(BUFFER_BYTES, utf8.take(0)));
    reader.config_mut().allow_dangling_amp = true;
    let (mut buffer, mut depth, mut ignored_at) = (Vec::new(), 0, None);
    let has_enough = Cell::new(false);
    let mut visit =
        |node: Node<'_>| visit(node).map(|enough| has_enough.update(|had| had | enough));
    while !has_enough.get() {
        buffer.clear();
        // No one tag or text may be larger than a document.
        reader.get_mut().get_mut().set_limit(MAX_BYTES as u64);
        let event = reader.read_event_into(&mut buffer).map_err(cause)?;
        match &event {
            Event::Start(_) if depth == MAX_DEPTH => {
                return Err(Error::damaged("its XML nests too deeply"));
            }
            Event::Start(tag) | Event::Empty(tag) => {
                let (name, is_empty) = (tag.local_name(), matches!(event, Event::Empty(_)));
                if ignored_at.is_none() && !ignored.contains(&name.as_ref()) {
                    visit(Node::Start(name.as_ref(), Attributes(tag)))?;
                    if is_empty {
                        visit(Node::End(name.as_ref()))?;
                    }
                } else if !is_empty {
                    ignored_at.get_or_insert(depth);
                }
                depth += usize::from(!is_empty);
            }
            Event::End(tag) => {
                depth -= 1;
                match ignored_at {
                    None => visit(Node::End(tag.local_name().as_ref()))?,
                    Some(at) if at == depth => ignored_at = None,
                    Some(_) => {}
                }
            }
            Event::Eof if depth > 0 => return Err(Error::damaged("its XML is cut short")),
            Event::Eof => return Ok(()),
            _ if ignored_at.is_some() => {}
            Event::Text(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Node::Text(&text.xml10_content()))?,
            Event::GeneralRef(name) => {
                let written = format!("&{};", &**name);
                let meant = escape::unescape(&written);
                visit(Node::Text(meant.as_deref().unwrap_or(&written)))?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn cause(error: quick_xml::Error) -> Error {
    let inner = match &error {
        quick_xml::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    inner.cloned().unwrap_or_else(|| Error::damaged(error))
}
