//! Filtering, sorting and counting by fields, from a table as people save it to each way out.

use serde_json::{Value, json};
use zici_tests::{Run, Sandbox, Served};

const SHOP: &str = "\u{feff}编号,标题,正文,日期,来源,价格\r
a,固态电池,固态电池量产,2024年3月5日,新华社,\"1,299\"\r
b,=1+1,电池回收,2024/12/31,人民日报,￥89.5\r
007,钠电池,钠电池和锂电池,2024-01-01T02:00:00+08:00,新华社,１２\r
d,旧闻,电池涨价,20231231,新华社,\r
e,天气,明天下雪,,气象台,5\r
";

fn zici(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.run(arguments.split(' ').map(|word| word.replace("''", "")))
}

fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("shop.csv", SHOP);
    let fields = "--field 日期:date --field 来源 --field 价格:number";
    zici(
        &sandbox,
        &format!("index shop.csv -o idx --shards 2 {fields}"),
    )
    .success();
    sandbox
}

fn ids(answer: &Value) -> Vec<&str> {
    let hits = answer["hits"].as_array().unwrap();
    hits.iter().map(|hit| hit["id"].as_str().unwrap()).collect()
}

fn search(sandbox: &Sandbox, arguments: &str) -> Value {
    zici(sandbox, &format!("search idx --json {arguments}")).json()
}

#[test]
fn every_mode_filters_sorts_counts_and_pages() {
    let sandbox = shop();
    let asked = "--filter 日期=2024 --sort 日期:desc --facet 来源 --facet 日期 --total";
    for query in ["电池", "电池 --all", "电池 --exact", "''"] {
        let answer = search(&sandbox, &format!("{query} {asked}"));
        assert_eq!(ids(&answer), ["b", "a", "007"], "{query}");
        assert_eq!(answer["total"], 3);
        let by_source = json!([{"value": "新华社", "count": 2}, {"value": "人民日报", "count": 1}]);
        let by_year = json!([{"value": "2024", "count": 3}]);
        assert_eq!(
            answer["facets"],
            json!({"来源": by_source, "日期": by_year})
        );
        let fields = json!({"日期": "2024-03-05", "来源": "新华社", "价格": 1299});
        assert_eq!(answer["hits"][1]["fields"], fields);
        let page = search(&sandbox, &format!("{query} {asked} --offset 1 -k 1"));
        assert_eq!((ids(&page), &page["total"]), (vec!["a"], &json!(3)));
    }
    assert_eq!(
        ids(&search(&sandbox, "'' --sort 价格")),
        ["e", "007", "b", "a", "d"]
    );
    let either = "'' --filter 来源=气象台 --filter 来源＝人民日报 --filter 价格<=￥89.5";
    assert_eq!(ids(&search(&sandbox, either)), ["b", "e"]);

    sandbox.write("queries.txt", "电池\n下雪\n");
    let batch = zici(
        &sandbox,
        "search idx --queries queries.txt --json --filter 价格<100 --total",
    );
    let totals: Vec<_> = batch
        .json_lines()
        .iter()
        .map(|answer| answer["total"].clone())
        .collect();
    assert_eq!(totals, [2, 1]);
    let plain = zici(
        &sandbox,
        "search idx 下雪 --no-snippets --total --facet 来源",
    )
    .stdout;
    assert!(
        plain.ends_with("\t价格=5\t来源=气象台\ntotal 1\nby 来源\n        1  气象台\n"),
        "{plain}"
    );
    let why = search(&sandbox, "电池 --filter 日期=2024 --explain-id d");
    assert_eq!(why["reasons"], json!(["it fails the filter 日期=2024"]));
}

#[test]
fn a_mistaken_option_is_an_error_that_says_what_to_write() {
    let sandbox = shop();
    let known = "日期:date, 来源:keyword, 价格:number";
    for (arguments, remedy) in [
        ("--filter 作者=甲", known),
        ("--sort 作者", known),
        ("--facet 作者", known),
        ("--filter 价格", "NAME=VALUE"),
        ("--filter 价格<便宜", "is not a number"),
        ("--filter 日期>03/05/2024", "ambiguous"),
        ("--filter 来源>10", "--field 来源:number"),
        ("--sort 价格:down", "NAME:desc"),
        ("--facet 价格:month", "for a date"),
        ("--offset x", "whole number"),
    ] {
        let refused = zici(&sandbox, &format!("search idx 电池 {arguments}"));
        assert_eq!(refused.exits(2).says(remedy).stdout, "");
    }
}

