//! How often does each word, character or n-gram occur, and how widely?

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;
use zici_base::Value;
use zici_index::{Grouping, Scanned, Selection};

use crate::counting::{Counter, Counting, Counts, Total};
use crate::error::{Result, ensure};
use crate::measures::{dispersion, per_million};
use crate::phrase::{Phrase, Recent};
use crate::ranking::{Columns, Order, Ranking};
use crate::spill::{Reader, put_number};
use crate::words::Cutter;
use crate::{Datum, Options, Statistic, Study, Summary, Table};

const COLUMNS: Columns = &["term", "count", "documents", "per_million", "dispersion"];
const COLUMNS_BY_VALUE: Columns = &[
    "term",
    "value",
    "count",
    "documents",
    "per_million",
    "tokens",
];

/// One thread's count of n-grams, or of named terms.
pub(crate) struct TermCounter<'a> {
    pub counter: Counter<'a>,
    cutter: Cutter,
    recent: Recent,
    ngram: usize,
    /// By their last character.
    named: HashMap<char, Vec<Phrase>>,
    /// Words, characters or n-grams, those that are not listed too.
    pub tokens: u64,
    pub tokens_by_group: HashMap<u32, u64>,
}

impl<'a> TermCounter<'a> {
    /// One for each thread.
    pub fn for_each_thread(
        study: &Study<'_>,
        counting: &'a Counting<'a>,
        options: &Options,
        named: &[Phrase],
    ) -> Result<Vec<Self>> {
        let mut cutter = Cutter::new(study, options)?;
        if options.ngram > 1 {
            cutter = cutter.in_sequence()?;
        }
        let mut by_last: HashMap<char, Vec<Phrase>> = HashMap::default();
        for phrase in named {
            let last = phrase.spelling.chars().next_back().unwrap_or_default();
            by_last.entry(last).or_default().push(phrase.clone());
        }
        let longest = named.iter().map(|phrase| phrase.longest).max();
        let separator = if options.characters { "" } else { " " };
        Ok(study.workers(|| Self {
            counter: counting.counter(),
            cutter: cutter.clone(),
            recent: Recent::new(longest.unwrap_or(options.ngram), separator),
            ngram: options.ngram,
            named: by_last.clone(),
            tokens: 0,
            tokens_by_group: HashMap::default(),
        }))
    }

    pub fn read(&mut self, document: &Scanned<'_>, groups: &[u32]) -> Result<()> {
        let mut size = 0;
        for text in [document.title, document.text] {
            size += match (self.named.is_empty(), self.ngram) {
                (true, 1) => self.count_words(text),
                (true, _) => self.count_ngrams(text),
                (false, _) => self.count_named(text),
            }?;
        }
        self.tokens += size;
        for &group in groups {
            *self.tokens_by_group.entry(group).or_default() += size;
        }
        self.counter.end_document(size, groups)
    }

    fn count_words(&mut self, text: &str) -> Result<u64> {
        let mut size = 0;
        self.cutter.cut(text, |word| {
            size += 1;
            match word.is_listed {
                true => self.counter.add(word.term, word.written),
                false => Ok(()),
            }
        })?;
        Ok(size)
    }

    fn count_ngrams(&mut self, text: &str) -> Result<u64> {
        let mut size = 0;
        self.cutter.cut(text, |word| {
            self.recent.push(word);
            if self.recent.has_run(self.ngram) {
                size += 1;
                if self.recent.lists_all(self.ngram) {
                    let (term, written) = self.recent.run(self.ngram);
                    self.counter.add(term, written)?;
                }
            }
            Ok(())
        })?;
        Ok(size)
    }

    fn count_named(&mut self, text: &str) -> Result<u64> {
        let before = self.recent.count;
        self.cutter.cut(text, |word| {
            self.recent.push(word);
            let last = word.term.chars().next_back().unwrap_or_default();
            for phrase in self.named.get_mut(&last).into_iter().flatten() {
                if phrase.ends(&self.recent).is_some() {
                    self.counter.add(&phrase.spelling, &phrase.spelling)?;
                }
            }
            Ok(())
        })?;
        Ok(self.recent.count - before)
    }
}

/// The terms that were asked for by name. They are shown as they were typed, even with no occurrence.
#[derive(Default)]
struct Named<'a> {
    phrases: Vec<Phrase>,
    /// By spelling, with whether it has been ranked.
    typed: HashMap<Vec<u8>, (&'a str, AtomicBool)>,
}

impl<'a> Named<'a> {
    fn new(study: &Study<'_>, options: &'a Options) -> Result<Self> {
        let mut named = Self::default();
        if options.terms.is_empty() {
            return Ok(named);
        }
        let mut cutter = Cutter::new(study, options)?.in_sequence()?;
        let chooses =
            options.min_length.or(options.max_length).is_some() || !options.tags.is_empty();
        ensure(options.ngram == 1 && !chooses, || {
            "named terms are counted as they are; leave out ngram, lengths and pos".into()
        })?;
        for typed in &options.terms {
            let phrase = Phrase::new(typed, &mut cutter)?;
            named
                .typed
                .entry(phrase.spelling.clone().into())
                .or_insert_with(|| {
                    named.phrases.push(phrase);
                    (typed.trim(), AtomicBool::new(false))
                });
        }
        Ok(named)
    }
}

