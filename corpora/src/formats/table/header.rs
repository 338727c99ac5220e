//! Which row of a table is its header, if any is?
//!
//! A wrong header costs rows, while a header that is missed only becomes a document. So a row must
//! look like labels, and not like the data below it.

use crate::formats::record::{Names, Role, is_named};

/// How many rows may stand above the header.
const MAX_TITLE_ROWS: usize = 30;
/// How many rows show what the data is like.
pub(crate) const SAMPLE_ROWS: usize = 300;

/// A table's first rows, each without the empty cells at its end.
pub(crate) struct Sample {
    rows: Vec<Vec<String>>,
    /// The commonest number of cells, and how many rows have it.
    pub width: usize,
    pub rows_of_width: usize,
}

impl Sample {
    pub fn new(mut rows: Vec<Vec<String>>) -> Self {
        for row in &mut rows {
            row.iter_mut()
                .for_each(|cell| *cell = cell.trim().to_owned());
            row.truncate(
                row.iter()
                    .rposition(|cell| !cell.is_empty())
                    .map_or(0, |last| last + 1),
            );
        }
        let mut widths: Vec<_> = rows.iter().map(Vec::len).filter(|&len| len > 0).collect();
        widths.sort_unstable();
        let commonest = widths
            .chunk_by(PartialEq::eq)
            .map(|same| (same.len(), same[0]))
            .max();
        let (rows_of_width, width) = commonest.unwrap_or_default();
        Self {
            rows,
            width,
            rows_of_width,
        }
    }

    pub fn row(&self, at: usize) -> &[String] {
        &self.rows[at]
    }

    fn filled(&self, at: usize) -> usize {
        self.rows[at].iter().filter(|cell| !cell.is_empty()).count()
    }

    /// A value that recurs in its column is data, unless its whole row recurs, as when files were
    /// joined.
    fn recurs(&self, at: usize, column: usize) -> bool {
        let row = &self.rows[at];
        let is_same = |other: &Vec<String>| other.get(column) == Some(&row[column]) && other != row;
        !row[column].is_empty() && self.rows.iter().any(is_same)
    }

    fn is_labels(&self, at: usize) -> bool {
        let row = &self.rows[at];
        let is_year = |cell: &str| matches!(cell.parse::<u16>(), Ok(1900..2100));
        let is_figure = |(column, cell): (usize, &String)| {
            let is_unit = |c| "年月日时分秒元TZ".contains(c);
            cell.contains(|c: char| c.is_ascii_digit())
                && !cell.contains(|c: char| c.is_alphabetic() && !is_unit(c))
                && !(column > 0 && (is_year(cell.trim_end_matches('年')) || cell.ends_with('月')))
        };
        // A questionnaire's header has some sentences, among many other cells.
        let is_sentence = |cell: &&String| cell.contains(['，', '。', '！']) || cell.len() > 200;
        3 * row.iter().filter(is_sentence).count() < self.filled(at)
            && !row.iter().enumerate().any(is_figure)
            && !(0..row.len()).any(|column| self.recurs(at, column))
    }

    /// The first row that is as wide as the table, if it is made of labels.
    pub fn plain_header(&self) -> Option<usize> {
        let is_wide =
            |&at: &usize| self.rows[at].len() >= self.width && 2 * self.filled(at) > self.width;
        (0..self.rows.len().min(MAX_TITLE_ROWS))
            .find(is_wide)
            .filter(|&at| self.is_labels(at))
    }

    /// The row that names the text column, or a column that the user named.
    pub fn named_header(&self, names: Names<'_>) -> Option<usize> {
        let plain = self.plain_header();
        let candidates = (0..self.rows.len().min(MAX_TITLE_ROWS)).filter_map(|at| {
            let row = &self.rows[at];
            let column_of = |role| row.iter().position(|cell| names.rank(role, cell).is_some());
            let roles: Vec<_> = Role::ALL.into_iter().filter_map(column_of).collect();
            // A column that is chosen by number has no name to find.
            let mut asked = names
                .asked()
                .filter(|(_, name)| name.parse::<usize>().is_err());
            let is_asked = asked.any(|(_, name)| row.iter().any(|cell| is_named(cell, name)));
            let is_header = match roles[..] {
                _ if is_asked => true,
                _ if column_of(Role::Text).is_none() || !names.chosen(Role::Text).is_empty() => {
                    false
                }
                [_] => self.is_labels(at) && plain.is_none_or(|plain| self.prevails(at, plain)),
                _ => roles.iter().any(|&column| !self.recurs(at, column)),
            };
            let merit = (
                self.filled(at) > 1,
                column_of(Role::Text).is_some(),
                column_of(Role::Id).is_some(),
                2 * self.filled(at) > self.width,
            );
            is_header.then_some((merit, std::cmp::Reverse(at)))
        });
        candidates.max().map(|(_, at)| at.0)
    }

    /// To name what there is instead, a wrong name takes the first row for the header.
    pub fn or_first(&self, header: Option<usize>, names: Names<'_>) -> Option<usize> {
        let is_by_name = |name: &String| name.parse::<usize>().is_err();
        let needs_names = names.chosen(Role::Text).iter().any(is_by_name) && !self.rows.is_empty();
        header.or(needs_names.then_some(0))
    }

    /// Whether a row with one usual name is the header, and not the other row of labels.
    fn prevails(&self, named: usize, plain: usize) -> bool {
        match named.cmp(&plain) {
            std::cmp::Ordering::Less => {
                self.rows[named].len() == 1 || 2 * self.filled(named) > self.width
            }
            std::cmp::Ordering::Equal => true,
            // Only a title stands above a header.
            std::cmp::Ordering::Greater => {
                self.filled(plain) == 1 || self.filled(named) > self.filled(plain)
            }
        }
    }
}
