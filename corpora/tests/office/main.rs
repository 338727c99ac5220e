//! Office files, PDFs, books and archives. `../fixtures/make.py` wrote those that real programs did.

mod archives;
#[path = "../common/mod.rs"]
mod common;
mod documents;
mod limits;
mod pdf;
mod sheets;
mod support;
