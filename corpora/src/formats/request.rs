//! What is wanted from a portion's records.

use super::Settings;
use super::record::Names;
use crate::ReadOptions;

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub settings: &'a Settings,
    /// Outside a survey, only the opening of each file is sampled, to suggest fields.
    pub is_opening: bool,
}

impl<'a> Request<'a> {
    pub fn options(self) -> &'a ReadOptions {
        &self.settings.options
    }

    pub fn names(self) -> Names<'a> {
        Names(self.options())
    }

    pub fn samples_any(self) -> bool {
        self.is_opening || self.settings.settled.is_some()
    }

    /// Whether the column's values are looked at for their kind.
    pub fn samples(self, name: &str) -> bool {
        let settled = self.settings.settled.as_ref();
        settled.map_or(self.is_opening, |settled| !settled.contains(name))
    }
}
