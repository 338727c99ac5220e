//! What became of each file in one command.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use zici_base::IdKind;
use zici_corpora::{Document, Evidence, Skip};

use crate::ids::Naming;

/// By source. A cluster's tasks each fill one, and the driver joins them.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outcomes(BTreeMap<String, Outcome>);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub name: String,
    pub documents: u64,
    pub added: u64,
    pub replaced: u64,
    pub repeated: u64,
    /// Whether the file as a whole was one document.
    pub is_one_document: bool,
    /// The worst of its skips.
    pub evidence: Evidence,
    clash: Option<Clash>,
}

/// The first record of a file that was kept under a qualified id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clash {
    /// Its file.
    pub file: String,
    /// Its line, unless it is the whole file.
    pub line: Option<u64>,
    /// The id that it claimed.
    pub id: String,
    /// The id that it has.
    pub kept_as: String,
    /// The file of the document that has `id`, if an earlier command added that.
    pub holder: Option<String>,
    /// How many records of the file were kept so.
    pub records: u64,
}

impl Clash {
    /// `b.csv:2: a document of a.csv has the id "1"`
    pub(crate) fn cause(&self) -> String {
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        let holder = (self.holder.as_ref()).map_or("another document".into(), |file| {
            format!("a document of {file}")
        });
        format!("{}{line}: {holder} has the id {:?}", self.file, self.id)
    }
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, so this one is kept as {:?}",
            self.cause(),
            self.kept_as
        )?;
        match self.records {
            ..2 => Ok(()),
            records => write!(f, ", and {} more likewise", records - 1),
        }
    }
}

impl Outcome {
    pub fn note_document(&mut self, document: &Document<'_>) {
        self.documents += 1;
        self.is_one_document = document.id_kind == IdKind::Place && document.line.is_none();
    }

    /// Returns whether the document goes to the writer.
    pub fn note_naming(&mut self, naming: Naming) -> bool {
        let is_repeated = matches!(naming, Naming::Repeated);
        match naming {
            Naming::Repeated => self.repeated += 1,
            Naming::Unchanged => {}
            Naming::Replaces => self.replaced += 1,
            Naming::New => self.added += 1,
            Naming::Qualified(clash) => {
                self.added += 1;
                self.note_clash(*clash);
            }
        }
        !is_repeated
    }

    fn note_clash(&mut self, clash: Clash) {
        let records = clash.records + self.clash.as_ref().map_or(0, |known| known.records);
        let both = self.clash.take().into_iter().chain([clash]);
        self.clash = (both.min_by_key(|clash| clash.line)).map(|first| Clash { records, ..first });
    }
}

impl Outcomes {
    pub(crate) fn of(&mut self, source: &str, name: &str) -> &mut Outcome {
        if !self.0.contains_key(source) {
            let name = name.to_owned();
            self.0.insert(
                source.to_owned(),
                Outcome {
                    name,
                    ..Outcome::default()
                },
            );
        }
        self.0.get_mut(source).expect("it has just been inserted")
    }

    pub(crate) fn get(&self, source: &str) -> Option<&Outcome> {
        self.0.get(source)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Outcome)> {
        (self.0.iter()).map(|(source, outcome)| (source.as_str(), outcome))
    }

    /// Whether documents that the source had before may be missing only because reading it failed.
    pub(crate) fn is_unread(&self, source: &str) -> bool {
        match self.evidence(source) {
            Evidence::Doubt => !self.has_documents_within(source),
            evidence => evidence == Evidence::Unread,
        }
    }

    /// Notes that a file or one of its records was left out.
    pub fn note_skip(&mut self, skip: &Skip) {
        let outcome = self.of(skip.source(), skip.name());
        outcome.evidence = outcome.evidence.max(skip.evidence());
    }

    /// The worst that is known of a source, or of a directory above it.
    pub(crate) fn evidence(&self, source: &str) -> Evidence {
        let places = Path::new(source).ancestors().filter_map(Path::to_str);
        let outcomes = places.filter_map(|place| self.get(place));
        (outcomes.map(|outcome| outcome.evidence).max()).unwrap_or_default()
    }

    /// Whether any document came from this source or from below it.
    pub(crate) fn has_documents_within(&self, place: &str) -> bool {
        let from_place = self
            .0
            .range::<str, _>((std::ops::Bound::Included(place), std::ops::Bound::Unbounded));
        from_place
            .take_while(|(source, _)| source.starts_with(place))
            .any(|(source, outcome)| outcome.documents > 0 && Path::new(source).starts_with(place))
    }

    /// Adds what another task found.
    pub fn append(&mut self, other: Self) {
        for (source, more) in other.0 {
            let outcome = self.of(&source, &more.name);
            outcome.documents += more.documents;
            outcome.repeated += more.repeated;
            outcome.evidence = outcome.evidence.max(more.evidence);
            more.clash
                .into_iter()
                .for_each(|clash| outcome.note_clash(clash));
        }
    }

    pub(crate) fn clashes(&self) -> impl Iterator<Item = &Clash> {
        self.0.values().filter_map(|outcome| outcome.clash.as_ref())
    }
}
