//! Which terms are typical of some documents, against others?

use zici_index::Selection;

use crate::counting::Counting;
use crate::error::{Result, ensure};
use crate::frequencies::TermCounter;
use crate::measures::{Keyness, per_million};
use crate::ranking::{Columns, Order};
use crate::{Options, Statistic, Study, Summary, Table};

const COLUMNS: Columns = &[
    "term",
    "count",
    "reference_count",
    "log_likelihood",
    "log_ratio",
    "per_million",
    "reference_per_million",
];
/// The group of the documents that are studied. What it lacks of a total is the reference's.
const STUDIED: u32 = 0;

pub(crate) fn run(
    study: &Study<'_>,
    selection: &Selection<'_>,
    options: &Options,
) -> Result<Table> {
    let order = Order::new(COLUMNS, options, Statistic::Keywords)?;
    let reference = match (study.against, &options.against_filters[..]) {
        (None, []) => {
            ensure(!options.filters.is_empty(), || {
                "keywords compare two sets of documents; choose some with a filter, or name a corpus to set them against".into()
            })?;
            selection.others()
        }
        (against, filters) => against.unwrap_or(study.index).select(filters)?,
    };
    let sides = [
        (
            "the documents that pass the filters",
            selection,
            &[STUDIED][..],
        ),
        ("the reference's documents", &reference, &[]),
    ];
    let no_words = |name| {
        format!("there are no words in {name}, so nothing can be compared; check the filters")
    };
    for (name, side, _) in sides {
        ensure(side.documents() > 0, || no_words(name))?;
    }
    let counting = Counting::new(study);
    let mut workers = TermCounter::for_each_thread(study, &counting, options, &[])?;
    let mut tokens = [0; 2];
    for ((name, side, groups), tokens) in sides.into_iter().zip(&mut tokens) {
        study.scan(
            "counting",
            (side, None),
            &mut workers,
            |worker, document| worker.read(document, groups),
        )?;
        *tokens = workers
            .iter_mut()
            .map(|own| std::mem::take(&mut own.tokens))
            .sum();
        ensure(*tokens > 0, || no_words(name))?;
    }

    let mut rankings = order.rankings(study);
    let counters = workers.into_iter().map(|worker| worker.counter);
    counting.totals(counters, &mut rankings, |ranking, total| {
        if total.counts.count < options.min_count.unwrap_or(0) {
            return Ok(());
        }
        let count = total.count_in(STUDIED);
        let counts = [count, total.counts.count - count];
        let keyness = Keyness {
            counts: counts.map(|count| count as f64),
            tokens: tokens.map(|tokens| tokens as f64),
        };
        let figures = [
            keyness.counts[0],
            keyness.counts[1],
            keyness.log_likelihood(),
            keyness.log_ratio(),
            per_million(counts[0], tokens[0]),
            per_million(counts[1], tokens[1]),
        ];
        ranking.offer(total, &figures, keyness.is_rarer())
    })?;
    let summary = Summary {
        documents: selection.documents(),
        tokens: Some(tokens[0]),
        reference_tokens: Some(tokens[1]),
        ..Summary::default()
    };
    order.table(rankings, summary)
}
