//! Which fields does a command keep? All its files get one schema, before any of them is read.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::sync::Arc;

use zici_base::{Cancel, Schema};

use crate::walk::Content;
use crate::{Columns, Corpus, Listed, ReadError};

/// Declares the fields that the files' options ask for, and has the files read with `schema`.
///
/// With [`all_fields`](crate::ReadOptions::all_fields) this reads the records once, since a field
/// may first appear in the last of them. A pipe is copied to a private temporary file for that.
pub fn keep_fields<'a>(
    listing: impl IntoIterator<Item = &'a mut Listed>,
    schema: &mut Schema,
    cancel: &Cancel,
) -> Result<(), ReadError> {
    let mut listing: Vec<_> = listing.into_iter().collect();
    for field in listing.iter().flat_map(|listed| &listed.options().fields) {
        schema.declare(field)?;
    }
    read_with(&mut listing, schema);
    let mut surveyed = Vec::new();
    for listed in listing
        .iter_mut()
        .filter(|listed| listed.options().all_fields)
    {
        spool(listed)?;
        surveyed.push(listed.clone());
    }
    if !surveyed.is_empty() {
        let mut columns = Columns::default();
        Corpus::of(surveyed).survey(&mut columns, cancel)?;
        columns.declare_in(schema)?;
        read_with(&mut listing, schema);
    }
    Ok(())
}

/// Files that shared their settings go on sharing them, and so a batch.
fn read_with(listing: &mut [&mut Listed], schema: &Schema) {
    let mut replaced = HashMap::new();
    for listed in listing {
        let old = Arc::clone(&listed.settings);
        let (_, new) = replaced.entry(Arc::as_ptr(&old)).or_insert_with(|| {
            let mut new = (*old).clone();
            new.schema = schema.clone();
            (Arc::clone(&old), Arc::new(new))
        });
        listed.settings = Arc::clone(new);
    }
}

fn spool(listed: &mut Listed) -> Result<(), ReadError> {
    let Content::Stream(pipe) = &listed.content else {
        return Ok(());
    };
    let copy = || {
        let dir = zici_base::temporary_dir()?;
        let mut file = File::create(dir.path().join(Content::SPOOLED_NAME))?;
        match pipe {
            Some(pipe) => io::copy(&mut File::open(pipe)?, &mut file),
            None => io::copy(&mut io::stdin(), &mut file),
        }
        .map(|_| dir)
    };
    let path = listed.name().into();
    listed.content = Content::Spooled(Arc::new(
        copy().map_err(|cause| ReadError::Io { path, cause })?,
    ));
    Ok(())
}
