//! Tables for a terminal, where a CJK character is two columns wide.

use std::borrow::Cow;
use std::io::Write;

use unicode_width::UnicodeWidthStr;
use zici_stats::{Datum, Options, Row, Statistic, StatsError, Summary, Table};

use crate::output::{Stdout, Style, paint, printable};
use crate::writing::counted;

/// The first rows decide how wide the columns are, so that the others need not be held.
const ROWS_MEASURED: usize = 1000;
/// One long term must not push every row off the screen.
const WIDEST_COLUMN: usize = 40;

/// The matches start in one column, and each line ends with its document's id.
pub fn lines(out: &mut Stdout, table: &mut Table, width: usize) -> anyhow::Result<()> {
    let (columns, mut line) = (2 * width, String::new());
    let spaces = " ".repeat(columns);
    for row in table {
        let row = row?;
        let [left, found, right] =
            ["left", "match", "right"].map(|name| on_one_line(row.text(name)));
        // An escaped control character is wider than any other.
        let (mut kept, mut left_width) = (left.0.chars(), left.1);
        while left_width > columns && kept.next().is_some() {
            left_width = kept.as_str().width();
        }
        let [before, after] = [left_width, right.1].map(|own| &spaces[own.min(columns)..]);
        let (found, id) = (
            paint(Style::Mark, found.0),
            paint(Style::Id, printable(row.text("id"))),
        );
        line.clear();
        line.extend([
            before,
            kept.as_str(),
            " ",
            &found,
            " ",
            &right.0,
            after,
            "  ",
            &id,
            "\n",
        ]);
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

/// None unless the text has only the commonest characters. It goes by bytes, as printing is the one
/// step that threads do not share.
fn plain_width(text: &str) -> Option<usize> {
    let (mut unread, mut width) = (text.as_bytes(), 0);
    loop {
        (unread, width) = match unread {
            [] => return Some(width),
            // U+4E00 to U+9FFF, U+3000 to U+3011, and ！to ～.
            [0xe5..=0xe9, _, _, rest @ ..]
            | [0xe4, 0xb8..=0xbf, _, rest @ ..]
            | [0xe3, 0x80, 0x80..=0x91, rest @ ..]
            | [0xef, 0xbc, 0x81..=0xbf, rest @ ..]
            | [0xef, 0xbd, 0x80..=0x9e, rest @ ..] => (rest, width + 2),
            // ASCII, “ and ”.
            [b' '..=b'~' | b'\n', rest @ ..] | [0xe2, 0x80, 0x9c | 0x9d, rest @ ..] => {
                (rest, width + 1)
            }
            _ => return None,
        };
    }
}

/// With its width in columns.
fn on_one_line(text: &str) -> (Cow<'_, str>, usize) {
    match plain_width(text) {
        Some(width) if text.contains('\n') => (text.replace('\n', " ").into(), width),
        Some(width) => (text.into(), width),
        None => {
            let spaced = text.replace(|own: char| own.is_whitespace() && own != '\u{3000}', " ");
            let shown = printable(&spaced);
            (shown.to_string().into(), shown.width())
        }
    }
}

/// Each word with its count, which is jieba's form.
pub fn dictionary(out: &mut Stdout, table: &mut Table) -> anyhow::Result<()> {
    for row in table {
        let row = row?;
        writeln!(
            out,
            "{} {}",
            printable(row.text("term")),
            row.number("count")
        )?;
    }
    Ok(())
}

pub fn columns(out: &mut Stdout, table: &mut Table) -> anyhow::Result<()> {
    let names = table.columns;
    let cells =
        |row: Result<Row, StatsError>| row.map(|row| Vec::from_iter(row.data().iter().map(cell)));
    let first: Vec<Vec<String>> = table
        .take(ROWS_MEASURED)
        .map(cells)
        .collect::<Result<_, _>>()?;
    if first.is_empty() {
        return Ok(());
    }
    let widest = |column: usize| {
        first
            .iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (names.iter().enumerate())
        .map(|(column, name)| widest(column).min(WIDEST_COLUMN).max(name.len()))
        .collect();
    let aligned = |cells: Vec<String>| {
        let padded = cells
            .iter()
            .zip(&widths)
            .zip(names)
            .map(|((cell, width), name)| {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                match *name {
                    "term" | "value" => format!("{cell}{padding}"),
                    _ => format!("{padding}{cell}"),
                }
            });
        Vec::from_iter(padded).join("  ")
    };
    let header = aligned(names.iter().map(|&name| name.into()).collect());
    writeln!(out, "{}", paint(Style::Dim, header))?;
    for row in first.into_iter().map(Ok).chain(table.map(cells)) {
        writeln!(out, "{}", aligned(row?))?;
    }
    Ok(())
}

fn cell(datum: &Datum) -> String {
    match datum {
        Datum::Text(text) => printable(text).into(),
        Datum::Count(count) => count.to_string(),
        Datum::Figure(figure) => format!("{figure:.3}"),
        Datum::Value(Some(value)) => printable(&value.to_string()).into(),
        Datum::Value(None) => "(none)".into(),
    }
}

/// The totals, and how to see the rows that were left out.
pub fn summary(statistic: Statistic, summary: &Summary, options: &Options) -> String {
    let (total, documents) = (summary.total, counted(summary.documents, "document"));
    let tokens = counted(summary.tokens.unwrap_or(0), "token");
    let totals = match statistic {
        Statistic::Concordance => format!("{} in {documents}", counted(total, "occurrence")),
        Statistic::Frequencies => format!("{} in {tokens} and {documents}", counted(total, "term")),
        Statistic::Collocates => {
            let occurrences = counted(summary.occurrences.unwrap_or(0), "occurrence");
            format!(
                "{} of {occurrences}, in {tokens}",
                counted(total, "collocate")
            )
        }
        Statistic::Keywords => {
            let reference = summary.reference_tokens.unwrap_or(0);
            format!("{} in {tokens} against {reference}", counted(total, "term"))
        }
        Statistic::NewWords => format!("{} in {documents}", counted(total, "new word")),
    };
    let most = options.most(statistic);
    match options.sample.filter(|&size| size <= most) {
        Some(size) if (size as u64) < total => format!("{totals}; these are a sample of {size}"),
        None if (most as u64) < total => {
            format!("{totals}; these are the first {most}, and -k 0 prints all")
        }
        _ => totals,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_width_is_unicodes() {
        let texts = (' '..='\u{ffff}').map(String::from);
        let known = texts.filter_map(|text| Some((plain_width(&text)?, text)));
        let checked = known.inspect(|(width, text)| assert_eq!(*width, text.width(), "{text}"));
        assert_eq!(checked.count(), 0x5200 + 18 + 94 + 95 + 2);
    }
}
