//! JSON records and tables.

mod common;

use std::io::{Cursor, Read, repeat};

use common::{Outcome, encode, gzip, read, read_stream, read_with};
use zici_corpora::{Corpus, Format, MAX_DOCUMENT_BYTES, ReadOptions};

#[test]
fn records_are_read_by_their_usual_field_names() {
    let lines = r#"{"_id": 12345678901234567890, "content": "甲", "meta": {"text": "}\""}, "score": NaN}

{"body": "不是这个", "TEXT": "乙", "Title": "题", "id": null}
{"_id": {"$oid": "5f"}, "标题": "诗", "text": null, "内容": ["一", "二"]}"#;
    assert_eq!(
        read("a.jsonl", lines).clean().records(),
        [
            ["12345678901234567890", "", "甲"],
            ["a.jsonl:3", "题", "乙"],
            ["5f", "诗", "一\n二"]
        ]
    );
}

#[test]
fn chosen_fields_may_be_nested_or_shared() {
    let outcome = read_with(
        "a.jsonl",
        r#"{"text": "不", "q": "问", "a": {"n": 1, "b": {"c": "答"}}}"#,
        |o| {
            (o.id_field, o.title_field) = (Some("q".into()), Some("q".into()));
            o.text_field = vec!["a.b.c".into()];
        },
    );
    assert_eq!(outcome.clean().records(), [["问", "问", "答"]]);
}

#[test]
fn a_bad_record_is_named_and_the_rest_are_read() {
    let outcome = read(
        "a.jsonl",
        "{\"text\": \"cut\n{\"text\": \"好\"}\n[1]\n{\"问\": 1}\n{\"text\": \"\\ud83d\"}",
    );
    assert_eq!(outcome.texts(), ["好", "\u{FFFD}"]);
    outcome.assert_errors(&[
        "a.jsonl:1: not valid JSON",
        "a.jsonl:3: not a JSON object",
        "a.jsonl:4: no text field (found \"问\"); name the right one with --text-field",
    ]);
    assert!(outcome.warnings[0].starts_with("a.jsonl:5: "));
}

#[test]
fn arrays_and_indented_objects_are_read_like_lines() {
    for json in [
        r#"[{"text":"甲"},{"text":"乙"}]"#,
        "[\r\n  {\r\n    \"text\": \"甲\"\r\n  },\r\n  {\"text\": \"乙\"}\r\n]\r\n",
        "{\n  \"text\": \"甲\"\n}\n{\n  \"text\": \"乙\"\n}\n",
        "{\"text\":\"甲\"}\r{\"text\":\"乙\"}\r",
    ] {
        assert_eq!(
            read("a.json", json).clean().records(),
            [["a.json:1", "", "甲"], ["a.json:2", "", "乙"]]
        );
    }
}

#[test]
fn a_bad_element_of_an_array_costs_only_itself() {
    let outcome = read(
        "a.json",
        "[\n{\"text\": \"甲},\n7,\n{\"text\": \"乙\"},\n{\"text\": \"丙",
    );
    assert_eq!(outcome.texts(), ["乙"]);
    outcome.assert_errors(&[
        "a.json:2: not valid JSON",
        "a.json:3: not",
        "a.json:5: not valid JSON",
    ]);
}

#[test]
fn a_backslash_inside_a_big5_character_escapes_nothing() {
    let json = r#"[{"text":"這次實驗終於成功"},{"text":"他說\"也許\"可以成功\\"},{"text":"大家都很高興"}]"#;
    let outcome = read("a.json", encode(json, "big5")).clean();
    assert_eq!(
        outcome.texts(),
        ["這次實驗終於成功", "他說\"也許\"可以成功\\", "大家都很高興"]
    );
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    for table in [
        "id,title,text\n1,标题,\"一,\"\"二\"\"\n三\"\n2,,四",
        "\u{FEFF}ID; Title ;TEXT;\r\n1;标题;\"一,\"\"二\"\"\r\n三\";\r\n;;;\r\n\r\n2;;四;\r\n",
        "sep=,\n内容,,\n,,\n正文,标题,编号\n\"一,\"\"二\"\"\n三\",标题,1\n正文,标题,编号\n四,,2\n",
        "id\ttitle\ttext\r1\t标题\t\"一,\"\"二\"\"\r三\"\r2\t\t四\r",
    ] {
        let expected = [["1", "标题", "一,\"二\"\n三"], ["2", "", "四"]];
        assert_eq!(read("a.csv", table).clean().records(), expected, "{table}");
    }
}

#[test]
fn a_bad_row_is_named_and_swallows_no_other() {
    let outcome = read(
        "a.csv",
        "id,text\n1,\"未完\n2,\"两\n行\"\n3,多,余\n4\n1.2E+17,好\n",
    );
    assert_eq!(outcome.texts(), ["两\n行", "好"]);
    outcome.assert_errors(&[
        "a.csv:2: a quoted cell",
        "a.csv:5: 3 cells",
        "a.csv:6: the row ends",
    ]);
    assert!(outcome.warnings[0].starts_with("a.csv:7: the id 1.2E+17"));
}

