//! Which task reads what? Large files are cut at lines, and small ones are grouped.

use std::ops::Range;
use std::path::Path;

use zici_base::{Declaration, Schema};
use zici_corpora::{Columns, Item, Listed, ReadError};

use super::block::MAX_TASKS;
use super::files::uri;
use super::host::Host;
use super::input::{Address, Piece};
use super::map::Task;
use super::notes::Notes;
use super::survey::{Lines, Question, Stretch};
use crate::Job;
use crate::error::{Result, SparkError};
use crate::location::local_uri;

/// Opening a file costs about as much as reading some more, so no task gets more files than this.
const MAX_FILES_IN_A_TASK: usize = 2000;

pub(super) struct Plan {
    pub tasks: Vec<Task>,
    pub bytes: u64,
    /// What the listing left out.
    pub notes: Notes,
}

pub(super) fn make(host: &Host, job: &Job, listing: &[Listed]) -> Result<Plan> {
    let (mut files, mut notes) = (Vec::new(), Notes::new(job.strict));
    for listed in listing {
        match (listed.file(), listed.skip()) {
            (Some((path, bytes)), _) => files.push(Piece {
                name: listed.name().to_owned(),
                source: listed.source().to_owned(),
                address: address(path)?,
                range: 0..bytes,
                first_line: 1,
                format: None,
            }),
            (_, Some(skip)) => _ = notes.take(Item::Skipped(skip))?,
            _ => return Err(SparkError::Pipe(listed.name().to_owned())),
        }
    }
    let bytes: u64 = files.iter().map(Piece::len).sum();
    // Any two neighbouring tasks fill a split, so this leaves numbers for those full of tiny files.
    let split_bytes = job.split_bytes.max(bytes / (MAX_TASKS as u64 / 4) + 1);
    let mut tasks = group(cut_large(host, files, split_bytes)?, split_bytes);
    if tasks.len() > MAX_TASKS {
        let remedy = "there are too many files for one job; join the small ones";
        return Err(SparkError::Failed(remedy.into()));
    }
    if job.read.all_fields && !tasks.is_empty() {
        let fields = find_fields(host, &tasks)?;
        tasks
            .iter_mut()
            .for_each(|task| task.fields.clone_from(&fields));
    }
    Ok(Plan {
        tasks,
        bytes,
        notes,
    })
}

/// The tasks' columns are joined in input order, so each field gets the kind that it would locally.
fn find_fields(host: &Host, tasks: &[Task]) -> Result<Vec<Declaration>> {
    let questions: Vec<_> = (tasks.iter())
        .map(|task| Question::Columns(task.pieces.clone()))
        .collect();
    let (mut columns, mut schema) = (Columns::default(), Schema::default());
    for later in host.stages("survey", &[], &questions)? {
        columns.append(later);
    }
    columns.declare_in(&mut schema).map_err(ReadError::from)?;
    Ok(schema.iter().cloned().map(Declaration::from).collect())
}

fn address(path: &Path) -> Result<Address> {
    match uri(path).map_or_else(|| local_uri(path), |uri| Ok(uri.to_owned())) {
        Err(SparkError::NotUnicode(path)) => Ok(Address::Bytes(path.into())),
        uri => uri.map(Address::Uri),
    }
}

/// Equal ranges, so that no slice is too short to show its encoding. None for a small file.
fn stretches(bytes: u64, split_bytes: u64) -> impl Iterator<Item = Range<u64>> {
    let count = if bytes > split_bytes {
        bytes.div_ceil(split_bytes)
    } else {
        0
    };
    let len = bytes.div_ceil(count.max(1));
    (0..count).map(move |number| number * len..bytes.min((number + 1) * len))
}

fn cut_large(host: &Host, files: Vec<Piece>, split_bytes: u64) -> Result<Vec<Piece>> {
    let tasks: Vec<_> = (files.iter())
        .flat_map(|file| {
            stretches(file.len(), split_bytes).map(|range| Stretch {
                piece: Piece {
                    range,
                    ..file.clone()
                },
                file_bytes: file.len(),
            })
        })
        .map(Question::Lines)
        .collect();
    if tasks.is_empty() {
        return Ok(files);
    }
    let mut found = host
        .stages::<Option<Lines>>("survey", &[], &tasks)?
        .into_iter();
    let pieces = files.into_iter().flat_map(|file| {
        let count = stretches(file.len(), split_bytes).count();
        let surveyed: Vec<_> = found.by_ref().take(count).collect();
        cut(file, &surveyed)
    });
    Ok(pieces.collect())
}

/// Cuts after the last line that ends in each stretch but the final one.
fn cut(mut rest: Piece, surveyed: &[Option<Lines>]) -> Vec<Piece> {
    let mut slices = Vec::new();
    let inner = surveyed.split_last().map_or(&[][..], |(_, inner)| inner);
    for lines in inner.iter().map_while(|lines| *lines) {
        let Some(end) = lines.end else { continue };
        slices.push(Piece {
            range: rest.range.start..end,
            ..rest.clone()
        });
        rest.range.start = end;
        rest.first_line += lines.count;
        rest.format = Some(lines.format);
    }
    slices.push(rest);
    slices
}

fn group(pieces: Vec<Piece>, split_bytes: u64) -> Vec<Task> {
    let (mut tasks, mut bytes) = (Vec::<Task>::new(), 0);
    for piece in pieces {
        bytes += piece.len();
        match tasks.last_mut() {
            Some(task) if bytes <= split_bytes && task.pieces.len() < MAX_FILES_IN_A_TASK => {
                task.pieces.push(piece);
            }
            _ => {
                bytes = piece.len();
                let (number, pieces) = (tasks.len(), vec![piece]);
                tasks.push(Task {
                    number,
                    pieces,
                    fields: Vec::new(),
                });
            }
        }
    }
    tasks
}

#[cfg(test)]
mod tests {
    use super::*;
    use zici_corpora::Format;

    fn file(bytes: u64) -> Piece {
        Piece {
            name: "a".into(),
            source: "/a".into(),
            address: Address::Uri("file:///a".into()),
            range: 0..bytes,
            first_line: 1,
            format: None,
        }
    }

    #[test]
    fn stretches_cover_a_large_file_once() {
        for bytes in 8..200 {
            let covered: Vec<_> = stretches(bytes, 7).flatten().collect();
            assert_eq!(covered, (0..bytes).collect::<Vec<_>>());
        }
        assert_eq!(stretches(7, 7).count(), 0);
    }

    #[test]
    fn a_line_longer_than_a_split_stays_whole() {
        let lines = |count, end| {
            Some(Lines {
                format: Format::Json,
                count,
                end,
            })
        };
        let surveyed = [
            lines(2, Some(8)),
            lines(0, None),
            lines(1, Some(25)),
            lines(3, Some(39)),
        ];
        let slices = cut(file(40), &surveyed).into_iter();
        let slices: Vec<_> = slices
            .map(|slice| (slice.range, slice.first_line))
            .collect();
        assert_eq!(slices, [(0..8, 1), (8..25, 3), (25..40, 4)]);
    }

    #[test]
    fn small_files_share_a_task_and_keep_their_order() {
        let tasks = group([3, 4, 3, 1, 30, 2].map(file).into(), 10);
        let sizes = |task: &Task| task.pieces.iter().map(Piece::len).collect::<Vec<_>>();
        let sizes: Vec<_> = tasks.iter().map(sizes).collect();
        assert_eq!(sizes, [vec![3, 4, 3], vec![1], vec![30], vec![2]]);
    }
}
