//! Reads files, records and web pages, in any Chinese encoding, as [`Document`]s.
//!
//! A [`Corpus`] does the sequential part of the work, reading and decompressing, and yields
//! [`Batch`]es of about a megabyte. Decoding and parsing wait for [`Batch::read`], which any
//! thread may call. Bad input never ends the run: it arrives as [`Item::Skipped`].
//!
//! ```
//! use zici_corpora::{Corpus, Item, ReadOptions};
//!
//! let folder = tempfile::tempdir()?;
//! // 中文检索 in GBK, as Notepad saves it on a Chinese Windows.
//! std::fs::write(folder.path().join("a.txt"), b"\xD6\xD0\xCE\xC4\xBC\xEC\xCB\xF7")?;
//!
//! let mut found = Vec::new();
//! for batch in Corpus::open(&[folder.path().into()], &ReadOptions::default())? {
//!     batch.read(&mut |item| {
//!         if let Item::Document(document) = item {
//!             found.push(document.into_owned());
//!         }
//!     });
//! }
//! assert_eq!((&*found[0].text, found[0].encoding), ("中文检索", "GBK"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod batch;
mod buffer;
#[doc(hidden)]
pub mod cluster;
mod columns;
mod content_coding;
mod corpus;
mod error;
mod extracted;
mod file_system;
mod formats;
mod html;
mod item;
mod keeping;
mod options;
mod readings;
mod report;
mod rules;
mod source;
mod stream;
mod text_file;
mod triage;
mod walk;

use zici_decode as decode;

pub use batch::Batch;
pub use columns::Columns;
pub use content_coding::{Decompressed, decompress};
pub use corpus::Corpus;
pub use error::ReadError;
pub use extracted::write_extracted;
pub use file_system::{Child, FileKind, FileSystem, LocalDisk};
pub use formats::{HeldRecords, RecordReader};
pub use html::{HtmlMode, Link, Page, PageError, parse_page};
pub use item::Item;
pub use keeping::keep_fields;
pub use options::{Duplicates, Format, ReadOptions};
pub use readings::{Reading, Readings};
pub use report::{Evidence, Skip, Warning};
pub use rules::Rules;
pub use source::{path_of, source_of};
pub use text_file::read_text;
pub use triage::{Sorted, Triage};
pub use walk::{Listed, list};
pub use zici_base::Document;
pub use zici_decode::{Decoded, decode};

/// The largest document, record or page that is read: 256 MiB, after decompression.
pub const MAX_DOCUMENT_BYTES: usize = zici_decode::MAX_TEXT_BYTES;

/// How many nodes the tree of a page or of Markdown may have. Each takes some 150 bytes while it is
/// read, so a text that is denser in markup than this is read in a simpler way.
fn max_nodes(text: &str) -> usize {
    250_000 + text.len() / 8
}

/// The longest id that a record may have.
const MAX_ID_BYTES: usize = 64 << 10;

/// A directory that holds a file of this name is an index, and is never read as input.
pub const INDEX_MARKER: &str = "zici.index";
