//! Which hits should people grade? Every analyzer's best, with nothing to tell whose they are.

mod page;
mod passage;

use std::cmp::Reverse;
use std::io;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zici_base::{Cell, CsvWriter, unguarded};
use zici_index::Weights;
use zici_pipeline::NamedQuery;

use crate::contender::{Contender, check_names};
use crate::document::Document;
use crate::error::{EvalError, Result};
use crate::overlap::divergence;
use crate::progress::Progress;
use crate::query_log::{self, one_line};
use crate::retrieval::{Judgment, Judgments, Sheet, refuse_workbook};
use crate::scratch_index::ScratchIndex;
use crate::sources::Sources;
use crate::words::shortened;

const COLUMNS: [&str; 6] = ["query_id", "query", "doc_id", "title", "snippet", "grade"];
/// All but the grade.
const FILLED: usize = COLUMNS.len() - 1;
const SNIPPET_CHARACTERS: usize = 200;

/// How much to pool.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PoolOptions {
    /// How many of each analyzer's hits to take.
    pub depth: usize,
    /// The most queries to ask about.
    pub max_queries: usize,
    /// Decides the order of each query's hits.
    pub seed: u64,
}

impl Default for PoolOptions {
    fn default() -> Self {
        Self {
            depth: 10,
            max_queries: usize::MAX,
            seed: 0,
        }
    }
}

/// The hits that are to be graded: by query, the most divergent first.
pub struct Pool {
    /// How much there is to do.
    pub summary: PoolSummary,
    documents: Vec<Document>,
    questions: Vec<Question>,
    /// The header, and the rows of an earlier sheet that someone has written in.
    opening: Vec<Vec<String>>,
}

/// The size of a [`Pool`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PoolSummary {
    /// Queries that have hits to grade.
    pub queries: usize,
    /// Hits to grade.
    pub rows: usize,
    /// Hits that are left out because they have a grade.
    pub judged: usize,
    /// Rows that were kept from the sheet that this one replaces.
    pub kept: usize,
    /// Queries for which no analyzer finds anything.
    pub no_hit: usize,
}

/// One hit to grade.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PoolRow<'a> {
    /// The id that the log gives the query.
    pub query_id: &'a str,
    /// The query.
    pub query: &'a str,
    /// The document's id.
    pub doc_id: &'a str,
    /// Its title, on one line.
    pub title: String,
    /// The passage that is most like the query, on one line.
    pub snippet: String,
}

impl PoolRow<'_> {
    fn cells(&self) -> [&str; FILLED] {
        [
            self.query_id,
            self.query,
            self.doc_id,
            &self.title,
            &self.snippet,
        ]
    }
}

struct Question {
    query: NamedQuery,
    divergence: f64,
    /// Places among the documents.
    hits: Vec<usize>,
}

/// Pools the hits of `contenders` for the queries of `sources`, less those that it has grades for.
///
/// `sheet` is where the result will be saved. If that is a sheet already, its grades and notes are
/// kept, so that pooling again loses no work.
pub fn pool(
    sources: &Sources,
    contenders: &[Contender],
    options: &PoolOptions,
    sheet: Option<&Path>,
    progress: &mut Progress,
) -> Result<Pool> {
    check_names(contenders.iter().map(Contender::name))?;
    if options.depth == 0 || options.max_queries == 0 {
        return Err(EvalError::Input(
            "there is nothing to pool; ask for at least one query and one hit".into(),
        ));
    }
    let log = sources.read_queries()?;
    let queries = query_log::distinct(&log)?;
    let (opening, mut judgments) = earlier_work(sheet)?;
    judgments.extend(sources.read_qrels()?);
    let judgments = Judgments::of(judgments, &log);
    let mut judged: HashMap<String, HashSet<&str>> = HashMap::default();
    for query in judgments.queries.values() {
        let ids = judged
            .entry(one_line(query.text.as_deref().unwrap_or_default()))
            .or_default();
        ids.extend(query.grades.keys().map(String::as_str));
    }

    let documents = sources.read_documents(progress)?;
    let mut rankings = Vec::new();
    for contender in contenders {
        let texts = queries.iter().map(|query| &*query.text);
        let index = ScratchIndex::for_queries(contender, &documents, texts, progress)?;
        rankings.push(progress.map(
            &format!("{}: ranking", contender.name()),
            &queries,
            |query| {
                let hits = index.rank(&query.text, options.depth, Weights::default())?;
                Ok(hits.into_iter().map(|(place, _)| place).collect::<Vec<_>>())
            },
        )?);
    }

    let (mut questions, mut already_judged, mut no_hit) = (Vec::new(), 0, 0);
    for (number, query) in queries.into_iter().enumerate() {
        let rankings: Vec<&[usize]> = rankings
            .iter()
            .map(|of_analyzer| &*of_analyzer[number])
            .collect();
        let mut hits = rankings.concat();
        let seed = xxh3_64_with_seed(query.text.as_bytes(), options.seed);
        hits.sort_by_cached_key(|&hit| {
            (
                xxh3_64_with_seed(&documents[hit].content_hash().to_le_bytes(), seed),
                hit,
            )
        });
        hits.dedup();
        let (found, judged) = (hits.len(), judged.get(&one_line(&query.text)));
        hits.retain(|&hit| judged.is_none_or(|ids| !ids.contains(&*documents[hit].id)));
        already_judged += found - hits.len();
        no_hit += usize::from(found == 0);
        if !hits.is_empty() {
            let divergence = divergence(&rankings);
            questions.push(Question {
                query,
                divergence,
                hits,
            });
        }
    }
    questions
        .sort_by_key(|question| Reverse((question.divergence.to_bits(), question.query.count)));
    questions.truncate(options.max_queries);
    let summary = PoolSummary {
        queries: questions.len(),
        rows: questions.iter().map(|question| question.hits.len()).sum(),
        judged: already_judged,
        kept: opening.len() - 1,
        no_hit,
    };
    Ok(Pool {
        summary,
        documents,
        questions,
        opening,
    })
}

