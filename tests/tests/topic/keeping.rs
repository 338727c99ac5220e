//! What a topic has kept is neither hidden nor lost by mistake.

use zici_tests::site::{Reply, Site};

use crate::support::*;

fn says(text: &str) -> Reply {
    Reply::html(&format!("<title>提示</title><p>{text}</p>"))
}

#[test]
fn short_notices_that_differ_are_different_stories_and_a_repost_is_not() {
    let notice = |company: &str, verdict: &str| {
        format!(
            "{company}公司生产的锂离子电池，已由市场监督管理局按照国家标准抽样检验，\
             消费者如有疑问可以拨打服务热线咨询。本批次产品的检验结论为{verdict}。"
        )
    };
    let texts = [
        notice("星河", "合格"),
        notice("星河", "不合格"),
        notice("远山", "不合格"),
        notice("远山", "不合格") + "来源：示例网。",
    ];
    let seeds = texts.iter().zip(1..).map(|(text, number)| {
        let site = Site::start(number);
        site.put("/", Reply::html(&page("抽检通告", text, "")));
        site.url("/")
    });
    let topic = Topic::new(&seeds.collect::<Vec<_>>(), "");
    topic.run();
    let mut copies: Vec<_> = (topic.search("电池").iter())
        .map(|hit| hit["copies"].as_u64())
        .collect();
    copies.sort();
    assert_eq!(copies, [1, 1, 2].map(Some));
}

#[test]
fn a_round_of_stand_ins_drops_nothing_and_is_reported() {
    let site = small_site(1, 4);
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    let stand_ins: [fn(u32) -> Reply; 5] = [
        |number| says(&format!("系统正在升级，请稍后再来。请求编号 8f{number}c。")),
        |_| says("欢迎来到电池网，本栏目仅对会员开放。"),
        |_| says("请先登录。"),
        |_| Reply::html("<meta name=robots content=noindex><script>check()</script>"),
        |_| Reply::ok("application/json", "{\"blocked\":true}"),
    ];
    for stand_in in stand_ins {
        // The second round of each meets the stand-in's own validators.
        for _ in 0..2 {
            let mut number = 0;
            site.intercept(move |path| {
                number += 7919;
                (path != "/robots.txt").then(|| stand_in(number))
            });
            let status = topic.run();
            assert_counts(&status, "held=4 dropped=0 documents=4");
            assert!(
                status["recent_errors"].to_string().contains("stay"),
                "{status}"
            );
        }
        assert_eq!(topic.pages_with("原文"), urls(&site, "/0 /1 /2 /3"));
    }
    site.intercept(|_| None);
    assert_counts(&topic.run(), "held=0 kept=4 changed=0 errors=0");
}

#[test]
fn a_limit_that_sets_in_half_way_drops_nothing_but_pages_taken_down_go() {
    let site = small_site(1, 8);
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    let mut requests = 0;
    site.intercept(move |_| {
        requests += 1;
        (requests > 7).then(|| says("您今天的浏览次数已经用完，请明天再来。"))
    });
    assert_counts(&topic.run(), "held=3 dropped=0 documents=8");

    site.intercept(|path| {
        ["/2", "/5"]
            .contains(&path)
            .then(|| says("这篇文章已经删除。"))
    });
    assert_counts(&topic.run(), "held=0 dropped=2 documents=6");
}

#[test]
fn restoring_a_keyword_or_a_seed_restores_pages_that_nothing_links_to() {
    let (site, other) = (small_site(1, 2), small_site(2, 0));
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    site.put("/", hub(""));
    for (change, back) in [
        ("--keyword 芯片".to_owned(), "--keyword 电池".to_owned()),
        (
            format!("--seed {}", other.url("/")),
            format!("--seed {}", site.url("/")),
        ),
    ] {
        topic.change(&change);
        assert_counts(&topic.run(), "documents=0 aside=2");
        topic.change(&back);
        site.put("/0", story(0, "更正"));
        site.put("/1", Reply::status(500));
        assert_counts(&topic.run(), "restored=2 documents=2 aside=0");
        assert_eq!(topic.pages_with("更正"), urls(&site, "/0"));
        assert_eq!(topic.pages_with("原文"), urls(&site, "/1"));
    }
}
