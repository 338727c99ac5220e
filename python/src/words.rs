//! Words as Python's strings. Making one takes longer than cutting it out, and most words of a text
//! have come before, so short ones are kept and shared.

use std::sync::{Mutex, MutexGuard};

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::text::list;

/// About 3 MB with their strings.
const SLOT_BITS: u32 = 15;

/// A word's bytes and length, and its string. A word displaces the one in its slot.
type Slots = Vec<(u64, Py<PyString>)>;

pub struct Words<'py> {
    py: Python<'py>,
    /// None while a call that a signal handler interrupted has them.
    slots: Option<MutexGuard<'static, Slots>>,
}

impl<'py> Words<'py> {
    pub fn new(py: Python<'py>) -> Self {
        static SLOTS: Mutex<Slots> = Mutex::new(Vec::new());
        let mut slots = SLOTS.try_lock().ok();
        if let Some(slots) = &mut slots {
            slots.resize_with(1 << SLOT_BITS, || (0, PyString::new(py, "").unbind()));
        }
        Self { py, slots }
    }

    pub fn get(&mut self, word: &str) -> Bound<'py, PyString> {
        let (Some(slots), len @ ..8) = (&mut self.slots, word.len()) else {
            return PyString::new(self.py, word);
        };
        let key = (word.bytes()).fold(len as u64, |key, byte| key << 8 | u64::from(byte));
        let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOT_BITS);
        let slot = &mut slots[hash as usize];
        if slot.0 != key {
            *slot = (key, PyString::new(self.py, word).unbind());
        }
        slot.1.bind(self.py).clone()
    }

    pub fn list<'a>(
        mut self,
        words: impl IntoIterator<Item = &'a str>,
    ) -> PyResult<Bound<'py, PyList>> {
        list(self.py, words.into_iter().map(|word| self.get(word)))
    }
}
