//! Regular expressions and verbatim text equal a scan of the documents as they were written.

use crate::support::*;
use fastrand::Rng;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use zici_index::{IndexError, Mode, SearchOptions};

/// With characters that folding joins to their neighbours.
fn sample(random: &mut Rng) -> Vec<Doc> {
    let mut docs = latest(&docs(random, 400));
    add_rests(random, &mut docs);
    let joined = [
        "cafe\u{301}的",
        "はか\u{3099}き",
        "\u{1112}\u{1161}\u{11ab}中",
        "猫\r\n城",
    ];
    for (doc, more) in docs.iter_mut().zip(joined.iter().cycle().take(40)) {
        doc.text += more;
    }
    docs
}

fn scan(docs: &[Doc], holds: impl Fn(&str) -> bool) -> Vec<String> {
    let is_hit = |doc: &&Doc| {
        [&doc.title, &doc.text, &doc.rest]
            .iter()
            .any(|field| !field.is_empty() && holds(field))
    };
    docs.iter()
        .filter(is_hit)
        .map(|doc| doc.id.clone())
        .collect()
}

fn pattern(random: &mut Rng, docs: &[Doc], depth: u32) -> String {
    const PIECES: [&str; 14] = [
        ".",
        ".*",
        ".{0,3}",
        r"\d+",
        r"\s",
        r"\p{Han}",
        "[中国的]",
        "[^的]",
        "[a-c]",
        "^",
        "$",
        r"\b",
        "(?i:rUst)",
        "(?i:k)",
    ];
    let pieces =
        (0..random.usize(1..4)).map(|_| match random.u8(..if depth > 0 { 8 } else { 5 }) {
            0..3 => regex_syntax::escape(&substring(random, docs, 3)),
            3..5 => PIECES[random.usize(..PIECES.len())].into(),
            5 => format!(
                "({}|{})",
                pattern(random, docs, depth - 1),
                pattern(random, docs, depth - 1)
            ),
            _ => format!(
                "(?:{}){}",
                pattern(random, docs, depth - 1),
                ["?", "*", "+", "{2}"][random.usize(..4)]
            ),
        });
    pieces.collect()
}

#[test]
fn a_regular_expression_equals_a_scan() {
    for (seed, analyzer, rounds) in [(1, "hybrid", 250), (2, "cjk", 15)] {
        let random = &mut Rng::with_seed(seed);
        let docs = sample(random);
        let (index, _dir) = build(analyzer, &docs, &layout(2, 2, 1 << 30));
        let fixed = [
            "cafe",
            "はか",
            "\u{1161}\u{11ab}",
            "\u{1112}\u{1161}",
            "猫$",
            "^$",
            "[^\\s\\S]",
        ]
        .map(String::from);
        let mut with_hits = 0;
        for pattern in fixed
            .into_iter()
            .chain((0..rounds).map(|_| pattern(random, &docs, 2)))
        {
            let lines = syntax::Config::new().multi_line(true).crlf(true);
            let regex = Regex::builder().syntax(lines).build(&pattern).unwrap();
            let expected = scan(&docs, |field| regex.is_match(field));
            assert_eq!(ids(&index, &pattern, Mode::Regex), expected, "{pattern:?}");
            with_hits += usize::from(!expected.is_empty());
        }
        assert!(with_hits > rounds / 2);
    }
}

#[test]
fn verbatim_text_equals_a_scan() {
    let random = &mut Rng::with_seed(3);
    let docs = sample(random);
    let (index, _dir) = build("hybrid", &docs, &layout(2, 2, 1 << 30));
    for round in 0..400 {
        let text = substring(
            random,
            &docs[..if round % 2 == 0 { 40 } else { docs.len() }],
            6,
        );
        assert_eq!(
            ids(&index, &text, Mode::Verbatim),
            scan(&docs, |field| field.contains(&text)),
            "{text:?}"
        );
    }
}

#[test]
fn a_space_is_a_pattern_and_not_a_blank_query() {
    let (index, _dir) = small("hybrid", &["猫 狗", "猫狗"]);
    for mode in [Mode::Regex, Mode::Verbatim] {
        let mut options = asking(mode, 10);
        options.total = true;
        assert_eq!(index.search(" ", &options).unwrap().total, Some(1));
    }
}

#[test]
fn marks_are_the_matches_as_written() {
    let (index, _dir) = small("hybrid", &["頭髮，出發\n第12条 第3条"]);
    let marked = |mode, query| {
        let mut options = SearchOptions::default();
        options.mode = mode;
        let details = index
            .search(query, &options)
            .unwrap()
            .hits
            .remove(0)
            .details
            .unwrap();
        let marks = details.snippet_matches.iter();
        marks
            .map(|&(start, end)| details.snippet[start..end].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(marked(Mode::Verbatim, "髮"), ["髮"]);
    assert_eq!(marked(Mode::Regex, r"第\d+条"), ["第12条", "第3条"]);
    assert_eq!(marked(Mode::Regex, r"^第\d+|x*"), ["第12"]);
}

#[test]
fn a_bad_or_huge_pattern_is_refused_with_its_cause() {
    let (index, _dir) = small("hybrid", &["猫"]);
    for (pattern, cause) in [("(猫", "unclosed group"), (r"(\w{999}){999}", "too large")] {
        let refused = index.search(pattern, &asking(Mode::Regex, 1));
        assert!(
            matches!(&refused, Err(IndexError::BadOption(message)) if message.contains(cause)),
            "{refused:?}"
        );
    }
}
