//! `zici pool`, and its sheet read back as judgments.

use zici_tests::Sandbox;

use super::{animals, answer, assert_near, graded, read, run};

const POOL: &str = "pool set/corpus.jsonl --queries log.txt -a hybrid,cjk -o sheet.csv";
const SCORE: &str = "eval retrieval set/corpus.jsonl --queries log.txt --qrels sheet.csv";

fn rightly(line: &str) -> Option<u8> {
    Some(line.contains('小').into())
}

#[test]
fn the_sheet_starts_with_the_most_divergent_query_and_does_not_reveal_the_analyzer() {
    let sandbox = animals();
    sandbox.write("log.txt", format!("顺便\n{}", read(&sandbox, "log.txt")));
    assert_eq!(answer(&sandbox, POOL)["rows"], 70);
    let sheet = read(&sandbox, "sheet.csv");
    let lines: Vec<&str> = sheet.lines().collect();
    assert_eq!(
        lines[0],
        "\u{feff}\"query_id\",\"query\",\"doc_id\",\"title\",\"snippet\",\"grade\""
    );
    assert!(
        lines.contains(&r#"2,"猫","'000","","小猫和大猫","""#),
        "{sheet}"
    );
    assert!(
        lines[61..]
            .iter()
            .all(|line| line.starts_with("1,\"顺便\""))
    );
    let hybrids_first = lines[1..61]
        .iter()
        .step_by(2)
        .filter(|line| line.contains('小'))
        .count();
    assert!((6..=24).contains(&hybrids_first), "{hybrids_first}");
    run(&sandbox, &POOL.replace("hybrid,cjk", "cjk,hybrid")).success();
    assert_eq!(read(&sandbox, "sheet.csv"), sheet);
}

#[test]
fn a_graded_sheet_is_read_however_it_was_saved() {
    let sandbox = animals();
    run(&sandbox, POOL).success();
    let sheet = graded(&read(&sandbox, "sheet.csv"), rightly);
    let bare = sheet.replace(['"', '\u{feff}'], "").replace('\n', "\r\n");
    let unicode_text = format!("\u{feff}{}", bare.replace(',', "\t"));
    let reversed = bare
        .lines()
        .map(|line| line.rsplit(',').collect::<Vec<_>>().join(";") + "\n");
    for saved in [
        sheet.clone().into_bytes(),
        encoding_rs::GBK.encode(&bare).0.into_owned(),
        unicode_text
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        format!("sep=;\n三月的标注\n;;\n{}", reversed.collect::<String>()).into_bytes(),
        bare.replace(",1\r", ",１.0,好\r").into_bytes(),
    ] {
        sandbox.write("sheet.csv", saved);
        let scores = answer(&sandbox, SCORE);
        assert_eq!([&scores["ndcg@10"], &scores["judged@10"]], [1.0, 1.0]);
        assert_eq!(scores["queries"], 30);
    }
    let report = answer(
        &sandbox,
        "compare set/corpus.jsonl --qrels sheet.csv -a cjk,hybrid",
    );
    assert_eq!(
        [
            &report["verdict"]["recommended"],
            &report["verdict"]["basis"]
        ],
        ["hybrid", "retrieval"]
    );
    sandbox.write("sheet.csv", sheet.replacen(",1\n", ",是\n", 1));
    run(&sandbox, SCORE)
        .exits(2)
        .says("the grade \"是\" is not a whole number");
}

#[test]
fn pooling_again_keeps_the_work_and_asks_only_for_the_rest() {
    let sandbox = animals();
    run(&sandbox, POOL).success();
    let half = graded(&read(&sandbox, "sheet.csv"), |line| {
        line.contains('小').then_some(2)
    });
    sandbox.write("sheet.csv", half.replacen(",2\n", ",2,\"好例子\"\n", 1));
    assert_near(&answer(&sandbox, SCORE)["judged@10"], 0.5);
    // Every query now has another line number.
    sandbox.write("log.txt", format!("火车\n{}", read(&sandbox, "log.txt")));

    let elsewhere = answer(
        &sandbox,
        &format!("{} --qrels sheet.csv", POOL.replace("sheet", "more")),
    );
    assert_eq!(
        [
            &elsewhere["rows"],
            &elsewhere["judged"],
            &elsewhere["no_hit"]
        ],
        [30, 30, 1]
    );
    assert!(!read(&sandbox, "more.csv").contains('小'));
    let in_place = answer(&sandbox, POOL);
    assert_eq!([&in_place["rows"], &in_place["kept"]], [30, 30]);
    assert!(read(&sandbox, "sheet.csv").contains(",2,\"好例子\""));

    sandbox.write("more.csv", graded(&read(&sandbox, "more.csv"), rightly));
    let both = answer(&sandbox, &format!("{SCORE} --qrels more.csv"));
    assert_eq!([&both["ndcg@10"], &both["judged@10"]], [1.0, 1.0]);
    run(&sandbox, &POOL.replace("sheet.csv", "log.txt"))
        .exits(2)
        .says("could not be kept");
}

#[test]
fn documents_that_share_an_id_are_each_judged_under_the_id_that_an_index_gives() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "id,text\n1,小猫\n");
    sandbox.write("b.csv", "id,text\n1,=大猫\n");
    sandbox.write("log.txt", "猫");
    run(&sandbox, "pool a.csv b.csv --queries log.txt -o sheet.csv")
        .success()
        .says("1@b.csv:2");
    let sheet = read(&sandbox, "sheet.csv");
    assert!(sheet.contains("\"'=大猫\""), "{sheet}");
    sandbox.write("sheet.csv", graded(&sheet, |_| Some(1)));
    run(&sandbox, "index a.csv b.csv -o index").success();
    for subject in ["a.csv b.csv", "--index index"] {
        assert_eq!(
            answer(
                &sandbox,
                &format!("eval retrieval {subject} --qrels sheet.csv")
            )["recall@100"],
            1.0
        );
    }
}

#[cfg(unix)]
#[test]
fn files_that_quote_an_input_are_no_more_open_than_it_is() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = animals();
    let chmod = |name: &str, mode| {
        std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(mode)).unwrap();
    };
    let mode = |name: &str| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    sandbox.write("notes/a.txt", "小猫");
    sandbox.write("notes/inner/b.txt", "小狗");
    sandbox.write("gold.txt", "小 猫\n".repeat(20));
    let pool = "pool notes --queries log.txt -a hybrid,cjk";
    let compare = "compare notes -a hybrid,cjk";
    for (input, command) in [
        ("notes/inner/b.txt", format!("{pool} --html out")),
        ("notes/inner", format!("{compare} --html out")),
        ("notes/a.txt", format!("{compare} --suggest-dict out")),
        ("log.txt", format!("{pool} -o out")),
        (
            "set/corpus.jsonl",
            "eval retrieval set --save-run out".into(),
        ),
        ("gold.txt", "eval segmentation gold.txt --errors out".into()),
        ("gold.txt", "train gold.txt --alone -o out".into()),
    ] {
        let open = mode(input);
        run(&sandbox, &command).success();
        assert_eq!(mode("out"), mode("log.txt"), "{command}");
        // Both a file that is replaced and a new one.
        for shut in [0o007, 0o077] {
            chmod(input, open & !shut);
            run(&sandbox, &command).success();
            assert_eq!(mode("out"), mode("notes/a.txt") & !shut, "{command}");
            std::fs::remove_file(sandbox.path("out")).unwrap();
        }
        chmod(input, open);
    }
}
