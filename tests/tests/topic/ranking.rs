//! Topic scores, and collapsing.

use zici_tests::site::{Reply, Site};

use crate::support::*;

/// Puts each `(site, path, text)` on one of three sites, and crawls them.
fn crawl(pages: &[(usize, &str, String)], flags: &str) -> ([Site; 3], Topic) {
    let sites = [1, 2, 3].map(Site::start);
    let mut seeds = Vec::new();
    for (site, path, text) in pages {
        sites[*site].put(path, Reply::html(&page("快讯", text, "")));
        seeds.push(sites[*site].url(path));
    }
    let topic = Topic::new(&seeds, &format!("--depth 0 {flags}"));
    topic.run();
    (sites, topic)
}

fn text(seed: u64, words: &str) -> String {
    format!("电池，{words}。{}", prose(seed, 10))
}

#[test]
fn story_on_three_sites_is_one_hit_above_equal_stories_on_one() {
    let copy = |site, path, story| (site, path, text(story, "量产"));
    let lone = [copy(0, "/a", 1)];
    let repeated = ["/b", "/b2", "/b3"].map(|path| copy(0, path, 2));
    let spread = [0, 1, 2].map(|site| copy(site, "/c", 3));
    let (sites, topic) = crawl(&[&lone[..], &repeated, &spread].concat(), "");
    for query in ["量产", "--exact 量产"] {
        let hits = topic.search(query);
        assert_eq!(
            ids(&hits),
            ["/c", "/b", "/a"].map(|path| sites[0].url(path))
        );
        assert_counts(&hits[0], "also_on_sites=2 copies=3");
        assert_counts(&hits[1], "also_on_sites=0 copies=3");
        assert_eq!(topic.search(&format!("--no-collapse {query}")).len(), 7);
    }
    let shown = topic
        .zici(&format!("search --topic {NAME} -k 2 量产"))
        .success()
        .stdout;
    assert!(
        shown.contains("also on 2 sites") && shown.contains(&sites[0].url("/b")),
        "{shown}"
    );
    topic.zici(&format!("search --topic {NAME} 鲸鱼")).exits(1);

    let hit = &topic.search("--explain 量产")[0];
    let [text, keywords, repeat, spread] =
        ["text", "keywords", "repeat", "spread"].map(|term| hit["ranking"][term].as_f64().unwrap());
    let expected = [
        (keywords, 0.2 / 2.0),
        (repeat, 0.1 * 2.0 / 3.0),
        (spread, 0.2 * 2.0 / 3.0),
    ];
    assert!(
        expected
            .iter()
            .all(|(term, share)| (term / text - share).abs() < 1e-4),
        "{hit}"
    );
    assert!((text + keywords + repeat + spread - hit["score"].as_f64().unwrap()).abs() < 1e-4);

    topic.change("--repeat-weight 0 --spread-weight 0");
    assert_eq!(
        topic.search("量产")[0]["id"],
        sites[0].url("/a"),
        "weights apply without a round"
    );
}

#[test]
fn popularity_does_not_lift_a_passing_mention_over_a_relevant_page() {
    let mut pages = vec![(2, "/relevant", text(1, "固态电解质"))];
    for path in ["/a", "/b", "/c"] {
        pages.extend([0, 1, 2].map(|site| (site, path, text(2, "固定的态度"))));
    }
    let (sites, topic) = crawl(&pages, "--repeat-weight 100 --spread-weight 100");
    assert_eq!(
        ids(&topic.search("固态电解质")),
        [sites[2].url("/relevant"), sites[0].url("/a")]
    );
}

#[test]
fn weightier_keyword_ranks_higher() {
    let pages = [
        (0, "/a", text(1, "量产，芯片")),
        (0, "/b", text(2, "量产，光伏")),
    ];
    let (sites, topic) = crawl(&pages, "--keyword 芯片 --keyword 光伏=3");
    assert_eq!(
        ids(&topic.search("量产")),
        ["/b", "/a"].map(|path| sites[0].url(path))
    );
}

#[test]
fn best_copy_stands_for_its_story_and_the_threshold_is_a_setting() {
    let (sites, topic) = crawl(
        &[
            (0, "/a", text(1, "量产")),
            (
                1,
                "/a",
                text(1, "量产，量产在即").replacen('。', "，据悉。", 5),
            ),
        ],
        "",
    );
    assert_eq!(ids(&topic.search("量产")), [sites[1].url("/a")]);
    topic.change("--similarity 0.99");
    topic.run();
    assert_eq!(topic.search("量产").len(), 2);
}

#[test]
fn pages_that_share_only_a_long_disclaimer_stay_apart() {
    let site = small_site(1, 3);
    for story in 0..3 {
        let text = format!("电池，{}{}", prose(story, 2), prose(100, 20));
        site.put(
            &format!("/{story}"),
            Reply::html(&page(&format!("快讯{story}"), &text, "")),
        );
    }
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    assert_eq!(topic.search("电池").len(), 3);
}
