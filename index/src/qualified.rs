//! The id of a document whose own was taken: `CLAIMED@PLACE:LINE`, such as `1@b.csv:2`.
//!
//! Such a *twin* lives in the shard of the id that it claimed, and sorts just after it. So one
//! look-up finds a whole family, and a cluster's task sees all the records that clash.

use std::fmt;

/// The parts of a qualified id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct QualifiedId<'a> {
    /// The id that another document had.
    pub claimed: &'a str,
    /// What tells its file from the other's.
    pub place: &'a str,
    /// Its line in that file.
    pub line: u64,
}

impl<'a> QualifiedId<'a> {
    /// `None` unless the id has the form.
    pub fn parse(id: &'a str) -> Option<Self> {
        let (rest, line) = id.rsplit_once(':')?;
        let line = line.parse().ok()?;
        let (claimed, place) = rest.rsplit_once('@')?;
        Some(Self {
            claimed,
            place,
            line,
        })
    }

    /// What the ids of the twins from this place start with.
    pub(crate) fn prefix(claimed: &str, place: &str) -> String {
        format!("{claimed}@{}", place.replace('@', "%40"))
    }
}

impl fmt::Display for QualifiedId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}",
            Self::prefix(self.claimed, self.place),
            self.line
        )
    }
}

/// The id with every qualification taken off.
pub(crate) fn unqualified(mut id: &str) -> &str {
    while let Some(qualified) = QualifiedId::parse(id) {
        id = qualified.claimed;
    }
    id
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twin_leads_back_to_its_claim_whatever_either_holds() {
        for claimed in ["1", "", "li@example.com", "a.txt:3", "1@a.csv:2"] {
            for place in ["b.csv", "-", "图@2x:3.csv"] {
                let line = 7;
                let id = QualifiedId {
                    claimed,
                    place,
                    line,
                }
                .to_string();
                assert_eq!(QualifiedId::parse(&id).unwrap().claimed, claimed);
                assert_eq!(unqualified(&id), unqualified(claimed));
            }
        }
    }
}
