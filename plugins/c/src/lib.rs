//! The functions of `zici.h`, which states their contracts. Each is unsafe in the same way: its
//! pointers must be null or what the header says.

mod tokens;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::Arc;

use zici_analyzers::Analyzer;
use zici_plugins::guarded;

use tokens::{Mode, Tokens};

/// Offsets are 32 bits wide, and terms can be several times as long as their text.
const MAX_UNITS: usize = 1 << 27;

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

type Handle = Arc<dyn Analyzer>;

#[unsafe(no_mangle)]
unsafe extern "C" fn zici_analyzer_new(
    arguments: *const *const c_char,
    count: usize,
) -> Option<Box<Handle>> {
    boxed(|| {
        let text = |&argument: &*const c_char| match argument.is_null() {
            true => Err("an argument is NULL"),
            // SAFETY: the caller passes strings that end in NUL.
            false => unsafe { CStr::from_ptr(argument) }
                .to_str()
                .or(Err("an argument is not UTF-8")),
        };
        // SAFETY: the caller passes `count` of them.
        let arguments = unsafe { slice(arguments, count) }?;
        let arguments = arguments.iter().map(text).collect::<Result<Vec<_>, _>>()?;
        zici_plugins::load(&arguments).map_err(|error| error.to_string())
    })
}

#[unsafe(no_mangle)]
extern "C" fn zici_analyzer_free(_analyzer: Option<Box<Handle>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn zici_analyze(
    analyzer: Option<&Handle>,
    mode: c_int,
    text: *const u8,
    length: usize,
) -> Option<Box<Tokens>> {
    boxed(|| {
        // SAFETY: the caller passes `length` bytes.
        let text = unsafe { slice(text, length) }?;
        Tokens::of_utf8(given(analyzer)?, Mode::try_from(mode)?, text)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn zici_analyze_utf16(
    analyzer: Option<&Handle>,
    mode: c_int,
    text: *const u16,
    length: usize,
) -> Option<Box<Tokens>> {
    boxed(|| {
        // SAFETY: the caller passes `length` code units.
        let text = unsafe { slice(text, length) }?;
        Tokens::of_utf16(given(analyzer)?, Mode::try_from(mode)?, text)
    })
}

#[unsafe(no_mangle)]
extern "C" fn zici_tokens_free(_tokens: Option<Box<Tokens>>) {}

#[unsafe(no_mangle)]
extern "C" fn zici_last_error() -> *const c_char {
    // A thread that is ending has no slot left.
    let message = LAST_ERROR.try_with(|message| message.borrow().as_ptr());
    message.unwrap_or(c"".as_ptr())
}

/// What `work` makes, for C to own; or else null, with the reason kept.
fn boxed<T>(work: impl FnOnce() -> Result<T, String>) -> Option<Box<T>> {
    let keep = |message: String| {
        let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
        LAST_ERROR.try_with(|last| last.replace(message))
    };
    guarded(work).map(Box::new).map_err(keep).ok()
}

fn given(analyzer: Option<&Handle>) -> Result<&dyn Analyzer, &'static str> {
    analyzer.map(Arc::as_ref).ok_or("the analyzer is NULL")
}

/// # Safety
///
/// Unless it is null, `start` points at `len` items that outlive `'a`.
unsafe fn slice<'a, T>(start: *const T, len: usize) -> Result<&'a [T], String> {
    match len {
        0 => Ok(&[]),
        _ if start.is_null() => Err(format!("a pointer to {len} items is NULL")),
        _ if len > MAX_UNITS => Err(format!(
            "the text is longer than {MAX_UNITS} units; split it"
        )),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, len) }),
    }
}
