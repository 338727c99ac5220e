//! Fields: a document's typed values, which searches filter, sort and count by.
//!
//! ```
//! use zici_base::{Document, FieldKind};
//!
//! let mut document = Document::new("a", "固态电池");
//! for (name, kind, text) in [
//!     ("date", FieldKind::Date, "2024年3月5日"),
//!     ("price", FieldKind::Number, "￥１，２９９"),
//! ] {
//!     document.fields.set(name, kind.parse(text)?.unwrap());
//! }
//! assert_eq!(document.fields.get("date").unwrap().to_string(), "2024-03-05");
//! assert_eq!(document.fields.get("price").unwrap().to_string(), "1299");
//! # Ok::<(), zici_base::BadValue>(())
//! ```

mod date;
mod date_text;
mod guess;
mod number;
mod schema;
mod value;

pub use date::{Date, Period};
pub use guess::KindGuess;
pub use schema::{Declaration, Field, FieldError, FieldKind, Schema};
pub use value::{BadValue, Fields, Value};

use std::borrow::Cow;

/// The text with full-width forms as ASCII, and every space as a plain one.
fn narrow(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let narrow = |character: char| match character {
        '！'..='～' => char::from((character as u32 - 0xFEE0) as u8),
        '−' | '–' | '‐' => '-',
        _ if character.is_whitespace() => ' ',
        _ => character,
    };
    text.chars().map(narrow).collect::<String>().into()
}

#[cfg(test)]
mod tests;
