//! The five commands of corpus statistics, their API, and the manual's worked study. That each
//! count equals a scan's is tested in `stats/tests/`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use zici_tests::{Run, Sandbox, Served, binary, workspace_root};

const NEWS: &str = "examples/statistics/news.csv";
const COMMANDS: [&str; 5] = [
    "concordance idx 电池",
    "frequencies idx",
    "collocates idx 电池",
    "keywords idx --filter date=2024",
    "new-words idx",
];

fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run(line.split(' '))
}

fn news() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(NEWS, fs::read(workspace_root().join(NEWS)).unwrap());
    run(
        &sandbox,
        &format!("index {NEWS} -o idx --field date:date --field source"),
    )
    .success();
    sandbox
}

fn column(run: Run, name: &str) -> Vec<Value> {
    let rows = run.success().json_lines();
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn the_worked_study_prints_what_the_manual_shows() {
    let sandbox = Sandbox::new();
    sandbox.write(NEWS, fs::read(workspace_root().join(NEWS)).unwrap());
    let page = fs::read_to_string(workspace_root().join("docs/statistics.md")).unwrap();
    let blocks = page.split("```console\n").skip(1);
    let blocks = blocks.map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
    assert!(steps.len() >= 6);
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap();
        let mut shell = Command::new("sh");
        shell.current_dir(sandbox.path("")).env("ZICI", binary());
        let script = format!("zici() {{ \"$ZICI\" \"$@\"; }}\n{command}");
        let run = Run::of(shell.arg("-ec").arg(script)).success();
        if !shown.is_empty() {
            assert_eq!(run.stdout + &run.stderr, shown, "{command}");
        }
    }
}

#[test]
fn files_give_what_their_index_gives() {
    let sandbox = news();
    for command in COMMANDS {
        let of_index = run(&sandbox, &format!("{command} --json -k 0")).success();
        let on_files = command.replace("idx", NEWS) + " --json -k 0 --field date:date --memory 64K";
        assert_ne!(of_index.stdout, "", "{command}");
        assert_eq!(
            run(&sandbox, &on_files).success().stdout,
            of_index.stdout,
            "{command}"
        );
    }
}

#[test]
fn a_novel_in_one_file_gives_all_its_lines_aligned() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "novel.txt",
        "寶玉笑道。\nOK，宝玉\x1b[31m来了，𠮷兆。见宝玉".repeat(700),
    );
    let found = run(&sandbox, "concordance novel.txt 宝玉 --width 4")
        .success()
        .says("2100 occurrences in 1 document");
    assert_eq!(found.stdout.lines().count(), 2100);
    let lines = [
        "         寶玉 笑道。    novel.txt",
        "    OK， 宝玉 \\u{1b}[31  novel.txt",
        "𠮷兆。见 宝玉 寶玉笑道  novel.txt",
    ];
    assert_eq!(Vec::from_iter(found.stdout.lines().take(3)), lines);
    run(&sandbox, "concordance novel.txt 黛玉")
        .exits(1)
        .says("0 occurrences");
}

#[test]
fn a_traditional_corpus_lists_its_own_spellings() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "乾隆的頭髮白了。乾隆的頭\n髮很長。头发，乾隆。");
    let terms = |flags: &str| {
        column(
            run(&sandbox, &format!("frequencies a.txt --json {flags}")),
            "term",
        )
    };
    assert_eq!(terms("-k 2"), ["乾隆", "頭髮"]);
    assert_eq!(terms("-k 1 --ngram 2"), ["乾隆 的"]);
    assert_eq!(terms("--pos nr"), ["乾隆"]);
    assert_eq!(terms("-k 1 --pos NOUN -a words"), ["頭髮"]);
    assert!(
        terms("-k 0").contains(&json!("的"))
            && !terms("-k 0 --stop-words zh").contains(&json!("的"))
    );
    let rates = ["", " --stop-words zh"].map(|flags| {
        column(
            run(&sandbox, &format!("frequencies a.txt --json -k 1{flags}")),
            "per_million",
        )
    });
    assert_eq!(rates[0], rates[1]);
}

#[test]
fn a_name_that_the_segmenter_cuts_up_is_still_one_term() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "共建一带一路倡议。一带，一路。推进一帶一路建设。");
    assert_eq!(
        column(
            run(&sandbox, "frequencies a.txt --term 一带一路 --json"),
            "count"
        ),
        [2]
    );
    let near = run(
        &sandbox,
        "collocates a.txt 一带一路 --window 1 --sort term --json",
    );
    assert_eq!(column(near, "term"), ["倡议", "共建", "建设", "推进"]);
}

#[test]
fn csv_opens_in_excel_and_keeps_text_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "=1+1猫@SUM(1)");
    assert_eq!(
        run(&sandbox, "concordance a.txt 猫 --csv").success().stdout,
        "\u{feff}\"id\",\"field\",\"start\",\"end\",\"left\",\"match\",\"right\"\n\
         \"a.txt\",\"text\",4,7,\"'=1+1\",\"猫\",\"'@SUM(1)\"\n"
    );
}

