//! Reads a pairwise comparison matrix as a spreadsheet saves it.
//!
//! Keywords label the rows, the columns, both or neither. Of a cell and its mirror one may be empty.

use super::ahp::RANDOM_INDEX;
use super::keywords::fold;

/// How far a cell times its mirror may be from 1: people round 1/7 to 0.14 and 1/3 to 0.3.
const ROUNDING: f64 = 0.101;
const MAX_JUDGEMENT: f64 = 1000.0;

/// A positive reciprocal matrix.
#[derive(Debug, PartialEq)]
pub(super) struct Matrix {
    pub names: Vec<String>,
    pub cells: Vec<Vec<f64>>,
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }
}

impl Matrix {
    pub fn parse(text: &str, given_names: &[String]) -> Result<Self, String> {
        let rows = table(text);
        // The diagonal starts with a 1; any rows above it are a title and the header.
        let is_one = |cell: &String| number(cell) == Some(1.0);
        let (top, left) = (rows.iter().enumerate())
            .find_map(|(top, row)| Some((top, row.cells.iter().position(is_one)?)))
            .ok_or("no comparison matrix found; write rows like `电池,1,3` and `充电桩,1/3,1`")?;
        let body: Vec<&Row> = rows[top..]
            .iter()
            .filter(|row| row.filled().count() > 1 || row.filled().any(is_one))
            .collect();
        let order = body.len();
        if order > RANDOM_INDEX.len() {
            return Err(format!(
                "{order} rows; AHP compares at most {} keywords",
                RANDOM_INDEX.len()
            ));
        }
        let labels: Vec<&str> = body
            .iter()
            .map(|row| row.cell(left.saturating_sub(1)))
            .collect();
        // A row of judgements above the first 1, unless those numbers are keywords, like 4680.
        let is_judgements = |row: &&Row| {
            let mut cells = row.cells.iter().skip(left);
            cells.all(|cell| number(cell).is_some() && !labels.contains(&cell.as_str()))
                && row.cells.len() == left + order
        };
        if let Some(row) = rows[..top].last().filter(is_judgements) {
            return Err(format!(
                "line {}: the first keyword against itself must be 1",
                row.line
            ));
        }
        let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0) - left;
        if width != order || order < 2 {
            return Err(format!(
                "{order} rows of {width} values; the matrix must be square, with at least two keywords and no totals"
            ));
        }
        let header = rows[..top]
            .last()
            .filter(|row| row.filled().count() >= order.max(2));
        let names = names(header, &body, left, given_names)?;
        let mut cells = vec![vec![1.0; order]; order];
        for i in 0..order {
            if number(body[i].cell(left + i)) != Some(1.0) {
                return Err(format!(
                    "line {}: {:?} against itself must be 1",
                    body[i].line, names[i]
                ));
            }
            for j in 0..i {
                let below = judgement(body[i], left + j)?;
                let above = judgement(body[j], left + i)?;
                cells[j][i] = reconcile(above, below).map_err(|problem| {
                    format!(
                        "line {}: {:?} against {:?} {problem}",
                        body[i].line, names[i], names[j]
                    )
                })?;
                cells[i][j] = 1.0 / cells[j][i];
            }
        }
        Ok(Self { names, cells })
    }
}

/// The non-empty rows, split by whichever separator the file uses. Commas come last, because a
/// file with semicolons may have decimal commas.
fn table(text: &str) -> Vec<Row> {
    let text = text.replace('，', ",");
    let split = |separator: u8| -> Vec<Row> {
        let mut reader = csv::ReaderBuilder::new();
        reader
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All);
        let records = reader.from_reader(text.as_bytes()).into_records().flatten();
        let row = |record: csv::StringRecord| {
            let mut cells: Vec<String> = record.iter().map(str::to_owned).collect();
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
            Some(Row {
                line: record.position()?.line(),
                cells,
            })
        };
        records.filter_map(row).collect()
    };
    let is_table = |rows: &Vec<Row>| rows.iter().filter(|row| row.cells.len() > 1).count() > 1;
    b"\t;|"
        .iter()
        .map(|&separator| split(separator))
        .find(is_table)
        .unwrap_or_else(|| split(b','))
}

fn names(
    header: Option<&Row>,
    body: &[&Row],
    left: usize,
    given: &[String],
) -> Result<Vec<String>, String> {
    let complete =
        |names: &Vec<String>| names.len() == body.len() && !names.contains(&String::new());
    let across = header.map(|row| row.cells[row.cells.len() - body.len()..].to_vec());
    let down = left
        .checked_sub(1)
        .map(|label| body.iter().map(|row| row.cell(label).to_owned()).collect());
    let folded = |names: &[String]| names.iter().map(|name| fold(name)).collect::<Vec<_>>();
    let labels = match (across.filter(complete), down.filter(complete)) {
        (Some(across), Some(down)) if folded(&across) != folded(&down) => {
            return Err(format!(
                "the columns are {across:?} but the rows are {down:?}; put the same keywords in the same order"
            ));
        }
        (_, Some(labels)) | (Some(labels), None) => labels,
        (None, None) if given.len() == body.len() => given.to_vec(),
        (None, None) => {
            return Err(format!(
                "the {} rows have no keywords; label them, or give --keyword for each in order",
                body.len()
            ));
        }
    };
    match given
        .iter()
        .find(|name| !folded(&labels).contains(&fold(name)))
    {
        Some(name) => Err(format!(
            "the keyword {name:?} is not in the matrix; add its row and column"
        )),
        None => Ok(labels),
    }
}

