//! The analyzers' tokens side by side. The script only fetches this page again as the text changes.

use std::collections::HashSet;

use askama::Template;
use hyper::StatusCode;
use zici_analyzers::OwnedToken;

use super::Frame;
use crate::analysis::{self, Analysis, MAX_TEXT_CHARS};
use crate::problem::Problem;
use crate::reply::Reply;

/// An ambiguous cut, traditional characters, full-width letters and a model number.
const EXAMPLE: &str = "南京市长江大桥旁新建了電動車充电站，配备ＧＰＵ和KX4800B芯片。";

#[derive(Template)]
#[template(path = "playground.html")]
struct PlaygroundPage<'a> {
    frame: &'a Frame<'a>,
    text: &'a str,
    analyses: Vec<Analysis>,
    /// The spans that are a token only with the dictionary, or only without it.
    changed: HashSet<(usize, usize)>,
    refusal: Option<String>,
}

pub(crate) fn playground(frame: &Frame<'_>) -> Result<Reply, Problem> {
    let params = frame.params;
    let is_given = params.require("text").is_ok();
    let text = if is_given {
        params.get("text").unwrap_or_default()
    } else {
        EXAMPLE
    };
    let mut page = PlaygroundPage {
        frame,
        text,
        analyses: Vec::new(),
        changed: HashSet::new(),
        refusal: None,
    };
    let mut status = StatusCode::OK;
    let within_limit = params.text("text", MAX_TEXT_CHARS);
    match within_limit.and_then(|_| analysis::analyze(frame.source, params, text)) {
        Ok(analyses) => (page.changed, page.analyses) = (changed_spans(&analyses), analyses),
        Err(problem) => {
            page.refusal = Some(problem.message(frame.language));
            status = problem.status();
        }
    }
    Ok(Reply::html(&page)?.with_status(status))
}

fn changed_spans(analyses: &[Analysis]) -> HashSet<(usize, usize)> {
    let spans = |analysis: &Analysis| -> HashSet<_> {
        analysis
            .tokens
            .iter()
            .map(|token| (token.start, token.end))
            .collect()
    };
    match analyses {
        [own, bare, ..] if bare.without_dictionary => &spans(own) ^ &spans(bare),
        _ => HashSet::new(),
    }
}

impl PlaygroundPage<'_> {
    fn is_changed(&self, analysis: &Analysis, token: &OwnedToken) -> bool {
        (analysis.indexed || analysis.without_dictionary)
            && self.changed.contains(&(token.start, token.end))
    }

    fn summary(&self, analysis: &Analysis) -> String {
        let tokens = analysis.tokens.len();
        let terms: HashSet<&str> = analysis.tokens.iter().map(|token| &*token.text).collect();
        let terms = terms.len();
        let plural = if tokens == 1 { "" } else { "s" };
        self.frame.language.pick(
            format!("{tokens} 个词元，{terms} 种"),
            format!("{tokens} token{plural}, {terms} distinct"),
        )
    }

    fn description(&self, analysis: &Analysis) -> &'static str {
        let (chinese, english) = match &*analysis.name {
            _ if analysis.without_dictionary && self.changed.is_empty() => (
                "用户词典没有改变这段文字的切分",
                "The user dictionary changes nothing in this text",
            ),
            _ if analysis.without_dictionary => (
                "带框的词元因用户词典而不同",
                "The user dictionary changes the outlined tokens",
            ),
            "hybrid" => (
                "单字加相邻两字，不靠词典",
                "Every character and every adjacent pair",
            ),
            "cjk" => (
                "相邻两字，与 Lucene 的 CJKAnalyzer 一致",
                "Adjacent pairs, as in Lucene's CJKAnalyzer",
            ),
            "jieba" => (
                "按词典切词，并识别新词",
                "Dictionary words, with new ones guessed",
            ),
            "jieba-search" => (
                "切词，再补上长词中的短词",
                "Words, and the shorter words inside them",
            ),
            "whitespace" => (
                "只按空白切分，保持原样",
                "Cut at whitespace only, and left unchanged",
            ),
            "unigram" => ("每个汉字一个词元", "One token for each character"),
            _ => ("自定义的分词器", "An analyzer defined for this index"),
        };
        self.frame.say(chinese, english)
    }

    /// The characters that a token came from.
    fn original(&self, token: &OwnedToken) -> &str {
        self.text.get(token.start..token.end).unwrap_or_default()
    }
}
