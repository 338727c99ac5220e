//! `zici search --csv`: a row for each hit.

use std::io::{self, Write};

use zici_base::{Cell, CsvWriter};
use zici_index::{Hit, Schema, SearchOptions};

pub struct HitTable<'a, W: Write> {
    csv: CsvWriter<W>,
    schema: &'a Schema,
}

impl<'a, W: Write> HitTable<'a, W> {
    /// Writes the header. The `leading` columns come before a hit's own.
    pub fn new(
        out: W,
        leading: &[&str],
        schema: &'a Schema,
        options: &SearchOptions,
    ) -> io::Result<Self> {
        let mut names = [leading, &["id", "score"]].concat();
        if options.snippets {
            names.extend(["title", "url", "snippet"]);
        }
        let fields = schema
            .iter()
            .map(|field| match names.contains(&&*field.name) {
                true => format!("fields.{}", field.name),
                false => field.name.clone(),
            });
        let mut csv = CsvWriter::for_excel(out)?;
        csv.row(names.iter().map(|&name| name.to_owned()).chain(fields))?;
        Ok(Self { csv, schema })
    }

    pub fn row(&mut self, leading: &[&str], hit: &Hit) -> io::Result<()> {
        let mut cells: Vec<Cell<'_>> = leading.iter().map(|&text| text.into()).collect();
        // Widened as a number, 0.1 would print as 0.10000000149.
        let score = hit.score.to_string().parse::<f64>().ok();
        cells.extend([hit.id.as_str().into(), score.into()]);
        if let Some(details) = &hit.details {
            cells.extend(
                [&details.title, &details.url, &details.snippet].map(|text| text.as_str().into()),
            );
        }
        let value = |name| hit.fields.as_ref()?.get(name);
        cells.extend(self.schema.iter().map(|field| value(&field.name).into()));
        self.csv.row(cells)
    }

    pub fn finish(self) -> io::Result<()> {
        self.csv.finish()?.flush()
    }
}
