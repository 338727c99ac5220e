//! The automaton that finds the tokens of Lucene's `StandardTokenizer`: UAX #29 words, emoji
//! sequences, runs of South-East Asian scripts, and single Han or hiragana characters.
//!
//! Characters with the same properties form a class, and the grammar is compiled over classes.

use std::fmt::Write;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{Class, HirKind};

/// A name for use in the grammar, and the characters that it stands for. Lucene's tables are those of
/// Unicode 12.1; the code points written out are older characters whose properties changed since.
const PROPERTIES: &[(&str, &str)] = &[
    (
        "letter",
        r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}--\x{2E5}-\x{2EB}\x{55A}\x{58A}\x{70F}\x{A708}-\x{A716}]",
    ),
    ("hebrew", r"\p{WB=Hebrew_Letter}"),
    ("hangul", r"[\p{sc=Hangul}&&\p{WB=ALetter}]"),
    ("katakana", r"\p{WB=Katakana}"),
    ("hiragana", r"\p{sc=Hiragana}"),
    (
        "han",
        r"[\p{sc=Han}[[\x{20000}-\x{3FFFD}\x{3400}-\x{4DBF}]&&\p{Cn}]--\x{16FE2}]",
    ),
    ("digit", r"[\p{WB=Numeric}--\p{Cf}\x{19DA}]"),
    ("connector", r"\p{WB=ExtendNumLet}"),
    (
        "mid_letter",
        r"[\p{WB=MidLetter}\p{WB=MidNumLet}'--\x{55F}]",
    ),
    (
        "mid_digit",
        r"[\p{WB=MidNum}\p{WB=MidNumLet}'\x{FE10}\x{FE14}]",
    ),
    ("quote", "'"),
    ("double_quote", "\""),
    ("mark", r"[\p{WB=Extend}\p{Cf}--\x{200B}]"),
    (
        "emoji_mark",
        r"[\p{WB=Extend}\p{Cf}--\x{200B}\x{FE0E}\x{FE0F}]",
    ),
    (
        "thai",
        r"[[\p{sc=Thai}\p{sc=Lao}\p{sc=Myanmar}\p{sc=Khmer}\p{sc=Tai_Le}\p{sc=New_Tai_Lue}\p{sc=Tai_Tham}\p{sc=Tai_Viet}\p{sc=Ahom}]--\p{Nd}\x{E4F}\x{E5A}\x{E5B}\x{104A}-\x{104F}\x{17D4}-\x{17D6}\x{17D8}-\x{17DB}\x{17F0}-\x{17F9}\x{19E0}-\x{19FF}\x{1A7F}\x{1173C}-\x{1173E}]",
    ),
    ("emoji", r"[\p{Extended_Pictographic}\x{1FB00}-\x{1FBFF}]"),
    ("tone", r"\p{Emoji_Modifier}"),
    ("takes_tone", r"\p{Emoji_Modifier_Base}"),
    ("joiner", r"\x{200D}"),
    ("as_emoji", r"\x{FE0F}"),
    ("key", "[0-9#*]"),
    ("keycap", r"\x{20E3}"),
    ("flag", r"\p{WB=Regional_Indicator}"),
    ("tag", r"[\x{E0020}-\x{E007E}]"),
    ("tag_end", r"\x{E007F}"),
];

/// Rules in order of precedence among matches of one length, each with the kind of its tokens.
/// `<name>` is one character; `{name}` is one character with the marks that follow it.
fn rules() -> Vec<(&'static str, String)> {
    let picture = "(<joiner>* <emoji> <emoji_mark>* <as_emoji>? \
                   | (<joiner>* <takes_tone> <emoji_mark>*)? <tone> <emoji_mark>*)";
    let emoji = format!(
        "{picture} ((<joiner> {picture})* | <tag>+ <tag_end>) \
         | <key> <emoji_mark>* <as_emoji>? <keycap> <emoji_mark>* | {{flag}} {{flag}}"
    );
    let stem = "({katakana}+ | ({hebrew} ({quote} | {double_quote} {hebrew}) \
                | {digit} ({mid_digit} {digit})* | {letter} ({mid_letter} {letter})*)+)";
    let word = format!("{{connector}}* {stem} ({{connector}}+ {stem})* {{connector}}*");
    vec![
        ("Word", emoji),
        ("Cjk", "{hangul}+ | {katakana}+".to_owned()),
        ("Word", word),
        ("Word", "{thai}+".to_owned()),
        ("Cjk", "{han} | {hiragana}".to_owned()),
    ]
}

