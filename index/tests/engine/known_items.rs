//! A document's own title, and a short query as it was typed, come first.

use crate::support::*;
use zici_index::{Index, Mode, WriteOptions};

fn first(index: &Index, query: &str) -> String {
    hits(index, query, &asking(Mode::Syntax, 1)).remove(0).0
}

#[test]
fn a_whole_title_comes_before_documents_that_say_more_of_it() {
    let titled = |title: &str, text: &str| Doc {
        title: title.into(),
        ..Doc::new(title, text)
    };
    let titles = [
        "劳动法第十二条",
        "劳动法第二十条",
        "《Rust》入门：安装",
        "猫",
        "Java",
    ];
    let mut docs: Vec<Doc> = titles
        .map(|title| titled(title, &"别的话。".repeat(50)))
        .into();
    docs.extend(
        titles.map(|title| titled(&format!("{title}的解读"), &format!("{title}。").repeat(20))),
    );
    docs.push(titled("JavaScript", "java java"));
    for analyzer in ["hybrid", "cjk", "jieba", "unigram"] {
        let (index, _dir) = build(analyzer, &docs, &WriteOptions::default());
        for title in titles {
            assert_eq!(first(&index, title), title, "{analyzer}");
            assert_eq!(first(&index, &format!("\"{title}\"")), title, "{analyzer}");
        }
        assert_eq!(first(&index, "rust 入门 安装"), titles[2], "{analyzer}");
    }
}

#[test]
fn a_short_query_as_typed_comes_before_its_scattered_characters() {
    for (query, scattered) in [
        ("北京城", "北京，京城"),
        ("小米", "米小"),
        ("A股", "股，A"),
        ("专利 保护", "专利，护保"),
    ] {
        let mut docs = vec![Doc::new(
            "typed",
            &format!("{}{query}", "别的话。".repeat(2000)),
        )];
        docs.extend(
            (0..40).map(|id| Doc::new(&id.to_string(), &format!("{scattered}。").repeat(3))),
        );
        let (index, _dir) = build("hybrid", &docs, &layout(2, 1, 1 << 30));
        assert_eq!(first(&index, query), "typed");
        assert_eq!(ids(&index, query, Mode::Syntax).len(), docs.len());
    }
}
