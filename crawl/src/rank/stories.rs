//! Which pages carry the same story? Time is linear in the text, and nearly so in the pages.

use super::minhash::Signature;
use super::template::{Sentences, Template};

/// A bucket of candidates is compared with at most this many of its members.
const MAX_LEADERS: usize = 16;

/// Groups near-duplicate pages, a site at a time.
#[derive(Default)]
pub struct Stories {
    signatures: Vec<Signature>,
}

impl Stories {
    /// Adds all the pages of one site, each as its title and text.
    pub fn add_site<'a>(&mut self, pages: impl Iterator<Item = (&'a str, &'a str)>) {
        let pages: Vec<Sentences> = pages
            .map(|(title, text)| Sentences::new(title, text))
            .collect();
        let mut template = Template::new();
        pages.iter().for_each(|page| template.learn(page));
        self.signatures.extend(
            pages
                .iter()
                .map(|page| Signature::of(&template.strip(page))),
        );
    }

    /// For each page, in the order added, the number of the first page of its story. Two pages are
    /// one story if they are at least `threshold` alike, or are linked by such pairs.
    pub fn group(&self, threshold: f32) -> Vec<usize> {
        let rows = if threshold < 0.4 { 2 } else { 3 };
        let mut stories = DisjointSets((0..self.signatures.len()).collect());
        for band in 0..Signature::bands(rows) {
            let keys = self
                .signatures
                .iter()
                .map(|signature| signature.band_key(band, rows));
            let mut keyed: Vec<(u64, usize)> = keys.zip(0..).collect();
            keyed.sort_unstable();
            for bucket in keyed
                .chunk_by(|a, b| a.0 == b.0)
                .filter(|bucket| bucket.len() > 1)
            {
                self.join_alike(bucket, threshold, &mut stories);
            }
        }
        (0..self.signatures.len())
            .map(|page| stories.first(page))
            .collect()
    }

    fn join_alike(&self, bucket: &[(u64, usize)], threshold: f32, stories: &mut DisjointSets) {
        let mut leaders: Vec<usize> = Vec::new();
        for &(_, page) in bucket {
            let mut joined = false;
            for &leader in &leaders {
                if stories.first(leader) == stories.first(page)
                    || self.signatures[leader].similarity(&self.signatures[page]) >= threshold
                {
                    stories.join(leader, page);
                    joined = true;
                }
            }
            if !joined && leaders.len() < MAX_LEADERS {
                leaders.push(page);
            }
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
