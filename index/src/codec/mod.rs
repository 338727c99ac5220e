//! Integers to bytes and back. Fixed-width integers are little-endian; varints are LEB128.

mod input;
pub(crate) mod lanes;
mod output;
pub(crate) mod packing;
pub(crate) mod ranked_bits;
pub(crate) mod short_text;
pub(crate) mod windows;

pub(crate) use input::{Input, prefetch, u32_at, u64_at};
pub(crate) use output::Output;
