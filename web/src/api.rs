//! The JSON routes, under `/api/`.

use std::collections::BTreeSet;

use serde::Serialize;
use zici_base::Cancel;
use zici_index::Parameter;
use zici_stats::Statistic;

use crate::Source;
use crate::analysis::{self, Analysis, MAX_TEXT_CHARS};
use crate::language::Language;
use crate::params::Params;
use crate::problem::Problem;
use crate::reply::Reply;
use crate::search::{MAX_HITS, Search};
use crate::source::Collection;
use crate::statistics::{self, Count};

/// Any route takes these.
const COMMON: [&str; 2] = ["topic", "lang"];

pub(crate) fn answer(
    source: &Source,
    endpoint: &str,
    params: &Params,
    cancel: &Cancel,
) -> Result<Reply, Problem> {
    match endpoint {
        "search" => search(source, params, cancel),
        "document" => document(source, params),
        "analyze" => analyze(source, params),
        "status" => reply(&source.status()?, params, &[]),
        _ => {
            let statistic = Statistic::named(endpoint).ok_or(Problem::NoSuchPage)?;
            count(source, statistic, params, cancel)
        }
    }
}

/// The answer, with a warning for each parameter that is not `known`: a misspelt one would
/// otherwise pass for a search with that option.
fn reply(answer: &impl Serialize, params: &Params, known: &[&str]) -> Result<Reply, Problem> {
    #[derive(Serialize)]
    struct Warned<'a, T> {
        #[serde(flatten)]
        answer: &'a T,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        warnings: Vec<String>,
    }
    let names: BTreeSet<&str> = params.iter().map(|(name, _)| name).collect();
    let unknown = names
        .iter()
        .filter(|name| !known.contains(name) && !COMMON.contains(name));
    let warnings =
        unknown.map(|name| format!("the parameter {name:?} is unknown, and was ignored"));
    let warnings = warnings.collect();
    Reply::json(&Warned { answer, warnings })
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

fn search(source: &Source, params: &Params, cancel: &Cancel) -> Result<Reply, Problem> {
    params.require("q")?;
    let collection = collection(source, params)?;
    let search = Search::read(params, &*collection.index()?, cancel)?;
    // A cut-off list would be a wrong answer.
    if search.wants_all && collection.count(&search, MAX_HITS + 1)? > MAX_HITS {
        return Err(Problem::TooManyHits(MAX_HITS));
    }
    let options = Parameter::ALL.iter().map(|parameter| parameter.name);
    let known: Vec<&str> = options.chain(["q", "collapse"]).collect();
    reply(&collection.search(&search)?, params, &known)
}

fn count(
    source: &Source,
    statistic: Statistic,
    params: &Params,
    cancel: &Cancel,
) -> Result<Reply, Problem> {
    if statistic.options().any(|name| name == "q") {
        params.require("q")?;
    }
    let wants_csv = match params.get("format") {
        None | Some("json") => false,
        Some("csv") => true,
        Some(other) => {
            return Err(Problem::BadOption(format!(
                "format must be json or csv, not {other:?}"
            )));
        }
    };
    let index = collection(source, params)?.index()?;
    let counted = Count::read(statistic, params, &index)?.run(&index, cancel)?;
    match wants_csv {
        true => counted.into_csv(statistic),
        false => reply(
            &counted,
            params,
            &Vec::from_iter(statistic.options().chain(statistics::PARAMETERS)),
        ),
    }
}

fn document(source: &Source, params: &Params) -> Result<Reply, Problem> {
    params.require("id")?;
    let id = params.get("id").unwrap_or_default();
    let document = collection(source, params)?.index()?.document(id)?;
    let document = document.ok_or_else(|| Problem::NoSuchDocument(id.to_owned()))?;
    reply(&document.record(), params, &["id"])
}

fn analyze(source: &Source, params: &Params) -> Result<Reply, Problem> {
    #[derive(Serialize)]
    struct Analyzed {
        analyzers: Vec<Analysis>,
    }
    params.require("text")?;
    let analyzers = analysis::analyze(source, params, params.text("text", MAX_TEXT_CHARS)?)?;
    reply(&Analyzed { analyzers }, params, &["text", "analyzer"])
}
