//! Which tokens must a document have, and where, to hold a phrase?

use crate::{Analyzer, Purpose, Token, is_cjk};

/// The token that stands for one position of a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhraseToken<'a> {
    /// The longest token there. A document that has it has the others too.
    pub token: Token<'a>,
    /// It is the character that ends the pair before it, so a search need not look for it.
    pub is_implied: bool,
}

/// Calls `emit` with one token for each position of `text` that has any, in order.
///
/// A pair proves that its characters touch, so 北京城 does not match 北京，京城 or 北，京城.
///
/// ```
/// let hybrid = zici_analyzers::analyzer("hybrid")?;
/// let mut plan = Vec::new();
/// zici_analyzers::plan_phrase(&*hybrid, "KX48在北京，城", &mut |planned| {
///     plan.push(format!("{}{}", planned.token.term, if planned.is_implied { "?" } else { "" }));
/// });
/// assert_eq!(plan, ["kx48", "在北", "北京", "京?", "城"]);
/// # Ok::<(), zici_analyzers::AnalyzerError>(())
/// ```
pub fn plan_phrase(analyzer: &dyn Analyzer, text: &str, emit: &mut dyn FnMut(PhraseToken<'_>)) {
    let has_characters = analyzer.guarantees().characters;
    // The position and the character that the last planned token proves, if that was a pair.
    let mut proven = None;
    let mut plan = |token: Token<'_>| {
        let mut characters = token.term.chars();
        let leading = [characters.next(), characters.next(), characters.next()];
        let is_implied =
            matches!(leading, [Some(only), None, _] if proven == Some((token.position, only)));
        proven = match leading {
            [Some(first), Some(second), None]
                if has_characters && is_cjk(first) && is_cjk(second) =>
            {
                Some((token.position + 1, second))
            }
            _ => None,
        };
        emit(PhraseToken { token, is_implied });
    };
    // The longest token so far at the latest position. Its term is kept beside it.
    let (mut longest, mut term) = (None::<Token<'static>>, String::new());
    analyzer.analyze_for(Purpose::Condition, text, &mut |token| {
        if let Some(held) = longest {
            if held.position != token.position {
                plan(Token {
                    term: &term,
                    ..held
                });
            } else if token.term.len() <= term.len() {
                return;
            }
        }
        token.term.clone_into(&mut term);
        longest = Some(Token { term: "", ..token });
    });
    if let Some(held) = longest {
        plan(Token {
            term: &term,
            ..held
        });
    }
}
