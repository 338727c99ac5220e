//! Terms with their figures, in the order of one column. Ties go by the term.

use crate::counting::Total;
use crate::error::{Result, StatsError};
use crate::sorter::{Sorted, Sorter};
use crate::spill::{Reader, put_bytes, put_number};
use crate::{Datum, Options, Statistic, Study, Summary, Table};

/// The columns that hold whole numbers.
const COUNTS: [&str; 4] = ["count", "documents", "frequency", "reference_count"];

/// The term, and then the names of its figures.
pub(crate) type Columns = &'static [&'static str];

#[derive(Clone, Copy)]
pub(crate) struct Order {
    columns: Columns,
    column: usize,
    is_descending: bool,
    limit: usize,
}

impl Order {
    /// From `NAME`, `NAME:asc` or `NAME:desc`. Figures fall unless told otherwise, and terms rise.
    pub fn new(columns: Columns, options: &Options, statistic: Statistic) -> Result<Self> {
        let asked = options.sort.as_deref().unwrap_or(statistic.default_order());
        let plain = |name: &str| name.trim().to_lowercase().replace(['_', '-'], "");
        let (name, direction) = asked.split_once([':', '：']).unwrap_or((asked, ""));
        let name = Some(plain(name)).filter(|name| name != "ll");
        let name = name.unwrap_or_else(|| plain("log_likelihood"));
        let column = columns.iter().position(|own| plain(own) == name);
        match (column, &*plain(direction)) {
            (Some(column), direction @ ("" | "asc" | "desc")) => Ok(Self {
                columns,
                column,
                is_descending: direction == "desc" || direction.is_empty() && column > 0,
                limit: options.most(statistic),
            }),
            _ => Err(StatsError::BadOption(format!(
                "cannot sort by {asked:?}; choose from {}, perhaps with :asc or :desc",
                columns.join(", ")
            ))),
        }
    }

    /// One for each thread.
    pub fn rankings(self, study: &Study<'_>) -> Vec<Ranking> {
        let sorter = Sorter::maker(study, self.limit);
        study.workers(|| Ranking {
            order: self,
            sorter: sorter(),
            key: Vec::new(),
        })
    }

    /// The terms and their figures. The summary gets their number.
    pub fn table(self, rankings: Vec<Ranking>, mut summary: Summary) -> Result<Table> {
        let sorted = Ranking::merge(rankings)?;
        summary.total = sorted.total;
        let rows = sorted.map(move |_, mut record| self.read(&mut record));
        Ok(Table::new(self.columns, summary, rows))
    }

    /// Reads a term and its figures, and leaves whatever was put after them.
    pub fn read(self, record: &mut Reader<'_>) -> Vec<Datum> {
        let mut data = vec![Datum::Text(record.text())];
        data.extend(self.columns[1..].iter().map(|column| {
            let figure = f64::from_bits(record.number().swap_bytes());
            match COUNTS.contains(column) {
                true => Datum::Count(figure as u64),
                false => Datum::Figure(figure),
            }
        }));
        data
    }
}

pub(crate) struct Ranking {
    order: Order,
    sorter: Sorter,
    key: Vec<u8>,
}

impl Ranking {
    /// The log-likelihood of a term that `is_rarer` than expected ranks as if it were negative.
    pub fn offer(&mut self, total: &Total<'_>, figures: &[f64], is_rarer: bool) -> Result<()> {
        self.offer_with(total, figures, is_rarer, |_| {})
    }

    /// As [`offer`](Self::offer), with more to put after the figures.
    pub fn offer_with(
        &mut self,
        total: &Total<'_>,
        figures: &[f64],
        is_rarer: bool,
        put_more: impl FnOnce(&mut Vec<u8>),
    ) -> Result<()> {
        let Self { order, sorter, key } = self;
        key.clear();
        if let Some(figure) = order.column.checked_sub(1) {
            let is_negated = is_rarer && order.columns[order.column] == "log_likelihood";
            let figure = match is_negated != order.is_descending {
                true => -figures[figure],
                false => figures[figure],
            };
            key.extend(rising_bytes(figure));
        }
        key.extend_from_slice(total.written);
        key.push(0);
        // The pieces of one character's fold, as of ㈱, are written alike.
        if total.term != total.written {
            key.extend_from_slice(total.term);
        }
        if order.column == 0 && order.is_descending {
            key.iter_mut().for_each(|byte| *byte = !*byte);
        }
        sorter.offer(key, |record| {
            put_bytes(record, total.written);
            // Whole numbers end in zeros, which then take no room.
            (figures.iter()).for_each(|figure| put_number(record, figure.to_bits().swap_bytes()));
            put_more(record);
        })
    }

    pub fn merge(rankings: Vec<Self>) -> Result<Sorted> {
        Sorted::merge(rankings.into_iter().map(|own| own.sorter).collect())
    }
}

/// Bytes that sort as the figures do.
fn rising_bytes(figure: f64) -> [u8; 8] {
    // Adding zero makes one of the two zeros.
    let bits = (figure + 0.0).to_bits();
    let flipped = if bits >> 63 == 1 {
        !bits
    } else {
        bits | 1 << 63
    };
    flipped.to_be_bytes()
}
