//! `zici search --topic`.

use std::io::{self, Write};

use zici_crawl::{Ranking, TopicHit, TopicSearchOptions};

use super::args::{Args, join_query};
use super::print;
use super::table::HitTable;
use crate::outcome::Outcome;
use crate::output::{self, Stdout, Style, paint};

pub fn run(name: &str, args: &Args) -> anyhow::Result<Outcome> {
    args.warn_of_input_flags();
    let mut options = TopicSearchOptions::default();
    options.collapse = !args.topic.no_collapse;
    let searcher = args.topic.home.open()?.searcher(name)?;
    let index = searcher.index()?;
    let search = args.options(&index)?;
    let mut results = searcher.search(&join_query(&args.operands)?, &search, &options)?;
    let (is_empty, mut out) = (results.hits.is_empty(), Stdout::new());
    if args.json {
        out.json(&results)?;
    } else {
        results.total = results.total.filter(|_| search.total);
        if args.csv {
            let mut table = HitTable::new(&mut out, &[], index.schema(), &search)?;
            print::note_counts(&results);
            (results.hits.iter()).try_for_each(|page| table.row(&[], &page.hit))?;
            table.finish()?;
        } else {
            print::results(&mut out, results, |out, hit| Ok(print_hit(out, &hit)?))?;
        }
        if is_empty {
            output::note("no hits");
        }
    }
    out.flush()?;
    Ok(if is_empty {
        Outcome::Negative
    } else {
        Outcome::Success
    })
}

fn print_hit(out: &mut Stdout, hit: &TopicHit) -> io::Result<()> {
    print::hit(out, &hit.hit)?;
    if let Some(Ranking { text, terms, .. }) = hit.ranking {
        let (keywords, repeat, spread) = (terms.keywords, terms.repeat, terms.spread);
        writeln!(
            out,
            "    text {text:.4} + keywords {keywords:.4} + repeat {repeat:.4} + spread {spread:.4}"
        )?;
    }
    let elsewhere = match (hit.also_on_sites, hit.copies) {
        (0, 1) => return Ok(()),
        (0, copies) => format!("{copies} copies on this site"),
        (1, _) => "also on 1 site".to_owned(),
        (sites, _) => format!("also on {sites} sites"),
    };
    writeln!(out, "    {}", paint(Style::Dim, elsewhere))
}
