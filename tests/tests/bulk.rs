//! `export --bulk`. The plugin's tests send it to a real OpenSearch.

use serde_json::json;
use zici_tests::Sandbox;

#[test]
fn each_document_follows_an_action_whose_id_the_engine_accepts() {
    let sandbox = Sandbox::new();
    let long = "长".repeat(200);
    let ids = ["a\"1".to_owned(), format!("{long}甲"), format!("{long}乙")];
    let records = ids
        .iter()
        .map(|id| format!("{}\n", json!({"id": id, "text": "一行\n又一行"})));
    sandbox.write("in.jsonl", records.collect::<String>());
    sandbox.run(["index", "in.jsonl", "-o", "x"]).success();

    let lines = sandbox
        .run(["export", "x", "--bulk"])
        .success()
        .json_lines();
    let mut seen = Vec::new();
    for pair in lines.chunks(2) {
        let (short, id) = (
            pair[0]["index"]["_id"].as_str().unwrap(),
            pair[1]["id"].as_str().unwrap(),
        );
        assert!(short.len() <= 512 && (short == id || id.len() > 512) && !seen.contains(&short));
        assert!(ids.iter().any(|given| given == id));
        assert_eq!(pair[1]["text"], "一行\n又一行");
        seen.push(short);
    }
    assert_eq!(seen.len(), 3);
}