#[test]
fn new_words_are_a_dictionary_that_keeps_them_whole() {
    let sandbox = news();
    let found = run(&sandbox, "new-words idx").success().stdout;
    assert!(found.contains("网约车 "), "{found}");
    sandbox.write("words.txt", found);
    assert_eq!(
        run(&sandbox, "segment -a jieba --user-dict words.txt 叫网约车").stdout,
        "叫 网约车\n"
    );
    assert!(
        !run(&sandbox, "new-words idx --user-dict words.txt")
            .stdout
            .contains("网约车")
    );

    sandbox.write("hidden.txt", "电池 0\n");
    assert!(
        run(&sandbox, "new-words idx --user-dict hidden.txt")
            .stdout
            .contains("电池 ")
    );
}

#[test]
fn what_cannot_be_counted_is_refused_with_its_remedy() {
    let sandbox = news();
    for (line, remedy) in [
        ("collocates idx", "and then what to find"),
        ("keywords idx", "choose some with a filter"),
        ("keywords idx --filter date=1999", "check the filters"),
        ("frequencies idx --by author", "the index has"),
        ("frequencies idx --ngram 0", "from 1 to 10"),
        ("frequencies idx --ngram 2 -a hybrid", "use words or jieba"),
        ("frequencies idx --term 电池 --min-length 3", "leave out"),
        ("collocates idx 电池，", "not a word"),
        ("collocates idx 电池 --measure dice", "choose from"),
        ("concordance idx --regex (", "pattern cannot be used"),
        ("concordance idx 电池 --window 3", "width"),
        ("concordance idx \u{3000}", "blank"),
    ] {
        run(&sandbox, line).exits(2).says(remedy);
    }
    run(
        &sandbox,
        &format!("index {NEWS} -o idx --no-store --field date:date"),
    )
    .success();
    for command in COMMANDS {
        run(&sandbox, command).exits(2).says("--no-store");
    }
}

#[test]
fn spilled_counts_leave_no_file_behind() {
    let sandbox = news();
    let with_temporary = |folder: &str| {
        let mut command = sandbox.zici();
        Run::of(
            command
                .env("TMPDIR", sandbox.path(folder))
                .args("frequencies idx --ngram 2 -k 0 --memory 8K".split(' ')),
        )
    };
    with_temporary("missing").exits(2).says("set TMPDIR");
    fs::create_dir(sandbox.path("spill")).unwrap();
    assert_eq!(
        with_temporary("spill").success().stdout,
        run(&sandbox, "frequencies idx --ngram 2 -k 0").stdout
    );
    assert_eq!(sandbox.path("spill").read_dir().unwrap().count(), 0);
}

#[test]
fn the_api_gives_the_commands_rows() {
    let sandbox = news();
    let served = Served::start(&sandbox, &["idx"]);
    let targets = [
        "concordance?q=电池&",
        "frequencies?",
        "collocates?q=电池&",
        "keywords?filter=date=2024&",
        "new-words?",
    ];
    for (command, target) in COMMANDS.into_iter().zip(targets) {
        let rows = run(&sandbox, &format!("{command} -k 0 --json")).json_lines();
        let answer = served.get(&format!("/api/{target}k=0")).json();
        assert_eq!(
            (&answer["rows"], &answer["total"]),
            (&json!(rows), &json!(rows.len()))
        );
        assert_eq!(
            served.get(&format!("/api/{target}k=1&offset=1")).json()["rows"],
            json!(rows[1..2])
        );
        let sheet = served.get(&format!("/api/{target}k=0&format=csv"));
        assert!(sheet.head.contains("content-disposition: attachment"));
        assert_eq!(
            sheet.body,
            run(&sandbox, &format!("{command} -k 0 --csv")).stdout
        );
    }
    served
        .get("/api/frequencies?ngrams=2")
        .is(200, "is unknown, and was ignored");
    served
        .get("/api/frequencies?ngram=x")
        .is(400, "whole number");
    served.get("/api/concordance").is(400, "required");
    // A visitor cannot have the server read a file.
    served
        .get(&format!("/api/frequencies?stop_words={NEWS}"))
        .is(400, "zh or en");
    served
        .get("/api/frequencies?analyzer=idx")
        .is(400, "no analyzer");
}

#[test]
fn a_count_needs_the_token_and_stops_at_the_time_limit() {
    let sandbox = news();
    let guarded = Served::start(&sandbox, &["idx", "--token"]);
    for target in ["/corpus?view=frequencies", "/api/frequencies?format=csv"] {
        guarded.get(target).is(401, "token");
    }
    sandbox.write(
        "long.txt",
        "电池的价格又下降了，汽车卖得更好。".repeat(100_000),
    );
    run(&sandbox, "add idx long.txt").success();
    let hurried = Served::start(&sandbox, &["idx", "--timeout", "1ms"]);
    hurried.get("/api/new-words").is(503, "time limit");
}
