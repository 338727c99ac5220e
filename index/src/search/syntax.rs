//! Cuts a query into words and quoted text. Nothing is a syntax error: what is not syntax is text.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Clause<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
    pub is_excluded: bool,
}

/// Spaces inside the `unbroken` ranges, which are sorted, separate nothing.
pub(super) fn clauses<'a>(
    query: &'a str,
    has_syntax: bool,
    unbroken: &[Range<usize>],
) -> Vec<Clause<'a>> {
    let is_unbroken = |at: usize| {
        unbroken
            .get(unbroken.partition_point(|range| range.end <= at))
            .is_some_and(|range| range.start <= at)
    };
    let last_quote = query.rfind('"').filter(|_| has_syntax).unwrap_or(0);
    let (mut clauses, mut at) = (Vec::new(), 0);
    loop {
        at = query.len() - query[at..].trim_start().len();
        if at == query.len() {
            return clauses;
        }
        // A dash excludes only at the start of a word, and `-` or `--flag` is text.
        let is_excluded = has_syntax
            && query[..at]
                .chars()
                .next_back()
                .is_none_or(char::is_whitespace)
            && query[at..].strip_prefix('-').is_some_and(|rest| {
                rest.starts_with(|next: char| !next.is_whitespace() && next != '-')
            });
        at += usize::from(is_excluded);
        let opens_quote = |at: usize| at < last_quote && query[at..].starts_with('"');
        let is_quoted = opens_quote(at);
        at += usize::from(is_quoted);
        let ends_here = |&(offset, next): &(usize, char)| match is_quoted {
            true => next == '"',
            false => opens_quote(at + offset) || next.is_whitespace() && !is_unbroken(at + offset),
        };
        let end = query[at..]
            .char_indices()
            .find(ends_here)
            .map_or(query.len(), |(offset, _)| at + offset);
        clauses.push(Clause {
            text: &query[at..end],
            is_quoted,
            is_excluded,
        });
        at = end + usize::from(is_quoted);
    }
}

#[cfg(test)]
mod tests {
    fn read(query: &str) -> String {
        let show = |clause: &super::Clause<'_>| {
            format!(
                "{}{}({})",
                ["", "not "][usize::from(clause.is_excluded)],
                ["word", "quote"][usize::from(clause.is_quoted)],
                clause.text
            )
        };
        super::clauses(query, true, &[])
            .iter()
            .map(show)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn quotes_and_dashes_are_syntax() {
        assert_eq!(
            read("猫\u{3000}\"a b\" -狗 -\"c d\""),
            "word(猫) quote(a b) not word(狗) not quote(c d)"
        );
        assert_eq!(read("关于\"北京\"-的"), "word(关于) quote(北京) word(-的)");
    }

    #[test]
    fn anything_else_is_text() {
        assert_eq!(
            read("27\" e-mail - --all"),
            "word(27\") word(e-mail) word(-) word(--all)"
        );
        assert_eq!(read("\"未完"), "word(\"未完)");
        assert_eq!(read(" \t"), "");
    }
}
