//! A table or an index stores only arguments, so what they mean may never change.

use serde_json::{Value, json};

fn rules(arguments: &[&str]) -> [Value; 3] {
    let record = json!(zici_plugins::load(arguments).unwrap().config());
    ["/versions/tokens", "/versions/dictionary", "/folds/table"]
        .map(|path| record.pointer(path).unwrap().clone())
}

#[test]
fn with_no_version_the_rules_are_those_that_plugins_first_had() {
    assert_eq!(rules(&[]), [2, 2, 2]);
    assert_eq!(rules(&["jieba"]), [2, 2, 2]);
    assert_eq!(rules(&["jieba", "version", "1"]), [1, 1, 1]);
}
