//! The flags of `compare`, `eval`, `pool` and `tune` that choose analyzers and external segmenters.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure};
use zici_analyzers::{NAMES, Tokenizer};
use zici_eval::Contender;

const EXEC: &str = "exec:";

#[derive(clap::Args)]
pub struct ContenderArgs {
    /// hybrid, cjk, words, jieba, jieba-search, whitespace, unigram, maxmatch, a model, a TOML file, or
    /// exec:COMMAND for a program that answers each line with its words, separated by spaces
    #[arg(short, long, value_name = "ANALYZER", help_heading = "Analyzer")]
    analyzer: Vec<String>,
    /// Words to keep whole. Among several analyzers, only words, jieba and maxmatch get them
    #[arg(long, value_name = "FILE", help_heading = "Analyzer")]
    user_dict: Vec<PathBuf>,
    /// Words to leave out: a file, or zh or en for a built-in list
    #[arg(long, value_name = "FILE", help_heading = "Analyzer")]
    stop_words: Vec<PathBuf>,
    /// Stop an exec: program that writes nothing for this long
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 60,
        help_heading = "Analyzer"
    )]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    exec_timeout: u64,
}

impl ContenderArgs {
    /// Those that `-a` names, or else `defaults`.
    pub fn load(&self, defaults: &[&str]) -> anyhow::Result<Vec<Contender>> {
        let mut specs: Vec<String> = self.analyzer.iter().flat_map(|list| split(list)).collect();
        if self.analyzer.is_empty() {
            specs.extend(defaults.iter().map(|&name| name.to_owned()));
        }
        ensure!(
            !specs.is_empty() || self.analyzer.is_empty(),
            "-a names no analyzer; give one, such as -a jieba"
        );
        ensure!(
            !specs.is_empty() || self.files().is_empty(),
            "--user-dict and --stop-words change an analyzer; name one with -a"
        );
        let mut contenders: Vec<Contender> = Vec::new();
        let mut dictionary_is_used = false;
        for spec in &specs {
            if let Some(command) = spec.strip_prefix(EXEC) {
                ensure!(
                    !command.trim().is_empty(),
                    "exec: needs a command, as in -a 'exec:python3 cut.py'"
                );
                ensure!(
                    self.stop_words.is_empty(),
                    "--stop-words cannot be applied to an exec: program; leave it out"
                );
                contenders.push(Contender::program(
                    command,
                    Duration::from_secs(self.exec_timeout),
                ));
                continue;
            }
            let takes_dictionary = specs.len() == 1 || cuts_by_dictionary(spec);
            dictionary_is_used |= takes_dictionary;
            let dictionaries = if takes_dictionary {
                &self.user_dict[..]
            } else {
                &[]
            };
            let contender =
                Contender::from(crate::analyzer::load(spec, dictionaries, &self.stop_words)?)
                    .read_from([&files_of(spec), dictionaries, &self.stop_words].concat());
            // A TOML file goes by its stem, unless that would pass for another analyzer.
            let name = contender.name();
            let is_taken =
                NAMES.contains(&name) || contenders.iter().any(|other| other.name() == name);
            contenders.push(if is_taken {
                contender.named(spec)
            } else {
                contender
            });
        }
        ensure!(
            dictionary_is_used || self.user_dict.is_empty(),
            "--user-dict is for words, jieba, jieba-search and maxmatch, and none is named; for the others, list it in a TOML file"
        );
        Ok(contenders)
    }

    /// The definitions and word lists that are read.
    pub fn files(&self) -> Vec<PathBuf> {
        let specs = self.analyzer.iter().flat_map(|list| split(list));
        let defined = specs.flat_map(|spec| files_of(&spec)).collect();
        [defined, self.user_dict.clone(), self.stop_words.clone()].concat()
    }

    pub fn load_one(&self, default: &str) -> anyhow::Result<Contender> {
        match <[Contender; 1]>::try_from(self.load(&[default])?) {
            Ok([contender]) => Ok(contender),
            Err(_) => bail!(
                "this command takes one analyzer; for several, use `zici compare` with --gold or --beir"
            ),
        }
    }
}

/// The file that defines an analyzer, if it is not a built-in one.
fn files_of(spec: &str) -> Vec<PathBuf> {
    Vec::from_iter((!NAMES.contains(&spec) && Path::new(spec).is_file()).then(|| spec.into()))
}

fn cuts_by_dictionary(spec: &str) -> bool {
    let tokenizer = zici_analyzers::AnalyzerConfig::named(spec).map(|config| config.tokenizer());
    matches!(
        tokenizer,
        Ok(Tokenizer::Jieba | Tokenizer::JiebaSearch | Tokenizer::MaxMatch | Tokenizer::Words)
    ) || spec.ends_with(".model")
}

/// Splits at commas. One inside a command separates only if what follows is plainly an analyzer.
fn split(list: &str) -> Vec<String> {
    let mut specs: Vec<String> = Vec::new();
    for piece in list.split(',') {
        let name = piece.trim();
        let is_analyzer = NAMES.contains(&name)
            || name.starts_with(EXEC)
            || (name.ends_with(".toml") || name.ends_with(".model")) && Path::new(name).is_file();
        match specs.last_mut() {
            Some(command) if command.starts_with(EXEC) && !is_analyzer => {
                command.extend([",", piece])
            }
            _ if name.is_empty() => {}
            _ if name.starts_with(EXEC) => specs.push(piece.trim_start().to_owned()),
            _ => specs.push(name.to_owned()),
        }
    }
    specs
}

#[cfg(test)]
mod tests {
    #[test]
    fn commas_inside_a_command_are_kept() {
        assert_eq!(
            super::split("cjk, exec:cut -d , -f 1,2,jieba,exec:cat"),
            ["cjk", "exec:cut -d , -f 1,2", "jieba", "exec:cat"]
        );
    }
}
