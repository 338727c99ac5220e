//! Builds one shard on the executor's own disk, and copies it to the output.
//!
//! The builder gives each file a random name, so every attempt writes to places of its own, and
//! only the manifest says which attempt counted.

use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use zici_index::{IndexWriter, Summary, parts};
use zici_pipeline::{Outcomes, ingest_documents};

use super::block;
use super::host::{Host, from_json, to_json};
use super::notes::Notes;
use crate::Job;
use crate::error::{At, Result, SparkError};
use crate::location::{child, unicode};

#[derive(Serialize, Deserialize)]
pub(super) enum Reduced {
    Shard {
        manifest: String,
        summary: Summary,
        outcomes: Outcomes,
    },
    Notes(Notes),
}

/// Emits nothing for a shard without documents.
pub(super) fn run(host: &Host, job: &Job, scratch: &Path) -> Result<()> {
    let Some(first) = host.next_block()? else {
        return Ok(());
    };
    let is_notes = first.starts_with(&[block::NOTES]);
    let later = std::iter::from_fn(|| host.next_block().transpose());
    let blocks = std::iter::once(Ok(first)).chain(later);
    let reduced = if is_notes {
        let mut notes = Notes::default();
        for block in blocks {
            notes.append(from_json(body(&block?))?);
        }
        Reduced::Notes(notes)
    } else {
        build(host, job, &scratch.join("shard"), blocks)?
    };
    host.emit(0, &to_json(&reduced))
}

fn body(block: &[u8]) -> &[u8] {
    block.get(1..).unwrap_or_default()
}

fn build(
    host: &Host,
    job: &Job,
    directory: &Path,
    blocks: impl Iterator<Item = Result<Vec<u8>>> + Send,
) -> Result<Reduced> {
    let output = &job.output;
    check_output(host, output)?;
    let writer = IndexWriter::create(directory, job.analyzer.build()?, &job.write_options())?;
    let parse = |block: Result<Vec<u8>>| {
        let (block, mut documents) = (block?, Vec::new());
        let mut rest = body(&block);
        while !rest.is_empty() {
            documents.push(block::pop(&mut rest)?.into_owned());
        }
        Ok::<_, SparkError>(documents)
    };
    // Records that claim one id meet here in input order, and their twins belong here too.
    let duplicates = job.read.duplicates.unwrap_or_default();
    let (summary, outcomes) = ingest_documents(writer, blocks, parse, duplicates)?;

    let path = directory.join(parts::MANIFEST);
    let manifest = std::fs::read_to_string(&path).at(&path)?;
    for name in parts::file_names(manifest.as_bytes())? {
        // An upload would bring back a directory that a failed job has just removed.
        check_output(host, output)?;
        host.upload(unicode(&directory.join(&name))?, &child(output, &name))?;
    }
    Ok(Reduced::Shard {
        manifest,
        summary,
        outcomes,
    })
}

/// The driver wrote the marker, so an executor that finds none has another disk at that path.
fn check_output(host: &Host, output: &str) -> Result<()> {
    match host.size(&child(output, parts::MARKER)) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(SparkError::NotShared(output.to_owned()))
        }
        found => found.map(drop).at(output),
    }
}
