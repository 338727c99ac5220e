//! An SQLite extension: the FTS5 tokenizer `zici`, and functions that make queries for it.
//!
//! ```sql
//! CREATE VIRTUAL TABLE notes USING fts5(body, tokenize = 'zici');
//! SELECT * FROM notes WHERE notes MATCH zici_query('图书馆几点开门') ORDER BY rank;
//! ```
//!
//! `layout` and `expression` decide what FTS5 is told; the other modules only talk to SQLite.

mod api;
mod expression;
mod functions;
mod layout;
mod tokenizer;

use std::ffi::{c_char, c_int};

use api::{Database, Routines};

/// The entry point that SQLite looks for first, whatever the file is called.
///
/// # Safety
///
/// Only SQLite may call it, as it loads an extension.
#[unsafe(no_mangle)]
unsafe extern "C" fn sqlite3_extension_init(
    database: *mut Database,
    error: *mut *mut c_char,
    routines: &'static Routines,
) -> c_int {
    // SAFETY: the connection is open, and `routines` are those of the library that opened it.
    if unsafe { functions::register(routines, database) && tokenizer::register(routines, database) }
    {
        // Threads keep scratch space whose destructors are in this library.
        return api::OK_LOAD_PERMANENTLY;
    }
    let message = c"zici needs SQLite 3.31 or later, built with FTS5, and serves one copy of SQLite in a process";
    // SAFETY: the message has no `%`, and SQLite frees what is put in `error`.
    unsafe { *error = (routines.mprintf)(message.as_ptr()) };
    api::ERROR
}