#[test]
fn quotes_in_plain_tsv_and_commas_in_a_single_column_are_text() {
    let far_apart = read("a.tsv", "id\ttext\n1\t\"开头\n2\t结尾\"\n");
    assert_eq!(far_apart.clean().texts(), ["\"开头", "结尾\""]);
    assert_eq!(
        read("a.tsv", "id\ttext\n1\t\"开头\n2\t\"好\"极了\n")
            .clean()
            .texts(),
        ["\"开头", "\"好\"极了"]
    );
    assert_eq!(
        read("a.csv", "text\n一,二\n").clean().records(),
        [["a.csv:2", "", "一,二"]]
    );
}

#[test]
fn columns_chosen_by_number_need_no_header() {
    let outcome = read_with("a.tsv", "7\t甲\n8\t乙\n", |options| {
        (options.id_field, options.text_field) = (Some("1".into()), vec!["2".into()]);
    });
    assert_eq!(
        outcome.clean().records(),
        [["7", "", "甲"], ["8", "", "乙"]]
    );
}

#[test]
fn records_are_recognised_in_txt_files_unless_the_format_is_named() {
    for content in ["{\"id\":1,\"text\":\"甲\"}\n", "id\ttext\n1\t甲\n"] {
        assert_eq!(read("a.txt", content).records(), [["1", "", "甲"]]);
        assert_eq!(
            read_with("a.txt", content, |o| o.format = Some(Format::Text)).texts(),
            [content]
        );
    }
}

#[test]
fn large_files_stream_in_small_batches_with_the_right_line_numbers() {
    let text = "很长的正文，".repeat(100);
    let (json, count) = (format!("{{\"text\":\"{text}\"}}"), 2000);
    for (name, content, last_id) in [
        (
            "a.jsonl",
            format!("{json}\r\n").repeat(count),
            "a.jsonl:2000",
        ),
        (
            "a.json",
            format!("[{}]", vec![json; count].join(",")),
            "a.json:2000",
        ),
        (
            "a.csv",
            format!(
                "n,text\r\n{}",
                format!("\"1\n\",\"{text}\"\r\n").repeat(count)
            ),
            "a.csv:4000",
        ),
    ] {
        let outcome = read(name, content).clean();
        assert!(outcome.texts() == vec![&text; count], "{name}");
        assert_eq!(outcome.ids()[count - 1], last_id);
        assert!(outcome.largest_batch < 2 << 20);
    }
}

#[test]
fn a_truncated_archive_gives_its_whole_records_and_an_error() {
    let lines: String = (0..30_000)
        .map(|n| format!("{{\"text\":\"第{n}条\"}}\n"))
        .collect();
    for archive in [
        gzip(lines.as_bytes()),
        zstd::encode_all(lines.as_bytes(), 1).unwrap(),
    ] {
        let outcome = read("a.jsonl.gz", &archive[..archive.len() - 20]);
        assert!(outcome.documents.len() > 1000);
        outcome.assert_errors(&[&format!(
            "a.jsonl.gz:{}: cannot read",
            outcome.documents.len() + 1
        )]);
    }
}

#[test]
fn a_slice_of_a_file_keeps_its_line_numbers() {
    let slice = Cursor::new("{\"text\": \n{\"text\":\"甲\"}\n");
    let corpus = Corpus::from_reader(
        slice,
        "a.jsonl",
        "/data/a.jsonl",
        41,
        &ReadOptions::default(),
    );
    let outcome = Outcome::of(corpus.unwrap());
    assert_eq!(
        (outcome.ids(), &*outcome.documents[0].source),
        (vec!["a.jsonl:42"], "/data/a.jsonl")
    );
    outcome.assert_errors(&["a.jsonl:41: not valid JSON"]);
}

#[test]
fn an_oversized_record_is_refused_and_the_next_is_read() {
    let huge = repeat(b'a').take(MAX_DOCUMENT_BYTES as u64);
    let lines = Cursor::new("{\"text\":\"")
        .chain(huge)
        .chain(Cursor::new("\"}\n{\"text\":\"好\"}"));
    let outcome = read_stream("a.jsonl", lines, &ReadOptions::default());
    assert_eq!(outcome.ids(), ["a.jsonl:2"]);
    outcome.assert_errors(&["a.jsonl:1: larger than the limit of 256 MiB"]);
}

#[test]
fn endless_input_is_refused() {
    let outcome = read_stream("a.txt", repeat(b'a'), &ReadOptions::default());
    outcome.assert_errors(&["a.txt: larger than the limit of 256 MiB"]);
}

#[test]
fn any_depth_of_json_is_passed_over() {
    let json = format!(
        "{{\"x\":{}{},\"text\":\"好\"}}",
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    assert_eq!(read("a.jsonl", json).clean().texts(), ["好"]);
}
