//! What reading left out. Notes cross the shuffle as documents do, so a retry counts none twice.

use serde::{Deserialize, Serialize};
use zici_corpora::{ReadError, Skip};

/// One more than the command line shows, so that it can say that there were more.
const MAX_WARNINGS: usize = 1001;
const EXAMPLES: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    pub skipped: u64,
    pub warnings: Vec<String>,
    /// The first few skips, to explain a run that read nothing.
    examples: Vec<String>,
}

impl Notes {
    pub fn skip(&mut self, skip: &Skip) {
        self.skipped += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push(skip.to_string());
        }
        if skip.is_error() {
            self.warn(format_args!("skipped {skip}"));
        }
    }

    pub fn warn(&mut self, warning: impl std::fmt::Display) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning.to_string());
        }
    }

    pub fn append(&mut self, later: Self) {
        self.skipped += later.skipped;
        self.warnings.extend(later.warnings);
        self.warnings.truncate(MAX_WARNINGS);
        self.examples.extend(later.examples);
        self.examples.truncate(EXAMPLES);
    }

    pub fn nothing_read(mut self) -> ReadError {
        if let more @ 1.. = self.skipped - self.examples.len() as u64 {
            self.examples.push(format!("and {more} more"));
        }
        ReadError::NothingRead(match self.skipped {
            0 => "no files or records were found".to_owned(),
            count => format!("{count} skipped\n  {}", self.examples.join("\n  ")),
        })
    }
}
