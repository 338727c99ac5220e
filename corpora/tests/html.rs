//! Titles, main text and links of web pages.

mod common;

use zici_corpora::{HtmlMode, Page, parse_page};

const FIRST: &str = "历时三年建设的青石大桥今天上午正式通车，两岸往来的时间缩短到五分钟。";
const SECOND: &str = "大桥设有独立的人行道和自行车道，夜间还会开启景观照明。";

fn page(html: &str) -> Page {
    parse_page(html.as_bytes(), None, HtmlMode::MainText).unwrap()
}

fn all_text(html: &str) -> String {
    parse_page(html.as_bytes(), None, HtmlMode::AllText)
        .unwrap()
        .text
}

#[test]
fn the_labelled_cases_hold() {
    for line in include_str!("cases/extract.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| case[name].as_str().unwrap();
        let bytes = common::encode(field("html"), field("encoding"));
        let page = parse_page(&bytes, None, HtmlMode::MainText).unwrap();
        assert!(
            case["title"]
                .as_str()
                .is_none_or(|title| title == page.title)
        );
        for (list, expected) in [("must", true), ("must_not", false)] {
            for text in case[list]
                .as_array()
                .unwrap()
                .iter()
                .map(|text| text.as_str().unwrap())
            {
                assert_eq!(
                    page.text.contains(text),
                    expected,
                    "{}: {text}",
                    field("id")
                );
            }
        }
    }
}

#[test]
fn a_title_loses_the_site_name_and_nothing_else() {
    for (title, heading, expected) in [
        ("新桥通车_本地_示例网", "", "新桥通车"),
        (
            "示例网 - 青石大桥今天上午正式通车",
            "",
            "青石大桥今天上午正式通车",
        ),
        (
            "COVID-19与歼-20——两个名字-示例网",
            "",
            "COVID-19与歼-20——两个名字",
        ),
        (
            "观察 | 一座桥改变了两岸的生活 | 示例网",
            "观察 | 一座桥改变了两岸的生活",
            "观察 | 一座桥改变了两岸的生活",
        ),
        ("石桥 - 示例百科，人人可写的百科全书", "石桥", "石桥"),
        ("新桥今天通车 - 示例网", "示例网", "新桥今天通车"),
        ("", "新桥通车", "新桥通车"),
    ] {
        assert_eq!(
            page(&format!(
                "<title>{title}</title><h1>{heading}</h1><p>{FIRST}"
            ))
            .title,
            expected
        );
    }
}

#[test]
fn an_article_is_found_among_unnamed_furniture_and_longer_comments() {
    let links = "<a href=/x>另一条新闻的标题，也有逗号</a><br>".repeat(8);
    let comments = "<p>终于通车了，以后上班方便多了，给建设者点赞！</p>".repeat(12);
    let html = format!(
        "<title>新桥通车_示例网</title><div class=has-sidebar><table><tr><td>{links}<td><h1>新桥通车</h1>\
         2024-05-20 08:30 来源：示例网<p>{FIRST}<p>{SECOND}<p>【相关新闻】<p>{links}</table>\
         <div id=commentList>{comments}</div></div><div>本站内容版权所有，未经授权不得转载。</div>"
    );
    assert_eq!(page(&html).text, format!("{FIRST}\n\n{SECOND}"));
}

#[test]
fn a_thread_gives_every_post_without_authors_or_buttons() {
    let posts = [FIRST, "顶", SECOND, "请问货车能走吗？"];
    let post = |(floor, text)| {
        format!(
            "<table><tr><td><a href=/u>用户{floor}</a><p>积分<p>中级会员<td><div>发表于 2024-5-2{floor} 08:30</div>\
             <div class=body>{text}</div><a href=/r>回复</a></table>"
        )
    };
    let html: String = posts.into_iter().enumerate().map(post).collect();
    assert_eq!(
        page(&format!("<title>新桥通车了 - 示例论坛</title>{html}")).text,
        posts.join("\n\n")
    );
}

#[test]
fn a_page_with_text_is_never_empty() {
    assert_eq!(
        page("<nav><a href=/>首页</a></nav><a href=/a>关于</a>").text,
        "首页\n\n关于"
    );
    assert_eq!(page("<title>通知</title><h1>通知</h1>").text, "通知");
    assert_eq!(page("<body style='display:none'>你好").text, "你好");
    let article = [FIRST, SECOND].repeat(3).concat();
    let html = format!("<p>请稍候</p><div style='visibility: hidden'>{article}</div>");
    assert!(page(&html).text.ends_with(&article));
}

