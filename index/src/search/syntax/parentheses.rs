//! Which parentheses of a query could be syntax?

/// Parentheses that lie deeper are text.
pub(super) const MAX_DEPTH: usize = 32;
const OPENERS: [char; 2] = ['(', '（'];
const CLOSERS: [char; 2] = [')', '）'];

#[derive(Clone, Copy)]
pub(super) struct Parentheses {
    pub open: usize,
    pub close: usize,
    /// With an `OR` inside they are syntax even where they touch a word.
    pub has_or: bool,
    pub has_space: bool,
}

/// The pairs outside quotes that hold more than one part, by where they open.
pub(super) fn parentheses(query: &str) -> Vec<Parentheses> {
    let (mut open, mut pairs): (Vec<Parentheses>, Vec<_>) = Default::default();
    let (last_quote, mut is_quoted) = (query.rfind('"').unwrap_or(0), false);
    for (at, character) in query.char_indices() {
        if character == '"' {
            is_quoted = !is_quoted && at < last_quote;
        } else if is_quoted {
            continue;
        } else if OPENERS.contains(&character) {
            open.push(Parentheses {
                open: at,
                close: at,
                has_or: false,
                has_space: false,
            });
        } else if CLOSERS.contains(&character)
            && let Some(pair) = open.pop()
        {
            if pair.has_space && open.len() < MAX_DEPTH {
                pairs.push(Parentheses { close: at, ..pair });
            }
            if let Some(outer) = open.last_mut() {
                outer.has_or |= pair.has_or;
                outer.has_space |= pair.has_space;
            }
        } else if let Some(inner) = open.last_mut().filter(|_| character.is_whitespace()) {
            let next = &query[at + character.len_utf8()..];
            let after_or = next.strip_prefix("OR").or(next.strip_prefix("ＯＲ"));
            inner.has_or |= after_or.is_some_and(|rest| rest.starts_with(char::is_whitespace));
            inner.has_space = true;
        }
    }
    pairs.sort_unstable_by_key(|pair| pair.open);
    pairs
}
