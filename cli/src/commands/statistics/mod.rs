//! `zici concordance`, `frequencies`, `collocates`, `keywords` and `new-words`.

mod args;
mod print;

use std::io::Write;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, bail};
use zici_corpora::ReadOptions;
use zici_index::{Index, WriteOptions};
use zici_stats::{Options, Row, Statistic, Study, Table, TemporaryIndex};

use crate::outcome::Outcome;
use crate::output::{self, Stdout};
use crate::progress::Progress;
use crate::writing;
use args::Common;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Show every occurrence of a text in its context
    Concordance(args::Concordance),
    /// Count words, characters or n-grams, in all or by a field
    Frequencies(args::Frequencies),
    /// Find the words that keep company with a word
    Collocates(args::Collocates),
    /// Find the words that are typical of some documents against others
    Keywords(args::Keywords),
    /// Find words that the dictionary lacks
    NewWords(args::NewWords),
}

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    let (statistic, operands, common, mut options) = match &command {
        Command::Concordance(own) => (
            Statistic::Concordance,
            &own.operands,
            &own.common,
            own.options(),
        ),
        Command::Frequencies(own) => (
            Statistic::Frequencies,
            &own.paths,
            &own.common,
            own.options(),
        ),
        Command::Collocates(own) => (
            Statistic::Collocates,
            &own.operands,
            &own.common,
            own.options(),
        ),
        Command::Keywords(own) => (Statistic::Keywords, &own.paths, &own.common, own.options()),
        Command::NewWords(own) => (Statistic::NewWords, &own.paths, &own.common, own.options()),
    };
    let mut paths = &operands[..];
    // One list of operands, since flags may stand between the paths and the query.
    if matches!(statistic, Statistic::Concordance | Statistic::Collocates) {
        let name = statistic.name();
        let [before @ .., _, query] = paths else {
            bail!("give an index or files, and then what to find: zici {name} DIR QUERY");
        };
        let query = query
            .to_str()
            .context("the query is not UTF-8; set the terminal to UTF-8")?;
        (options.query, paths) = (query.into(), &paths[..=before.len()]);
    }
    let against = match &command {
        Command::Keywords(own) => &own.against[..],
        _ => &[],
    };
    let mut table = count(statistic, [paths, against], common, &options)?;
    let mut out = Stdout::new();
    match statistic {
        _ if common.json => table.try_for_each(|row| anyhow::Ok(out.json(&row?)?)),
        _ if common.csv => Row::write_csv(table.columns, &mut table, &mut out),
        Statistic::Concordance => print::lines(&mut out, &mut table, options.width),
        Statistic::NewWords => print::dictionary(&mut out, &mut table),
        _ => print::columns(&mut out, &mut table),
    }?;
    out.flush()?;
    output::note(print::summary(statistic, &table.summary, &options));
    let is_absent = match statistic {
        Statistic::Concordance => table.summary.total == 0,
        _ => table.summary.occurrences == Some(0),
    };
    Ok(if is_absent {
        Outcome::Negative
    } else {
        Outcome::Success
    })
}

fn count(
    statistic: Statistic,
    [paths, against]: [&[PathBuf]; 2],
    common: &Common,
    options: &Options,
) -> anyhow::Result<Table> {
    let analyzer = common.analyzer.load_or(Study::DEFAULT_ANALYZER)?;
    let corpus = Corpus::open(paths, common)?;
    let against = (!against.is_empty()).then(|| Corpus::open(against, common));
    let against = against.transpose()?;
    let reads_files = (against.iter().chain([&corpus])).any(|own| matches!(own, Corpus::Files(_)));
    if !reads_files && common.ingest.input(&[]).read != ReadOptions::default() {
        output::warn("the input flags are for files, and change nothing in an index");
    }
    let is_any_text =
        statistic == Statistic::Concordance && !options.whole_words && options.near.is_none();
    if is_any_text && common.analyzer.is_given() {
        output::warn("the analyzer matters only with --word or --near");
    }
    // Made at the first report, which a quick count never gives.
    let bar = OnceLock::new();
    let observer =
        |task: &str, done, total| bar.get_or_init(Progress::steps).step(task, done, total);
    let mut study = Study::new(&corpus)?;
    (study.against, study.analyzer) = (against.as_deref(), analyzer);
    (study.threads, study.memory) = (common.threads.unwrap_or(0), common.memory);
    study.observer = &observer;
    Ok(study.run(statistic, options)?)
}

enum Corpus {
    Index(Index),
    Files(TemporaryIndex),
}

impl Corpus {
    fn open(paths: &[PathBuf], common: &Common) -> anyhow::Result<Self> {
        if let [dir] = paths
            && Index::exists(dir)
        {
            return Ok(Self::Index(Index::open(dir)?));
        }
        let mut options = WriteOptions::default();
        (options.threads, options.memory) = (common.threads.unwrap_or(0), common.memory);
        let fill = |writer| {
            let report = writing::ingest(writer, &common.ingest.input(paths))?;
            match writing::input_remarks(&report) {
                none if none.is_empty() => {}
                remarks => output::note(format_args!("{} read{remarks}", report.summary.documents)),
            }
            anyhow::Ok(())
        };
        TemporaryIndex::build(&options, fill).map(Self::Files)
    }
}

impl Deref for Corpus {
    type Target = Index;

    fn deref(&self) -> &Index {
        match self {
            Self::Index(index) => index,
            Self::Files(index) => index,
        }
    }
}
