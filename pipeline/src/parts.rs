//! The input as stretches of files and of other indexes: opening them, and reading each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use zici_base::{IdKind, Schema};
use zici_corpora::{
    Corpus, Evidence, Item, Listed, LocalDisk, Reading, Rules, keep_fields, list, source_of,
};
use zici_index::{Index, IndexError, IndexWriter, Move};

use crate::admission::Admission;
use crate::files::Files;
use crate::history::{History, InputRecord, KnownFile};
use crate::ids::place_in;
use crate::{IngestError, Input, Observer, Outcomes, sync};

/// A stretch of the input.
pub(crate) enum Part {
    Files(Vec<Listed>),
    Index(Box<(Index, History)>),
}

pub(crate) fn open_parts(
    input: &Input,
    rules: &Rules,
    known: &BTreeMap<String, KnownFile>,
) -> Result<Vec<Part>, IngestError> {
    // A sync can drop the documents of a path that has gone. Any other missing path is a mistake.
    let has_gone = |path: &&PathBuf| {
        let is_below = |place: String| {
            known
                .keys()
                .any(|source| Path::new(source).starts_with(&place))
        };
        input.sync && !path.exists() && is_below(source_of(path))
    };
    let paths: Vec<_> = input
        .paths
        .iter()
        .filter(|path| !has_gone(path))
        .cloned()
        .collect();
    let open = |paths: &[PathBuf]| match paths {
        [dir] if Index::exists(dir) => {
            let history = History::load(dir, &Reading::default())?;
            Ok(Part::Index(Box::new((Index::open(dir)?, history))))
        }
        _ => {
            let mut listing = list(paths, rules, &LocalDisk)?;
            for listed in &mut listing {
                if let Some(name) = known
                    .get(listed.source())
                    .and_then(|file| file.name.as_ref())
                {
                    listed.rename(name);
                }
            }
            Ok(Part::Files(listing))
        }
    };
    (paths.chunk_by(|a, b| !Index::exists(a) && !Index::exists(b)))
        .map(open)
        .collect()
}

/// The index keeps its fields, and gains those of other indexes and those that the options ask for.
pub(crate) fn declare_fields(
    parts: &mut [Part],
    writer: &mut IndexWriter,
) -> Result<(), IngestError> {
    let mut listing = Vec::new();
    for part in parts {
        match part {
            Part::Files(files) => listing.extend(files),
            Part::Index(opened) => declare_all(opened.0.schema(), writer)?,
        }
    }
    let mut schema = writer.schema().clone();
    keep_fields(listing, &mut schema, writer.cancel())?;
    Ok(declare_all(&schema, writer)?)
}

fn declare_all(schema: &Schema, writer: &mut IndexWriter) -> Result<(), IndexError> {
    (schema.iter()).try_for_each(|field| writer.declare(&field.clone().into()))
}

pub(crate) fn files_of(
    parts: &[Part],
    known: &BTreeMap<String, KnownFile>,
    input: &Input,
    writer: &IndexWriter,
) -> Files {
    let (mut files, mut passed) = (Files::default(), Outcomes::default());
    files.is_sync = input.sync;
    files.cancel = writer.cancel().clone();
    for listed in parts.iter().flat_map(Part::listing) {
        files.add(listed);
        listed.skip().inspect(|skip| passed.note_skip(skip));
    }
    for (source, file) in known {
        let is_leaving = || passed.evidence(source) == Evidence::Gone || sync::has_gone(source);
        if input.sync && !files.is_listed(source) && is_leaving() {
            files.leaving.insert(source.clone());
        }
        if file.has_numbered_twins {
            files.numbering.insert(source.clone(), true);
        }
    }
    files
}

impl Part {
    fn listing(&self) -> &[Listed] {
        match self {
            Self::Files(listing) => listing,
            Self::Index(_) => &[],
        }
    }

    pub fn total_bytes(&self) -> Option<u64> {
        match self {
            Self::Files(listing) => listing.iter().map(Listed::bytes).sum(),
            Self::Index(_) => None,
        }
    }

    pub fn admit(
        self,
        admission: &mut Admission<'_>,
        writer: &mut IndexWriter,
        record: &mut InputRecord,
        observer: &dyn Observer,
    ) -> Result<(), IngestError> {
        let (index, history) = match self {
            Self::Index(opened) => *opened,
            Self::Files(listing) => {
                if let Some(privacy) = &mut admission.privacy
                    && listing.iter().any(|listed| listed.name() == "-")
                {
                    privacy.cover(Path::new("-"))?;
                }
                return admission.admit(writer, Corpus::of(listing), |batch| {
                    observer.advance(batch.input_bytes());
                    let mut items = Vec::new();
                    batch.read(&mut |item| items.push(item.into_owned()));
                    Ok(items)
                });
            }
        };
        if let Some(privacy) = &mut admission.privacy {
            privacy.cover(&history.provenance.manifest_path())?;
        }
        record.readings.extend(history.record.readings);
        if writer.is_building() && writer.configure().is_empty() {
            *writer.configure() = index.search_defaults().clone();
        }
        admission.admit(writer, index.stored_batches()?, |batch| {
            observer.advance(batch.text_bytes());
            let mut items = Vec::new();
            batch.read(|stored| {
                let mut document = stored.clone().into_owned();
                document.source = Move::apply(&history.moves, &stored.source)
                    .into_owned()
                    .into();
                if let Some((_, line)) = place_in(&stored.id, &stored.source) {
                    (document.id_kind, document.line) = (IdKind::Place, line);
                }
                items.push(Item::Document(document));
                Ok::<(), IngestError>(())
            })?;
            Ok(items)
        })
    }
}
