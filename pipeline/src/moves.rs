//! Has a folder that an index was built from moved? Its documents then stay its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use zici_corpora::{Corpus, Item, LocalDisk, Reading, Readings, Rules, list, path_of};
use zici_index::{Move, Provenance};

use crate::IngestError;
use crate::history::InputRecord;
use crate::sync::is_missing;

/// How many files are read to tell a folder that has moved from another of its name.
const SAMPLED_FILES: usize = 16;

/// The place that lies to `new_index` as `source` lay to `old_index`.
fn counterpart(source: &str, old_index: &str, new_index: &str) -> Option<String> {
    let mut both = Path::new(old_index)
        .ancestors()
        .zip(Path::new(new_index).ancestors());
    let (new, below) =
        both.find_map(|(old, new)| Some((new, Path::new(source).strip_prefix(old).ok()?)))?;
    let place: PathBuf = new.components().chain(below.components()).collect();
    Some(place.to_str()?.to_owned()).filter(|place| place != source)
}

/// The recorded paths that were moved or copied together with the index, which is now `here`.
pub(crate) fn with_the_index(record: &InputRecord, here: &str, given: &Reading) -> Vec<Move> {
    let overlaps = |place: &str| {
        given.covers(place)
            || given
                .sources()
                .any(|path| Path::new(path).starts_with(place))
    };
    let mut moves: Vec<Move> = Vec::new();
    let old_places = record.locations.iter().filter(|place| *place != here);
    for old_index in old_places {
        for source in record.readings.sources().collect::<BTreeSet<_>>() {
            // Files of a folder that has gone went together, also those deleted since.
            let parent = Path::new(source).parent().and_then(Path::to_str);
            let has_moved = |from: &str| {
                let to = counterpart(from, old_index, here)?;
                let is_left = is_missing(from) || overlaps(&to) && !overlaps(from);
                let from = from.to_owned();
                (is_left && !is_missing(&to)).then_some(Move { from, to })
            };
            if Move::apply(&moves, source) == source {
                let parent = parent.filter(|parent| is_missing(parent));
                moves.extend(parent.and_then(has_moved).or_else(|| has_moved(source)));
            }
        }
    }
    moves
}

/// Given directories that are new to the index, but have the name of one that has vanished, and
/// much the same documents. `known` moves are applied first.
pub(crate) fn alone(
    provenance: &Provenance,
    readings: &Readings,
    known: &[Move],
    given: &Reading,
) -> Result<Vec<Move>, IngestError> {
    let is_new = |source: &&str| !readings.covers(source) && path_of(source).is_dir();
    let mut folders: Vec<&str> = given.sources().filter(is_new).collect();
    if folders.is_empty() {
        return Ok(Vec::new());
    }
    // For each move that may have happened: how many files were compared, and how many agreed.
    let mut votes: BTreeMap<(String, &str), Option<(usize, usize)>> = BTreeMap::new();
    let mut inhabited = BTreeSet::new();
    provenance.for_each_source(|document| {
        let source = Move::apply(known, &document.source);
        inhabited.extend(given.path_above(&source));
        for from in Path::new(&*source).ancestors().skip(1) {
            let is_namesake = |to: &&&str| Path::new(to).file_name() == from.file_name();
            for (&to, from) in folders
                .iter()
                .filter(is_namesake)
                .zip(std::iter::repeat(from.to_string_lossy()))
            {
                let tally = votes.entry((from.to_string(), to));
                let tally = tally.or_insert_with(|| is_missing(&from).then_some((0, 0)));
                let Some((compared @ ..SAMPLED_FILES, agreed)) = tally else {
                    continue;
                };
                let (from, to) = (from.into_owned(), to.to_owned());
                if let Some(hashes) = hashes_after(&[Move { from, to }], &source, readings, given) {
                    *compared += 1;
                    *agreed +=
                        usize::from(hashes.into_iter().any(|hash| document.has_content(hash)));
                }
            }
        }
    })?;
    folders.retain(|folder| !inhabited.contains(folder));
    let mut moves = Vec::new();
    for ((from, to), tally) in votes {
        let is_alike = tally.is_some_and(|(compared, agreed)| agreed > 0 && 2 * agreed >= compared);
        if is_alike && let Some(at) = folders.iter().position(|folder| *folder == to) {
            let to = folders.swap_remove(at).to_owned();
            moves.push(Move { from, to });
        }
    }
    Ok(moves)
}

/// The content hashes of the first documents that a source would give after a move.
fn hashes_after(
    moved: &[Move],
    source: &str,
    readings: &Readings,
    given: &Reading,
) -> Option<Vec<u64>> {
    let path = path_of(&Move::apply(moved, source));
    let mut readings = readings.clone();
    readings.relocate(|source| Move::apply(moved, source).into_owned());
    let rules = Rules::new(&readings, given).ok()?;
    let listed = list(
        &[Some(path).filter(|path| path.is_file())?],
        &rules,
        &LocalDisk,
    )
    .ok()?;
    let mut hashes = Vec::new();
    Corpus::of(listed).next()?.read(&mut |item| {
        if let Item::Document(document) = item {
            hashes.push(document.content_hash());
        }
    });
    Some(hashes)
}
