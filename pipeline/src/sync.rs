//! Which documents are no longer at their source? When in doubt, they stay.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use zici_corpora::{Evidence, Reading, Rules, path_of};
use zici_index::{IndexError, IndexWriter};

use crate::Observer;
use crate::files::Files;
use crate::outcomes::Outcomes;

/// Only when the file system says so: what cannot be looked at may well be there.
pub(crate) fn is_missing(source: &str) -> bool {
    let error = path_of(source).symlink_metadata().err();
    error
        .is_some_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
}

/// Whether no file is at the source any more.
pub(crate) fn has_gone(source: &str) -> bool {
    is_missing(source)
        || path_of(source)
            .metadata()
            .is_ok_and(|found| !found.is_file())
}

/// Removes the documents that the given paths no longer hold, and counts them by source.
pub(crate) fn drop_missing(
    writer: &mut IndexWriter,
    (given, rules): (&Reading, &Rules),
    (files, outcomes): (&Files, &Outcomes),
    observer: &dyn Observer,
) -> Result<BTreeMap<String, u64>, IndexError> {
    let (mut spared, mut excluded) = (BTreeSet::new(), BTreeSet::new());
    let dropped = writer.delete_unseen(|source| match outcomes.evidence(source) {
        _ if !given.covers(source) => false,
        Evidence::Doubt | Evidence::Unread => {
            spared.insert(source.to_owned());
            false
        }
        Evidence::Gone => true,
        _ if files.is_listed(source) || has_gone(source) => true,
        Evidence::None => {
            excluded.extend(rules.excludes(source.as_ref()).then(|| source.to_owned()));
            false
        }
    })?;
    for source in spared {
        observer.warning(&format_args!("{source} could not be read whole, so none of its documents were dropped; mend it and sync again"));
    }
    if let Some(first) = excluded.first() {
        let others = match excluded.len() {
            1 => String::new(),
            count => format!(" and {} more", count - 1),
        };
        observer.warning(&format_args!("the index still has documents of {first}{others}, which --glob now leaves out; to remove them, delete them or build the index again"));
    }
    Ok(dropped)
}