/// The header and the rows to keep of the sheet at `path`, and its judgments.
fn earlier_work(path: Option<&Path>) -> Result<(Vec<Vec<String>>, Vec<Judgment>)> {
    let (mut rows, mut judgments) = (vec![COLUMNS.map(str::to_owned).to_vec()], Vec::new());
    path.map_or(Ok(()), refuse_workbook)?;
    let has_content = |path: &&Path| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0)
    };
    let Some(path) = path.filter(has_content) else {
        return Ok((rows, judgments));
    };
    let (name, text) = crate::lines::read(path)?;
    let sheet = Sheet::parse(&name, &text).filter(|sheet| sheet.header.starts_with(&rows[0]));
    let sheet = sheet.ok_or_else(|| {
        EvalError::Input(format!(
            "{name} does not start with the columns {}, so its contents could not be kept; name another file, and give any grades with --qrels",
            COLUMNS.join(", ")
        ))
    })?;
    rows[0].clone_from(&sheet.header);
    for worked in sheet.worked_rows(FILLED) {
        let (row, judgment) = worked?;
        rows.push(
            row.cells
                .iter()
                .map(|cell| unguarded(cell).to_owned())
                .collect(),
        );
        // A row with only a note still asks for its grade, so it is not asked for again.
        let [query_id, query, document] = [0, 1, 2].map(|column| unguarded(&row.cells[column]));
        judgments.push(judgment.unwrap_or_else(|| Judgment {
            query: Some(query.to_owned()),
            ..Judgment::new(query_id, document, 0)
        }));
    }
    Ok((rows, judgments))
}

impl Pool {
    /// The hits to grade, in order.
    pub fn rows(&self) -> impl Iterator<Item = PoolRow<'_>> {
        let questions = self.questions.iter();
        questions.flat_map(|question| {
            question
                .hits
                .iter()
                .map(|&hit| self.row(&question.query, hit))
        })
    }

    fn row<'a>(&'a self, query: &'a NamedQuery, hit: usize) -> PoolRow<'a> {
        let document = &self.documents[hit];
        PoolRow {
            query_id: &query.id,
            query: &query.text,
            doc_id: &document.id,
            title: one_line(&shortened(&document.title, SNIPPET_CHARACTERS)),
            snippet: one_line(&passage::most_like(
                &query.text,
                &document.text,
                SNIPPET_CHARACTERS,
            )),
        }
    }

    /// Writes the sheet, as CSV that Excel opens.
    pub fn write_sheet(&self, out: impl io::Write) -> io::Result<()> {
        let mut sheet = self.start_sheet(out)?;
        let blanks = vec![Cell::Empty; self.opening[0].len() - FILLED];
        for row in self.rows() {
            sheet.row(
                row.cells()
                    .map(Cell::from)
                    .into_iter()
                    .chain(blanks.clone()),
            )?;
        }
        sheet.finish().map(drop)
    }

    fn start_sheet<W: io::Write>(&self, out: W) -> io::Result<CsvWriter<W>> {
        let mut sheet = CsvWriter::for_excel(out)?;
        for row in &self.opening {
            let cell = |(column, text): (usize, &String)| match text.parse::<f64>() {
                Ok(grade) if column == FILLED => Cell::Number(grade),
                _ => Cell::from(text.clone()),
            };
            sheet.row(row.iter().enumerate().map(cell))?;
        }
        Ok(sheet)
    }
}
