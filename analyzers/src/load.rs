//! Builds an analyzer from a name, a TOML file or a model, and the dictionaries and stop lists on disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use zici_decode::FileError;

use crate::{
    Analyzer, AnalyzerConfig, AnalyzerError, Dictionary, Folds, ModelError, NAMES, Tokenizer,
    WordModel, builtin_stop_list,
};

/// Why an analyzer, or a list of words, could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// Neither a built-in analyzer nor a file has this name.
    #[error("unknown analyzer {0:?}; use one of {names}, or the path of a TOML file or a model", names = NAMES.join(", "))]
    Unknown(String),
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] FileError),
    /// A file has bytes that are not text, so a word in it would silently never match.
    #[error("{}: line {line}: some bytes are not valid {encoding}; save the file as UTF-8", .path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// The first damaged line, counted from 1.
        line: usize,
        /// The encoding that the rest of it has.
        encoding: &'static str,
    },
    /// A TOML file has bad syntax, an unknown key or a value of the wrong type.
    #[error("{}: line {line}: {message}", .path.display())]
    Toml {
        /// The file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
        /// What is wrong.
        message: String,
    },
    /// A dictionary or a pattern is not valid, or does not suit the tokenizer.
    #[error("{}: {cause}", .path.display())]
    Invalid {
        /// The file that holds it.
        path: PathBuf,
        /// What is wrong.
        cause: AnalyzerError,
    },
    /// `maxmatch` was given no words to match.
    #[error("maxmatch needs a dictionary; give it a list of words with --user-dict")]
    NoDictionary,
}

/// Loads the analyzer that `spec` names: a built-in one, or the path of a TOML file or of a model.
///
/// Each of `stop_words` is a file, or `zh` or `en` for a built-in list. Files may be in any encoding.
///
/// ```
/// let analyzer = zici_analyzers::load_analyzer("jieba", &[], &["zh".into()])?;
/// let terms: Vec<String> = analyzer.tokens("北京的秋天").into_iter().map(|token| token.text).collect();
/// assert_eq!(terms, ["北京", "秋天"]);
/// # Ok::<(), zici_analyzers::LoadError>(())
/// ```
pub fn load_analyzer(
    spec: &str,
    user_dicts: &[PathBuf],
    stop_words: &[PathBuf],
) -> Result<Arc<dyn Analyzer>, LoadError> {
    load_analyzer_with(spec, user_dicts, stop_words, |_| Ok(()))
}

/// As [`load_analyzer`], but `amend` may add to the definition before it is checked and built.
#[doc(hidden)]
pub fn load_analyzer_with<E: From<LoadError>>(
    spec: &str,
    user_dicts: &[PathBuf],
    stop_words: &[PathBuf],
    amend: impl FnOnce(&mut AnalyzerConfig) -> Result<(), E>,
) -> Result<Arc<dyn Analyzer>, E> {
    let path = Path::new(spec);
    let mut config = match AnalyzerConfig::named(spec) {
        Ok(config) => config,
        Err(_) if is_model(path) => {
            let mut config = AnalyzerConfig::from(Tokenizer::Words);
            config.set_name(&path.file_stem().unwrap_or_default().to_string_lossy());
            add_model(&mut config, path)?;
            config
        }
        Err(_) if path.exists() || path.extension().is_some() => read_definition(path)?,
        Err(_) => return Err(LoadError::Unknown(spec.to_owned()).into()),
    };
    add_lists(&mut config, Path::new(""), user_dicts, stop_words)?;
    amend(&mut config)?;
    if config.tokenizer() == Tokenizer::MaxMatch && !config.has_dictionary() {
        return Err(LoadError::NoDictionary.into());
    }
    Ok(config.build().map_err(invalid(path))?)
}

/// The same definition with these dictionaries and stop lists in place of its own. Where none are
/// given, it keeps those that it has.
pub fn load_other_lists(
    mut config: AnalyzerConfig,
    user_dicts: &[PathBuf],
    stop_words: &[PathBuf],
) -> Result<Arc<dyn Analyzer>, LoadError> {
    if !user_dicts.is_empty() {
        config = config.without_dictionary();
    }
    if !stop_words.is_empty() {
        config.stop_words.clear();
    }
    add_lists(&mut config, Path::new(""), user_dicts, stop_words)?;
    config.build().map_err(invalid(Path::new(&config.name)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    tokenizer: Tokenizer,
    name: Option<String>,
    model: Option<PathBuf>,
    #[serde(default)]
    folds: FoldChanges,
    #[serde(default)]
    dictionaries: Vec<PathBuf>,
    #[serde(default)]
    words: Vec<String>,
    #[serde(default)]
    stop_lists: Vec<PathBuf>,
    #[serde(default)]
    stop_words: Vec<String>,
    #[serde(default)]
    keep: Vec<String>,
    #[serde(default)]
    drop: Vec<String>,
}

/// What is not named stays as `all` has it, or else as the tokenizer does.
#[derive(Default, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as `folds = { simplify = false }` or `folds = { all = false }`"
)]
struct FoldChanges {
    all: Option<bool>,
    nfkc: Option<bool>,
    lowercase: Option<bool>,
    simplify: Option<bool>,
    drop_invisible: Option<bool>,
    join_han: Option<bool>,
    look_alikes: Option<bool>,
    strip_accents: Option<bool>,
}

