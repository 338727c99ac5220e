//! The HTML pages. Each module gathers what one template in `templates/` shows.
//!
//! No template marks anything as safe: every value is escaped, and matches arrive as
//! [pieces](marks::Piece) of text, never as markup.

mod asked;
mod corpus;
mod document;
mod frame;
mod hints;
mod listing;
mod marks;
mod playground;
mod refine;
mod search;
mod show;
mod status;

use askama::Template;

pub(crate) use corpus::corpus;
pub(crate) use document::document;
pub(crate) use frame::Frame;
pub(crate) use playground::playground;
pub(crate) use search::search;
pub(crate) use status::status;

use crate::problem::Problem;
use crate::reply::Reply;

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    frame: &'a Frame<'a>,
    code: u16,
    message: String,
}

pub(crate) fn refuse(frame: &Frame<'_>, problem: &Problem) -> Result<Reply, Problem> {
    let page = ProblemPage {
        frame,
        code: problem.status().as_u16(),
        message: problem.message(frame.language),
    };
    Ok(Reply::html(&page)?.with_status(problem.status()))
}
