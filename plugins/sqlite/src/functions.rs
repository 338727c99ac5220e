//! The SQL functions: `zici_query`, `zici_phrase` and `zici_tokenizer`.

use std::ffi::c_int;
use std::sync::OnceLock;

use zici_plugins::{guarded, text_of};

use crate::api::{self, Context, Database, Function, Routines, Value};
use crate::expression;

/// A function needs these to reach any data of its own. So one process can use one SQLite only.
static ROUTINES: OnceLock<&'static Routines> = OnceLock::new();

/// Returns whether SQLite took them all.
///
/// # Safety
///
/// `database` is an open connection of the library that `routines` belong to.
pub unsafe fn register(routines: &'static Routines, database: *mut Database) -> bool {
    if !std::ptr::eq(*ROUTINES.get_or_init(|| routines), routines) {
        return false;
    }
    let pure = api::DETERMINISTIC | api::INNOCUOUS;
    let functions: [(_, _, _, Function); 3] = [
        (c"zici_query", 1, pure, query),
        (c"zici_phrase", 1, pure, phrase),
        // It returns the contents of files, so a database's own views and triggers may not call it.
        (c"zici_tokenizer", -1, api::DIRECT_ONLY, tokenizer),
    ];
    functions.into_iter().all(|(name, count, flags, function)| {
        let (create, name) = (routines.create_function_v2, name.as_ptr());
        let (flags, data) = (flags | api::UTF8, std::ptr::null());
        // SAFETY: the caller's promise; SQLite copies the name.
        let status = unsafe {
            create(
                database, name, count, flags, data, function, None, None, None,
            )
        };
        status == api::OK
    })
}

unsafe extern "C" fn query(context: *mut Context, count: c_int, values: *const *mut Value) {
    // SAFETY: these are SQLite's arguments.
    unsafe { answer(context, count, values, |texts| expression::ranked(texts[0])) }
}

unsafe extern "C" fn phrase(context: *mut Context, count: c_int, values: *const *mut Value) {
    // SAFETY: these are SQLite's arguments.
    unsafe { answer(context, count, values, |texts| expression::phrase(texts[0])) }
}

unsafe extern "C" fn tokenizer(context: *mut Context, count: c_int, values: *const *mut Value) {
    // SAFETY: these are SQLite's arguments.
    unsafe { answer(context, count, values, whole_definition) }
}

/// An SQL literal for `tokenize =` that holds the analyzer's whole record, and so needs no file.
fn whole_definition(arguments: &[&str]) -> Result<String, String> {
    let analyzer = zici_plugins::load(arguments).map_err(|error| error.to_string())?;
    let record = serde_json::to_string(&analyzer.config()).map_err(|error| error.to_string())?;
    let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
    Ok(quoted(&format!("zici {}", quoted(&record))))
}

/// Makes the result of `work` that of an SQL function. NULL is read as empty text.
///
/// # Safety
///
/// The first three are the arguments that SQLite gave the running function.
unsafe fn answer(
    context: *mut Context,
    count: c_int,
    values: *const *mut Value,
    work: fn(&[&str]) -> Result<String, String>,
) {
    let Some(routines) = ROUTINES.get() else {
        return;
    };
    let bytes = |&value| {
        // SAFETY: a value's text lasts for the call. Its length must be asked for after it.
        unsafe { api::slice((routines.value_text)(value), (routines.value_bytes)(value)) }
    };
    // SAFETY: the caller's promise.
    let values = unsafe { api::slice(values, count) };
    let texts: Vec<_> = values.iter().map(bytes).map(text_of).collect();
    let outcome = guarded(|| work(&texts.iter().map(|text| &**text).collect::<Vec<_>>()));
    // SQLite refuses a length near the largest, as too big.
    let len = |text: &str| c_int::try_from(text.len()).unwrap_or(c_int::MAX);
    match outcome {
        // SAFETY: SQLite copies the text.
        Ok(text) => unsafe {
            (routines.result_text)(context, text.as_ptr(), len(&text), api::TRANSIENT)
        },
        // SAFETY: SQLite copies the message.
        Err(message) => unsafe {
            (routines.result_error)(context, message.as_ptr(), len(&message))
        },
    }
}