#[test]
fn all_text_drops_only_what_a_reader_cannot_see() {
    let html = "<script src='a.js'/><nav>首页</nav><p hidden>甲<p style='color:red; DISPLAY: none !important'>乙\
                <p>\u{3000}丙&nbsp;\n <b>丁</b><noscript>戊</noscript><svg><title>图标</title></svg>\
                <table><tr><td>1<td><td>2<tr><td>3</table><pre>\na\n  b</pre>";
    assert_eq!(all_text(html), "首页\n\n丙 丁\n\n1\t2\n\n3\n\na\n  b");
}

#[test]
fn links_base_and_robots_come_from_the_same_parse() {
    let page = page(
        "<base href=' /news/ '><meta name=ROBOTS content='NoIndex, max-image-preview:none'>\
         <a href='a?x=1&amp;y=2'>第<b>一</b>条</a><a name=top>锚</a><ul hidden><li>\
         <a href=b rel='external nofollow'><img alt=图></a></ul><iframe src=c></iframe>",
    );
    let links: Vec<_> = page
        .links
        .iter()
        .map(|link| (&*link.href, &*link.text, link.nofollow))
        .collect();
    assert_eq!(
        links,
        [
            ("a?x=1&y=2", "第一条", false),
            ("b", "图", true),
            ("c", "", false)
        ]
    );
    assert_eq!(
        (page.base.as_deref(), page.noindex, page.nofollow),
        (Some("/news/"), true, false)
    );
}

#[test]
fn a_refresh_is_a_link() {
    let page = page(r#"<meta http-equiv="Refresh" content="0; URL='/index.htm?a=1'">"#);
    assert_eq!(page.links[0].href, "/index.htm?a=1");
}

#[test]
fn text_below_any_depth_of_nesting_is_kept_apart() {
    for tag in ["div", "b", "table><tr><td", "svg><a"] {
        let deep = format!("<{tag}>").repeat(10_000);
        assert_eq!(all_text(&format!("{deep}<p>甲<p>乙")), "甲\n\n乙");
    }
    let closed = format!(
        "{}甲{}<p hidden>乙</p>丙",
        "<div>".repeat(100_000),
        "</div>".repeat(100_000)
    );
    assert_eq!(all_text(&closed), "甲\n\n丙");
}

#[test]
fn a_tag_with_endless_attributes_is_refused_but_a_long_value_or_comment_is_not() {
    use zici_corpora::{HtmlMode, PageError, parse_page};
    for pattern in ["aN ", "aN/", "aN=''", "aN=b ", "aN = \"x\""] {
        let attributes: String = (0..200_000)
            .map(|n| pattern.replace('N', &n.to_string()))
            .collect();
        for tag in ["<p", "</p"] {
            let page = format!("{}{tag} {attributes}>乙", "<p>甲".repeat(3000));
            let parsed = parse_page(page.as_bytes(), None, HtmlMode::default());
            assert_eq!(
                parsed.err(),
                Some(PageError::TooManyAttributes),
                "{pattern}"
            );
        }
    }
    let words = "L 1 2 ".repeat(50_000);
    assert_eq!(
        all_text(&format!(
            "<svg><path d=\"{words}\"/></svg><!-- <b>{words} -->甲"
        )),
        "甲"
    );
}

#[test]
fn a_power_is_not_run_into_its_base() {
    let html = "<p>10<sup>3</sup>，10<sup>-6</sup>，101<sub>2</sub>，CO<sub>2</sub>，5 m<sup>2</sup>，7<sup></sup>8";
    assert_eq!(all_text(html), "10^3，10^-6，101_2，CO2，5 m2，78");
}

#[test]
fn a_text_that_is_nearly_all_markup_is_still_read() {
    let rows = "<tr><td>甲<b>乙</b><td>1\n".repeat(70_000);
    let page = format!("<title>表</title><script>a<b</script><table>{rows}</table><p>完 了");
    let text = "甲乙\t1\n\n".repeat(70_000) + "完 了";
    assert!(common::read("a.html", page).clean().records() == [["a.html", "表", &text]]);
    let marks = "*甲* ".repeat(400_000) + "完";
    assert!(common::read("a.md", &marks).clean().texts() == [&marks]);
}

#[test]
fn a_lead_above_the_article_is_kept_unless_it_is_cut_from_it_and_buttons_are_not() {
    const LEAD: &str = "两岸居民盼了十年的这座桥，让每天两万人的通勤从此不必再等渡船。";
    let body = [FIRST, SECOND, FIRST, SECOND].join("\n\n");
    let with = |lead: &str| {
        page(&format!(
            "<title>新桥通车</title><h1>新桥通车</h1><div>{lead}</div>\
             <div><a href=/a>微博上的讨论</a> <a href=/b>微信里的讨论</a></div>\
             <div><p>{FIRST}<p>{SECOND}<p>编辑<p>{FIRST}<p>{SECOND}</div>"
        ))
    };
    assert_eq!(with(LEAD).text, format!("{LEAD}\n\n{body}"));
    assert_eq!(with(&format!("摘要：{FIRST}")).text, body);
}
