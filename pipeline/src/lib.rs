//! Connects files on disk to zici's analyzers and index.

mod analyzer;
mod token_count;

pub use analyzer::{LoadError, load_analyzer};
pub use token_count::{TokenCount, TokenCounter};
