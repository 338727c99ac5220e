//! What reading yields.

use std::borrow::Cow;

use crate::{Skip, Warning};

/// One unit of search: a file, a record or a page. It borrows from the reader where it can.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document<'a> {
    /// A file's path as it was given, a record's own id, or `path:line` if it has none.
    pub id: Cow<'a, str>,
    /// Empty when there is none.
    pub title: Cow<'a, str>,
    /// Empty when there is none.
    pub url: Cow<'a, str>,
    /// The decoded text, without markup.
    pub text: Cow<'a, str>,
    /// The encoding it was read in, as the Encoding Standard names it: `UTF-8`, `GBK`, `Big5`.
    pub encoding: &'static str,
    /// The canonical form of the path that was given, followed by the file's path below it if
    /// that was a directory. Empty for standard input.
    pub source: Cow<'a, str>,
}

impl Document<'_> {
    /// Copies whatever is borrowed, so that the document outlives its batch.
    pub fn into_owned(self) -> Document<'static> {
        Document {
            id: self.id.into_owned().into(),
            title: self.title.into_owned().into(),
            url: self.url.into_owned().into(),
            text: self.text.into_owned().into(),
            encoding: self.encoding,
            source: self.source.into_owned().into(),
        }
    }
}

/// One result of reading.
#[derive(Clone, Debug)]
pub enum Item<'a> {
    /// A document that was read.
    Document(Document<'a>),
    /// A file or record that was left out.
    Skipped(Skip),
    /// Something was read, but with a loss.
    Warning(Warning),
}
