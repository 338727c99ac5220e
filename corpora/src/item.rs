//! What reading yields.

use crate::{Columns, Document, Skip, Warning};

/// One result of reading.
#[derive(Clone, Debug)]
pub enum Item<'a> {
    /// A document that was read.
    Document(Document<'a>),
    /// A file or record that was left out.
    Skipped(Skip),
    /// Something was read, but with a loss.
    Warning(Warning),
    /// The columns of the records before it, and what became of them.
    Columns(Columns),
}

impl Item<'_> {
    /// Copies whatever is borrowed, so that the item outlives its batch.
    pub fn into_owned(self) -> Item<'static> {
        match self {
            Self::Document(document) => Item::Document(document.into_owned()),
            Self::Skipped(skip) => Item::Skipped(skip),
            Self::Warning(warning) => Item::Warning(warning),
            Self::Columns(columns) => Item::Columns(columns),
        }
    }
}
