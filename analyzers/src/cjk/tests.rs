use super::*;
use crate::OwnedToken;
use crate::random_text::random_texts;

fn assert_agrees_with_grammar(text: &str) {
    let (mut fast, mut plain) = (Vec::<OwnedToken>::new(), Vec::new());
    tokenize(text, |token| fast.push(token.into()));
    let Scratch {
        term, normalized, ..
    } = &mut Scratch::default();
    let mut scanner = Scanner::new(
        text,
        term,
        normalized,
        Tokens(|token: Token<'_>| plain.push(token.into())),
    );
    let mut at = 0;
    while at < text.len() {
        at = scanner.by_grammar(at);
    }
    scanner.end_pairs();
    assert_eq!(fast, plain, "{text:?}");
}

#[test]
fn fast_paths_agree_with_the_grammar() {
    let mut before = String::new();
    for (text, shift) in random_texts(20_000).zip((0..70).cycle()) {
        assert_agrees_with_grammar(&text);
        // Moves the edges of blocks through the text.
        assert_agrees_with_grammar(&format!("{:shift$}{text}{before}", ""));
        before = text;
    }
}

#[test]
fn no_punctuation_is_skipped_that_the_grammar_would_keep() {
    for c in ('\0'..'\u{100}')
        .chain('\u{2000}'..'\u{2070}')
        .chain('\u{3000}'..'\u{3040}')
        .chain('\u{FF00}'..'\u{FF70}')
    {
        for context in [
            "中文X字",
            "bXb",
            "1X1",
            "bXé",
            "1X１",
            "XX",
            "X\u{20E3}",
            "字X",
        ] {
            for shift in [0, 55, 56, 57, 58, 59, 60, 61, 62, 63] {
                assert_agrees_with_grammar(&format!(
                    "{:shift$}{}",
                    "",
                    context.replace('X', &c.to_string())
                ));
            }
        }
    }
}
