//! The flags of the five commands, as the library's options.

use std::path::PathBuf;

use zici_index::{FieldFilter, Mode};
use zici_stats::Options;

use crate::analyzer::AnalyzerArgs;
use crate::writing::{IngestArgs, parse_memory};

// What all of them take.
#[derive(clap::Args)]
#[command(mut_arg("analyzer", |arg| arg.help(
    "What the words are: jieba, words, whitespace, a model, a TOML file, or an index to take it from [default: jieba]"
)))]
pub struct Common {
    /// Count only documents whose field passes, as in date>=2024 or source=新华社. May be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    filter: Vec<FieldFilter>,
    /// Print only the first N; 0 prints all [default: all lines and new words, 50 of other lists]
    #[arg(short, value_name = "N")]
    k: Option<usize>,
    /// Print a JSON object for each row
    #[arg(long)]
    pub json: bool,
    /// Print CSV that Excel opens
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Memory to fill before counts go to a temporary file; the process stays within 150 MB more
    #[arg(long, value_name = "SIZE", default_value = "512M", value_parser = parse_memory)]
    pub memory: usize,
    #[command(flatten)]
    pub analyzer: AnalyzerArgs,
    #[command(flatten)]
    pub ingest: IngestArgs,
}

impl Common {
    fn options(&self) -> Options {
        let mut options = Options::default();
        (options.filters, options.limit) = (self.filter.clone(), self.k);
        options
    }
}

// Which words a list has.
#[derive(clap::Args)]
struct ListArgs {
    /// Leave out terms that occur fewer times
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// Leave out words of fewer characters
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// Leave out words of more characters
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// Keep words with these parts of speech, as `segment --pos` tags them; n* is n, nr, ns and so on
    #[arg(long, value_name = "TAG,…", value_delimiter = ',')]
    pos: Vec<String>,
    /// The column to sort by; figures fall unless :asc follows
    #[arg(long, value_name = "COLUMN[:asc]")]
    sort: Option<String>,
}

impl ListArgs {
    fn over(&self, mut options: Options) -> Options {
        (options.min_length, options.max_length) = (self.min_length, self.max_length);
        (options.min_count, options.tags) = (self.min_count, self.pos.clone());
        options.sort = self.sort.clone();
        options
    }
}

#[derive(clap::Args)]
struct UnitArgs {
    /// Count runs of N words or characters, which never cross punctuation
    #[arg(long, value_name = "N", default_value_t = 1)]
    ngram: usize,
    /// Count CJK characters and not words
    #[arg(long)]
    characters: bool,
}

impl UnitArgs {
    fn over(&self, mut options: Options) -> Options {
        (options.ngram, options.characters) = (self.ngram, self.characters);
        options
    }
}

#[derive(clap::Args)]
struct WindowArgs {
    /// Words on each side, within the sentence [default: 5]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// Words on the left, in place of --window
    #[arg(long, value_name = "N")]
    left: Option<usize>,
    /// Words on the right, in place of --window
    #[arg(long, value_name = "N")]
    right: Option<usize>,
}

impl WindowArgs {
    fn over(&self, mut options: Options) -> Options {
        (options.window, options.left, options.right) = (self.window, self.left, self.right);
        options
    }
}

#[derive(clap::Args)]
#[command(
    override_usage = "zici concordance [OPTIONS] <PATH>... <QUERY>",
    mut_arg("stop_words", |arg| arg.hide(true)),
    after_help = "Examples:
  zici concordance news.index 改革 --sort right        every line, by what follows
  zici concordance novel.txt 宝玉 --sample 50          fifty lines at random
  zici concordance news.index --regex '越来越.{1,2}' --sort match
  zici concordance news.index 发展 --near 绿色 --csv > lines.csv"
)]
pub struct Concordance {
    /// An index, or files, directories, or - for standard input; and last the text to find, as `search --exact` finds it
    #[arg(value_name = "PATH… QUERY", required = true)]
    pub operands: Vec<PathBuf>,
    /// The query is a regular expression for the text as it was written
    #[arg(long)]
    regex: bool,
    /// Fold nothing: 髮 is not 發
    #[arg(long, conflicts_with = "regex")]
    verbatim: bool,
    /// Find only whole words
    #[arg(long)]
    word: bool,
    /// Find only whole words that have this word in their window
    #[arg(long, value_name = "WORD")]
    near: Option<String>,
    #[command(flatten)]
    window: WindowArgs,
    /// Characters of context on each side
    #[arg(long, value_name = "N", default_value_t = Options::default().width)]
    width: usize,
    /// left, right or match [default: by id and place]
    #[arg(long, value_name = "SIDE")]
    sort: Option<String>,
    /// Print N occurrences, drawn at random
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Draw another sample
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,
    #[command(flatten)]
    pub common: Common,
}

