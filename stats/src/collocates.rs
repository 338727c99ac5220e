//! Which words stand near a word, in the same sentence, more often than chance would have it?

use std::collections::VecDeque;

use zici_index::Selection;

use crate::counting::{Counter, Counting};
use crate::error::Result;
use crate::measures::Pair;
use crate::phrase::{Phrase, Recent};
use crate::ranking::{Columns, Order};
use crate::words::{Cutter, Gap};
use crate::{Options, Statistic, Study, Summary, Table};

const COLUMNS: Columns = &[
    "term",
    "count",
    "log_dice",
    "mi",
    "t",
    "log_likelihood",
    "frequency",
];
/// The group of a term's occurrences in windows. One in two windows counts twice.
const NEAR: u32 = 0;

struct Windows<'a> {
    counter: Counter<'a>,
    cutter: Cutter,
    recent: Recent,
    phrase: Phrase,
    /// The count of words at which each open window on the right closes.
    closing: VecDeque<u64>,
    occurrences: u64,
}

impl Windows<'_> {
    fn read(&mut self, text: &str, [left, right]: [usize; 2]) -> Result<()> {
        let (counter, recent, closing) = (&mut self.counter, &mut self.recent, &mut self.closing);
        self.cutter.cut(text, |word| {
            recent.push(word);
            while (closing.front())
                .is_some_and(|&end| end < recent.count || word.gap == Gap::Sentence)
            {
                closing.pop_front();
            }
            if word.is_listed {
                counter.add(word.term, word.written)?;
                if !closing.is_empty() {
                    counter.add_to_group(word.term, NEAR, closing.len() as u64)?;
                }
            }
            if let Some(len) = self.phrase.ends(recent) {
                self.occurrences += 1;
                closing.push_back(recent.count + right as u64);
                let before = (len..len + left).map_while(|back| recent.back(back));
                for (_, term) in before.filter(|(word, _)| word.is_listed) {
                    counter.add_to_group(term, NEAR, 1)?;
                }
            }
            Ok(())
        })
    }
}

pub(crate) fn run(
    study: &Study<'_>,
    selection: &Selection<'_>,
    options: &Options,
) -> Result<Table> {
    let (order, reach) = (
        Order::new(COLUMNS, options, Statistic::Collocates)?,
        options.reach(),
    );
    let mut cutter = Cutter::new(study, options)?.in_sequence()?;
    let (phrase, counting) = (
        Phrase::new(&options.query, &mut cutter)?,
        Counting::new(study),
    );
    let mut workers = study.workers(|| Windows {
        counter: counting.counter(),
        cutter: cutter.clone(),
        recent: Recent::new(phrase.longest + reach[0], ""),
        phrase: phrase.clone(),
        closing: VecDeque::new(),
        occurrences: 0,
    });
    study.scan(
        "counting",
        (selection, None),
        &mut workers,
        |worker, document| {
            worker.read(document.title, reach)?;
            worker.read(document.text, reach)?;
            worker.counter.end_document(0, &[])
        },
    )?;
    let tokens: u64 = workers.iter().map(|worker| worker.recent.count).sum();
    let occurrences: u64 = workers.iter().map(|worker| worker.occurrences).sum();

    let mut rankings = order.rankings(study);
    let counters = workers.into_iter().map(|worker| worker.counter);
    counting.totals(counters, &mut rankings, |ranking, total| {
        let together = total.count_in(NEAR);
        if together < options.min_count.unwrap_or(1).max(1) {
            return Ok(());
        }
        let pair = Pair {
            together: together as f64,
            word: occurrences as f64,
            collocate: total.counts.count as f64,
            tokens: tokens as f64,
        };
        let figures = [
            pair.together,
            pair.log_dice(),
            pair.mutual_information(),
            pair.t_score(),
            pair.log_likelihood(),
            pair.collocate,
        ];
        ranking.offer(total, &figures, pair.together < pair.expected())
    })?;
    let summary = Summary {
        documents: selection.documents(),
        tokens: Some(tokens),
        occurrences: Some(occurrences),
        ..Summary::default()
    };
    order.table(rankings, summary)
}
