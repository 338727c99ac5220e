//! Connects files on disk to zici's analyzers and index.
//!
//! ```
//! use zici_index::{Index, IndexWriter, SearchOptions, WriteOptions};
//! use zici_pipeline::{Input, ingest};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("a.txt"), "加强知识产权保护")?;
//!
//! let dir = folder.path().join("index");
//! let writer = IndexWriter::create(&dir, zici_analyzers::analyzer("hybrid")?, &WriteOptions::default())?;
//! let report = ingest(writer, &Input::new([folder.path()]), &())?;
//! assert_eq!(report.summary.documents, 1);
//! assert_eq!(Index::open(&dir)?.search("產權", &SearchOptions::default())?.hits.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod admission;
mod delete;
mod files;
mod hazards;
mod history;
mod ids;
mod ingest;
mod inherit;
mod moves;
mod outcomes;
mod parts;
mod queries;
mod report;
mod sync;
mod token_count;
mod turns;

pub use delete::{Deletion, delete};
pub use hazards::Hazard;
pub use history::InputRecord;
pub use ingest::{IngestError, Input, Observer, ingest, ingest_documents};
pub use inherit::inherited_analyzer;
pub use outcomes::{Clash, Outcomes};
pub use queries::{NamedQuery, QueryFile, QueryFileError};
pub use report::{Change, Report};
pub use token_count::{TokenCount, TokenCounter};
