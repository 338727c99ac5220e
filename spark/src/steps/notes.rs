//! What reading left out. Notes cross the shuffle as documents do, so a retry counts none twice.

use serde::{Deserialize, Serialize};
use zici_corpora::{Document, Item, Sorted, Triage};
use zici_pipeline::{IngestError, Outcomes};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    pub triage: Triage,
    pub outcomes: Outcomes,
}

impl Notes {
    pub fn new(strict: bool) -> Self {
        Self {
            triage: Triage::new(strict),
            outcomes: Outcomes::default(),
        }
    }

    /// Gives back a document, and notes anything else.
    pub fn take<'a>(&mut self, item: Item<'a>) -> Result<Option<Document<'a>>, IngestError> {
        match self.triage.sort(item)? {
            Sorted::Document(document) => return Ok(Some(document)),
            Sorted::Skipped(skip) => self.outcomes.note_skip(&skip),
            Sorted::Noted => {}
        }
        Ok(None)
    }

    pub fn append(&mut self, later: Self) {
        self.triage.append(later.triage);
        self.outcomes.append(later.outcomes);
    }
}
