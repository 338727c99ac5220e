//! Python's strings, which count characters, and Rust's, which count bytes.

use std::fmt::Display;

use pyo3::exceptions::{PyTypeError, PyUnicodeEncodeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyString};
// Linked for its entry point: `zici.sqlite` has SQLite load this library as an extension.
use zici_sqlite as _;

/// How much text a call handles between looks at Ctrl+C.
pub const CHUNK_BYTES: usize = 1 << 20;
/// What a text counts for beyond its length, so that a chunk of empty ones ends too.
pub const BYTES_PER_TEXT: usize = 64;

/// Borrows a `str` as UTF-8. `what` names it in the exception if it is anything else.
pub fn utf8(value: &Bound<'_, PyAny>, what: impl Display) -> PyResult<PyBackedStr> {
    let py = value.py();
    let Ok(text) = value.cast::<PyString>() else {
        let kind = value.get_type().name()?;
        let advice = match kind.to_str()? {
            "float" | "NoneType" | "NAType" => "; if it is a missing value, use fillna(\"\")",
            "bytes" | "bytearray" => "; decode it first",
            _ => "",
        };
        return Err(PyTypeError::new_err(format!(
            "{what} must be a str, not {kind}{advice}"
        )));
    };
    PyBackedStr::try_from(text.clone()).or_else(|error| {
        if !error.is_instance_of::<PyUnicodeEncodeError>(py) {
            return Err(error);
        }
        Err(PyValueError::new_err(format!(
            "{what} has a lone surrogate at index {}, which is not a character; decode the text \
             with its right encoding, or drop surrogates with .encode(errors=\"ignore\").decode()",
            error.value(py).getattr("start")?
        )))
    })
}

/// A list of `items`, which may be so many that Ctrl+C must be heard meanwhile.
pub fn list<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl IntoIterator<Item = T>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for (count, item) in (1_usize..).zip(items) {
        list.append(item)?;
        if count % (1 << 16) == 0 {
            py.check_signals()?;
        }
    }
    Ok(list)
}

/// Turns byte ranges of one text into ranges of characters, walking on from the last one asked for.
pub struct CharOffsets<'a> {
    text: &'a str,
    bytes: usize,
    chars: usize,
}

impl<'a> CharOffsets<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            bytes: 0,
            chars: 0,
        }
    }

    pub fn range(&mut self, (start, end): (usize, usize)) -> (usize, usize) {
        if start < self.bytes {
            self.chars -= self.text[start..self.bytes].chars().count();
        } else {
            self.chars += self.text[self.bytes..start].chars().count();
        }
        self.bytes = start;
        let length = self.text[start..end].chars().count();
        (self.chars, self.chars + length)
    }
}