fn judgement(row: &Row, column: usize) -> Result<Option<f64>, String> {
    let cell = row.cell(column);
    match number(cell) {
        Some(value) if (1.0 / MAX_JUDGEMENT..=MAX_JUDGEMENT).contains(&value) => Ok(Some(value)),
        _ if cell.is_empty() => Ok(None),
        _ => Err(format!(
            "line {}: {cell:?} is not a judgement like 3, 0.5 or 1/3 (spreadsheets turn 1/3 into a date unless it is typed as =1/3)",
            row.line
        )),
    }
}

/// The judgement above the diagonal. The larger of the two is believed, as the smaller is rounded.
fn reconcile(above: Option<f64>, below: Option<f64>) -> Result<f64, String> {
    match (above, below) {
        (None, None) => Err("is empty, and so is its mirror; fill in one".to_owned()),
        (Some(above), Some(below)) if (above * below - 1.0).abs() > ROUNDING => Err(format!(
            "is {below:.3} but its mirror is {above:.3}; one must be 1 over the other"
        )),
        (Some(above), Some(below)) if below > above => Ok(1.0 / below),
        (Some(above), _) => Ok(above),
        (None, Some(below)) => Ok(1.0 / below),
    }
}

fn number(cell: &str) -> Option<f64> {
    let cell = fold(cell).replace(',', ".");
    let cell = cell.trim_start_matches(['=', '\'']);
    // Folding writes ⅓ with a fraction slash.
    let (over, under) = cell.split_once(['/', '⁄']).unwrap_or((cell, "1"));
    Some(over.trim().parse::<f64>().ok()? / under.trim().parse::<f64>().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = ",电池,充电桩,4680\n电池,1,3,5\n充电桩,1/3,1,2\n4680,1/5,1/2,1\n";

    #[test]
    fn every_way_of_saving_gives_the_same_matrix() {
        let clean = Matrix::parse(CLEAN, &[]).unwrap();
        assert_eq!(clean.cells[1], [1.0 / 3.0, 1.0, 2.0]);
        for text in [
            "判断矩阵,,,\r\n,,,\r\n关键词,电池,充电桩,4680\r\n电池,1,3,5\r\n\r\n充电桩,=1/3,1,2\r\n4680,0.2,0.5,1\r\n注：九级标度,,,",
            "sep=;\n;电池;充电桩;4680\n电池;1;3;5\n充电桩;0,33;1;2\n4680;0,2;0,5;1,0",
            "电池\t1\t3\t5\n充电桩\t\t1\t2\n4680\t\t\t1",
            "电池,充电桩,4680\n1\n⅓,1\n1 / 5,1/2,1",
            "电池，１，３，５\n充电桩，１／３，１，２\n4680，1/5，1/2，1",
            ",,电池,充电桩,4680,\n,电池,1,3,5,\n,充电桩,\"1/3\",1,2,\n,4680,1/5,1/2,1,",
        ] {
            assert_eq!(Matrix::parse(text, &[]).as_ref(), Ok(&clean), "{text}");
        }
        assert_eq!(
            Matrix::parse("1,3,5\n1/3,1,2\n1/5,1/2,1", &clean.names).as_ref(),
            Ok(&clean)
        );
    }

    #[test]
    fn each_fault_is_named() {
        for (from, to, expected) in [
            ("1/3", "1月3日", "line 3: \"1月3日\" is not a judgement"),
            ("1/3", "1/0", "line 3: \"1/0\" is not a judgement"),
            (
                "1/3",
                "3",
                "line 3: \"充电桩\" against \"电池\" is 3.000 but its mirror is 3.000",
            ),
            ("1/2,1", "1/2,2", "line 4: \"4680\" against itself"),
            (
                "电池,1,3",
                "电池,,3",
                "line 2: the first keyword against itself",
            ),
            ("4680,1/5,1/2,1\n", "", "must be square"),
            ("1/2,1\n", "1/2,1\n合计,1.53,4.5,8", "no totals"),
            (",电池,充电桩", ",充电桩,电池", "same order"),
            (CLEAN, "1,3\n1/3,1", "no keywords"),
            (CLEAN, "", "no comparison matrix"),
        ] {
            let problem = Matrix::parse(&CLEAN.replace(from, to), &[]).unwrap_err();
            assert!(problem.contains(expected), "{problem}");
        }
    }
}