#[test]
fn fields_last_through_add_delete_merge_and_reanalysis() {
    let sandbox = shop();
    sandbox.write("shop.csv", SHOP.replace("￥89.5", "2"));
    let added = zici(&sandbox, "add idx shop.csv --json").json();
    assert_eq!(
        (&added["replaced"], &added["unchanged"]),
        (&json!(1), &json!(4))
    );
    for step in ["delete idx 007", "merge idx", "index idx -o idx -a jieba"] {
        zici(&sandbox, step).success();
        assert_eq!(
            ids(&search(&sandbox, "电池 --sort 价格")),
            ["b", "a", "d"],
            "{step}"
        );
    }
    let stats = zici(&sandbox, "stats idx --json").json();
    assert_eq!(
        stats["fields"][2],
        json!({"name": "价格", "kind": "number"})
    );
}

#[test]
fn csv_has_a_byte_order_mark_and_text_stays_text() {
    let sandbox = shop();
    let table = zici(
        &sandbox,
        "search idx '' --filter 价格>10 --sort 价格 -k 2 --csv --total",
    );
    let expected = [
        "\u{feff}\"id\",\"score\",\"title\",\"url\",\"snippet\",\"日期\",\"来源\",\"价格\"",
        "\"'007\",0,\"钠电池\",\"\",\"钠电池和锂电池\",\"2024-01-01T02:00:00+08:00\",\"新华社\",12",
        "\"b\",0,\"'=1+1\",\"\",\"电池回收\",\"2024-12-31\",\"人民日报\",89.5",
    ];
    assert_eq!(
        table.says("total 3").stdout.lines().collect::<Vec<_>>(),
        expected
    );
    sandbox.write("queries.txt", "下雪\n回收\n");
    let batch = zici(
        &sandbox,
        "search idx --queries queries.txt --csv --no-snippets",
    )
    .stdout;
    let starts = batch
        .lines()
        .map(|line| line.split(',').take(3).collect::<Vec<_>>().join(" "));
    let expected = [
        "\u{feff}\"query_id\" \"query\" \"id\"",
        "1 \"下雪\" \"e\"",
        "2 \"回收\" \"b\"",
    ];
    assert_eq!(starts.collect::<Vec<_>>(), expected);
}

#[test]
fn the_api_answers_as_the_command_line_does_and_names_what_it_ignores() {
    let sandbox = shop();
    let served = Served::start(&sandbox, &["idx"]);
    let timeless = |mut answer: Value| {
        answer["micros"].take();
        answer
    };
    let flags = "电池 --filter 价格>=12 --filter 日期=2024 --sort 价格:desc --facet 日期:month \
                 --total --offset 1 --explain --scoring tfidf --title-weight 3";
    let target = "/api/search?q=电池&filter=价格%3E%3D12&filter=日期%3D2024&sort=价格:desc\
                  &facet=日期:month&total=1&offset=1&explain=1&scoring=tfidf&title_weight=3";
    let answer = timeless(served.get(target).json());
    assert_eq!(ids(&answer), ["b", "007"]);
    assert_eq!(answer, timeless(search(&sandbox, flags)));

    let misspelt = served.get("/api/search?q=&total=1&fliter=价格%3D5").json();
    assert_eq!(misspelt["total"], 5);
    assert!(misspelt["warnings"][0].as_str().unwrap().contains("fliter"));
    served
        .get("/api/search?q=&sort=作者")
        .is(400, "价格:number");
    served.get("/api/search?q=电池&b=7").is(400, "from 0 to 1");
    let many = "&filter=来源%3Da".repeat(101);
    served
        .get(&format!("/api/search?q={many}"))
        .is(400, "at most 100");
    let stored = served.get("/api/document?id=e").json();
    assert_eq!(stored["fields"], json!({"来源": "气象台", "价格": 5}));
}
