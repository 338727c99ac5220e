//! What becomes of each value of a record, and of a page's other text.

mod common;

use common::{read, read_with, warc_response};
use fastrand::Rng;

#[test]
fn an_empty_field_is_never_preferred() {
    for (name, content) in [
        (
            "a.jsonl",
            r#"{"id":"","_id":7,"title":null,"标题":"题","text":" ","content":"文"}"#,
        ),
        (
            "a.jsonl",
            r#"{"_id":7,"标题":"题","content":"文","text":[],"title":""}"#,
        ),
        ("a.csv", "id,编号,title,标题,text,content\n,7,,题,,文\n"),
    ] {
        let outcome = read(name, content).clean();
        assert_eq!(
            (outcome.records(), outcome.rests()),
            (vec![["7", "题", "文"]], vec![""])
        );
    }
}

#[test]
fn a_records_other_values_are_its_rest() {
    let json = r#"{"text":"文","body":"又\u4e00文","n":7,"x":null,"meta":{"tags":["甲",{"b":"乙"}]},"path":"C:\dir"}"#;
    assert_eq!(
        read("a.jsonl", json).clean().rests(),
        ["又一文\t7\t甲\t乙\tC:\\dir"]
    );
    let table = "作者,text,备注\n张三,文,\"急\"\"\"\n";
    assert_eq!(read("a.csv", table).clean().rests(), ["张三\t急\""]);
    for (name, content) in [("a.jsonl", json), ("a.csv", table)] {
        assert_eq!(read_with(name, content, |o| o.no_rest = true).rests(), [""]);
        assert_eq!(
            read_with(name, content, |o| o.text_field = vec!["text".into()]).rests(),
            [""]
        );
    }
}

const PAGE: &str = "<title>停水通知_示例网</title><nav><a href=/>首页</a></nav><h1>停水通知</h1>\
    <article><p>本周三上午停水，请提前储水。</p></article><div class=comments>知道了</div>";

#[test]
fn a_pages_other_text_is_its_rest() {
    let archived = warc_response("http://a.test/", "200 OK", PAGE.as_bytes());
    for (name, bytes) in [("-", PAGE.as_bytes()), ("a.warc", &archived)] {
        assert_eq!(read(name, bytes).rests(), ["首页\n\n知道了\n\n示例网"]);
        assert_eq!(read_with(name, bytes, |o| o.no_rest = true).rests(), [""]);
        assert_eq!(read_with(name, bytes, |o| o.all_text = true).rests(), [""]);
    }
}

#[test]
fn a_field_of_html_is_denoised_on_request() {
    let json = serde_json::json!({"page": PAGE, "note": "<b>加</b>急"}).to_string();
    let outcome = read_with("a.jsonl", json, |o| {
        o.html_field = vec!["page".into(), "note".into()]
    });
    assert_eq!(
        outcome.records(),
        [["a.jsonl:1", "停水通知", "本周三上午停水，请提前储水。"]]
    );
    assert_eq!(outcome.rests(), ["首页\n\n知道了\n\n示例网\t加急"]);
}

#[test]
fn several_text_fields_are_joined_in_the_order_given() {
    let set = |o: &mut zici_corpora::ReadOptions| o.text_field = vec!["问".into(), "答".into()];
    for (name, content) in [
        ("a.jsonl", "{\"答\":\"乙\",\"问\":\"甲\"}\n{\"答\":\"丙\"}"),
        ("a.csv", "答,问\n乙,甲\n丙,\n"),
    ] {
        assert_eq!(
            read_with(name, content, set).clean().texts(),
            ["甲\n\n乙", "丙"]
        );
    }
}

