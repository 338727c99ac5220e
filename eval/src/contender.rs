//! Who is evaluated: an analyzer, or an external program that stands in for one.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use zici_analyzers::{Analyzer, Tokenizer};

use crate::error::{EvalError, Result};
use crate::program::Program;
use crate::progress::Progress;
use crate::transcript::{Punctuation, Transcript};

/// An analyzer or an external segmenter, under the name that reports give it.
#[derive(Clone)]
pub struct Contender {
    name: String,
    source: Source,
    files: Vec<PathBuf>,
}

#[derive(Clone)]
enum Source {
    Analyzer(Arc<dyn Analyzer>),
    Program(Program),
}

/// A contender that is ready to analyze the texts it was prepared for.
pub(crate) struct Prepared {
    pub analyzer: Arc<dyn Analyzer>,
    /// How long an external program took over those texts, start-up included.
    pub program_seconds: Option<f64>,
}

impl Contender {
    /// A shell command that answers each line of standard input with a line of words separated
    /// by spaces, in UTF-8. It may buffer its output, and is stopped after `timeout` with none.
    pub fn program(command: &str, timeout: Duration) -> Self {
        let source = Source::Program(Program {
            command: command.to_owned(),
            timeout,
        });
        Self {
            name: format!("exec:{command}"),
            source,
            files: Vec::new(),
        }
    }

    /// Changes the name in reports, as when two contenders differ only in their dictionary.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// The files that its dictionaries and stop lists were read from, and a TOML file that named them.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Notes the [`files`](Self::files) for reports to name.
    #[must_use]
    pub fn read_from(mut self, files: Vec<PathBuf>) -> Self {
        self.files = files;
        self
    }

    /// What a report lists under dictionaries, if it has any.
    pub(crate) fn dictionaries(&self) -> Option<String> {
        let files: Vec<_> = self
            .files
            .iter()
            .map(|file| file.to_string_lossy())
            .collect();
        let has_words = matches!(&self.source, Source::Analyzer(analyzer)
            if analyzer.config().is_some_and(|config| config.has_dictionary()));
        match files.join(", ") {
            files if files.is_empty() => has_words.then(|| self.name.clone()),
            files => Some(format!("{} ({files})", self.name)),
        }
    }

    /// The name in reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// An analyzer cannot fail and a program can, so a program is run over `texts` beforehand and
    /// its answers are replayed.
    pub(crate) fn prepare<'t>(
        &self,
        texts: impl IntoIterator<Item = &'t str>,
        punctuation: Punctuation,
        progress: &mut Progress,
    ) -> Result<Prepared> {
        Ok(match &self.source {
            Source::Analyzer(analyzer) => {
                // A dictionary that loads lazily must not count towards any timing.
                analyzer.analyze("分词", &mut |_| {});
                Prepared {
                    analyzer: Arc::clone(analyzer),
                    program_seconds: None,
                }
            }
            Source::Program(program) => {
                let transcript = Transcript::record(program, texts, punctuation, progress)?;
                let program_seconds = Some(transcript.seconds);
                Prepared {
                    analyzer: Arc::new(transcript),
                    program_seconds,
                }
            }
        })
    }
}

impl From<Arc<dyn Analyzer>> for Contender {
    fn from(analyzer: Arc<dyn Analyzer>) -> Self {
        Self {
            name: analyzer.name().to_owned(),
            source: Source::Analyzer(analyzer),
            files: Vec::new(),
        }
    }
}

/// Results go by name, so there must be some, and each with its own.
pub(crate) fn check_names<'n>(mut names: impl Iterator<Item = &'n str>) -> Result<()> {
    let mut seen = foldhash::HashSet::default();
    let problem = match names.find(|name| !seen.insert(*name)) {
        Some(name) => {
            format!("two analyzers are named {name:?}; list each once, under a name of its own")
        }
        None if seen.is_empty() => "there is no analyzer to compare; give at least one".into(),
        None => return Ok(()),
    };
    Err(EvalError::Input(problem))
}

/// The built-in tokenizer behind an analyzer, if it has one.
pub(crate) fn tokenizer_of(analyzer: &dyn Analyzer) -> Option<Tokenizer> {
    analyzer.config().map(|config| config.tokenizer())
}