pub struct Tables {
    /// The class of each code point. Class 0 has no property.
    pub classes: Vec<u8>,
    /// Rust source of an array of states. State 0 is dead and state 1 is the start.
    pub states: String,
}

pub fn tables() -> Tables {
    let mut properties_of = vec![0_u32; 0x11_0000];
    for (bit, (_, set)) in PROPERTIES.iter().enumerate() {
        for code in members(set) {
            properties_of[code as usize] |= 1 << bit;
        }
    }
    let mut class_properties = vec![0];
    let classes = properties_of
        .iter()
        .map(|&bits| number(&mut class_properties, bits))
        .collect();
    Tables {
        classes,
        states: states(&class_properties),
    }
}

/// The index of `item` in `seen`, to which it is added if new.
fn number<T: PartialEq>(seen: &mut Vec<T>, item: T) -> u8 {
    let index = seen
        .iter()
        .position(|other| *other == item)
        .unwrap_or_else(|| {
            seen.push(item);
            seen.len() - 1
        });
    u8::try_from(index).expect("classes and states number fewer than 256")
}

fn members(set: &str) -> Vec<u32> {
    match regex_syntax::parse(set).expect("a valid set").into_kind() {
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .flat_map(|range| u32::from(range.start())..=u32::from(range.end()))
            .collect(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
            .chars()
            .map(u32::from)
            .collect(),
        other => panic!("{set} is not a set of characters: {other:?}"),
    }
}

/// Rewrites a rule as a regular expression over bytes that are class numbers.
fn over_classes(rule: &str, class_properties: &[u32]) -> String {
    let mut pattern = rule
        .replace('{', "(<")
        .replace('}', "><mark>*)")
        .replace(' ', "");
    for (bit, (name, _)) in PROPERTIES.iter().enumerate() {
        let classes = (0..)
            .zip(class_properties)
            .filter(|(_, bits)| *bits >> bit & 1 == 1);
        let set: Vec<String> = classes
            .map(|(class, _): (u8, _)| format!(r"\x{class:02X}"))
            .collect();
        pattern = pattern.replace(&format!("<{name}>"), &format!("[{}]", set.concat()));
    }
    pattern
}

fn states(class_properties: &[u32]) -> String {
    let rules = rules();
    let patterns: Vec<String> = rules
        .iter()
        .map(|(_, rule)| over_classes(rule, class_properties))
        .collect();
    let dfa = dense::Builder::new()
        .syntax(syntax::Config::new().unicode(false).utf8(false))
        .configure(
            dense::Config::new()
                .match_kind(MatchKind::All)
                .start_kind(StartKind::Anchored)
                .minimize(true),
        )
        .build_many(&patterns)
        .expect("a valid grammar");
    let start = dfa
        .start_state(&start::Config::new().anchored(Anchored::Yes))
        .expect("an anchored start");
    let dead = dfa.next_state(start, 0);
    let classes = 0..class_properties.len() as u8;
    // The library reports a match one step late, through states that lead nowhere else.
    let step = |state, class| {
        let next = dfa.next_state(state, class);
        let is_spent = classes
            .clone()
            .all(|class| dfa.next_state(next, class) == dead);
        if is_spent { dead } else { next }
    };
    let mut seen = vec![dead, start];
    let mut source = String::from("[");
    let mut written = 0;
    while let Some(&state) = seen.get(written) {
        let after = dfa.next_eoi_state(state);
        let matches = if dfa.is_match_state(after) {
            dfa.match_len(after)
        } else {
            0
        };
        let rule = (0..matches)
            .map(|i| dfa.match_pattern(after, i).as_usize())
            .min();
        let accepts = rule.map_or("None".to_owned(), |rule| {
            format!("Some(Kind::{})", rules[rule].0)
        });
        let next: Vec<u8> = classes
            .clone()
            .map(|class| number(&mut seen, step(state, class)))
            .collect();
        writeln!(source, "State {{ accepts: {accepts}, next: {next:?} }},")
            .expect("writing to a string");
        written += 1;
    }
    format!(
        "const CLASS_COUNT: usize = {};\nstatic STATES: &[State] = &{source}];",
        class_properties.len()
    )
}
