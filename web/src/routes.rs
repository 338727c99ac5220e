//! From a request to its reply.

use hyper::Method;
use hyper::header::ACCEPT_LANGUAGE;
use hyper::http::request::Parts;
use zici_base::Cancel;

use crate::language::Language;
use crate::pages::{self, Frame};
use crate::params::Params;
use crate::problem::Problem;
use crate::reply::Reply;
use crate::{Source, api};

/// Path, content type and contents.
const ASSETS: [(&str, &str, &str); 6] = [
    (
        "/assets/zici.css",
        "text/css; charset=utf-8",
        include_str!("../assets/zici.css"),
    ),
    (
        "/assets/playground.js",
        "text/javascript; charset=utf-8",
        include_str!("../assets/playground.js"),
    ),
    (
        "/assets/search.js",
        "text/javascript; charset=utf-8",
        include_str!("../assets/search.js"),
    ),
    (
        "/assets/document.js",
        "text/javascript; charset=utf-8",
        include_str!("../assets/document.js"),
    ),
    (
        "/assets/icon.svg",
        "image/svg+xml",
        include_str!("../assets/icon.svg"),
    ),
    // Result pages are an endless space of URLs, and of other people's text.
    (
        "/robots.txt",
        "text/plain; charset=utf-8",
        "User-agent: *\nDisallow: /\n",
    ),
];

pub(crate) fn answer(source: &Source, request: &Parts, cancel: &Cancel) -> Reply {
    let path = request.uri.path();
    let params = match request.method {
        Method::GET | Method::HEAD => Params::parse(request.uri.query().unwrap_or_default()),
        _ => Err(Problem::ReadOnly),
    };
    let reply = if let Some(endpoint) = path.strip_prefix("/api/") {
        params
            .and_then(|params| api::answer(source, endpoint, &params, cancel))
            .or_else(|problem| api::refuse(&problem))
    } else {
        let accepted = request.headers.get(ACCEPT_LANGUAGE);
        let accepted = accepted.and_then(|header| header.to_str().ok());
        let preferred = Language::preferred(accepted.unwrap_or_default());
        match params {
            Ok(params) => {
                let frame = Frame::new(source, path, &params, preferred, cancel);
                page(path, &frame).or_else(|problem| pages::refuse(&frame, &problem))
            }
            Err(problem) => pages::refuse(
                &Frame::new(source, path, &Params::default(), preferred, cancel),
                &problem,
            ),
        }
    };
    reply.unwrap_or_else(|problem| Reply::plain(&problem))
}

fn page(path: &str, frame: &Frame<'_>) -> Result<Reply, Problem> {
    match path {
        "/" => pages::search(frame),
        "/corpus" => pages::corpus(frame),
        "/document" => pages::document(frame),
        "/playground" => pages::playground(frame),
        "/status" => pages::status(frame),
        _ => {
            let asset = ASSETS.into_iter().find(|asset| asset.0 == path);
            let (_, content_type, contents) = asset.ok_or(Problem::NoSuchPage)?;
            Ok(Reply::new(content_type, contents))
        }
    }
}
