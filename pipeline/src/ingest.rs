//! Paths to one commit: files are read, and indexes re-analysed, on the writer's threads.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::time::Instant;

use zici_corpora::{
    Document, Duplicates, Item, LocalDisk, ReadError, ReadOptions, Reading, Rules, Skip, Triage,
};
use zici_index::{Index, IndexError, IndexWriter, Privacy, Summary};

use crate::admission::Admission;
use crate::files::Files;
use crate::history::{History, InputRecord, KnownFile};
use crate::parts::{Part, declare_fields, files_of, open_parts};
use crate::{Change, Hazard, Outcomes, Report, sync};

/// What to put in an index.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Input {
    /// Files, directories, `-` for standard input, or indexes, whose stored text is read.
    pub paths: Vec<PathBuf>,
    /// How to read the files. What is left at its default is as when the paths were last read.
    pub read: ReadOptions,
    /// The fields of `read`, by name, that count even at their defaults.
    pub explicit: Vec<String>,
    /// Whether a bad record or unreadable file is an error rather than skipped.
    pub strict: bool,
    /// Whether to drop documents that came from these paths and are no longer there.
    pub sync: bool,
    /// Whether to go on in spite of a [`Hazard`], and to read a given path that was excluded.
    pub force: bool,
    /// Whether to write nothing, and only report what would change.
    pub dry_run: bool,
}

impl Input {
    /// These paths, with every option at its default.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

/// Watches [`ingest`], from any of its threads. `()` watches nothing.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// Reading begins; the size is unknown for a pipe or an index.
    fn start(&self, total_bytes: Option<u64>) {}
    /// This much more has been read.
    fn advance(&self, bytes: u64) {}
    /// Something that the user should know, such as a record that was left out.
    fn warning(&self, message: &dyn Display) {}
}

impl Observer for () {}

/// Why [`ingest`] committed nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IngestError {
    /// The input could not be opened, or held no document.
    #[error(transparent)]
    Read(ReadError),
    /// A bad record or unreadable file, under [`Input::strict`].
    #[error("{0}; nothing was committed")]
    Strict(Skip),
    /// The index could not be written.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// Two ids clashed, under [`Duplicates::Error`].
    #[error("{0}; nothing was committed")]
    Clash(String),
    /// The command would lose documents, or read what was left out.
    #[error("nothing was committed, because {0}")]
    NeedsForce(Hazard),
    /// Two indexes that are to be joined differ, and no analyzer was chosen.
    #[error("{} and {} have different analyzers; choose one with -a", .0.display(), .1.display())]
    SeveralAnalyzers(PathBuf, PathBuf),
    /// The index's record of its input is not one that this version wrote.
    #[error(
        "the index records its input in a way that this zici cannot read; upgrade zici, or build the index again"
    )]
    UnknownRecord,
}

impl From<ReadError> for IngestError {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Strict(skip) => Self::Strict(skip),
            other => Self::Read(other),
        }
    }
}

/// Adds the input's documents, in order, and commits.
pub fn ingest(
    mut writer: IndexWriter,
    input: &Input,
    observer: &dyn Observer,
) -> Result<Report, IngestError> {
    let (started, dir) = (Instant::now(), writer.dir().to_owned());
    let file_paths: Vec<_> = input
        .paths
        .iter()
        .filter(|path| !Index::exists(path))
        .cloned()
        .collect();
    let mut given = Reading::new(&file_paths, &input.read, &input.explicit, &LocalDisk);
    let (mut record, mut known, mut committed_at) = (InputRecord::default(), BTreeMap::new(), None);
    if !writer.is_building() {
        let history = History::load(&dir, &given)?;
        writer.relocate(&history.moves);
        known = history.files(&given)?;
        committed_at = Some(history.provenance.committed_at()?);
        record = history.record;
    }
    let mut rules = Rules::new(&record.readings, &given)?;
    rules.overrides_exclusions = input.force;
    let mut parts = open_parts(input, &rules, &known)?;
    declare_fields(&mut parts, &mut writer)?;
    observer.start(parts.iter().map(Part::total_bytes).sum());

    let files = files_of(&parts, &known, input, &writer);
    let duplicates = input.read.duplicates.unwrap_or_default();
    let mut admission = Admission::new(files, duplicates, Triage::new(input.strict), observer);
    match input.dry_run {
        true => writer.rehearse(),
        false => admission.privacy = Some(Privacy::of(&dir)?),
    }
    for part in parts {
        part.admit(&mut admission, &mut writer, &mut record, observer)?;
    }
    let Admission {
        mut triage,
        outcomes,
        namer,
        ..
    } = admission;
    if !input.sync || triage.has_errors() {
        triage.require_documents()?;
    }
    triage.conclude(&input.read);

    let is_recorded = |source: &str| record.readings.covers(source);
    let unrecorded = known.iter().filter(|(source, _)| !is_recorded(source));
    let unrecorded: BTreeMap<_, _> = unrecorded.map(|(source, file)| (&**source, file)).collect();
    let mut dropped = BTreeMap::new();
    let hazard = match committed_at {
        None => Hazard::of_rebuild(&dir, &given, &outcomes),
        Some(time) if input.sync => {
            dropped = sync::drop_missing(
                &mut writer,
                (&given, &rules),
                (&namer.files, &outcomes),
                observer,
            )?;
            Hazard::of_vanished_paths(&given, &outcomes, dropped.keys()).or_else(|| {
                Hazard::of_unrecorded_flags(
                    &unrecorded,
                    (&given, &is_recorded),
                    (&outcomes, &dropped),
                    time,
                )
            })
        }
        Some(_) => None,
    };
    match hazard.filter(|_| !input.force) {
        Some(hazard) if input.dry_run => {
            observer.warning(&format_args!("this would be refused, because {hazard}"))
        }
        Some(hazard) => return Err(IngestError::NeedsForce(hazard)),
        None => {}
    }

    if !input.sync && !given.has_flags() && !given.chooses_files() {
        // This says nothing of how those paths were read, so their first sync must still ask.
        let paths: Vec<_> = unrecorded
            .keys()
            .filter_map(|source| given.path_above(source))
            .collect();
        let paths: std::collections::HashSet<String> =
            paths.into_iter().map(str::to_owned).collect();
        given.retain(|path| !paths.contains(path));
    }
    record.readings.record(given);
    writer.set_inputs(record.encode(Some(&dir)));
    let mut report = Report::new(writer.commit()?, &mut triage, &outcomes);
    (triage.take_warnings().iter()).for_each(|warning| observer.warning(warning));
    let name_of = |source| {
        known
            .get(source)
            .and_then(|file: &KnownFile| file.name.as_deref())
            .unwrap_or(source)
    };
    report.changes = (input.dry_run).then(|| Change::list(&outcomes, &dropped, name_of));
    report.seconds = started.elapsed().as_secs_f64();
    Ok(report)
}

/// Adds documents that have been read already, by the same rules for ids, and commits. `parse`
/// runs on the writer's threads.
pub fn ingest_documents<B, E: From<IngestError> + From<IndexError> + Send>(
    mut writer: IndexWriter,
    batches: impl Iterator<Item = B> + Send,
    parse: impl Fn(B) -> Result<Vec<Document<'static>>, E> + Sync,
    duplicates: Duplicates,
) -> Result<(Summary, Outcomes), E> {
    let mut admission = Admission::new(Files::default(), duplicates, Triage::new(true), &());
    admission.admit(&mut writer, batches, |batch| {
        Ok::<_, E>(parse(batch)?.into_iter().map(Item::Document).collect())
    })?;
    Ok((writer.commit()?, admission.outcomes))
}
