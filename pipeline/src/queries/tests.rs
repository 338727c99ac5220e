use super::QueryFile;

/// Each query as `id:text:count`.
fn read(text: &str, is_csv: bool) -> String {
    match QueryFile::parse(text, is_csv) {
        Ok(file) => (file.queries.iter())
            .map(|query| format!("{}:{}:{}", query.id, query.text, query.count))
            .collect::<Vec<_>>()
            .join(" "),
        Err((line, problem)) => format!("line {line}: {problem}"),
    }
}

#[test]
fn ids_and_counts_are_found_in_every_layout() {
    for (text, expected) in [
        ("猫\r\n\r\n狗, 鱼\r鸟", "1:猫:1 3:狗, 鱼:1 4:鸟:1"),
        ("#导出于周一\n#话题#\n# note\n#1", "2:#话题#:1 4:#1:1"),
        ("q1\t猫\nq2\t\"狗\"\n\t\n", "q1:猫:1 q2:\"狗\":1"),
        ("7\t猫\n8\t2024\n9\t狗", "7:猫:1 8:2024:1 9:狗:1"),
        ("猫\t1,200\n2024\t3.0\n狗\t0", "1:猫:1200 2:2024:3 3:狗:0"),
        ("q1\t猫\t5", "q1:猫:5"),
        ("猫\t1.20E+02\n狗\t3\n合计\t123", "1:猫:120 2:狗:3"),
        ("猫,5\n\"狗,鱼\",2", "1:猫:5 2:狗,鱼:2"),
        ("周报\n\n次数;搜索词;备注\n5;猫;x\n2;'007", "4:猫:5 5:007:2"),
        ("# Query\tCount\n猫\t5", "2:猫:5"),
        ("Query ID,query\nq1,猫\nQuery ID,query", "q1:猫:1"),
        ("     12 猫 狗\n      3 鱼", "1:猫 狗:12 2:鱼:3"),
        ("2024 高考\n1,000元", "1:2024 高考:1 2:1,000元:1"),
        ("[\n \"猫\",\n \"狗\"\n]", "1:猫:1 2:狗:1"),
        (r#"[{"qid": 7, "query": "猫", "count": 2}]"#, "7:猫:2"),
        (
            "# beir\n{\"_id\":\"a\",\"text\":\"猫\"}\n{\"text\":\"狗\"}",
            "a:猫:1 3:狗:1",
        ),
        ("[公告] 停水\n{猫}", "1:[公告] 停水:1 2:{猫}:1"),
    ] {
        assert_eq!(read(text, false), expected, "{text}");
    }
    assert_eq!(
        read("query\n\"猫,狗\"\n鱼,鸟\n虫", true),
        "2:猫,狗:1 3:鱼,鸟:1 4:虫:1"
    );
}

#[test]
fn what_could_be_misread_is_refused_with_its_line() {
    for (text, expected) in [
        ("猫\t狗\n鱼\t鸟", "line 1: it is not clear which column"),
        ("1\t2\n3\t4", "line 1: it is not clear which column"),
        (
            "5\t猫\n5\t狗",
            "line 2: line 1 gives the id \"5\" to another",
        ),
        ("猫\t5\n狗\t6\n鱼\t很多", "line 3: the count \"很多\""),
        ("猫\t5\n狗\t6\n鱼", "line 3: the count \"\""),
        ("q1\t猫\nq2\t狗\nq3 鱼", "line 3: 1 cells"),
        ("id,query\n1,猫,狗", "line 2: 3 cells"),
        ("id,query\n1,\"猫\n2,狗", "line 2: a quoted query runs over"),
        ("{\"text\":\"猫\"}\n{\"text\":", "line 2: bad JSON"),
        ("{\"q1\":\"猫\"}", "line 1: a record has no text"),
    ] {
        let found = read(text, false);
        assert!(found.starts_with(expected), "{text}: {found}");
    }
}