#[test]
fn records_are_taken_out_of_the_object_that_wraps_them() {
    let records = r#"[{"text":"甲"}, {"text":"乙","tags":[{"a":"[{"}]}]"#;
    for json in [
        format!(r#"{{"data":{records}}}"#),
        format!(
            "{{\n \"note\": \"[{{\",\n \"result\": {{\"page\": {{}}, \"文章\": {records}}},\n \"n\": 2\n}}\n"
        ),
        format!(r#"{{"content":{records},"last":true}}"#),
        "{\"items\":[{\"text\":\"甲\"}]}\n{\"items\":[{\"text\":\"乙\"}]}\n".to_owned(),
    ] {
        let outcome = read("a.json", &json).clean();
        assert_eq!(
            outcome.records(),
            [["a.json:1", "", "甲"], ["a.json:2", "", "乙"]],
            "{json}"
        );
    }
    let own_text = format!(r#"{{"comments":{records},"text":"帖"}}"#);
    assert_eq!(read("a.json", own_text).clean().texts(), ["帖"]);

    let many = vec![format!(r#"{{"text":"{}"}}"#, "长".repeat(300)); 3000].join(",");
    let outcome = read("a.json", format!(r#"{{"RECORDS":[{many}],"text":"迟"}}"#));
    assert_eq!(
        (outcome.documents.len(), outcome.largest_batch < 2 << 20),
        (3000, true)
    );
    outcome.assert_errors(&["a.json:1: this text is outside"]);
}

#[test]
fn a_path_leads_through_arrays() {
    let squad = r#"{"version":"1","data":[
        {"title":"桥","paragraphs":[{"context":"甲","qas":[{"question":"何"}]},{"context":"乙"}]},
        {"title":"路","paragraphs":[{"context":"丙"}]}]}"#;
    for path in [
        "paragraphs.context",
        "data.paragraphs.context",
        "data[].paragraphs[].context",
    ] {
        assert_eq!(
            read_with("a.json", squad, |o| o.text_field = vec![path.into()])
                .clean()
                .records(),
            [["a.json:1", "桥", "甲\n\n乙"], ["a.json:2", "路", "丙"]]
        );
    }
    assert!(read("a.json", squad).errors[0].contains("\"paragraphs.context\""));
}

#[test]
fn damage_at_the_start_of_a_file_costs_only_the_records_it_touches() {
    let text = |n| format!("第{n}条记录，今天天气很好");
    let json: Vec<_> = (0..300)
        .map(|n| format!(r#"{{"id":{n},"text":"{}"}}"#, text(n)))
        .collect();
    let rows: String = (0..300).map(|n| format!("{n},{}\n", text(n))).collect();
    let archive = (0..300).flat_map(|n| warc_response("u", "200 OK", text(n).as_bytes()));
    let files = [
        ("a.jsonl", json.join("\n").into_bytes(), 0),
        ("a.jsonl", common::encode(&json.join("\n"), "gbk"), 0),
        ("a.json", format!("[{}]", json.join(",")).into_bytes(), 0),
        ("a.csv", format!("id,text\n{rows}").into_bytes(), 0),
        ("a.csv", format!("id,text\n{rows}").into_bytes(), 8),
        ("a.warc", archive.collect(), 0),
    ];
    let mut rng = Rng::with_seed(1);
    for (name, sound, start) in files {
        for round in 0..20 {
            let mut bytes = sound.clone();
            bytes[start..1024].fill_with(|| if round == 0 { 0 } else { rng.u8(..) });
            let outcome = read(name, bytes);
            let texts = outcome.texts();
            let is_read = |n| texts.iter().any(|own| own.ends_with(&text(n)));
            assert!(
                (40..300).all(is_read),
                "{name} {round}: {:?}",
                outcome.errors
            );
            assert!(!outcome.errors.is_empty(), "{name} {round}");
        }
    }
    let after_zeros = read("a.jsonl", [&[0; 1024][..], json[0].as_bytes()].concat());
    assert_eq!(
        (after_zeros.ids(), after_zeros.errors.len()),
        (vec!["0"], 1)
    );
}

#[test]
fn a_file_that_is_not_what_its_name_says_is_an_error() {
    let mut rng = Rng::with_seed(2);
    let noise: Vec<u8> = (0..20_000).map(|_| rng.u8(..)).collect();
    for name in ["a.jsonl", "a.csv.gz", "a.warc", "a.txt", "a.html"] {
        read(name, &noise).assert_errors(&[&format!("{name}: cannot read: binary data")]);
    }
    assert_eq!(read("a.bin", &noise).passed_over.len(), 1);
}

#[test]
fn zstd_with_a_long_window_is_read() {
    use std::io::Write;
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.write_all("{\"text\":\"好\"}".as_bytes()).unwrap();
    let mut frame = encoder.finish().unwrap();
    // The window descriptor, as `zstd --long=30` writes it.
    frame[5] = (30 - 10) << 3;
    assert_eq!(read("a.jsonl.zst", frame).clean().texts(), ["好"]);
}
