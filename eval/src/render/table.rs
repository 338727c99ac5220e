//! A table that lines up in a terminal, where CJK characters are two columns wide.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::visible;

pub(super) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The leading columns hold text and go left; the rest hold figures and go right.
    pub text_columns: usize,
}

impl Table {
    pub fn new(
        text_columns: usize,
        header: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let rows = rows
            .into_iter()
            .map(|row| row.iter().map(|cell| visible(cell)).collect());
        Self {
            header: header.iter().map(|name| visible(name)).collect(),
            rows: rows.collect(),
            text_columns,
        }
    }

    pub fn with_column(mut self, name: &str, cells: impl Iterator<Item = String>) -> Self {
        self.header.push(visible(name));
        self.rows
            .iter_mut()
            .zip(cells)
            .for_each(|(row, cell)| row.push(cell));
        self
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = || std::iter::once(&self.header).chain(&self.rows);
        let widths: Vec<usize> = (0..self.header.len())
            .map(|column| lines().map(|row| row[column].width()).max().unwrap_or(0))
            .collect();
        for row in lines() {
            let mut line = String::new();
            for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let padding = " ".repeat(width - cell.width());
                line.extend(if column < self.text_columns {
                    ["  ", cell, &padding]
                } else {
                    ["  ", &padding, cell]
                });
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
