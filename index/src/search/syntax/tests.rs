/// The tree, with each word bare and each quoted text in brackets.
fn read(query: &str) -> String {
    use super::{Form, Node, Scope};
    fn show(node: &Node<'_>) -> String {
        let Node::Text(text) = node else {
            let children: Vec<String> = node.children().map(show).collect();
            let printed = node.to_string();
            return format!(
                "{}<{}>",
                printed.split('(').next().unwrap(),
                children.join(" ")
            );
        };
        let scope = if text.scope == Scope::Title { "@" } else { "" };
        match text.form {
            Form::Quoted => format!("{scope}[{}]", text.text),
            _ => format!("{scope}{}", text.text),
        }
    }
    show(&super::parse(query, true, &Default::default(), &[]))
}

#[test]
fn operators_are_read_as_an_input_method_types_them() {
    for (query, tree) in [
        (
            "猫\u{3000}\"a b\" -狗 -\"c d\"",
            "group<猫 [a b] not<狗> not<[c d]>>",
        ),
        ("关于\"北京\"-的", "group<关于 [北京] -的>"),
        (
            "“暴雨 预警” －「台风」 －雷",
            "group<[暴雨 预警] not<[台风]> not<雷>>",
        ),
        ("甲 乙 OR 丙 ＯＲ 丁 戊", "group<甲 or<乙 丙 丁> 戊>"),
        ("（甲 OR “乙”）价格", "group<or<甲 [乙]> 价格>"),
        ("买((甲 乙) OR -丙)", "group<买 or<group<甲 乙> not<丙>>>"),
        ("-(甲 OR 乙)", "not<or<甲 乙>>"),
        (
            "Title：猫 -title:“狗” title:(a OR \"b\")",
            "group<@猫 not<@[狗]> or<@a @[b]>>",
        ),
        ("(\"a)\" b)", "group<[a)] b>"),
    ] {
        assert_eq!(read(query), tree);
    }
}

#[test]
fn anything_else_is_text() {
    for query in [
        "27\" e-mail - --all －－ －",
        "\"未完 “未完",
        "公司说“末位淘汰制度”要开除我，合法吗 说：“好” “好”吗",
        "OR 甲 or 乙 OR",
        "f(a b) (c d)e (-5) 劳动法（试行） :) (",
        "title: title subtitle:猫 http://a",
    ] {
        assert_eq!(read(query), format!("group<{query}>"));
    }
    assert_eq!(read(" \t"), "group<>");
}

#[test]
fn nesting_is_bounded() {
    let deep = format!("{}a OR b{}", "-(c ".repeat(50_000), ")".repeat(50_000));
    assert_eq!(
        read(&deep).matches("group<").count(),
        super::parentheses::MAX_DEPTH
    );
}
