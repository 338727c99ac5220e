//! Documents to segments, by two counting sorts and no comparison of strings.
//!
//! Each thread tokenizes into a [`ChunkBuilder`] that fits the processor's cache, and seals it by
//! sorting the tokens on their first character. When the memory budget is used up, all threads
//! [`invert`] all chunks together: each takes a range of first characters and sorts their tokens
//! on the second. So a shard gains one segment, with one dictionary, however many threads work.

mod buffer;
mod chunk;
mod invert;
mod sink;
mod slab;
mod sorted;
mod token;
mod tokens;
mod vocabulary;

pub(crate) use buffer::ShardBuffer;
pub(crate) use chunk::{Chunk, ChunkBuilder, Workspace};
