//! Any analyzer as a tokenizer for the tantivy search library, and queries that suit it.

use std::sync::Arc;

use tantivy::Term;
use tantivy::query::{BooleanQuery, EmptyQuery, PhraseQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

use crate::{Analyzer, plan_phrase};

/// Makes an [`Analyzer`] a tantivy tokenizer, to register with `index.tokenizers().register(…)`.
///
/// tantivy's snippets panic if a token ends before the one ahead of it, so such a token (`kx` after
/// `kx4800`) is given the offsets of the word that it is in.
///
/// ```
/// use tantivy::tokenizer::{TokenStream, Tokenizer};
///
/// let mut tokenizer = zici_analyzers::TantivyTokenizer::new(zici_analyzers::analyzer("jieba")?);
/// let mut terms = Vec::new();
/// tokenizer.token_stream("圖書館開放").process(&mut |token| terms.push(token.text.clone()));
/// assert_eq!(terms, ["图书馆", "开放"]);
/// # Ok::<(), zici_analyzers::AnalyzerError>(())
/// ```
#[derive(Clone)]
pub struct TantivyTokenizer {
    analyzer: Arc<dyn Analyzer>,
    /// Kept from one text to the next, with their strings.
    tokens: Vec<Token>,
}

impl TantivyTokenizer {
    /// A tokenizer with the terms and positions of `analyzer`.
    pub fn new(analyzer: Arc<dyn Analyzer>) -> Self {
        Self {
            analyzer,
            tokens: Vec::new(),
        }
    }

    /// Ranks the documents that have any term of `text` in one of `fields`. Nothing in it is syntax.
    ///
    /// tantivy's `QueryParser` makes a phrase of whatever lies between spaces, so with it a Chinese
    /// question finds only the documents that quote it.
    pub fn query(&self, fields: &[Field], text: &str) -> Box<dyn Query> {
        let mut clauses = Vec::new();
        self.analyzer.analyze(text, &mut |token| {
            let terms = fields
                .iter()
                .map(|&field| Term::from_field_text(field, token.term));
            clauses.extend(terms.map(term_query));
        });
        Box::new(BooleanQuery::union(clauses))
    }

    /// Finds the tokens of `text` in a row. `field` must be indexed with positions.
    pub fn phrase(&self, field: Field, text: &str) -> Box<dyn Query> {
        let mut terms = Vec::new();
        plan_phrase(&*self.analyzer, text, &mut |planned| {
            if !planned.is_implied {
                let term = Term::from_field_text(field, planned.token.term);
                terms.push((planned.token.position as usize, term));
            }
        });
        match terms.len() {
            0 => Box::new(EmptyQuery),
            1 => term_query(terms.remove(0).1),
            _ => Box::new(PhraseQuery::new_with_offset(terms)),
        }
    }
}

fn term_query(term: Term) -> Box<dyn Query> {
    Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs))
}

impl Tokenizer for TantivyTokenizer {
    type TokenStream<'a> = Stream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stream<'a> {
        let (mut len, mut span) = (0, 0..0);
        self.analyzer.analyze(text, &mut |token| {
            if token.end >= span.end {
                span = token.start..token.end;
            }
            if len == self.tokens.len() {
                self.tokens.push(Token::default());
            }
            let slot = &mut self.tokens[len];
            slot.reset();
            slot.text.push_str(token.term);
            (slot.offset_from, slot.offset_to) = (span.start, span.end);
            slot.position = token.position as usize;
            len += 1;
        });
        Stream {
            unread: self.tokens[..len].iter_mut(),
            current: Token::default(),
        }
    }
}

/// The tokens of one text.
pub struct Stream<'a> {
    unread: std::slice::IterMut<'a, Token>,
    current: Token,
}

impl TokenStream for Stream<'_> {
    fn advance(&mut self) -> bool {
        self.unread
            .next()
            .map(|next| std::mem::swap(&mut self.current, next))
            .is_some()
    }

    fn token(&self) -> &Token {
        &self.current
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.current
    }
}
