//! The three callbacks of an FTS5 tokenizer.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::Arc;

use zici_analyzers::Analyzer;
use zici_plugins::{guarded, text_of};

use crate::api::{self, Database, Fts5, Routines, TokenCallback};
use crate::expression::Clause;
use crate::layout::{self, Placed};

/// The first SQLite that can keep a function out of a database's own views and triggers.
const OLDEST: c_int = 3_031_000;
/// Before this, `highlight()` and `snippet()` repeat the text when two marks overlap.
const MARKS_MAY_OVERLAP: c_int = 3_045_000;

struct Table {
    analyzer: Arc<dyn Analyzer>,
    routines: &'static Routines,
}

/// Returns whether FTS5 is there and took the tokenizer.
///
/// # Safety
///
/// `database` is an open connection of the library that `routines` belong to.
pub unsafe fn register(routines: &'static Routines, database: *mut Database) -> bool {
    if (routines.libversion_number)() < OLDEST {
        return false;
    }
    let (mut statement, mut fts5) = (null_mut(), null_mut::<Fts5>());
    // SAFETY: FTS5's documented way to its API. `fts5` outlives the statement that writes to it.
    unsafe {
        let sql = c"SELECT fts5(?1)".as_ptr();
        if (routines.prepare_v2)(database, sql, -1, &mut statement, null_mut()) == api::OK {
            (routines.bind_pointer)(
                statement,
                1,
                (&raw mut fts5).cast(),
                c"fts5_api_ptr".as_ptr(),
                None,
            );
            (routines.step)(statement);
            (routines.finalize)(statement);
        }
    }
    let methods = api::Tokenizer {
        create,
        delete,
        tokenize,
    };
    if fts5.is_null() {
        return false;
    }
    let name = c"zici".as_ptr();
    // SAFETY: `fts5` lives as long as the connection, and copies the name and the methods.
    let status = unsafe { ((*fts5).create_tokenizer)(fts5, name, routines, &methods, None) };
    status == api::OK
}

unsafe extern "C" fn create(
    routines: &'static Routines,
    arguments: *const *const c_char,
    count: c_int,
    out: *mut *mut c_void,
) -> c_int {
    // SAFETY: FTS5 passes `count` strings that last for the call.
    let arguments: Vec<_> = unsafe {
        let strings = api::slice(arguments, count).iter();
        strings
            .map(|&string| CStr::from_ptr(string).to_string_lossy())
            .collect()
    };
    let arguments: Vec<&str> = arguments.iter().map(|argument| &**argument).collect();
    match guarded(|| zici_plugins::load(&arguments).map_err(|error| error.to_string())) {
        Ok(analyzer) => {
            // SAFETY: FTS5 passes a place for the pointer, and hands it back to `delete` once.
            unsafe { *out = Box::into_raw(Box::new(Table { analyzer, routines })).cast() };
            api::OK
        }
        Err(message) => fail(routines, &message),
    }
}

unsafe extern "C" fn delete(table: *mut c_void) {
    // SAFETY: it came from `create`, and is not used again.
    drop(unsafe { Box::from_raw(table.cast::<Table>()) });
}

unsafe extern "C" fn tokenize(
    table: *mut c_void,
    context: *mut c_void,
    flags: c_int,
    text: *const u8,
    len: c_int,
    callback: TokenCallback,
) -> c_int {
    // SAFETY: the table came from `create`.
    let Table { analyzer, routines } = unsafe { &*table.cast::<Table>() };
    // SAFETY: the text lasts for the call.
    let bytes = unsafe { api::slice(text, len) };
    let must_clip =
        flags & api::TOKENIZE_AUX != 0 && (routines.libversion_number)() < MARKS_MAY_OVERLAP;
    let (mut status, mut marked_to) = (api::OK, 0);
    let mut emit = |Placed {
                        term,
                        mut span,
                        is_colocated,
                    }: Placed<'_>| {
        if must_clip && !is_colocated {
            span = span.start.max(marked_to)..span.end.max(marked_to);
            marked_to = span.end;
        }
        if status == api::OK {
            let flags = if is_colocated {
                api::TOKEN_COLOCATED
            } else {
                0
            };
            let len = c_int::try_from(term.len()).unwrap_or(c_int::MAX);
            // SAFETY: FTS5's own callback and context. It copies the term, and offsets are within `len`.
            status = unsafe {
                callback(
                    context,
                    flags,
                    term.as_ptr(),
                    len,
                    span.start as c_int,
                    span.end as c_int,
                )
            };
        }
    };
    let outcome = guarded(|| {
        let text = text_of(bytes);
        if flags & api::TOKENIZE_QUERY == 0 {
            layout::document(&**analyzer, &text, &mut emit);
        } else if let Some(clause) = Clause::parse(&text) {
            layout::clause(&**analyzer, clause, &mut emit);
        } else if flags & api::TOKENIZE_PREFIX != 0 {
            layout::prefix(&**analyzer, &text, &mut emit);
        } else {
            layout::phrase(&**analyzer, &text, &mut emit);
        }
        Ok(())
    });
    outcome.map_or_else(|message| fail(routines, &message), |()| status)
}

/// A tokenizer has no way to give FTS5 a message, so the reason goes to SQLite's error log.
fn fail(routines: &Routines, message: &str) -> c_int {
    let message = CString::new(message).unwrap_or_default();
    // SAFETY: the format takes one string.
    unsafe { (routines.log)(api::ERROR, c"zici: %s".as_ptr(), message.as_ptr()) };
    api::ERROR
}
