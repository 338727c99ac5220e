//! The comparison's last section.

use zici_tests::{Sandbox, workspace_root};

#[test]
fn the_report_ends_with_how_to_use_its_winner() {
    let sandbox = Sandbox::new();
    let samples = workspace_root().join("corpora/samples");
    let compare = [
        "compare",
        samples.to_str().unwrap(),
        "-a",
        "hybrid,whitespace",
    ];
    let text = sandbox.run(compare).success().stdout;
    let (_, ending) = text.split_once("\nUsing hybrid\n").expect(&text);
    for code in [
        "tokenize = 'zici hybrid'",
        "\"zici_hybrid\"",
        "new ZiciAnalyzer(\"hybrid\")",
    ] {
        assert!(ending.contains(code), "{ending}");
    }
}
