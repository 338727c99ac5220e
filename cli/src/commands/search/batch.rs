//! `zici search --queries`: runs in parallel, prints in order.

use std::io::Write;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde::Serialize;
use zici_index::{Index, Mode, Results, SearchOptions};
use zici_pipeline::{NamedQuery, QueryFile};

use super::{Args, print};
use crate::commands::Outcome;
use crate::output::{Stdout, Style, paint, printable};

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
    rayon::scope(|_| answer_all(index, file, &options, args))
}

fn answer_all(
    index: &Index,
    file: &QueryFile,
    options: &SearchOptions,
    args: &Args,
) -> anyhow::Result<Outcome> {
    let search = |query: &NamedQuery| {
        index
            .search(&query.text, options)
            .with_context(|| format!("query {}", query.id))
    };
    let mut out = Stdout::new();
    let per_thread = if options.limit == 0 { 1 } else { ROUND };
    for round in file
        .queries
        .chunks(per_thread * rayon::current_num_threads())
    {
        for (query, results) in round
            .iter()
            .zip(round.par_iter().map(search).collect::<Vec<_>>())
        {
            let results = results?;
            if args.trec {
                print_trec(&mut out, &query.id, &results, options.offset)?;
            } else if args.json {
                out.json(&Answer {
                    query_id: &query.id,
                    results: &results,
                })?;
            } else {
                writeln!(
                    out,
                    "{}",
                    paint(Style::Bold, format_args!("# {}", printable(&query.text)))
                )?;
                print::results(&mut out, results, |out, hit| Ok(print::hit(out, &hit)?))?;
            }
        }
    }
    out.flush()?;
    Ok(Outcome::Success)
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
