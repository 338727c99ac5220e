//! Does a document have `java` itself, or only as a part of `JavaScript`? For an index with no
//! stored text. A part shares the position of its word, which has more letters beside it.

use super::positions::positions;
use super::recheck::Fields;
use crate::error::Decoded;
use crate::segment::{IndexSegment, Part};

/// Keeps those of `docs`, which rise, that have the word other than inside a longer one.
pub(super) fn keep_whole(
    segment: &IndexSegment,
    word: &str,
    fields: Fields,
    docs: &mut Vec<u32>,
) -> Decoded<()> {
    let word = word.as_bytes();
    let is_itself = |run: &[u8]| matches!(run.strip_prefix(word), Some(b"" | b"s" | b"es"));
    let (mut own, mut hosts) = (None, Vec::new());
    for (other, list) in segment.dictionary(Part::Main).words_containing(word)? {
        if other == word {
            own = Some(list);
        } else if !other
            .split(|byte| !byte.is_ascii_alphabetic())
            .any(is_itself)
        {
            let holders = list.documents()?.into_iter();
            hosts.extend(
                holders
                    .filter(|doc| docs.binary_search(doc).is_ok())
                    .map(|doc| (doc, list)),
            );
        }
    }
    let Some(own) = own else {
        return Ok(());
    };
    hosts.sort_unstable_by_key(|host| host.0);
    let mut only_parts = Vec::new();
    for same_doc in hosts.chunk_by(|a, b| a.0 == b.0) {
        let (doc, mut taken) = (same_doc[0].0, foldhash::HashSet::default());
        for (_, host) in same_doc {
            taken.extend(positions(host, doc, fields)?);
        }
        if positions(&own, doc, fields)?.all(|position| taken.contains(&position)) {
            only_parts.push(doc);
        }
    }
    docs.retain(|doc| only_parts.binary_search(doc).is_err());
    Ok(())
}
