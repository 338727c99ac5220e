//! Which terms does a query look for? For phrases, see [`zici_analyzers::plan_phrase`].

use zici_analyzers::{Analyzer, OwnedToken, plan_phrase};

/// The first token with each term: the clauses of a ranked query, each to be scored by itself.
///
/// Engines take tokens that share a position for synonyms, and would give a rare pair no more
/// weight than its common first character.
pub fn ranked_tokens(analyzer: &dyn Analyzer, text: &str) -> Vec<OwnedToken> {
    let mut seen = foldhash::HashSet::default();
    let mut tokens = analyzer.tokens(text);
    tokens.retain(|token| seen.insert(token.text.clone()));
    tokens
}

/// `text` uncut and unstopped, spelt as the analyzer spells terms: for prefixes and wildcards.
///
/// ```
/// let hybrid = zici_plugins::load(&["stop_words", "en"])?;
/// assert_eq!(zici_plugins::whole_term(&*hybrid, "Ｔhe"), "the");
/// assert_eq!(zici_plugins::whole_term(&*zici_plugins::load(&["cjk"])?, "Ｇpu"), "gpu");
/// # Ok::<(), zici_plugins::ArgumentError>(())
/// ```
pub fn whole_term(analyzer: &dyn Analyzer, text: &str) -> String {
    let mut term = String::new();
    if let Some(config) = analyzer.config() {
        config.folds().fold(text, &mut term);
    }
    // A tokenizer may respell what the folds leave, as `cjk` does.
    let mut planned = Vec::new();
    plan_phrase(analyzer, text, &mut |each| {
        planned.push(OwnedToken::from(each.token))
    });
    match planned.pop() {
        Some(only) if planned.is_empty() && only.end - only.start == text.len() => only.text,
        _ => term,
    }
}
