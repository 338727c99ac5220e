//! The fields of the commit to come: those declared, and those that its documents carry.

use super::IndexWriter;
use super::revision::Shard;
use crate::error::{Blame, Result};
use std::collections::BTreeSet;
use zici_base::{Declaration, Schema};

impl IndexWriter {
    /// The fields that the index has, and those declared since.
    pub fn schema(&self) -> &Schema {
        &self.state.manifest.fields
    }

    /// Gives the index a field, whether or not a document has a value for it. One that a document
    /// carries needs no declaring. Giving a field a second kind fails, here or at the commit.
    pub fn declare(&mut self, declaration: &Declaration) -> Result<()> {
        Ok(self.state.manifest.fields.declare(declaration)?)
    }
}

/// In order of name, so that the order does not depend on threads or shards.
pub(super) fn declare_carried(schema: &mut Schema, shards: &[Shard]) -> Result<()> {
    let mut carried = BTreeSet::new();
    for segment in shards.iter().flat_map(|shard| &shard.fresh) {
        carried.extend(segment.columns().blame(&segment.path)?.fields());
    }
    let mut carried = carried.into_iter();
    Ok(carried.try_for_each(|field| schema.declare(&field.into()))?)
}
