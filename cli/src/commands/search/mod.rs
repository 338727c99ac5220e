//! `zici search`: one query, or a file of them.

mod args;
mod batch;
mod print;
mod table;
mod topic;

use std::cell::RefCell;
use std::io::Write;

use anyhow::bail;
use serde::ser::{Error, Serialize, SerializeSeq, Serializer};
use zici_index::{Hits, Index, Mode, SearchOptions};

use crate::outcome::Outcome;
use crate::output::{self, Stdout};
pub use args::Args;
use args::join_query;
use table::HitTable;

/// Hits that are serialized as they are described.
struct Streamed<'a>(RefCell<Hits<'a>>);

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut list = to.serialize_seq(None)?;
        for hit in &mut *self.0.borrow_mut() {
            list.serialize_element(&hit.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

fn no_hits(query: &str, options: &SearchOptions, removed_by: Option<&str>) -> String {
    let plain = if let Some(condition) = removed_by {
        let is_filter = options
            .filters
            .iter()
            .any(|filter| condition.starts_with(&filter.to_string()));
        let advice = if is_filter {
            "; --facet NAME lists a field's values"
        } else {
            ""
        };
        return format!(
            "no hits; none is left after the condition {}{advice}",
            output::printable(condition)
        );
    } else if options.offset > 0 {
        "no hits after --offset"
    } else if !matches!(options.mode, Mode::Syntax | Mode::Words) || options.browses(query) {
        "no hits"
    } else {
        "no hits; --exact also finds punctuation and parts of words"
    };
    plain.into()
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if let Some(threads) = args.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.min(1024))
            .build_global()?;
    }
    if let Some(name) = args.topic.name()? {
        return topic::run(name, &args);
    }
    if let Some(file) = &args.queries {
        let queries = zici_pipeline::QueryFile::read(file)?;
        let (index, _temporary) = args.open(&args.operands)?;
        return batch::run(&index, &queries, args.options(&index)?, &args);
    }
    let path_count = match args.operands.len() {
        1 => bail!(
            "give an index or files, and then a query: zici search DIR QUERY; with only a filter, the query is ''"
        ),
        _ if Index::exists(&args.operands[0]) => 1,
        count => count - 1,
    };
    let (paths, words) = args.operands.split_at(path_count);
    let query = join_query(words)?;
    let (index, _temporary) = args.open(paths)?;
    let (options, mut out) = (args.options(&index)?, Stdout::new());
    let is_found = if let Some(id) = &args.explain_id {
        let explanation = index.explain_id(&query, &options, id)?;
        if args.json {
            out.json(&explanation)
        } else {
            print::document_explanation(&mut out, &explanation)
        }?;
        explanation.matched
    } else {
        index.stream(&query, &options, |results| {
            let (is_found, removed_by) = (results.hits.len() > 0, results.removed_by.clone());
            if args.json {
                out.json(&results.map_hits(|hits| Streamed(RefCell::new(hits))))?;
            } else if args.csv {
                let mut table = HitTable::new(&mut out, &[], index.schema(), &options)?;
                print::note_counts(&results);
                for hit in results.hits {
                    table.row(&[], &hit?)?;
                }
                table.finish()?;
            } else {
                print::results(&mut out, results, |out, hit| Ok(print::hit(out, &hit?)?))?;
            }
            if !is_found && !args.json {
                output::note(no_hits(&query, &options, removed_by.as_deref()));
            }
            anyhow::Ok(is_found)
        })?
    };
    out.flush()?;
    Ok(if is_found {
        Outcome::Success
    } else {
        Outcome::Negative
    })
}