impl FoldChanges {
    fn apply(&self, mut folds: Folds) -> Folds {
        for (fold, change) in [
            (&mut folds.nfkc, self.nfkc),
            (&mut folds.lowercase, self.lowercase),
            (&mut folds.simplify, self.simplify),
            (&mut folds.drop_invisible, self.drop_invisible),
            (&mut folds.join_han, self.join_han),
            (&mut folds.look_alikes, self.look_alikes),
            (&mut folds.strip_accents, self.strip_accents),
        ] {
            *fold = change.or(self.all).unwrap_or(*fold);
        }
        folds
    }
}

fn read_definition(path: &Path) -> Result<AnalyzerConfig, LoadError> {
    let text = load_text(path)?;
    let definition: Definition = toml::from_str(&text).map_err(|error| LoadError::Toml {
        path: path.to_owned(),
        line: line_at(&text, error.span().map_or(0, |span| span.start)),
        message: error.message().to_owned(),
    })?;
    let mut config = AnalyzerConfig::from(definition.tokenizer);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    config.set_name(definition.name.as_deref().unwrap_or(&stem));
    config.set_folds(definition.folds.apply(config.folds()));
    let folder = path.parent().unwrap_or(Path::new(""));
    if let Some(model) = &definition.model {
        add_model(&mut config, &folder.join(model))?;
    }
    add_lists(
        &mut config,
        folder,
        &definition.dictionaries,
        &definition.stop_lists,
    )?;
    if !definition.words.is_empty() {
        config
            .add_dictionary(&definition.words.join("\n"))
            .map_err(invalid(path))?;
    }
    config.add_stop_words(&definition.stop_words.join("\n"));
    for pattern in &definition.keep {
        config.add_keep_pattern(pattern);
    }
    for pattern in &definition.drop {
        config.add_drop_pattern(pattern);
    }
    Ok(config)
}

/// Relative paths are taken from `folder`.
fn add_lists(
    config: &mut AnalyzerConfig,
    folder: &Path,
    dictionaries: &[PathBuf],
    stop_lists: &[PathBuf],
) -> Result<(), LoadError> {
    for dictionary in dictionaries {
        let path = folder.join(dictionary);
        config
            .add_words(load_dictionary(&path)?)
            .map_err(invalid(&path))?;
    }
    for list in stop_lists {
        match list.to_str().and_then(builtin_stop_list) {
            Some(words) => config.add_stop_words(words),
            None => config.add_stop_words(&load_text(&folder.join(list))?),
        };
    }
    Ok(())
}

/// Reads a user dictionary in any common encoding. Its warnings name the file.
pub fn load_dictionary(path: &Path) -> Result<Dictionary, LoadError> {
    let mut dictionary = Dictionary::parse(&load_text(path)?).map_err(invalid(path))?;
    for warning in &mut dictionary.warnings {
        *warning = format!("{}: {warning}", path.display());
    }
    Ok(dictionary)
}

/// The start of a file, and the file at the place after it.
fn open_model(path: &Path) -> io::Result<(Vec<u8>, File)> {
    let (mut start, mut file) = (Vec::new(), File::open(path)?);
    (&mut file).take(64).read_to_end(&mut start)?;
    Ok((start, file))
}

/// By its name, or else by its start. A pipe is not looked into, since that would use it up.
fn is_model(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("model"))
        || path.is_file() && open_model(path).is_ok_and(|(start, _)| WordModel::starts(&start))
}

fn add_model(config: &mut AnalyzerConfig, path: &Path) -> Result<(), LoadError> {
    let unreadable = |cause| FileError::Io {
        path: path.to_owned(),
        cause,
    };
    let (mut bytes, mut file) = open_model(path).map_err(unreadable)?;
    // Another tool's model may be huge.
    let model = if WordModel::starts(&bytes) {
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        WordModel::from_bytes(bytes)
    } else {
        Err(ModelError::Foreign)
    };
    let set = model
        .map_err(AnalyzerError::from)
        .and_then(|model| config.set_model(model));
    set.map(drop).map_err(invalid(path))
}

/// Reads a list in any common encoding, and refuses one with bytes that are not text.
#[doc(hidden)]
pub fn load_text(path: &Path) -> Result<String, LoadError> {
    let decoded = zici_decode::read_text(path)?;
    if decoded.broken > 0 {
        let line = line_at(&decoded.text, decoded.text.find('\u{FFFD}').unwrap_or(0));
        return Err(LoadError::Damaged {
            path: path.to_owned(),
            line,
            encoding: decoded.encoding,
        });
    }
    Ok(decoded.text)
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}

pub(crate) fn invalid(path: &Path) -> impl FnOnce(AnalyzerError) -> LoadError {
    move |cause| LoadError::Invalid {
        path: path.to_owned(),
        cause,
    }
}