pub(crate) fn run(
    study: &Study<'_>,
    selection: &Selection<'_>,
    options: &Options,
) -> Result<Table> {
    let (order, named) = (
        Order::new(COLUMNS, options, Statistic::Frequencies)?,
        Named::new(study, options)?,
    );
    let grouping = options.by.as_deref().map(|name| selection.grouping(name));
    let grouping = grouping.transpose()?;
    // The documents with no value are a group too, which comes last.
    let no_value = grouping.as_ref().map(|own| own.values().len() as u32);
    let counting = Counting::new(study);
    let mut workers = TermCounter::for_each_thread(study, &counting, options, &named.phrases)?;
    study.scan(
        "counting",
        (selection, grouping.as_ref()),
        &mut workers,
        |worker, document| match document.groups {
            [] => worker.read(document, no_value.as_slice()),
            groups => worker.read(document, groups),
        },
    )?;
    let tokens = workers.iter().map(|worker| worker.tokens).sum();
    let groups = grouping.map(|grouping| Groups::new(&grouping, &workers));

    let has_names = !named.phrases.is_empty();
    let mut rankings = order.rankings(study);
    let rank = |ranking: &mut Ranking, total: &Total<'_>| {
        let Counts {
            count, documents, ..
        } = total.counts;
        let typed = named.typed.get(total.term).map(|(typed, is_ranked)| {
            is_ranked.store(true, Relaxed);
            typed.as_bytes()
        });
        if count < options.min_count.unwrap_or(0) {
            return Ok(());
        }
        let spread = dispersion(total.counts.roots(), count, tokens);
        let figures = [
            count as f64,
            documents as f64,
            per_million(count, tokens),
            spread,
        ];
        let written = typed.unwrap_or(total.written);
        ranking.offer_with(&Total { written, ..*total }, &figures, false, |record| {
            for (group, counts) in total.groups {
                for number in [u64::from(*group), counts.count, counts.documents] {
                    put_number(record, number);
                }
            }
        })
    };
    counting.totals(
        workers.into_iter().map(|own| own.counter),
        &mut rankings,
        rank,
    )?;
    for (term, _) in named.typed.iter().filter(|(_, own)| !own.1.load(Relaxed)) {
        let absent = Total {
            term,
            written: term,
            counts: Counts::default(),
            groups: &[],
        };
        rank(&mut rankings[0], &absent)?;
    }

    let mut summary = Summary {
        documents: selection.documents(),
        tokens: Some(tokens),
        ..Summary::default()
    };
    let Some(groups) = groups else {
        return order.table(rankings, summary);
    };
    let sorted = Ranking::merge(rankings)?;
    summary.total = sorted.total;
    let terms = sorted.map(move |_, mut record| {
        let term = order.read(&mut record).swap_remove(0);
        groups.rows(&term, record, has_names)
    });
    let rows = terms.flat_map(|rows| match rows {
        Ok(rows) => rows.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    Ok(Table::new(COLUMNS_BY_VALUE, summary, rows))
}

/// Each value that a selected document has, in order: its number, itself and its tokens.
struct Groups(Vec<(u32, Option<Value<'static>>, u64)>);

impl Groups {
    fn new(grouping: &Grouping<'_>, workers: &[TermCounter<'_>]) -> Self {
        let mut tokens = std::collections::BTreeMap::<u32, u64>::new();
        for (&group, &own) in workers.iter().flat_map(|worker| &worker.tokens_by_group) {
            *tokens.entry(group).or_default() += own;
        }
        let value = |group: u32| grouping.values().get(group as usize).cloned();
        Self(
            (tokens
                .into_iter()
                .map(|(group, tokens)| (group, value(group), tokens)))
            .collect(),
        )
    }

    /// A term's row for each value that it occurs with, or `with_zeros` for each value.
    fn rows(&self, term: &Datum, mut record: Reader<'_>, with_zeros: bool) -> Vec<Vec<Datum>> {
        let row = |at: usize, count, documents| {
            let (_, value, tokens) = &self.0[at];
            vec![
                term.clone(),
                Datum::Value(value.clone()),
                Datum::Count(count),
                Datum::Count(documents),
                Datum::Figure(per_million(count, *tokens)),
                Datum::Count(*tokens),
            ]
        };
        let mut rows = Vec::new();
        if with_zeros {
            rows.extend((0..self.0.len()).map(|at| row(at, 0, 0)));
        }
        while !record.is_empty() {
            let [group, count, documents] = [(); 3].map(|()| record.number());
            let at = self.0.partition_point(|own| u64::from(own.0) < group);
            match with_zeros {
                true => rows[at] = row(at, count, documents),
                false => rows.push(row(at, count, documents)),
            }
        }
        rows
    }
}
