//! Builds a topic's index and ranking signals from the pages that the database holds.
//!
//! It always builds afresh. That costs a moment beside a polite crawl, stories must be found over
//! all pages anyway, and no kill or change of analyzer can leave the index out of step.

use std::collections::HashMap;
use std::path::Path;

use url::Url;
use zici_index::{Document, IndexWriter, WriteOptions};

use super::stories::Stories;
use crate::Round;
use crate::error::Result;
use crate::net::urls;
use crate::store::{Signals, Stage, Store, TopicRow};
use crate::topic::keywords::Matcher;

/// A large site is read in equal parts of at most this many pages, to bound memory.
const MAX_PART: usize = 5000;

pub(crate) fn rebuild(store: &Store, topic: &TopicRow, directory: &Path) -> Result<()> {
    store.set_stage(topic.id, Stage::Indexing)?;
    let mut writer = IndexWriter::create(
        directory,
        store.analyzer(topic.id)?.build()?,
        &WriteOptions::default(),
    )?;
    let matcher = Matcher::new(&topic.settings.keywords);
    let mut pages = store.article_urls(topic.id)?;
    pages.sort_by_cached_key(|url| (urls::site(url).to_owned(), url.clone()));

    let (mut stories, mut keywords) = (Stories::default(), Vec::new());
    let sites = pages.chunk_by(|a, b| urls::site(a) == urls::site(b));
    for part in
        sites.flat_map(|site| site.chunks(site.len().div_ceil(site.len().div_ceil(MAX_PART))))
    {
        let read = |url| Ok(store.article(topic.id, url)?.unwrap_or_default());
        let articles = part.iter().map(read).collect::<Result<Vec<_>>>()?;
        let documents = part.iter().map(Url::as_str).zip(&articles);
        let documents: Vec<_> = documents
            .map(|(url, page)| Document::new(url, &page.text).title(&page.title).url(url))
            .collect();
        writer.add_all(&documents)?;
        keywords.extend(
            articles
                .iter()
                .map(|page| matcher.score(&format!("{}\t{}", page.title, page.text))),
        );
        stories.add_site(
            articles
                .iter()
                .map(|page| (page.title.as_str(), page.text.as_str())),
        );
    }
    let signals = signals(&pages, &keywords, &stories.group(topic.settings.similarity));

    // The index goes first: a kill between the two leaves it marked stale, and it is built again.
    writer.commit()?;
    store.write(|| {
        store.replace_signals(topic.id, pages.iter().map(Url::as_str).zip(signals))?;
        store.set_round(
            topic.id,
            &Round {
                indexed: true,
                ..topic.round.clone()
            },
        )?;
        store.end_indexing(topic.id, topic.changes)
    })
}

/// `pages` are in order of site.
fn signals(pages: &[Url], keywords: &[f32], stories: &[usize]) -> Vec<Signals> {
    let mut carriers: HashMap<usize, (usize, Vec<&str>)> = HashMap::new();
    for (url, &story) in pages.iter().zip(stories) {
        let (copies, sites) = carriers.entry(story).or_default();
        *copies += 1;
        if sites.last() != Some(&urls::site(url)) {
            sites.push(urls::site(url));
        }
    }
    let signals = |(&keywords, &story)| {
        let (copies, sites) = &carriers[&story];
        Signals {
            keywords,
            story,
            copies: *copies,
            sites: sites.len(),
        }
    };
    keywords.iter().zip(stories).map(signals).collect()
}
