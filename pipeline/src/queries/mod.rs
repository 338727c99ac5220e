//! The one reader of query files: lines, tables and JSON.
//!
//! A bad record is an error, since a run with a query missing would be scored as if it had found
//! nothing. So is a table whose columns could be meant in two ways.

mod json;
mod table;

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use zici_corpora::{Decoded, MAX_DOCUMENT_BYTES, ReadError};

/// A query, and the name that a TREC run knows it by.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedQuery {
    /// The id that the file gives it, or else its line number or its place in an array.
    pub id: String,
    /// The query.
    pub text: String,
    /// How often it was asked: 1 unless the file says.
    pub count: u64,
}

impl NamedQuery {
    /// A query that was asked `count` times.
    pub fn new(id: impl Into<String>, text: impl Into<String>, count: u64) -> Self {
        Self {
            id: id.into(),
            text: text.into(),
            count,
        }
    }
}

/// The queries of one file, without its blank lines and comments.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct QueryFile {
    /// In the file's order.
    pub queries: Vec<NamedQuery>,
    /// Whether the file holds JSON records, whose queries are plain words with no syntax.
    pub is_beir: bool,
}

/// Why a file of queries cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QueryFileError {
    /// The file cannot be read as text.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A line is not a query.
    #[error("{}:{line}: {problem}", .path.display())]
    Line {
        /// The file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
        /// What is wrong and how to mend it.
        problem: String,
    },
    /// There is no query.
    #[error("{} has no queries; write one a line", .0.display())]
    Empty(PathBuf),
}

/// A line's number, and what is wrong with it.
type Fault = (usize, String);

/// A query and its line.
type Placed = (usize, NamedQuery);

/// What a column or a JSON field can hold.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Id,
    Query,
    Count,
}

impl Role {
    /// The place among `names` of the one that suits best, whatever its case and punctuation.
    fn find<'n>(self, names: impl Iterator<Item = &'n String>) -> Option<usize> {
        let known = match self {
            Self::Id => "queryid qid id topicid 查询编号 查询id 编号 序号",
            Self::Query => {
                "query queries querytext searchquery searchterm searchterms text question keyword \
                 keywords term q topqueries 查询 查询词 搜索词 检索词 关键词 关键字 搜索内容 问题 title"
            }
            Self::Count => {
                "count counts frequency freq searches weight times n pv 次数 搜索次数 查询次数 频次 \
                 频率 频数 搜索量"
            }
        };
        let rank = |(place, name): (usize, &String)| {
            let name = name.to_lowercase().replace([' ', '_', '-', '#'], "");
            Some((known.split(' ').position(|known| known == name)?, place))
        };
        let best = names.enumerate().filter_map(rank).min();
        best.map(|(_, place)| place)
    }
}

impl QueryFile {
    /// Reads a file in any encoding, or standard input for `-`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, QueryFileError> {
        let path = path.as_ref();
        let decoded = match path.to_str() {
            Some("-") => read_standard_input()?,
            _ => zici_corpora::read_text(path)?,
        };
        let name = path.to_string_lossy().to_lowercase();
        let is_csv = name.split('.').skip(1).any(|part| part == "csv");
        let file = check_decoding(&decoded).and_then(|()| Self::parse(&decoded.text, is_csv));
        let file = file.map_err(|(line, problem)| QueryFileError::Line {
            path: path.to_owned(),
            line,
            problem,
        })?;
        if file.queries.is_empty() {
            return Err(QueryFileError::Empty(path.to_owned()));
        }
        Ok(file)
    }

    fn parse(text: &str, is_csv: bool) -> Result<Self, Fault> {
        let text = without_comments(text);
        let (mut placed, is_beir) = match json::parse(&text) {
            Some(parsed) => parsed?,
            None => match table::parse(&text, is_csv) {
                Some(parsed) => (parsed?, false),
                None => (lines(&text), false),
            },
        };
        placed.retain(|(_, query)| !query.text.is_empty());
        drop_total(&mut placed);
        let mut first_with_id = HashMap::new();
        for (line, query) in &placed {
            let (first, text) = *(first_with_id.entry(&query.id)).or_insert((line, &query.text));
            if *text != query.text {
                let id = &query.id;
                let remedy =
                    "if these are counts, add a header that names the columns count and query";
                let problem =
                    format!("line {first} gives the id {id:?} to another query; {remedy}");
                return Err((*line, problem));
            }
        }
        let queries = placed.into_iter().map(|(_, query)| query).collect();
        Ok(Self { queries, is_beir })
    }
}

