//! `zici extract`, and the behaviour that every command shares: exit status, pipes, escaping.

use serde_json::json;
use zici_tests::Sandbox;

#[test]
fn json_has_the_id_title_text_and_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.jsonl",
        r#"{"id": 7, "title": "题\u76ee", "text": "正文\n第二行"}"#,
    );
    assert_eq!(
        sandbox
            .run(["extract", "--json", "a.jsonl"])
            .success()
            .json(),
        json!({"id": "7", "title": "题目", "text": "正文\n第二行", "encoding": "UTF-8"})
    );
}
