//! Which pages carry the same story? MinHash proposes pairs, and their texts settle it.
//!
//! Time is linear in the text, and nearly so in the pages. The texts are held in memory.

use foldhash::HashSet;

use super::differences::Letters;
use super::minhash::Signature;
use super::shingles::overlap;
use super::template::{Sentences, Template};

/// A bucket of candidates is compared with at most this many of its members.
const MAX_LEADERS: usize = 16;
/// Texts are compared only if MinHash puts their Jaccard index at this share of the threshold.
const SCREEN: f32 = 0.3;

/// Groups near-duplicate pages, a site at a time.
#[derive(Default)]
pub struct Stories {
    pages: Vec<(Signature, Letters)>,
    sites: usize,
}

impl Stories {
    /// Adds all the pages of one site, each as its title and text.
    pub fn add_site<'a>(&mut self, pages: impl Iterator<Item = (&'a str, &'a str)>) {
        let pages: Vec<Sentences> = pages
            .map(|(title, text)| Sentences::new(title, text))
            .collect();
        let mut template = Template::new();
        pages.iter().for_each(|page| template.learn(page));
        self.sites += 1;
        let texts = pages
            .into_iter()
            .map(|page| template.strip(page, self.sites));
        self.pages
            .extend(texts.map(|text| (Signature::of(&text.body), text)));
    }

    /// For each page, in the order added, the number of the first page of its story. Two pages are
    /// one story if they are at least `threshold` alike and do not say different
    /// things, or are linked by such pairs.
    pub fn group(&self, threshold: f32) -> Vec<usize> {
        let rows = if threshold < 0.7 { 2 } else { 3 };
        let mut stories = DisjointSets((0..self.pages.len()).collect());
        let mut compared = HashSet::default();
        // A pair that meets in a second band was either joined in the first or is not alike.
        let mut alike = |a: usize, b: usize| {
            let ((signature_a, text_a), (signature_b, text_b)) = (&self.pages[a], &self.pages[b]);
            signature_a.similarity(signature_b) >= SCREEN * threshold
                && compared.insert((a, b))
                && overlap(&text_a.body, &text_b.body) >= threshold
                && !text_a.differs_from(text_b)
        };
        // Among many notices of one form, the buckets are too crowded to bring copies together.
        let mut by_body: Vec<_> = (self.pages.iter().map(|(_, text)| text)).zip(0..).collect();
        by_body.sort_by_key(|(text, _)| (&text.body, text.whole_hash));
        for pair in by_body.windows(2) {
            if !pair[0].0.body.is_empty() && pair[0].0.is_same(pair[1].0) {
                stories.join(pair[0].1, pair[1].1);
            }
        }
        for band in 0..Signature::bands(rows) {
            let keys = self
                .pages
                .iter()
                .map(|(signature, _)| signature.band_key(band, rows));
            let mut keyed: Vec<(u64, usize)> = keys.zip(0..).collect();
            keyed.sort_unstable();
            for bucket in keyed
                .chunk_by(|a, b| a.0 == b.0)
                .filter(|bucket| bucket.len() > 1)
            {
                join_alike(bucket, &mut alike, &mut stories);
            }
        }
        (0..self.pages.len())
            .map(|page| stories.first(page))
            .collect()
    }
}

fn join_alike(
    bucket: &[(u64, usize)],
    alike: &mut impl FnMut(usize, usize) -> bool,
    stories: &mut DisjointSets,
) {
    // The latest leaders, so that in a crowded bucket a page still meets its neighbours.
    let mut leaders: Vec<usize> = Vec::new();
    for &(_, page) in bucket {
        let mut joined = false;
        for &leader in leaders.iter().rev().take(MAX_LEADERS) {
            if stories.first(leader) == stories.first(page) || alike(leader, page) {
                stories.join(leader, page);
                joined = true;
            }
        }
        if !joined {
            leaders.push(page);
        }
    }
}

/// Each entry points to an earlier member of its set, or to itself.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn first(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;

    fn prose(seed: u64, sentences: usize) -> String {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sentence = |_| {
            (0..30)
                .map(|_| random.char('一'..='龥'))
                .chain(['。'])
                .collect::<String>()
        };
        (0..sentences).map(&mut sentence).collect()
    }

    fn group(sites: &[Vec<(String, String)>]) -> Vec<usize> {
        let mut stories = Stories::default();
        for pages in sites {
            stories.add_site(
                pages
                    .iter()
                    .map(|(title, text)| (title.as_str(), text.as_str())),
            );
        }
        stories.group(Settings::default().similarity)
    }

    #[test]
    fn long_template_neither_joins_stories_nor_hides_a_repost() {
        let site = |template: u64, stories: [u64; 3]| {
            stories
                .map(|story| {
                    (
                        format!("标题{story}"),
                        prose(story, 2) + &prose(template, 20),
                    )
                })
                .to_vec()
        };
        assert_eq!(
            group(&[site(100, [1, 2, 3]), site(200, [4, 2, 5])]),
            [0, 1, 2, 3, 1, 5]
        );
    }

    #[test]
    fn bulletins_that_differ_in_their_figures_are_different_stories() {
        let bulletin = |day: u32, [made, sold, exported]: [u32; 3]| {
            let text = format!(
                "行业协会通报，截至{day}日，本月全国动力电池产量为{made}万组，销量为{sold}万组，其中出口{exported}万组，市场运行总体平稳。"
            );
            vec![("每日通报".to_owned(), text)]
        };
        let bulletins = [
            bulletin(12, [1720, 1655, 348]),
            bulletin(23, [2984, 2871, 597]),
            bulletin(12, [1720, 1655, 348]),
        ];
        assert_eq!(group(&bulletins), [0, 1, 0]);
    }

    #[test]
    fn a_negation_or_another_subject_parts_longer_notices() {
        let notice = |company: &str, verdict: &str| {
            let (first, second) = (prose(1, 6), prose(2, 6));
            let text = format!(
                "{company}公司送检。{first}检验结论为{verdict}。{second}请联系{company}公司。"
            );
            vec![("通告".to_owned(), text)]
        };
        let mut edited = notice("星河", "合格");
        edited[0].1 = edited[0].1.replacen("送检", "昨日送检", 1);
        let notices = [
            notice("星河", "合格"),
            notice("星河", "不合格"),
            notice("远山", "合格"),
            edited,
        ];
        assert_eq!(group(&notices), [0, 1, 2, 0]);
    }

    #[test]
    fn template_is_found_where_every_page_has_one_title() {
        let pages = (0..9).map(|story| ("某某网".to_owned(), prose(story, 2) + &prose(100, 20)));
        assert_eq!(group(&[pages.collect()]), Vec::from_iter(0..9));
    }

    #[test]
    fn copies_within_a_site_are_not_taken_for_its_template() {
        let retitled = (0..4).map(|copy| {
            (
                format!("标题{copy}"),
                format!("标题{copy}\n{}", prose(1, 9)),
            )
        });
        let edited = (0..4).map(|copy| ("标题".to_owned(), prose(2, 9) + &prose(10 + copy, 1)));
        assert_eq!(
            group(&[retitled.chain(edited).collect()]),
            [0, 0, 0, 0, 4, 4, 4, 4]
        );
    }
}
