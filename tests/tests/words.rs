//! `zici segment` and `zici train`, and `words` wherever an analyzer goes.

use serde_json::json;
use zici_tests::{Run, Sandbox, Served};

/// In this standard, 了 is part of its verb.
const GOLD: &str = "他/r 吃了/v 饭/n 。/w\n我们/r 看了/v 电影/n 。/w\n她/r 买了/v 书/n 。/w\n\
                    学生/n 写了/v 作业/n 。/w\n我/r 喝了/v 水/n 。/w\n";

fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run(line.split(' '))
}

#[test]
fn segment_gives_words_as_written_line_for_line() {
    let sandbox = Sandbox::new();
    sandbox.write("raw.txt", "\r\n乾隆的頭髮，ＧＰＵ。\r\n\r\n  我們 喜歡\r\n");
    let plain = run(&sandbox, "segment --input raw.txt").success();
    assert_eq!(plain.stdout, "\n乾隆 的 頭髮 ， ＧＰＵ 。\n\n我們 喜歡\n");
    assert_eq!(
        run(&sandbox, "segment --pos 我們喜歡。").success().stdout,
        "我們/PRON 喜歡/VERB 。/PUNCT\n"
    );
    assert_eq!(
        run(&sandbox, "segment -a jieba --pos --json 頭髮。")
            .success()
            .json()["words"],
        json!([
            {"text": "頭髮", "start": 0, "end": 6, "pos": "n"},
            {"text": "。", "start": 6, "end": 9, "pos": "x"}
        ])
    );
    run(&sandbox, "segment -a hybrid 字")
        .exits(2)
        .says("overlap");
    run(&sandbox, "segment --stop-words zh 字")
        .exits(2)
        .says("keeps every word");
}

#[test]
fn segment_gives_a_title_once() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", "# 北京\n\n我们喜欢\n");
    sandbox.write("b.jsonl", r#"{"title": "北京", "text": "我们喜欢"}"#);
    for (file, lines) in [
        ("a.md", "北京\n\n我们 喜欢\n"),
        ("b.jsonl", "北京\n我们 喜欢\n"),
    ] {
        let cut = sandbox.run(["segment", "--input", file]).success();
        assert_eq!(cut.stdout, lines);
    }
}

#[test]
fn a_trained_model_cuts_tags_compares_and_stays_with_its_index() {
    let sandbox = Sandbox::new();
    sandbox.write("gold.txt", GOLD.repeat(4));
    sandbox.write("lexicon.txt", "卖了\n房子\n");
    let report = run(
        &sandbox,
        "train gold.txt --words lexicon.txt -o mine.model --json",
    )
    .success()
    .json();
    assert_eq!(
        (&report["sentences"], &report["held_out"]),
        (&json!(20), &json!(2))
    );
    assert_eq!(
        (&report["f1"], &report["tag_accuracy"]),
        (&json!(1.0), &json!(1.0))
    );
    assert!(report["built_in_f1"].as_f64().unwrap() < 0.8);
    let tagged = run(&sandbox, "segment -a mine.model --pos 他卖了房子。").success();
    assert_eq!(tagged.stdout, "他/r 卖了/v 房子/n 。/w\n");

    sandbox.write("docs/a.txt", "他卖了房子。");
    let compared = run(
        &sandbox,
        "compare docs -a words,mine.model --gold gold.txt --json",
    )
    .success()
    .json();
    let f1 = |n: usize| {
        compared["analyzers"][n]["segmentation"]["f1"]
            .as_f64()
            .unwrap()
    };
    assert!(f1(0) < 0.8 && f1(1) == 1.0);

    sandbox.write("mine.toml", "tokenizer = 'words'\nmodel = 'mine.model'");
    run(&sandbox, "index docs -a mine.toml -o index").success();
    let model = std::fs::read(sandbox.path("mine.model")).unwrap();
    sandbox.write("mine.model", &model[..model.len() / 2]);
    run(&sandbox, "segment -a mine.model 字")
        .exits(2)
        .says("mine.model: this model is damaged");
    sandbox.write("more.txt", "我们租了房子。");
    run(&sandbox, "add index more.txt").success();
    let dump = run(&sandbox, "dump index").success().stdout;
    assert!(dump.contains("卖了\t") && dump.contains("租了\t"), "{dump}");
}

#[test]
fn what_cannot_be_trained_on_or_cut_by_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("raw.txt", "这是一行还没有分好词的文字。");
    sandbox.write("other.model", b"\x80\x04pickle");
    run(&sandbox, "train raw.txt -o new.model")
        .exits(2)
        .says("does not look segmented");
    run(&sandbox, "train raw.txt -o raw.txt")
        .exits(2)
        .says("also an input");
    assert!(!sandbox.path("new.model").exists());
    run(&sandbox, "segment -a other.model 字")
        .exits(2)
        .says("not a zici model");
    run(&sandbox, "segment -a missing.model 字")
        .exits(2)
        .says("cannot read missing.model");
}

#[test]
fn a_slip_in_a_dictionary_is_a_warning_and_a_list_of_synonyms_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("food.txt", "紫薯燕麦糕\t120\n黑豆核桃浆\t310x\n");
    let kept = run(&sandbox, "segment --user-dict food.txt 黑豆核桃浆").success();
    assert_eq!(
        kept.says("food.txt: line 2: frequency \"310x\"").stdout,
        "黑豆核桃浆\n"
    );
    sandbox.write("synonyms.txt", "电脑,计算机\n土豆,马铃薯\n");
    run(&sandbox, "segment --user-dict synonyms.txt 字")
        .exits(2)
        .says("--synonyms");
}

#[test]
fn the_playground_shows_words() {
    let sandbox = Sandbox::new();
    let served = Served::records(&sandbox, &[json!({"text": "桥"})], &[]);
    served.get("/playground?text=他在圖書館").is(200, "words");
    let answer = served
        .get("/api/analyze?text=他在圖書館&analyzer=words")
        .json();
    let tokens = answer["analyzers"][0]["tokens"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(tokens.iter().map(|token| &token["text"])),
        ["他", "在", "图书", "馆"]
    );
}
