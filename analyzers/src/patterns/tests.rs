use fastrand::Rng;

use super::*;

fn numbered(count: usize, shapes: &[&str]) -> Vec<String> {
    let pattern = |(number, shape): (usize, &&str)| shape.replace('N', &number.to_string());
    (0..count).zip(shapes.iter().cycle()).map(pattern).collect()
}

fn joined(random: &mut Rng, pieces: &str, count: Range<usize>) -> String {
    let pieces: Vec<&str> = pieces.split(' ').collect();
    let chosen = (0..random.usize(count)).map(|_| pieces[random.usize(..pieces.len())]);
    chosen.collect()
}

#[test]
fn shared_and_spread_patterns_match_as_one_automaton_does() {
    const LEADS: &str = r"a b ab 中 a b c a? [ab] (?i:a) (a|ab) b* (?-u:\b) ^ [a-c]+?";
    const TAILS: &str = r" [0-9]+ [0-9]+ [0-9]* [a-c]+ [a-c]*? . $ (?:b|bc)";
    let random = &mut Rng::with_seed(22);
    for _ in 0..300 {
        let pattern = |_| joined(random, LEADS, 0..4) + &joined(random, TAILS, 1..2);
        let all: Vec<String> = (0..10).map(pattern).collect();
        let (keep, drop) = all.split_at(random.usize(..=all.len()));
        let oracle = regex_automata::nfa::thompson::pikevm::PikeVM::new_many(&all).unwrap();
        let mut cache = oracle.create_cache();
        for group_size in [1, 700, GROUP_SIZE] {
            let patterns = Patterns::in_groups_of(group_size, keep, drop);
            let patterns = patterns.unwrap().unwrap();
            for _ in 0..10 {
                let text = joined(random, "a a b b c A 中 1 2 -", 0..16);
                let found = oracle.find_iter(&mut cache, &text);
                let expected = found.filter(|found| !found.is_empty()).map(|found| {
                    let is_dropped = found.pattern().as_usize() >= keep.len();
                    let action = [Action::Keep, Action::Drop][usize::from(is_dropped)];
                    (found.range(), action)
                });
                assert_eq!(
                    Vec::from_iter(patterns.matches(&text)),
                    Vec::from_iter(expected),
                    "{keep:?} {drop:?} {text:?}"
                );
            }
        }
    }
}

#[test]
fn patterns_of_a_few_shapes_take_a_few_small_automata() {
    let keep = numbered(1000, &[r"SKUN-\d+", r"siteN\.com/\w+"]);
    let patterns = Patterns::compile(&keep, &[]).unwrap().unwrap();
    let bytes = patterns.0.iter().map(|group| group.regex.memory_usage());
    assert!(bytes.sum::<usize>() < 2 << 20);
    let text = "SKU998-12 SKU999-1 site999.com/页面 site0.com/a";
    let found = patterns.matches(text).map(|(range, _)| &text[range]);
    assert_eq!(Vec::from_iter(found), ["SKU998-12", "site999.com/页面"]);
}

#[test]
fn patterns_past_a_limit_are_refused_with_the_cause() {
    let error = |keep: &[String]| Patterns::compile(keep, &[]).err().unwrap().to_string();
    assert!(error(&numbered(MAX_PATTERNS + 1, &["N"])).contains("at most 10000"));
    assert!(error(&numbered(100, &[r"\w{50}N"])).contains("only the first"));
    assert!(error(&["a".into(), r"\w{9999}".into()]).starts_with(r#"pattern "\\w{9999}""#));
}
