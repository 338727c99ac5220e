//! The JSON routes, under `/api/`.

use serde::Serialize;

use crate::Source;
use crate::analysis::{self, Analysis, MAX_TEXT_CHARS};
use crate::language::Language;
use crate::params::Params;
use crate::problem::Problem;
use crate::reply::Reply;
use crate::search::{MAX_HITS, MAX_OFFSET, Search};
use crate::source::Collection;

pub(crate) fn answer(source: &Source, endpoint: &str, params: &Params) -> Result<Reply, Problem> {
    match endpoint {
        "search" => search(source, params),
        "document" => document(source, params),
        "analyze" => analyze(source, params),
        "status" => Reply::json(&source.status()?),
        _ => Err(Problem::NoSuchPage),
    }
}

pub(crate) fn refuse(problem: &Problem) -> Result<Reply, Problem> {
    let body = serde_json::json!({ "error": problem.message(Language::English) });
    Ok(Reply::json(&body)?.with_status(problem.status()))
}

/// A page shows which topic it took by default. A program would not notice, so it must choose.
fn collection(source: &Source, params: &Params) -> Result<Collection, Problem> {
    if params.get("topic").is_none() && source.topic_names()?.len() > 1 {
        return Err(Problem::Missing("topic"));
    }
    source.collection(params)
}

fn search(source: &Source, params: &Params) -> Result<Reply, Problem> {
    params.require("q")?;
    let mut search = Search::read(params)?;
    search.offset = params.number("offset", 0..=MAX_OFFSET)?.unwrap_or(0);
    search.options.snippets = params.switch("snippets")?.unwrap_or(true);
    search.options.explain = params.switch("explain")?.unwrap_or(false);
    let collection = collection(source, params)?;
    search.options.limit = match params.number("k", 0..=MAX_HITS)? {
        // 0 means every hit, so a cut-off list would be a wrong answer.
        Some(0) if collection.count(&search, MAX_HITS + 1)? > MAX_HITS => {
            return Err(Problem::TooManyHits(MAX_HITS));
        }
        Some(0) => MAX_HITS,
        limit => limit.unwrap_or(search.options.limit),
    };
    Reply::json(&collection.search(&search)?)
}

fn document(source: &Source, params: &Params) -> Result<Reply, Problem> {
    params.require("id")?;
    let id = params.get("id").unwrap_or_default();
    let document = collection(source, params)?.index()?.document(id)?;
    let document = document.ok_or_else(|| Problem::NoSuchDocument(id.to_owned()))?;
    Reply::json(&document.record())
}

fn analyze(source: &Source, params: &Params) -> Result<Reply, Problem> {
    #[derive(Serialize)]
    struct Analyzed {
        analyzers: Vec<Analysis>,
    }
    params.require("text")?;
    let analyzers = analysis::analyze(source, params, params.text("text", MAX_TEXT_CHARS)?)?;
    Reply::json(&Analyzed { analyzers })
}
