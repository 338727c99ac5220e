//! Corpus statistics as a request states them, and the limits on their work.

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use hyper::header::CONTENT_DISPOSITION;
use serde::Serialize;
use zici_analyzers::{Analyzer, AnalyzerConfig, builtin_stop_list};
use zici_base::Cancel;
use zici_index::Index;
use zici_stats::{Datum, Options, Row, Statistic, StatsError, Study, Summary};

use crate::params::Params;
use crate::problem::Problem;
use crate::reply::Reply;
use crate::search::{MAX_FILTERS, MAX_QUERY_CHARS};

pub(crate) const MAX_ROWS: usize = 100_000;
pub(crate) const DEFAULT_ROWS: usize = 100;
/// Of one answer. A pattern can match whole documents.
const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_WIDTH: usize = 200;
const MEMORY: usize = 256 << 20;
/// A concordance of so few lines takes little memory, and need not wait for its turn.
const FEW_LINES: usize = 10_000;
/// What a request may give beside a statistic's own options.
pub(crate) const PARAMETERS: [&str; 4] = ["analyzer", "stop_words", "offset", "format"];
/// Names the analyzer that the index was built with.
pub(crate) const OWN_ANALYZER: &str = "index";

/// A count has every core and much memory, so one runs at a time.
static TURN: Mutex<()> = Mutex::new(());

pub(crate) struct Count {
    pub statistic: Statistic,
    /// Its `limit` is never 0.
    pub options: Options,
    pub offset: usize,
    /// Whether `k=0` asked for every row.
    wants_all: bool,
    analyzer: Arc<dyn Analyzer>,
}

#[derive(Serialize)]
pub(crate) struct Counted {
    #[serde(flatten)]
    pub summary: Summary,
    #[serde(skip)]
    pub columns: &'static [&'static str],
    pub rows: Vec<Row>,
}

impl Count {
    pub fn read(statistic: Statistic, params: &Params, index: &Index) -> Result<Self, Problem> {
        params.text("q", MAX_QUERY_CHARS)?;
        params.number("width", 0..=MAX_WIDTH)?;
        params.number("sample", 1..=MAX_ROWS)?;
        let limit = params.number("k", 0..=MAX_ROWS)?;
        let mut options = Options::default();
        for name in statistic.options() {
            if params.all(name).nth(MAX_FILTERS).is_some() {
                return Err(Problem::TooOften {
                    name,
                    max: MAX_FILTERS,
                });
            }
            for value in params.all(name) {
                options.set(statistic, name, value)?;
            }
        }
        options.limit = Some(limit.map_or(DEFAULT_ROWS, |k| if k == 0 { MAX_ROWS + 1 } else { k }));
        Ok(Self {
            statistic,
            options,
            offset: params.number("offset", 0..=MAX_ROWS)?.unwrap_or(0),
            wants_all: limit == Some(0),
            analyzer: analyzer(params, index)?,
        })
    }

    pub fn run(&self, index: &Index, cancel: &Cancel) -> Result<Counted, Problem> {
        let mut options = self.options.clone();
        let limit = options.most(self.statistic) + self.offset;
        options.limit = Some(limit);
        if self.offset > 0 && options.by.is_some() {
            return Err(Problem::BadOption(
                "offset does not go with by; raise k".into(),
            ));
        }
        let is_light = self.statistic == Statistic::Concordance
            && limit.max(options.sample.unwrap_or(0)) <= FEW_LINES;
        let _turn = (!is_light).then(|| wait_for_turn(cancel)).transpose()?;
        let mut study = Study::new(index)?;
        (study.analyzer, study.cancel) = (Arc::clone(&self.analyzer), cancel.clone());
        study.memory = if is_light { MEMORY / 8 } else { MEMORY };
        let mut table = study.run(self.statistic, &options)?;
        // A cut-off list would be a wrong answer.
        let too_many = Problem::TooManyRows(MAX_ROWS);
        if self.wants_all
            && options.sample.is_none()
            && table.summary.total > (MAX_ROWS + self.offset) as u64
        {
            return Err(too_many);
        }
        let (mut rows, mut text_bytes) = (Vec::new(), 0);
        for row in table.by_ref().skip(self.offset) {
            let row = row?;
            for datum in row.data() {
                text_bytes += if let Datum::Text(text) = datum {
                    text.len()
                } else {
                    0
                };
            }
            if rows.len() == MAX_ROWS || text_bytes > MAX_TEXT_BYTES {
                return Err(too_many);
            }
            rows.push(row);
        }
        Ok(Counted {
            summary: table.summary,
            columns: table.columns,
            rows,
        })
    }
}

impl Counted {
    /// As a download that is named after the statistic.
    pub fn into_csv(self, statistic: Statistic) -> Result<Reply, Problem> {
        let (mut csv, rows) = (Vec::new(), self.rows.into_iter().map(Ok));
        let written: Result<(), Box<dyn std::error::Error>> =
            Row::write_csv(self.columns, rows, &mut csv);
        written.map_err(Problem::failed)?;
        let disposition = format!("attachment; filename=\"{}.csv\"", statistic.name());
        Ok(Reply::new("text/csv; charset=utf-8", csv)
            .with_header(CONTENT_DISPOSITION, &disposition))
    }
}

/// Only built-in names are taken: a visitor must not name a file.
fn analyzer(params: &Params, index: &Index) -> Result<Arc<dyn Analyzer>, Problem> {
    let name = params.get("analyzer").unwrap_or(Study::DEFAULT_ANALYZER);
    let config = match name {
        OWN_ANALYZER => index.analyzer().config().cloned(),
        _ => AnalyzerConfig::named(name).ok(),
    };
    let mut config = config.ok_or_else(|| Problem::NoSuchAnalyzer {
        given: name.to_owned(),
        known: format!("jieba, words, whitespace, {OWN_ANALYZER}"),
    })?;
    for name in params.all("stop_words") {
        let unknown = || Problem::BadOption(format!("stop_words must be zh or en, not {name:?}"));
        config.add_stop_words(builtin_stop_list(name).ok_or_else(unknown)?);
    }
    Ok(config.build().map_err(StatsError::from)?)
}

fn wait_for_turn(cancel: &Cancel) -> Result<MutexGuard<'static, ()>, StatsError> {
    loop {
        match TURN.try_lock() {
            Ok(turn) => return Ok(turn),
            Err(TryLockError::Poisoned(turn)) => return Ok(turn.into_inner()),
            Err(TryLockError::WouldBlock) => cancel.check()?,
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}
