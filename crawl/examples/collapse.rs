//! Measures near-duplicate collapse on any corpus that zici reads.
//!
//!     cargo run --release -p zici-crawl --example collapse -- corpus.jsonl [SIMILARITY]
//!
//! Every document is put on one of 50 sites. One in ten also gets two reposts on other sites, each
//! with another heading, a footer and 5% of its text changed. Precision and recall count pairs of
//! pages; documents that were already alike in the corpus count against precision.

use std::collections::HashMap;
use std::error::Error;
use std::hash::Hash;

use fastrand::Rng;
use zici_corpora::{Corpus, Item, ReadOptions};
use zici_crawl::{Settings, Stories};

const SITES: usize = 50;
const CHANGED_SHARE: f64 = 0.05;

struct Page {
    story: usize,
    title: String,
    text: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments
        .next()
        .ok_or("usage: collapse CORPUS [SIMILARITY]")?;
    let threshold = arguments
        .next()
        .map_or(Ok(Settings::default().similarity), |value| value.parse())?;
    let mut documents = Vec::new();
    for batch in Corpus::open(&[path.into()], &ReadOptions::default())? {
        batch.read(&mut |item| {
            if let Item::Document(document) = item {
                documents.push((document.title.into_owned(), document.text.into_owned()));
            }
        });
    }
    println!("{} documents, similarity {threshold}", documents.len());
    for (edits, run) in [("scattered characters", 1), ("runs of 20 characters", 20)] {
        let sites = web(&documents, run);
        let mut stories = Stories::default();
        for pages in &sites {
            stories.add_site(
                pages
                    .iter()
                    .map(|page| (page.title.as_str(), page.text.as_str())),
            );
        }
        let found = stories.group(threshold);
        let truth = || sites.iter().flatten().map(|page| page.story);
        let right = pairs(truth().zip(&found));
        let (precision, recall) = (right / pairs(found.iter()), right / pairs(truth()));
        println!(
            "{edits}: precision {precision:.4}, recall {recall:.4}, of {} pairs",
            pairs(truth())
        );
    }
    Ok(())
}

/// The pages of each site. A repost's changes come in runs of `run` characters.
fn web(documents: &[(String, String)], run: usize) -> Vec<Vec<Page>> {
    let mut random = Rng::with_seed(1);
    let mut sites: Vec<Vec<Page>> = (0..SITES).map(|_| Vec::new()).collect();
    for (story, (title, text)) in documents.iter().enumerate() {
        let home = random.usize(..SITES);
        sites[home].push(Page {
            story,
            title: title.clone(),
            text: format!("{title}\n{text}"),
        });
        let reposts = if story % 10 == 0 { 2 } else { 0 };
        for site in (1..=reposts).map(|step| (home + step) % SITES) {
            let title = noise(&mut random, 16);
            let body = edited(text, run, &mut random);
            let footer = format!(
                "来源：{}网　责任编辑：{}",
                noise(&mut random, 4),
                noise(&mut random, 3)
            );
            sites[site].push(Page {
                story,
                text: format!("{title}\n{body}\n{footer}"),
                title,
            });
        }
    }
    sites
}

fn edited(text: &str, run: usize, random: &mut Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let count = (characters.len() as f64 * CHANGED_SHARE).ceil() as usize;
    let mut runs: Vec<&mut [char]> = characters.chunks_mut(run).collect();
    random.shuffle(&mut runs);
    runs.into_iter()
        .flatten()
        .take(count)
        .for_each(|character| *character = han(random));
    characters.into_iter().collect()
}

fn han(random: &mut Rng) -> char {
    random.char('一'..='龥')
}

fn noise(random: &mut Rng, length: usize) -> String {
    (0..length).map(|_| han(random)).collect()
}

/// How many pairs have the same label.
fn pairs<T: Hash + Eq>(labels: impl Iterator<Item = T>) -> f64 {
    let mut sizes: HashMap<T, u64> = HashMap::new();
    labels.for_each(|label| *sizes.entry(label).or_default() += 1);
    sizes
        .values()
        .map(|size| size * (size - 1) / 2)
        .sum::<u64>() as f64
}
