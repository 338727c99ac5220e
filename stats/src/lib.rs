//! Corpus statistics over an index's stored text: a concordance, frequencies, collocates, keywords
//! and new words.
//!
//! ```
//! use zici_index::{Document, IndexWriter, WriteOptions};
//! use zici_stats::{Options, Statistic, Study, TemporaryIndex};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let index = TemporaryIndex::build(&WriteOptions::default(), |mut writer: IndexWriter| {
//!     writer.add(&Document::new("a", "他的頭髮白了，她的頭髮還黑。"))?;
//!     writer.add(&Document::new("b", "头发长了。"))?;
//!     writer.commit().map(drop).map_err(zici_stats::StatsError::from)
//! })?;
//! let mut options = Options::default();
//! options.min_length = Some(2);
//! let mut table = Study::new(&index)?.run(Statistic::Frequencies, &options)?;
//! let first = table.next().unwrap()?;
//! assert_eq!((first.text("term"), first.number("count")), ("頭髮", 3.0));
//! # Ok(())
//! # }
//! ```
//!
//! Counts are exact, and no result depends on threads, shards or memory. What does not fit in
//! [`Study::memory`] goes to a temporary file.

#![forbid(unsafe_code)]

mod collocates;
mod concordance;
mod counting;
mod error;
mod frequencies;
mod keywords;
mod measures;
mod new_words;
mod options;
mod phrase;
mod ranking;
mod sorter;
mod spill;
mod study;
mod table;
mod temporary;
mod words;

pub use error::StatsError;
pub use options::{Options, Statistic};
pub use study::{Observer, Study};
pub use table::{Datum, Row, Summary, Table};
pub use temporary::TemporaryIndex;
