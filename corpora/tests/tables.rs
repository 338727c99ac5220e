//! Finding a table's header, and reading tables that have none or no text column.

mod common;

use common::{encode, read, read_with};

#[test]
fn a_value_is_not_taken_for_the_header() {
    for rows in [
        &["10:00,张三,文本,你好", "10:01,李四,文本,在吗"][..],
        &["10:00,张三,图片,风景", "10:01,李四,文本,好看"],
        &["上午,张三,文本,你好"],
        &["上午,张三,文本,你好", "上午,张三,文本,你好"],
    ] {
        let expected: Vec<_> = rows.iter().map(|row| row.replace(',', "\t")).collect();
        for title in ["", "聊天记录,,,\n", "聊天记录\n\n"] {
            let table = format!("{title}时间,发送人,类型,消息\n{}\n", rows.join("\n"));
            assert_eq!(read("a.csv", &table).clean().texts(), expected, "{table}");
        }
    }
}

#[test]
fn a_table_with_no_header_loses_no_row() {
    for table in [
        "10:00,张三,文本,你好\n10:01,李四,图片,风景\n",
        "张三,文本,你好\n李四,文本,在吗\n",
        "好评;质量很好，下次再来。\n差评;太慢\n",
    ] {
        assert_eq!(read("a.csv", table).clean().documents.len(), 2, "{table}");
    }
}

#[test]
fn a_table_with_no_text_column_gives_all_its_columns_and_keeps_its_ids() {
    let outcome = read(
        "a.csv",
        "报表\n编号;评分;评论\nA1;5;好,快\nA2;;差\n编号;评分;评论\n",
    )
    .clean();
    assert_eq!(
        outcome.records(),
        [["A1", "", "A1\t5\t好,快"], ["A2", "", "A2\t差"]]
    );
    assert_eq!(outcome.rests(), ["", ""]);
}

#[test]
fn a_header_is_found_below_notes_and_above_lookalikes() {
    for table in [
        "制表人,张三,日期,2024-01-01\n时间,发送人,类型,内容\n10:00,张三,文本,你好\n",
        "内容,季度数据,,\n时间,发送人,类型,内容\n10:00,张三,文本,你好\n",
        "类型,位置,内容\n标题,正文,你好\n",
        "内容,2023,2024\n你好,1,2\n",
        "sep=;\n内容;甲,乙,丙\n你好;1,2,3\n",
        "内容,,\n你好,,\n",
    ] {
        assert_eq!(read("a.csv", table).clean().texts(), ["你好"], "{table}");
    }
    let quoted = "| 标题 | 内容 |\n| 一 | 二 |";
    assert_eq!(
        read("a.csv", format!("n,text\n1,\"{quoted}\"\n"))
            .clean()
            .texts(),
        [quoted]
    );
}

#[test]
fn a_named_column_that_is_missing_names_those_there_are() {
    let outcome = read_with("a.csv", "报表\n评分;评论\n5;好\n", |o| {
        o.text_field = vec!["评语".into()]
    });
    outcome.assert_errors(&["a.csv: no \"评语\" column (found \"评分\", \"评论\")"]);
}

#[test]
fn backslashes_escape_quotes_only_where_doubling_cannot_be_meant() {
    let table = r#"id,text
1,"他说\"好\", 见 C:\\新"
2,"C:\目录\"
3,"说""好"""
4,"結尾\""
"#;
    assert_eq!(
        read("a.csv", table).clean().texts(),
        [
            r#"他说"好", 见 C:\新"#,
            r"C:\目录\",
            r#"说"好""#,
            r#"結尾""#
        ]
    );
    let big5 = encode(
        "id,text\n1,\"這次實驗終於成功\"\n2,\"大家都很高興\"\n",
        "big5",
    );
    assert_eq!(read("a.csv", big5).clean().texts()[0], "這次實驗終於成功");
}
