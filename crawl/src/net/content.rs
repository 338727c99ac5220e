//! From a response's bytes to its main text and its links.

use std::collections::BTreeMap;
use std::io::Read;

use aho_corasick::{AhoCorasick, MatchKind};
use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};
use url::Url;
use zici_corpora::{HtmlMode, Page, decode, parse_page};

use super::http::{PRODUCT, Response};
use super::{listing, urls};
use crate::time::Moment;
use crate::topic::keywords::Matcher;

const MAX_PAGE_BYTES: u64 = 10 << 20;
/// The most that the sitemap protocol allows.
const MAX_LISTING_BYTES: u64 = 50 << 20;
const MAX_PAGE_LINKS: usize = 10_000;

/// Where a URL leads. Stored, so that an unchanged or unreachable page still leads there.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Links {
    pub kind: LinkKind,
    /// Each target with the keyword score of the words that link to it.
    pub targets: Vec<(Url, f32)>,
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
    } else if response.body.is_empty() {
        return Err("the response is empty".to_owned());
    } else if let Some(coding) = response
        .header("content-encoding")
        .filter(|coding| is_compression(coding))
    {
        return Err(format!("compressed with {coding}, which was not asked for"));
    }
    let mut content = match read_listing(url, response, keywords)? {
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

/// Some servers put a charset in `Content-Encoding`, which browsers ignore.
fn is_compression(coding: &str) -> bool {
    ["br", "zstd", "deflate", "compress", "gzip", "x-gzip"]
        .contains(&coding.to_ascii_lowercase().as_str())
}

fn too_large(limit: u64) -> String {
    format!("larger than the limit of {} MB", limit >> 20)
}

/// Lists are known by their content, as they are served under every media type.
fn read_listing(
    url: &Url,
    response: &Response,
    keywords: &Matcher,
) -> Result<Option<Links>, String> {
    let mut unzipped = Vec::new();
    let mut bytes = &response.body;
    if bytes.starts_with(b"\x1f\x8b") {
        let mut reader = MultiGzDecoder::new(bytes.as_slice()).take(MAX_LISTING_BYTES + 1);
        if reader
            .read_to_end(&mut unzipped)
            .map_err(|error| error.to_string())? as u64
            > MAX_LISTING_BYTES
        {
            return Err(too_large(MAX_LISTING_BYTES));
        }
        bytes = &unzipped;
    }
    let text = decode(bytes, None).text;
    let entries = listing::parse(&text).or_else(|| listing::parse_plain(&text));
    Ok(entries.map(|entries| {
        let links = entries
            .iter()
            .map(|entry| (entry.href.as_str(), entry.title.as_str()));
        Links {
            kind: LinkKind::Listing,
            targets: targets(url, "UTF-8", links, keywords),
        }
    }))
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
            links: Links::default(),
        });
    }
    let page = parse_page(&response.body, response.charset(), HtmlMode::MainText)
        .map_err(|error| error.to_string())?;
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
    Ok(Content {
        is_kept,
        article: Article {
            title: page.title,
            text: page.text,
            ..Article::default()
        },
        links: Links {
            kind: LinkKind::Anchor,
            targets,
        },
    })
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
