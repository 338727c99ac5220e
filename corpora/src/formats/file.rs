//! One file as a series of parts, whether it is text, an office file or an archive of others.

use std::sync::Arc;

use zici_office::Opened;

use super::office::{self, Members, Sheets, Unparsed};
use super::{Settings, Splitter};
use crate::batch::Part;
use crate::report::{Cause, Origin};
use crate::stream::Stream;

pub(crate) enum FileParts {
    Text(Splitter),
    Document(Option<Unparsed>),
    Workbook(Sheets),
    Archive(Box<Members>),
}

impl FileParts {
    /// `first_line` is above 1 for a slice of a file's lines.
    pub fn open(
        stream: Stream,
        origin: &Arc<Origin>,
        first_line: u64,
        settings: &Arc<Settings>,
    ) -> Result<Self, Cause> {
        let signature = office::signature(&origin.name, stream.pending());
        let Some(signature) = signature.filter(|_| first_line == 1) else {
            return Splitter::new(stream, origin, first_line, settings).map(Self::Text);
        };
        let (origin, pool) = (Arc::clone(origin), stream.pool());
        let reader = stream
            .into_reader()
            .map_err(|error| Cause::unreadable(&error))?;
        Ok(match zici_office::open(signature, reader)? {
            Opened::Document(file) => Self::Document(Some(Unparsed { origin, file })),
            Opened::Workbook(workbook) => Self::Workbook(Sheets::new(workbook, origin, settings)),
            Opened::Archive(archive) => {
                Self::Archive(Members::new(archive, origin, settings, pool)?.into())
            }
        })
    }

    /// Whether its documents may have named values.
    pub fn has_columns(&self) -> bool {
        match self {
            Self::Text(splitter) => splitter.has_columns(),
            Self::Document(_) => false,
            Self::Workbook(_) | Self::Archive(_) => true,
        }
    }

    pub fn next_part(&mut self) -> Option<Part> {
        match self {
            Self::Text(splitter) => splitter.next_part(),
            Self::Document(document) => document.take().map(Part::Document),
            Self::Workbook(sheets) => sheets.next_part(),
            Self::Archive(members) => members.next_part(),
        }
    }
}
