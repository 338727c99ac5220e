//! What every part of zici shares: the [`Document`] and its [`Fields`], the one way to [`Cancel`]
//! work, and files that are written whole, are temporary or are kept private.

#![forbid(unsafe_code)]

mod cancel;
mod csv_file;
mod document;
mod field;
pub mod privacy;
mod temporary;
mod whole_file;

pub use cancel::{Cancel, Cancelled};
pub use csv_file::{Cell, CsvRow, CsvWriter, csv_rows, unguarded};
pub use document::{Document, IdKind, Record};
pub use field::{
    BadValue, Date, Declaration, Field, FieldError, FieldKind, Fields, KindGuess, Period, Schema,
    Value,
};
pub use temporary::{
    TemporaryDir, before_first_temporary_file, remove_temporary_files_and, temporary_dir,
};
pub use whole_file::write_whole;
