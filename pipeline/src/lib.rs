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

mod analyzer;
mod ingest;
mod queries;
mod sync;
mod token_count;

pub use analyzer::{LoadError, load_analyzer, load_analyzer_with};
pub use ingest::{IngestError, Input, Observer, Report, ingest};
pub use queries::{NamedQuery, QueryFile, QueryFileError};
pub use token_count::{TokenCount, TokenCounter};
