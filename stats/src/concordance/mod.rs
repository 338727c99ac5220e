//! Every occurrence of a text, with what stands on each side of it.

mod finder;

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;
use zici_index::{Scanned, Selection};

use crate::error::{Result, StatsError};
use crate::sorter::{Sorted, Sorter};
use crate::spill::{Reader, put_bytes, put_number};
use crate::{Datum, Options, Statistic, Study, Summary, Table};
use finder::Finder;

const COLUMNS: &[&str] = &["id", "field", "start", "end", "left", "match", "right"];
const FIELDS: [&str; 2] = ["title", "text"];
const LINES_PER_CHECK: u64 = 64;

/// Ties go by id, and then by place.
#[derive(Clone, Copy)]
enum Order {
    Place,
    /// By the characters before the match, from the nearest outwards.
    Left,
    Right,
    /// By the match, and then by what follows it.
    Match,
    /// By a hash of the place, so that the first lines are a sample.
    Random(u64),
}

struct Line<'a> {
    id: &'a str,
    /// In [`FIELDS`].
    field: u8,
    start: usize,
    /// The left context, the match and the right context.
    pieces: [&'a str; 3],
}

impl<'a> Line<'a> {
    fn new(id: &'a str, field: u8, text: &'a str, found: Range<usize>, width: usize) -> Self {
        let (before, after) = (&text[..found.start], &text[found.end..]);
        let start = before.char_indices().rev().take(width).last();
        let end = after.char_indices().nth(width);
        Self {
            id,
            field,
            start: found.start,
            pieces: [
                &before[start.map_or(before.len(), |(at, _)| at)..],
                &text[found],
                &after[..end.map_or(after.len(), |(at, _)| at)],
            ],
        }
    }

    fn offer(&self, order: Order, key: &mut Vec<u8>, sorter: &mut Sorter) -> Result<()> {
        let [left, found, right] = self.pieces;
        key.clear();
        match order {
            Order::Place => {}
            Order::Left => {
                for character in left.chars().rev() {
                    key.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
            Order::Right => key.extend_from_slice(right.as_bytes()),
            Order::Match => key.extend([found, "\0", right].into_iter().flat_map(str::bytes)),
            Order::Random(seed) => {
                let place = 2 * self.start as u64 + u64::from(self.field);
                let document = xxh3_64_with_seed(self.id.as_bytes(), seed);
                key.extend(xxh3_64_with_seed(&place.to_le_bytes(), document).to_be_bytes());
            }
        }
        key.push(0);
        key.extend_from_slice(self.id.as_bytes());
        key.extend([0, self.field]);
        key.extend((self.start as u64).to_be_bytes());
        sorter.offer(key, |record| {
            put_number(record, self.field.into());
            put_number(record, self.start as u64);
            for text in [self.id, left, found, right] {
                put_bytes(record, text.as_bytes());
            }
        })
    }

    fn read(mut record: Reader<'a>) -> Self {
        let (field, start) = (record.number() as u8, record.number() as usize);
        let [id, pieces @ ..] =
            [(); 4].map(|()| str::from_utf8(record.bytes()).unwrap_or_default());
        Self {
            id,
            field,
            start,
            pieces,
        }
    }

    fn data(&self) -> Vec<Datum> {
        let [left, found, right] = self.pieces.map(|piece| Datum::Text(piece.into()));
        vec![
            Datum::Text(self.id.into()),
            Datum::Text(FIELDS[usize::from(self.field > 0)].into()),
            Datum::Count(self.start as u64),
            Datum::Count((self.start + self.pieces[1].len()) as u64),
            left,
            found,
            right,
        ]
    }
}

struct Worker {
    finder: Finder,
    sorter: Sorter,
    key: Vec<u8>,
    lines: u64,
    documents: u64,
}

pub(crate) fn run(
    study: &Study<'_>,
    mut selection: Selection<'_>,
    options: &Options,
) -> Result<Table> {
    let order = match options.sort.as_deref() {
        None | Some("id") => Order::Place,
        Some("left") => Order::Left,
        Some("right") => Order::Right,
        Some("match") => Order::Match,
        Some(other) => {
            let message =
                format!("cannot sort by {other:?}; choose from left, right, match and id");
            return Err(StatsError::BadOption(message));
        }
    };
    let (first_order, limit) = match options.sample {
        Some(size) => (Order::Random(options.seed), size),
        None => (order, options.most(Statistic::Concordance)),
    };
    let finder = Finder::new(study, &mut selection, options)?;
    let sorter = Sorter::maker(study, limit);
    let mut workers = study.workers(|| Worker {
        finder: finder.clone(),
        sorter: sorter(),
        key: Vec::new(),
        lines: 0,
        documents: 0,
    });
    let read = |worker: &mut Worker, document: &Scanned<'_>| {
        let before = worker.lines;
        for (field, text) in (0..).zip([document.title, document.text]) {
            worker.finder.find(text, |found| {
                worker.lines += 1;
                if worker.lines.is_multiple_of(LINES_PER_CHECK) {
                    study.cancel.check()?;
                }
                let line = Line::new(document.id, field, text, found, options.width);
                line.offer(first_order, &mut worker.key, &mut worker.sorter)
            })?;
        }
        worker.documents += u64::from(worker.lines > before);
        Ok(())
    };
    study.scan("finding", (&selection, None), &mut workers, read)?;

    let summary = Summary {
        total: workers.iter().map(|worker| worker.lines).sum(),
        documents: workers.iter().map(|worker| worker.documents).sum(),
        ..Summary::default()
    };
    let mut sorted = Sorted::merge(workers.into_iter().map(|worker| worker.sorter).collect())?;
    if options.sample.is_some() {
        let (mut sorter, mut key) = (
            Sorter::maker(study, options.most(Statistic::Concordance))(),
            Vec::new(),
        );
        let offers = sorted.map(|_, record| Line::read(record).offer(order, &mut key, &mut sorter));
        offers.into_iter().try_for_each(|offer| offer?)?;
        sorted = Sorted::merge(vec![sorter])?;
    }
    let rows = sorted.map(|_, record| Line::read(record).data());
    Ok(Table::new(COLUMNS, summary, rows))
}
