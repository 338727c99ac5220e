//! Where another program's bytes come in, and where a panic must stop.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// `bytes` as text with the same offsets: each byte that is not UTF-8 becomes one control character.
///
/// ```
/// assert_eq!(zici_plugins::text_of(b"a\xE4\xB8b"), "a\x1A\x1Ab");
/// ```
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '\x1A'));
    }
    text.into()
}

/// Does `work`, and makes an error of a panic, which would otherwise abort the host.
///
/// ```
/// let outcome: Result<(), String> = zici_plugins::guarded(|| panic!("no token {}", 7));
/// assert_eq!(outcome.unwrap_err(), "a bug in zici: no token 7");
/// ```
pub fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    // Analyzers are immutable, so a panic leaves nothing half changed.
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied());
        Err(format!("a bug in zici: {}", message.unwrap_or("a panic")))
    })
}
