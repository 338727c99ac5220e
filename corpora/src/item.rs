//! What reading yields.

use crate::{Document, Skip, Warning};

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
