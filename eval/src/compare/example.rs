//! A real missed or false hit, with the tokens that explain it.

use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;
use zici_analyzers::{Analyzer, OwnedToken, Purpose};

use super::queries::QueryKind;
use super::ranking::LONGEST_TERM_SHOWN;
use super::truth::Truth;
use crate::document::{Document, title_and_text};
use crate::words::{shortened, surroundings};

const CONTEXT_CHARACTERS: usize = 8;

/// A piece of a document with what surrounds it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The document's id.
    pub document: String,
    /// A few characters before the piece.
    pub before: String,
    /// The piece.
    pub text: String,
    /// A few characters after it.
    pub after: String,
}

impl Excerpt {
    pub(super) fn new(document: &Document, field: &str, span: Range<usize>) -> Self {
        let context = surroundings(field, span.clone(), CONTEXT_CHARACTERS);
        Self {
            document: document.id.to_string(),
            before: field[context.start..span.start].to_owned(),
            after: field[span.end..context.end].to_owned(),
            text: field[span].to_owned(),
        }
    }
}

/// A document that a query wrongly missed or wrongly found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// The query.
    pub query: String,
    /// Its kind.
    pub kind: QueryKind,
    /// The terms that were searched for.
    pub query_terms: Vec<String>,
    /// The place that was missed or matched.
    #[serde(flatten)]
    pub excerpt: Excerpt,
    /// The terms that were indexed there; long ones are shortened.
    pub document_terms: Vec<String>,
}

impl Example {
    pub(super) fn missed(
        analyzer: &dyn Analyzer,
        truth: &Truth,
        document: &Document,
    ) -> Option<Self> {
        title_and_text(document).into_iter().find_map(|field| {
            let start = field.find(&truth.query)?;
            Some(Self::new(
                analyzer,
                truth,
                document,
                field,
                start..start + truth.query.len(),
            ))
        })
    }

    pub(super) fn false_hit(
        analyzer: &dyn Analyzer,
        truth: &Truth,
        document: &Document,
    ) -> Option<Self> {
        let phrase = analyzer.tokens_for(Purpose::Condition, &truth.query);
        title_and_text(document).into_iter().find_map(|field| {
            let span = find_phrase(&analyzer.tokens(field), &phrase)?;
            field
                .get(span.clone())
                .map(|_| Self::new(analyzer, truth, document, field, span))
        })
    }

    fn new(
        analyzer: &dyn Analyzer,
        truth: &Truth,
        document: &Document,
        field: &str,
        span: Range<usize>,
    ) -> Self {
        let there = analyzer
            .tokens_for(Purpose::Reading, field)
            .into_iter()
            .filter(|token| token.start < span.end && span.start < token.end);
        Self {
            query: truth.query.clone(),
            kind: truth.kind,
            query_terms: analyzer
                .tokens_for(Purpose::Reading, &truth.query)
                .into_iter()
                .map(|token| token.text)
                .collect(),
            document_terms: there
                .map(|token| shortened(&token.text, LONGEST_TERM_SHOWN))
                .collect(),
            excerpt: Excerpt::new(document, field, span),
        }
    }
}

/// The first stretch where the terms of `phrase` stand at their relative positions.
fn find_phrase(tokens: &[OwnedToken], phrase: &[OwnedToken]) -> Option<Range<usize>> {
    let first = phrase.first()?;
    let at: HashMap<(&str, u32), &OwnedToken> = tokens
        .iter()
        .map(|token| ((&*token.text, token.position), token))
        .collect();
    tokens
        .iter()
        .filter(|token| token.text == first.text)
        .find_map(|anchor| {
            phrase
                .iter()
                .try_fold(anchor.start..anchor.end, |span, wanted| {
                    let token = at.get(&(
                        &*wanted.text,
                        anchor.position + wanted.position.checked_sub(first.position)?,
                    ))?;
                    Some(span.start.min(token.start)..span.end.max(token.end))
                })
        })
}
