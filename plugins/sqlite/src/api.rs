//! The part of `sqlite3ext.h` and `fts5.h` that the extension uses.
//!
//! `libsqlite3-sys` cannot serve: its bindings for extensions are a feature that, once on in a
//! workspace, breaks every crate there that links SQLite itself.

use std::ffi::{c_char, c_int, c_void};

pub const OK: c_int = 0;
pub const ERROR: c_int = 1;
pub const OK_LOAD_PERMANENTLY: c_int = 256;

pub const UTF8: c_int = 1;
pub const DETERMINISTIC: c_int = 0x800;
pub const DIRECT_ONLY: c_int = 0x8_0000;
pub const INNOCUOUS: c_int = 0x20_0000;
/// In place of a destructor: SQLite copies the value.
pub const TRANSIENT: isize = -1;

pub const TOKENIZE_QUERY: c_int = 1;
pub const TOKENIZE_PREFIX: c_int = 2;
pub const TOKENIZE_AUX: c_int = 8;
pub const TOKEN_COLOCATED: c_int = 1;

pub type Database = c_void;
pub type Statement = c_void;
pub type Context = c_void;
pub type Value = c_void;

pub type Function = unsafe extern "C" fn(*mut Context, c_int, *const *mut Value);
type Unused = Option<unsafe extern "C" fn()>;

/// `sqlite3_api_routines`, which only ever grows at its end. Each gap is named for its first slot.
#[repr(C)]
pub struct Routines {
    _0: [Unused; 57],
    pub finalize: unsafe extern "C" fn(*mut Statement) -> c_int,
    _58: [Unused; 9],
    pub libversion_number: extern "C" fn() -> c_int,
    _68: Unused,
    pub mprintf: unsafe extern "C" fn(*const c_char, ...) -> *mut c_char,
    _70: [Unused; 10],
    pub result_error: unsafe extern "C" fn(*mut Context, *const u8, c_int),
    _81: [Unused; 4],
    pub result_text: unsafe extern "C" fn(*mut Context, *const u8, c_int, isize),
    _86: [Unused; 8],
    pub step: unsafe extern "C" fn(*mut Statement) -> c_int,
    _95: [Unused; 8],
    pub value_bytes: unsafe extern "C" fn(*mut Value) -> c_int,
    _104: [Unused; 5],
    pub value_text: unsafe extern "C" fn(*mut Value) -> *const u8,
    _110: [Unused; 6],
    pub prepare_v2: unsafe extern "C" fn(
        *mut Database,
        *const c_char,
        c_int,
        *mut *mut Statement,
        *mut *const c_char,
    ) -> c_int,
    _117: [Unused; 45],
    pub create_function_v2: unsafe extern "C" fn(
        *mut Database,
        *const c_char,
        c_int,
        c_int,
        *const Routines,
        Function,
        Unused,
        Unused,
        Unused,
    ) -> c_int,
    _163: [Unused; 4],
    pub log: unsafe extern "C" fn(c_int, *const c_char, ...),
    _168: [Unused; 51],
    pub bind_pointer:
        unsafe extern "C" fn(*mut Statement, c_int, *mut c_void, *const c_char, Unused) -> c_int,
}

/// `fts5_api`, up to its first method.
#[repr(C)]
pub struct Fts5 {
    _version: c_int,
    pub create_tokenizer: unsafe extern "C" fn(
        *mut Fts5,
        *const c_char,
        *const Routines,
        *const Tokenizer,
        Unused,
    ) -> c_int,
}

/// Takes a context, flags, a term and its length, and the term's start and end in the text.
pub type TokenCallback =
    unsafe extern "C" fn(*mut c_void, c_int, *const u8, c_int, c_int, c_int) -> c_int;

/// `fts5_tokenizer`.
#[repr(C)]
pub struct Tokenizer {
    pub create: unsafe extern "C" fn(
        &'static Routines,
        *const *const c_char,
        c_int,
        *mut *mut c_void,
    ) -> c_int,
    pub delete: unsafe extern "C" fn(*mut c_void),
    pub tokenize: unsafe extern "C" fn(
        *mut c_void,
        *mut c_void,
        c_int,
        *const u8,
        c_int,
        TokenCallback,
    ) -> c_int,
}

/// An array from SQLite, which passes null for an empty one.
///
/// # Safety
///
/// Unless it is null, `start` points at `len` items that outlive `'a`.
pub unsafe fn slice<'a, T>(start: *const T, len: c_int) -> &'a [T] {
    match usize::try_from(len) {
        // SAFETY: the caller's promise.
        Ok(len) if !start.is_null() => unsafe { std::slice::from_raw_parts(start, len) },
        _ => &[],
    }
}
