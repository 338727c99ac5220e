//! Several analyzers' tokens for one text.

use serde::Serialize;
use zici_analyzers::{Analyzer, OwnedToken, Purpose, is_cjk};

use crate::contender::Contender;
use crate::document::Document;
use crate::error::{EvalError, Result};
use crate::progress::Progress;
use crate::transcript::Punctuation;

const LONGEST_TEXT: usize = 10_000;
const CLAUSES_SHOWN: usize = 3;
const CLAUSE_CHARACTERS: std::ops::RangeInclusive<usize> = 10..=18;

/// How each analyzer cuts one text. It prints as tokens aligned under their characters.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Alignment {
    /// The text.
    pub text: String,
    /// In the order given.
    pub analyzers: Vec<AnalyzerTokens>,
}

/// One analyzer's part of an [`Alignment`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AnalyzerTokens {
    /// The analyzer's name.
    pub name: String,
    /// With byte offsets into the text.
    pub tokens: Vec<OwnedToken>,
}

impl Alignment {
    /// Analyzes `text`, of at most 10,000 characters, with each contender.
    pub fn new(text: &str, contenders: &[Contender], progress: &mut Progress) -> Result<Self> {
        if text.chars().nth(LONGEST_TEXT).is_some() {
            return Err(EvalError::Input(format!(
                "a text to align holds at most {LONGEST_TEXT} characters; compare a longer one as a corpus"
            )));
        }
        let mut analyzers = Vec::new();
        for contender in contenders {
            let analyzer = contender
                .prepare([text], Punctuation::Drop, progress)?
                .analyzer;
            analyzers.push(AnalyzerTokens {
                name: contender.name().to_owned(),
                tokens: analyzer.tokens_for(Purpose::Reading, text),
            });
        }
        Ok(Self {
            text: text.to_owned(),
            analyzers,
        })
    }

    pub(super) fn of(text: &str, analyzers: &[(&str, &dyn Analyzer)]) -> Self {
        let tokens = |(name, analyzer): &(&str, &dyn Analyzer)| AnalyzerTokens {
            name: (*name).to_owned(),
            tokens: analyzer.tokens_for(Purpose::Reading, text),
        };
        Self {
            text: text.to_owned(),
            analyzers: analyzers.iter().map(tokens).collect(),
        }
    }
}

/// A few clauses that are short enough to show, each from another document.
pub(super) fn clauses(documents: &[Document]) -> Vec<&str> {
    let fits = |clause: &&str| {
        let (all, cjk) = (
            clause.chars().count(),
            clause.chars().filter(|&c| is_cjk(c)).count(),
        );
        CLAUSE_CHARACTERS.contains(&all) && cjk * 2 > all
    };
    let clauses = documents.iter().filter_map(|document| {
        document
            .text
            .split(|c: char| c != ' ' && !c.is_alphanumeric())
            .map(str::trim)
            .find(fits)
    });
    clauses.take(CLAUSES_SHOWN).collect()
}
