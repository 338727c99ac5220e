//! `zici analyze`, and analyzers loaded from files.

use serde_json::json;
use zici_tests::{Run, Sandbox};

fn terms(sandbox: &Sandbox, args: &[&str]) -> String {
    let run = sandbox
        .run([&["analyze", "--terms"], args].concat())
        .success();
    run.stdout.trim_end().to_owned()
}

#[test]
fn json_gives_folded_terms_with_offsets_into_the_original() {
    let run = Sandbox::new()
        .run(["analyze", "--json", "Ａ顯卡"])
        .success();
    let token = |text, start, end, position| json!({"text": text, "start": start, "end": end, "position": position});
    assert_eq!(
        run.json()["tokens"],
        json!([
            token("a", 0, 3, 0),
            token("显", 3, 6, 1),
            token("显卡", 3, 9, 1),
            token("卡", 6, 9, 2)
        ])
    );
}

#[test]
fn plain_output_shows_the_original_spelling_and_escapes_control_characters() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .run(["analyze", "-a", "jieba", "圖書館见"])
            .success()
            .stdout,
        "0\t0..9\t图书馆\t圖書館\n1\t9..12\t见\n"
    );
    assert_eq!(
        terms(&sandbox, &["-a", "whitespace", "a\x1b[31m"]),
        "a\\u{1b}[31m"
    );
}

#[test]
fn each_document_gets_a_line_with_its_id() {
    let sandbox = Sandbox::new();
    let records =
        "{\"id\":\"a\",\"title\":\"题\",\"text\":\"中文\"}\n{\"id\":\"b\",\"text\":\"。\"}\n";
    let mut command = sandbox.zici();
    command.args(["analyze", "-a", "cjk", "--json", "--input", "-"]);
    let lines = Run::with_stdin(&mut command, records.as_bytes())
        .success()
        .json_lines();
    assert_eq!(
        (
            &lines[0]["tokens"][0]["text"],
            &lines[0]["title_tokens"][0]["text"]
        ),
        (&json!("中文"), &json!("题"))
    );
    assert_eq!(lines[1], json!({"id": "b", "tokens": []}));
}

#[test]
fn the_count_covers_titles_and_texts_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "c.jsonl",
        "{\"title\":\"标题\",\"text\":\"中华人民共和国\"}\n".repeat(101),
    );
    for threads in ["1", "3"] {
        let args = [
            "analyze",
            "-a",
            "cjk",
            "--count",
            "--json",
            "--threads",
            threads,
            "--input",
            "c.jsonl",
        ];
        let total = sandbox.run(args).success().json();
        assert_eq!(
            (&total["tokens"], &total["bytes"]),
            (&json!(707), &json!(2727))
        );
        assert!(total["seconds"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn a_dictionary_reads_the_same_in_any_encoding() {
    let sandbox = Sandbox::new();
    let utf16: Vec<u8> = "\u{FEFF}中文图书\t9\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let gbk = b"\xD6\xD0\xCE\xC4\xCD\xBC\xCA\xE9 9 n\r\n";
    assert_eq!(
        terms(&sandbox, &["-a", "jieba", "买中文图书"]),
        "买 中文 图书"
    );
    for contents in [
        "\u{FEFF}中文图书\r\n".as_bytes(),
        "中文圖書".as_bytes(),
        gbk,
        &utf16,
    ] {
        sandbox.write("my.dict", contents);
        assert_eq!(
            terms(
                &sandbox,
                &["-a", "jieba", "--user-dict", "my.dict", "买中文图书"]
            ),
            "买 中文图书"
        );
    }
}

#[test]
fn a_toml_file_sets_every_stage_with_paths_from_its_own_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("conf/my.dict", "云杉智算盒\n");
    sandbox.write("conf/stop.txt", "采购\n");
    sandbox.write(
        "conf/shop.toml",
        r#"
        tokenizer = "jieba"
        dictionaries = ["my.dict"]
        words = ["A/B测试"]
        stop_lists = ["zh", "stop.txt"]
        stop_words = ["做"]
        keep = ['SKU-\d+']
        drop = ['https?://\S+']
        folds = { lowercase = false }
        "#,
    );
    let text = "我们採購了云杉智算盒SKU-7 http://a.cn 做A/B测试 The End";
    assert_eq!(
        terms(
            &sandbox,
            &["-a", "conf/shop.toml", "--stop-words", "en", text]
        ),
        "云杉智算盒 SKU-7 A/B测试 The End"
    );
    sandbox.write(
        "raw.toml",
        "tokenizer = 'unigram'\nfolds = { all = false, lowercase = true }",
    );
    assert_eq!(terms(&sandbox, &["-a", "raw.toml", "書Ａ"]), "書 ａ");
}

#[test]
fn mistakes_name_their_place_and_a_remedy() {
    let sandbox = Sandbox::new();
    sandbox.write("key.toml", "tokenizer = 'jieba'\ncommand = 'x'");
    sandbox.write("fold.toml", "tokenizer = 'jieba'\n[folds]\nlower = false");
    sandbox.write("pattern.toml", "tokenizer = 'jieba'\ndrop = ['(']");
    sandbox.write("bad.dict", "云杉\n笔电 => 笔记本电脑\n");
    sandbox.write("good.dict", "好词\n");
    for (args, message) in [
        (&["-a", "jeiba"][..], "use one of hybrid, cjk"),
        (&["-a", "missing.toml"], "missing.toml"),
        (
            &["-a", "key.toml"],
            "key.toml: line 2: unknown field `command`",
        ),
        (
            &["-a", "fold.toml"],
            "fold.toml: line 3: unknown field `lower`",
        ),
        (&["-a", "pattern.toml"], "pattern.toml: pattern \"(\""),
        (
            &["-a", "jieba", "--user-dict", "bad.dict"],
            "bad.dict: line 2: this is not a dictionary",
        ),
        (
            &["-a", "cjk", "--user-dict", "good.dict"],
            "cjk takes no dictionary",
        ),
        (&["-a", "maxmatch"], "--user-dict"),
        (&["--stop-words", "missing.txt"], "missing.txt"),
    ] {
        sandbox
            .run([&["analyze", "字"], args].concat())
            .exits(2)
            .says(message);
    }
}

#[test]
fn an_index_lends_its_own_analyzer_but_never_hides_a_built_in_one() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "文");
    let dictionary = sandbox.write("my.dict", "云杉智算盒 9");
    for dir in ["idx", "cjk"] {
        let build = [
            "index",
            "a.txt",
            "-o",
            dir,
            "-a",
            "jieba",
            "--user-dict",
            "my.dict",
        ];
        sandbox.run(build).success();
    }
    std::fs::remove_file(dictionary).unwrap();
    assert_eq!(terms(&sandbox, &["-a", "idx", "云杉智算盒"]), "云杉智算盒");
    assert_eq!(terms(&sandbox, &["-a", "cjk", "智算盒"]), "智算 算盒");
    let refused = sandbox.run(["analyze", "-a", "idx", "--stop-words", "zh", "文"]);
    refused.exits(2).says("its own lists");
}
