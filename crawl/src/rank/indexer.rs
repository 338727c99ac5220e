//! Builds a topic's index and ranking signals from the pages that the database holds.
//!
//! It always builds afresh. That costs a moment beside a polite crawl, stories must be found over
//! all pages anyway, and no kill or change of analyzer can leave the index out of step.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use url::Url;
use zici_base::{Date, Value};
use zici_index::{Document, Index, IndexWriter, WriteOptions};

use super::stories::Stories;
use crate::Round;
use crate::directory::TopicDirectory;
use crate::error::Result;
use crate::net::content::Article;
use crate::net::secrets::Secrets;
use crate::net::urls;
use crate::store::{Signals, Stage, Store, TopicRow};
use crate::topic::keywords::Matcher;

/// A large site is read in equal parts of at most this many pages, to bound memory.
const MAX_PART: usize = 5000;

/// Builds the index if it is stale, lost or damaged. The caller holds the topic's lock.
pub(crate) fn refresh(
    store: &Store,
    current: &dyn Fn() -> Result<TopicRow>,
    directory: &TopicDirectory,
) -> Result<()> {
    let id = current()?.id;
    if Index::open(directory.index()).is_err() {
        store.note_change(id)?;
        directory.remove_index()?;
    }
    let topic = current()?;
    if topic.index_is_stale() {
        rebuild(store, &topic, &directory.index())?;
    }
    Ok(())
}

/// An unfinished crawl stays as it is, to be resumed.
pub(crate) fn rebuild(store: &Store, topic: &TopicRow, directory: &Path) -> Result<()> {
    if topic.stage != Stage::Crawling {
        store.set_stage(topic.id, Stage::Indexing)?;
    }
    // The index goes first: a kill between the two leaves it marked stale, and it is built again.
    let signals = build(store, topic, directory)?;
    store.write(|| {
        store.replace_signals(topic.id, signals.into_iter())?;
        let round = Round {
            indexed: true,
            ..topic.round.clone()
        };
        store.set_round(topic.id, &round)?;
        store.end_indexing(topic.id, topic.changes)
    })
}

/// Commits an index of the kept pages, and returns the signals of each. It only reads the store.
pub(super) fn build(
    store: &Store,
    topic: &TopicRow,
    directory: &Path,
) -> Result<Vec<(String, Signals)>> {
    let mut writer = IndexWriter::create(
        directory,
        store.analyzer(topic.id)?.build()?,
        &WriteOptions::default(),
    )?;
    let matcher = Matcher::new(&topic.settings.keywords);
    let secrets = Secrets::of(&topic.settings.seed_urls()?);
    let mut pages = store.article_urls(topic.id)?;
    // Of one page's URLs with an old and a new credential, the one checked last stands.
    let mut ids = HashSet::new();
    pages.reverse();
    pages.retain(|url| ids.insert(secrets.public_url(url)));
    pages.sort_by_cached_key(|url| (urls::site(url).to_owned(), url.clone()));

    let (mut stories, mut keywords) = (Stories::default(), Vec::new());
    let sites = pages.chunk_by(|a, b| urls::site(a) == urls::site(b));
    for part in
        sites.flat_map(|site| site.chunks(site.len().div_ceil(site.len().div_ceil(MAX_PART))))
    {
        let read = |url| {
            let article = store.article(topic.id, url)?.unwrap_or_default();
            Ok(Article {
                title: secrets.hide_values(article.title),
                text: secrets.hide_values(article.text),
                ..article
            })
        };
        let articles = part.iter().map(read).collect::<Result<Vec<_>>>()?;
        let documents: Vec<_> = (part.iter().zip(&articles))
            .map(|(url, page)| document(url, page, &secrets))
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
    writer.commit()?;
    let ids = pages.iter().map(|url| secrets.public_url(url));
    Ok(ids.zip(signals).collect())
}

fn document<'a>(url: &'a Url, page: &'a Article, secrets: &Secrets) -> Document<'a> {
    let id = secrets.public_url(url);
    let mut document = (Document::new(id.clone(), &page.text)
        .title(&page.title)
        .url(id))
    .field("site", Value::Keyword(urls::site(url).into()));
    for (name, moment) in [("first_seen", page.first_seen), ("changed", page.changed)] {
        let seconds = moment.map(|micros| micros - micros % 1_000_000);
        if let Some(date) = seconds.and_then(|micros| Date::from_unix_micros(micros as i64)) {
            document.fields.set(name, Value::Date(date));
        }
    }
    document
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
