//! `zici search --queries`: runs in parallel, prints in order.

use std::io::Write;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde::Serialize;
use zici_index::{Index, Mode, Results, SearchOptions};
use zici_pipeline::{NamedQuery, QueryFile};

use super::args::Args;
use super::print;
use super::table::HitTable;
use crate::outcome::Outcome;
use crate::output::{self, Stdout, Style, paint, printable};

/// Queries for each thread between two rounds of printing, which bounds the results held.
const ROUND: usize = 64;

#[derive(Serialize)]
struct Answer<'a> {
    query_id: &'a str,
    #[serde(flatten)]
    results: &'a Results,
}

pub fn run(
    index: &Index,
    file: &QueryFile,
    mut options: SearchOptions,
    args: &Args,
) -> anyhow::Result<Outcome> {
    if file.is_beir && options.mode == Mode::Syntax {
        options.mode = Mode::Words;
    }
    // Printing from within the pool spares a thread's sleep, and its caches, between rounds.
    rayon::scope(|_| print_all(index, file, &options, args))?;
    Ok(Outcome::Success)
}

fn answer_all(
    index: &Index,
    file: &QueryFile,
    options: &SearchOptions,
    mut print: impl FnMut(&NamedQuery, Results) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let search = |query: &NamedQuery| {
        index
            .search(&query.text, options)
            .with_context(|| format!("query {}", query.id))
    };
    let per_thread = if options.limit == 0 { 1 } else { ROUND };
    for round in file
        .queries
        .chunks(per_thread * rayon::current_num_threads())
    {
        let answers: Vec<_> = round.par_iter().map(search).collect();
        for (query, results) in round.iter().zip(answers) {
            print(query, results?)?;
        }
    }
    Ok(())
}

fn print_all(
    index: &Index,
    file: &QueryFile,
    options: &SearchOptions,
    args: &Args,
) -> anyhow::Result<()> {
    let mut out = Stdout::new();
    if args.csv {
        let mut table = HitTable::new(out, &["query_id", "query"], index.schema(), options)?;
        answer_all(index, file, options, |query, results| {
            if options.total || !options.facets.is_empty() {
                output::note(format_args!("# {}", printable(&query.text)));
                print::note_counts(&results);
            }
            let mut hits = results.hits.iter();
            Ok(hits.try_for_each(|hit| table.row(&[&query.id, &query.text], hit))?)
        })?;
        return Ok(table.finish()?);
    }
    answer_all(index, file, options, |query, results| {
        if args.trec {
            print_trec(&mut out, &query.id, &results, options.offset)
        } else if args.json {
            Ok(out.json(&Answer {
                query_id: &query.id,
                results: &results,
            })?)
        } else {
            let heading = format!("# {}", printable(&query.text));
            writeln!(out, "{}", paint(Style::Bold, heading))?;
            print::results(&mut out, results, |out, hit| Ok(print::hit(out, &hit)?))
        }
    })?;
    Ok(out.flush()?)
}

fn print_trec(
    out: &mut Stdout,
    query_id: &str,
    results: &Results,
    offset: usize,
) -> anyhow::Result<()> {
    for (rank, hit) in (offset.saturating_add(1)..=usize::MAX).zip(&results.hits) {
        for id in [query_id, &hit.id] {
            let fits = !id.is_empty() && !id.contains(char::is_whitespace);
            ensure!(
                fits,
                "a TREC run cannot hold the id {id:?}, as spaces separate its columns; use --json"
            );
        }
        writeln!(
            out,
            "{} Q0 {} {rank} {} zici",
            printable(query_id),
            printable(&hit.id),
            hit.score
        )?;
    }
    Ok(())
}
