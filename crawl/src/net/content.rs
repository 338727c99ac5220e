//! From a response's bytes to its main text and its links.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};
use serde::{Deserialize, Serialize};
use url::Url;
use zici_corpora::{HtmlMode, Link, Page, decode, parse_page};

use super::http::{PRODUCT, Response, UNDECODED};
use super::{listing, urls};
use crate::time::Moment;
use crate::topic::keywords::Matcher;

const MAX_PAGE_BYTES: u64 = 10 << 20;
/// The most that the sitemap protocol allows.
const MAX_LISTING_BYTES: u64 = 50 << 20;
const MAX_PAGE_LINKS: usize = 10_000;
/// A page with more, or that stays for longer, is there to be read: its refresh is only a link.
const MAX_STUB_CHARS: usize = 200;
const MAX_STUB_LINKS: usize = 5;
const MAX_STUB_SECONDS: u32 = 30;

/// Where a URL leads. Stored, so that an unchanged or unreachable page still leads there.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Links {
    pub kind: LinkKind,
    /// Each target with the keyword score of the words that link to it.
    pub targets: Vec<(Url, f32)>,
    /// For a redirect, whether the answer before it was the same one.
    #[serde(default)]
    pub is_repeated: bool,
}

impl Links {
    pub fn new(kind: LinkKind, targets: Vec<(Url, f32)>) -> Self {
        Self {
            kind,
            targets,
            is_repeated: false,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LinkKind {
    #[default]
    Anchor,
    Listing,
    Redirect,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Article {
    pub title: String,
    pub text: String,
    /// When it was first kept, and when its title or text last changed. Schema 1 knew neither.
    pub first_seen: Option<Moment>,
    pub changed: Option<Moment>,
}

#[derive(Default)]
pub(crate) struct Content {
    /// Empty for what is not a page.
    pub article: Article,
    /// Whether it is on topic and lets itself be indexed.
    pub is_kept: bool,
    pub links: Links,
    /// Where it leads, if all that it does is refresh to there.
    pub refresh: Option<Url>,
}

/// How much of the body is worth reading, going by the headers.
pub(crate) fn body_limit(response: &Response) -> u64 {
    match response.media_type().as_str() {
        "text/html" | "application/xhtml+xml" => MAX_PAGE_BYTES,
        "" | "text/plain" | "application/octet-stream" => MAX_LISTING_BYTES,
        other if other.ends_with("xml") || other.ends_with("gzip") => MAX_LISTING_BYTES,
        _ => 0,
    }
}

/// Reads a successful response. An error means that nothing was learnt about the page.
pub(crate) fn read(url: &Url, response: &Response, keywords: &Matcher) -> Result<Content, String> {
    let limit = body_limit(response);
    if limit == 0 {
        return Ok(Content::default());
    } else if response.truncated {
        return Err(too_large(limit));
    } else if response.body.is_empty() && response.header("refresh").is_none() {
        return Err("the response is empty".to_owned());
    } else if response.is_undecoded() {
        return Err(UNDECODED.to_owned());
    }
    let mut content = match read_listing(url, response, keywords) {
        Some(links) => Content {
            links,
            ..Content::default()
        },
        None => read_page(url, response, keywords)?,
    };
    if forbids(response, "nofollow") {
        content.links.targets.clear();
    }
    content.is_kept &= !forbids(response, "noindex");
    Ok(content)
}

fn too_large(limit: u64) -> String {
    format!("larger than the limit of {} MB", limit >> 20)
}

/// Lists are known by their content, as they are served under every media type.
fn read_listing(url: &Url, response: &Response, keywords: &Matcher) -> Option<Links> {
    let text = decode(&response.body, None).text;
    let entries = listing::parse(&text, url).or_else(|| listing::parse_plain(&text))?;
    let links = entries
        .iter()
        .map(|entry| (entry.href.as_str(), entry.title.as_str()));
    Some(Links::new(
        LinkKind::Listing,
        targets(url, "UTF-8", links, keywords),
    ))
}

fn read_page(url: &Url, response: &Response, keywords: &Matcher) -> Result<Content, String> {
    let media_type = response.media_type();
    let is_html = media_type.contains("html")
        || media_type.is_empty() && response.body.trim_ascii().starts_with(b"<");
    if !is_html && media_type != "text/plain" {
        return Ok(Content::default());
    } else if response.body.len() as u64 > MAX_PAGE_BYTES {
        return Err(too_large(MAX_PAGE_BYTES));
    } else if !is_html {
        let text: String = decode(&response.body, response.charset()).text;
        return Ok(Content {
            is_kept: keywords.score(&text) > 0.0,
            article: Article {
                text,
                ..Article::default()
            },
            ..Content::default()
        });
    }
    let mut page = parse_page(&response.body, response.charset(), HtmlMode::MainText)
        .map_err(|error| error.to_string())?;
    page.links
        .extend(response.header("refresh").and_then(Link::from_refresh));
    let base = page
        .base
        .as_deref()
        .and_then(|base| urls::resolve(url, base, page.encoding));
    let followed = page
        .links
        .iter()
        .filter(|link| !page.nofollow && !link.nofollow);
    let followed = followed
        .map(|link| (link.href.as_str(), link.text.as_str()))
        .take(MAX_PAGE_LINKS);
    let targets = targets(
        base.as_ref().unwrap_or(url),
        page.encoding,
        followed,
        keywords,
    );
    let is_kept = !page.noindex && is_on_topic(&page, keywords);
    let refresh = stub_target(&page)
        .and_then(|href| urls::resolve(base.as_ref().unwrap_or(url), href, page.encoding))
        .filter(|target| target != url || response.header("set-cookie").is_some());
    Ok(Content {
        is_kept,
        refresh,
        article: Article {
            title: page.title,
            text: page.text,
            ..Article::default()
        },
        links: Links::new(LinkKind::Anchor, targets),
    })
}

fn stub_target(page: &Page) -> Option<&str> {
    let is_soon = |link: &&Link| {
        link.refresh
            .is_some_and(|seconds| seconds <= MAX_STUB_SECONDS)
    };
    let is_stub =
        page.links.len() <= MAX_STUB_LINKS && page.text.chars().nth(MAX_STUB_CHARS).is_none();
    Some(&page.links.iter().find(is_soon).filter(|_| is_stub)?.href)
}

/// The title does not count, as it may hold the site's name. Nor do the headlines on a front page,
/// where de-noising finds no article and gives all the text.
fn is_on_topic(page: &Page, keywords: &Matcher) -> bool {
    if keywords.score(&page.text) == 0.0 {
        return false;
    }
    let headlines = page
        .links
        .iter()
        .map(|link| &link.text)
        .filter(|words| !words.is_empty());
    let headlines = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(headlines.take(MAX_PAGE_LINKS));
    let mut prose = String::new();
    let Ok(headlines) = headlines else {
        return true;
    };
    headlines.replace_all_with(&page.text, &mut prose, |_, _, prose| {
        prose.push('\t');
        true
    });
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    2 * letters(&prose) >= letters(&page.text) || keywords.score(&prose) > 0.0
}

/// Resolves `(href, words)` pairs, keeping each target once, in order, with its best words.
fn targets<'a>(
    base: &Url,
    encoding: &str,
    links: impl Iterator<Item = (&'a str, &'a str)>,
    keywords: &Matcher,
) -> Vec<(Url, f32)> {
    let mut targets: Vec<(Url, f32)> = Vec::new();
    let mut places = BTreeMap::new();
    for (href, words) in links {
        let Some(url) = urls::resolve(base, href, encoding).filter(urls::may_be_page) else {
            continue;
        };
        let place = *places.entry(url.clone()).or_insert_with(|| {
            targets.push((url, 0.0));
            targets.len() - 1
        });
        targets[place].1 = targets[place].1.max(keywords.score(words));
    }
    targets
}

/// Whether an `X-Robots-Tag` header, for all crawlers or for this one, holds the directive.
fn forbids(response: &Response, directive: &str) -> bool {
    let values = response
        .headers
        .get_all("x-robots-tag")
        .iter()
        .filter_map(|value| value.to_str().ok());
    values.map(str::to_ascii_lowercase).any(|value| {
        let names_agent = |(name, _): &(&str, &str)| {
            !name.contains(',') && !name.starts_with("max-") && *name != "unavailable_after"
        };
        let (agent, directives) = value
            .split_once(':')
            .filter(names_agent)
            .unwrap_or((PRODUCT, &value));
        agent.trim() == PRODUCT
            && directives
                .split(',')
                .any(|word| [directive, "none"].contains(&word.trim()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn robots_header_binds_only_when_it_addresses_this_crawler() {
        for (value, expected) in [
            ("NoIndex, nofollow", true),
            ("none", true),
            ("zici: noindex", true),
            ("max-snippet: 20, noindex", true),
            ("otherbot: noindex", false),
            ("noarchive", false),
        ] {
            let response = Response::sample(200, &[("x-robots-tag", value)], b"");
            assert_eq!(forbids(&response, "noindex"), expected, "{value}");
        }
    }
}