/// A report's last row may be the sum of the others, which would outweigh them all.
fn drop_total(placed: &mut Vec<Placed>) {
    if let [others @ .., (_, last)] = &placed[..]
        && ["total", "grand total", "合计", "总计"].contains(&&*last.text.to_lowercase())
        && last.count > 1
        && others
            .iter()
            .map(|(_, query)| u128::from(query.count))
            .sum::<u128>()
            == u128::from(last.count)
    {
        placed.pop();
    }
}

fn read_standard_input() -> Result<Decoded, ReadError> {
    let (path, mut bytes) = (PathBuf::from("-"), Vec::new());
    let mut input = io::stdin().take(MAX_DOCUMENT_BYTES as u64 + 1);
    match input.read_to_end(&mut bytes) {
        Ok(..=MAX_DOCUMENT_BYTES) => Ok(zici_corpora::decode(&bytes, None)),
        Ok(_) => Err(ReadError::TooLarge(path)),
        Err(cause) => Err(ReadError::Io { path, cause }),
    }
}

fn check_decoding(decoded: &Decoded) -> Result<(), Fault> {
    let mut lines = decoded.text.lines();
    match lines.position(|line| decoded.broken > 0 && line.contains('\u{fffd}')) {
        Some(index) => {
            let encoding = decoded.encoding;
            let remedy = "mend them and save the file as UTF-8";
            Err((
                index + 1,
                format!("bytes that are not {encoding}; {remedy}"),
            ))
        }
        None => Ok(()),
    }
}

/// Blanks comments, so that lines keep their numbers. `# ` starts one anywhere, and `#` alone
/// above the first query; but `#话题#` is a hashtag, and `#query<TAB>count` a header.
fn without_comments(text: &str) -> String {
    let (mut kept, mut is_opening) = (String::with_capacity(text.len()), true);
    for line in text.lines().flat_map(|line| line.split('\r')) {
        let line = line.trim_start_matches('\u{feff}');
        let is_comment = line.trim().strip_prefix('#').is_some_and(|rest| {
            let rest = rest.trim_start_matches('#');
            let names: Vec<String> = rest.split(['\t', ',']).map(str::to_owned).collect();
            let is_header = names.len() > 1 && Role::Query.find(names.iter()).is_some();
            let is_spaced = rest.is_empty() || rest.starts_with([' ', '\u{3000}']);
            !is_header && (is_spaced || is_opening && !rest.contains(['#', '\t']))
        });
        if !is_comment {
            is_opening &= line.trim().is_empty();
            kept += line;
        }
        kept.push('\n');
    }
    kept
}

/// A query a line, perhaps after the count that `uniq -c` puts before it.
fn lines(text: &str) -> Vec<Placed> {
    let lines = || {
        (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
    };
    let placed = |number: usize, text: &str, count| {
        (
            number,
            NamedQuery::new(number.to_string(), text.trim(), count),
        )
    };
    let counted = lines().map(|(number, line)| {
        let (count, query) = line.strip_prefix(' ')?.trim_start().split_once(' ')?;
        Some(placed(number, query, count.parse().ok()?))
    });
    (counted.collect::<Option<_>>()).unwrap_or_else(|| {
        lines()
            .map(|(number, line)| placed(number, line, 1))
            .collect()
    })
}

/// `1200`, `1,200`, `1200.0` or `1.2E+03`.
fn parse_count(text: &str) -> Option<u64> {
    if text.contains("E+") {
        let count = text.parse::<f64>().ok().filter(|count| *count >= 0.0);
        return count.map(|count| count.round() as u64);
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    // Three zeros could as well be thousands.
    let is_whole = matches!(fraction, "" | "0" | "00");
    let count = whole.replace(',', "").parse().ok();
    count.filter(|_| is_grouped && is_whole)
}

fn bad_count(line: usize, count: &str) -> Fault {
    let problem = format!("the count {count:?} is not a whole number; write one such as 12");
    (line, problem)
}

#[cfg(test)]
mod tests;