impl Concordance {
    pub fn options(&self) -> Options {
        let mut options = self.window.over(self.common.options());
        options.mode = match (self.regex, self.verbatim) {
            (true, _) => Mode::Regex,
            (_, true) => Mode::Verbatim,
            _ => Mode::Exact,
        };
        options.sort = self.sort.clone();
        (options.whole_words, options.near) = (self.word, self.near.clone());
        (options.sample, options.seed) = (self.sample, self.seed.unwrap_or(0));
        options.width = self.width;
        options
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici frequencies corpus/ --stop-words zh -k 100        the commonest words
  zici frequencies news.index --pos 'n*' --min-length 2  nouns
  zici frequencies news.index --characters --ngram 4     runs of four characters
  zici frequencies news.index --by date --term 疫情 --term 一带一路
  zici frequencies news.index -k 0 --csv > words.csv")]
pub struct Frequencies {
    /// An index, or files, directories, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    unit: UnitArgs,
    /// Give each term a row for each value of a field. A date counts by year, or as NAME:month or NAME:day
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    /// Count only this word or run of words. May be repeated
    #[arg(long, value_name = "WORD")]
    term: Vec<String>,
    #[command(flatten)]
    list: ListArgs,
    #[command(flatten)]
    pub common: Common,
}

impl Frequencies {
    pub fn options(&self) -> Options {
        let mut options = self.unit.over(self.list.over(self.common.options()));
        (options.by, options.terms) = (self.by.clone(), self.term.clone());
        options
    }
}

#[derive(clap::Args)]
#[command(override_usage = "zici collocates [OPTIONS] <PATH>... <WORD>")]
#[command(after_help = "Examples:
  zici collocates news.index 发展
  zici collocates news.index 加强 --left 0 --right 3 --pos 'n*,vn'
  zici collocates corpus/ 经济 --measure mi --min-count 5")]
pub struct Collocates {
    /// An index, or files, directories, or - for standard input; and last a word, or a run of words
    #[arg(value_name = "PATH… WORD", required = true)]
    pub operands: Vec<PathBuf>,
    #[command(flatten)]
    window: WindowArgs,
    /// What to rank by: log_dice, mi, t or log_likelihood [default: log_dice]
    #[arg(long, value_name = "MEASURE", conflicts_with = "sort")]
    measure: Option<String>,
    #[command(flatten)]
    list: ListArgs,
    #[command(flatten)]
    pub common: Common,
}

impl Collocates {
    pub fn options(&self) -> Options {
        let mut options = self.window.over(self.list.over(self.common.options()));
        options.sort = options.sort.or_else(|| self.measure.clone());
        options
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici keywords news.index --filter date=2024             against the other documents
  zici keywords news.index --filter date=2024 --against-filter date=2014
  zici keywords laws/ --against news.index
  zici keywords laws/ --against news.index --sort log_likelihood:asc    what the laws avoid")]
pub struct Keywords {
    /// An index, or files, directories, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// The reference: another index, or files. May be repeated [default: the documents that --filter leaves out]
    #[arg(long, value_name = "PATH")]
    pub against: Vec<PathBuf>,
    /// Take as the reference only documents whose field passes. May be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    against_filter: Vec<FieldFilter>,
    #[command(flatten)]
    unit: UnitArgs,
    #[command(flatten)]
    list: ListArgs,
    #[command(flatten)]
    pub common: Common,
}

impl Keywords {
    pub fn options(&self) -> Options {
        let mut options = self.unit.over(self.list.over(self.common.options()));
        options.against_filters = self.against_filter.clone();
        options
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici new-words corpus/ > words.txt                  a dictionary for --user-dict
  zici new-words corpus/ --user-dict words.txt        what that still lacks
  zici new-words news.index --filter date=2024 --csv  with the evidence for each")]
pub struct NewWords {
    /// An index, or files, directories, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Leave out strings that occur fewer times [default: 5]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,
    /// How firmly its parts must belong together, up to 1 [default: by the string's shape]
    #[arg(long, value_name = "X")]
    min_cohesion: Option<f64>,
    /// How varied its neighbours must be on each side, in bits [default: 1]
    #[arg(long, value_name = "X")]
    min_freedom: Option<f64>,
    /// The column to sort by; figures fall unless :asc follows
    #[arg(long, value_name = "COLUMN[:asc]")]
    sort: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

impl NewWords {
    pub fn options(&self) -> Options {
        let mut options = self.common.options();
        (options.min_cohesion, options.min_freedom) = (self.min_cohesion, self.min_freedom);
        (options.min_count, options.sort) = (self.min_count, self.sort.clone());
        options
    }
}
