//! The flags of every command that analyses text with one analyzer.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use zici_analyzers::{Analyzer, AnalyzerConfig, LoadError, load_analyzer, load_other_lists};
use zici_index::Index;

use crate::output;

#[derive(clap::Args)]
pub struct AnalyzerArgs {
    /// hybrid, cjk, words, jieba, jieba-search, whitespace, unigram, maxmatch, a model, a TOML file, or an index to take it from [default: hybrid]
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

    pub fn load(&self) -> anyhow::Result<Arc<dyn Analyzer>> {
        self.load_or("hybrid")
    }

    /// For an index that is built from `paths`. Without `-a`, an index among them passes its own on.
    pub fn load_or_inherit(&self, paths: &[PathBuf]) -> anyhow::Result<Arc<dyn Analyzer>> {
        let inherited = zici_pipeline::inherited_analyzer(paths);
        if self.analyzer.is_some() {
            let chosen = self.load()?;
            let has_words = |analyzer: &Arc<dyn Analyzer>| {
                analyzer
                    .config()
                    .is_some_and(AnalyzerConfig::has_dictionary)
            };
            if inherited.is_ok_and(|old| old.as_ref().is_some_and(has_words)) && !has_words(&chosen)
            {
                output::warn(
                    "-a leaves out the old index's dictionary; give it again with --user-dict",
                );
            }
            return Ok(chosen);
        }
        let Some(inherited) = inherited? else {
            return self.load();
        };
        Ok(match inherited.config().filter(|_| self.is_given()) {
            Some(config) => warned(load_other_lists(
                config.clone(),
                &self.user_dict,
                &self.stop_words,
            )?),
            None => inherited,
        })
    }

    pub fn load_or(&self, default: &str) -> anyhow::Result<Arc<dyn Analyzer>> {
        let name = self.analyzer.as_deref().unwrap_or(default);
        match load(name, &self.user_dict, &self.stop_words) {
            // Only now, so that a folder called `jieba` never hides the analyzer.
            Err(_) if Index::exists(name) => {
                ensure!(
                    self.user_dict.is_empty() && self.stop_words.is_empty(),
                    "{name} is an index, whose analyzer has its own lists; leave out --user-dict and --stop-words"
                );
                Ok(Arc::clone(Index::open(name)?.analyzer()))
            }
            loaded => Ok(loaded?),
        }
    }
}

/// Loads an analyzer, and passes on what its dictionaries' authors should be told.
pub fn load(
    spec: &str,
    user_dicts: &[PathBuf],
    stop_words: &[PathBuf],
) -> Result<Arc<dyn Analyzer>, LoadError> {
    load_analyzer(spec, user_dicts, stop_words).map(warned)
}

fn warned(analyzer: Arc<dyn Analyzer>) -> Arc<dyn Analyzer> {
    let warnings = analyzer.config().map(AnalyzerConfig::warnings);
    warnings.unwrap_or_default().iter().for_each(output::warn);
    analyzer
}
