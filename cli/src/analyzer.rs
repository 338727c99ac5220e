//! The flags of every command that analyses text with one analyzer.

use std::path::PathBuf;
use std::sync::Arc;

use zici_analyzers::{Analyzer, LoadError, load_analyzer};

#[derive(clap::Args)]
pub struct AnalyzerArgs {
    /// hybrid, cjk, jieba, jieba-search, whitespace, unigram, maxmatch, or a TOML file [default: hybrid]
    #[arg(short, long, value_name = "ANALYZER", help_heading = "Analyzer")]
    pub analyzer: Option<String>,
    /// Words to keep whole, one on each line, in jieba's or IK's form. May be repeated
    #[arg(long, value_name = "FILE", help_heading = "Analyzer")]
    pub user_dict: Vec<PathBuf>,
    /// Words to leave out: a file, or zh or en for a built-in list. May be repeated
    #[arg(long, value_name = "FILE", help_heading = "Analyzer")]
    pub stop_words: Vec<PathBuf>,
}

impl AnalyzerArgs {
    pub fn is_given(&self) -> bool {
        self.analyzer.is_some() || !self.user_dict.is_empty() || !self.stop_words.is_empty()
    }

    pub fn load(&self) -> Result<Arc<dyn Analyzer>, LoadError> {
        load_analyzer(
            self.analyzer.as_deref().unwrap_or("hybrid"),
            &self.user_dict,
            &self.stop_words,
        )
    }
}
