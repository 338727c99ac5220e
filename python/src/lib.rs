//! `zici._native`: the bridge from the `zici` Python package to the Rust libraries.
//!
//! The package in `python/zici` is the public face; it checks arguments and documents them. Here
//! byte offsets become offsets in characters, errors become exceptions, and long work leaves the
//! interpreter's thread so that Ctrl+C is heard. `zici/_native.pyi` gives the types.

#![cfg(feature = "extension")]
#![forbid(unsafe_code)]

mod analyzer;
mod error;
mod eval;
mod extract;
mod index;
mod jieba;
mod records;
mod source;
mod statistics;
mod text;
mod threads;
mod words;
mod write;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        analyzer::{Analyzer, lcut, lcut_batch},
        error::Error,
        eval::{compare, eval_retrieval, eval_segmentation, pool, tune},
        extract::{Reader, extract_html},
        index::Index,
        jieba::{Jieba, read_list, text_rank},
        records::RecordReader,
        source::Source,
        statistics::{Corpus, statistic, statistic_options},
        write::{Target, add, analyzer_of, configure, delete, merge},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("DEFAULT_ANALYZERS", zici_eval::DEFAULT_ANALYZERS)?;
        module.add("MAX_DROP", zici_eval::Baseline::MAX_DROP)?;
        module.add("SAMPLE_BYTES", zici_eval::Sample::DEFAULT_BYTES)
    }
}
