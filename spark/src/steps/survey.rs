//! What must be known before the build: where a large file may be cut, since ids and messages hold
//! line numbers, and which columns the records have.

use serde::{Deserialize, Serialize};
use zici_base::Cancel;
use zici_corpora::{Columns, Format, cluster};

use super::host::{Host, to_json};
use super::input::Piece;
use crate::Job;
use crate::error::Result;

#[derive(Serialize, Deserialize)]
pub(super) enum Question {
    /// Answered with its [`Lines`], if it may be cut.
    Lines(Stretch),
    /// Answered with their [`Columns`].
    Columns(Vec<Piece>),
}

/// A range of a file to look at.
#[derive(Serialize, Deserialize)]
pub(super) struct Stretch {
    pub piece: Piece,
    pub file_bytes: u64,
}

/// What a stretch holds, if its file may be cut.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Lines {
    pub format: Format,
    /// How many line feeds there are.
    pub count: u64,
    /// The offset in the file just after the last of them.
    pub end: Option<u64>,
}

pub(super) fn run(host: &Host, job: &Job) -> Result<()> {
    let answer = match host.task()? {
        Question::Lines(stretch) => to_json(&lines(host, job, stretch)?),
        Question::Columns(pieces) => to_json(&columns(host, job, pieces)?),
    };
    host.emit(0, &answer)
}

fn columns(host: &Host, job: &Job, pieces: Vec<Piece>) -> Result<Columns> {
    let mut columns = Columns::default();
    for piece in pieces {
        let (corpus, check) = piece.open(host, &job.read)?;
        corpus.survey(&mut columns, &Cancel::default())?;
        check()?;
    }
    Ok(columns)
}

fn lines(host: &Host, job: &Job, stretch: Stretch) -> Result<Option<Lines>> {
    let Stretch {
        mut piece,
        file_bytes,
    } = stretch;
    // An unreadable file stays whole, so that it is reported once.
    let give_up = |piece: &Piece, error| piece.failure(&error).map_or(Ok(None), Err);
    let head = match piece.read(host, 0..file_bytes.min(cluster::HEAD_BYTES as u64)) {
        Ok(head) => head,
        Err(error) => return give_up(&piece, error),
    };
    let Some(format) = cluster::line_format(&head, &piece.name, &job.read)? else {
        return Ok(None);
    };
    let mut lines = Lines {
        format,
        count: 0,
        end: None,
    };
    while !piece.range.is_empty() {
        let start = piece.range.start;
        let bytes = match piece.pull(host) {
            Ok(bytes) => bytes,
            Err(error) => return give_up(&piece, error),
        };
        lines.count += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        let end = memchr::memrchr(b'\n', &bytes).map(|at| start + at as u64 + 1);
        lines.end = end.or(lines.end);
    }
    Ok(Some(lines))
}
