//! A sharded inverted index for Chinese text, with ranked and exact search.
//!
//! ```
//! use zici_index::{Document, Index, IndexWriter, Mode, SearchOptions, WriteOptions};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let dir = tempfile::tempdir()?;
//! let hybrid = zici_analyzers::analyzer("hybrid")?;
//! let mut writer = IndexWriter::create(&dir, hybrid, &WriteOptions::default())?;
//! writer.add(&Document::new("a", "他到了北京，京城正下雪。"))?;
//! writer.add(&Document::new("b", "老北京城有九座門。").title("城門"))?;
//! writer.commit()?;
//!
//! let index = Index::open(&dir)?;
//! let mut options = SearchOptions::default();
//! assert_eq!(index.search("北京的城门", &options)?.hits[0].id, "b");
//!
//! options.mode = Mode::Exact;
//! let hits = index.search("北京城", &options)?.hits;
//! assert_eq!(hits.len(), 1);
//! assert_eq!(hits[0].details.as_ref().unwrap().matches, [(3, 12)]);
//! # Ok(())
//! # }
//! ```
//!
//! An [`IndexWriter`] makes all its changes in one commit, which survives a crash; an [`Index`]
//! is a snapshot of one commit. Damaged files give errors, and [`check`] names them.

mod bitset;
mod build;
mod check;
mod codec;
mod columns;
mod directory;
mod error;
mod index;
mod mask;
#[doc(hidden)]
pub mod parts;
mod postings;
mod provenance;
mod qualified;
mod search;
mod segment;
mod stats;
mod term;
mod write;

pub use check::{CheckReport, DamagedFile, check};
pub use columns::{Comparison, FieldFilter};
pub use directory::Privacy;
pub use error::IndexError;
pub use index::{Index, StoredBatch};
pub use provenance::{Move, Provenance};
pub use qualified::QualifiedId;
pub use search::{
    Details, DocumentExplanation, FacetCount, Facets, Hit, Hits, Match, Mode, Parameter,
    QueryExplanation, QueryOutline, QueryTerm, Rescorer, Results, Scoring, SearchDefaults,
    SearchOptions, SearchRequest, Sort, Takes, TermScore, Weights,
};
#[doc(hidden)]
pub use search::{Grouping, OccurrenceFinder, Scan, Scanned, Selection};
pub use stats::{Overview, Stats};
pub use write::{Holder, IndexWriter, InputPlace, Intake, Register, Summary, WriteOptions};
pub use zici_base::{Declaration, Document, Field, FieldError, FieldKind, Fields, Schema, Value};
