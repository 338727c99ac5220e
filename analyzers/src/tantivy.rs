//! Any analyzer as a tokenizer for the tantivy search library.

use std::sync::Arc;

use tantivy_tokenizer_api::{Token, TokenStream, Tokenizer};

use crate::Analyzer;

/// Makes an [`Analyzer`] a tantivy tokenizer, to register with `index.tokenizers().register(…)`.
///
/// tantivy's snippets panic if a token ends before the one ahead of it, so such a token (`kx` after
/// `kx4800`) is given the offsets of the word that it is in.
///
/// ```
/// use tantivy_tokenizer_api::{TokenStream, Tokenizer};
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
