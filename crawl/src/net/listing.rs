//! The pages that a sitemap, a sitemap index or an RSS or Atom feed lists.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use url::Url;

/// The most that the sitemap protocol allows in a file.
const MAX_ENTRIES: usize = 50_000;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Entry {
    pub href: String,
    pub title: String,
}

/// How surely an element names its entry's page.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Claim {
    #[default]
    None,
    /// An Atom alternate of another media type, such as a PDF.
    OtherFormat,
    Permalink,
    Link,
}

/// An entry as far as it has been read.
#[derive(Default)]
struct Draft {
    entry: Entry,
    claim: Claim,
}

impl Draft {
    /// The first of the surest wins.
    fn offer(&mut self, claim: Claim, base: &Url, href: &str) {
        let url = base.join(href).ok().filter(|_| !href.trim().is_empty());
        if let Some(url) = url.filter(|_| claim > self.claim) {
            (self.entry.href, self.claim) = (url.into(), claim);
        }
    }
}

/// `None` if the text is no such list. A list that breaks off gives the entries before the break.
pub(super) fn parse(text: &str, url: &Url) -> Option<Vec<Entry>> {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    config.check_end_names = false;
    config.expand_empty_elements = true;
    let root = loop {
        match reader.read_event().ok()? {
            Event::Start(root) => break root,
            Event::Eof => return None,
            _ => {}
        }
    };
    if !matches!(
        root.local_name().as_ref(),
        "urlset" | "sitemapindex" | "rss" | "RDF" | "feed"
    ) {
        return None;
    }
    // Names are compared with their prefix, or `image:loc` would pass for `loc`.
    let prefix = root
        .name()
        .prefix()
        .filter(|_| root.local_name().as_ref() != "RDF");
    let prefix = prefix
        .map(|prefix| format!("{}:", prefix.as_ref()))
        .unwrap_or_default();

    let (mut entries, mut draft, mut content) = (Vec::new(), Draft::default(), String::new());
    let mut list_base = base_of(&root, url);
    let (mut entry_base, mut base) = (list_base.clone(), list_base.clone());
    let mut is_permalink = true;
    while entries.len() < MAX_ENTRIES {
        match reader.read_event() {
            Ok(Event::Start(element)) => {
                content.clear();
                match element.name().as_ref().trim_start_matches(&prefix) {
                    "channel" => list_base = base_of(&element, &list_base),
                    "url" | "sitemap" | "item" | "entry" => {
                        (draft, entry_base) = (Draft::default(), base_of(&element, &list_base));
                    }
                    "loc" | "link" => {
                        base = base_of(&element, &entry_base);
                        let href = attribute(&element, "href").unwrap_or_default();
                        draft.offer(atom_claim(&element), &base, &href);
                    }
                    "guid" => {
                        is_permalink = attribute(&element, "isPermaLink")
                            .is_none_or(|value| !value.trim().eq_ignore_ascii_case("false"));
                    }
                    // The links and titles inside these are another feed's, or the text's.
                    "source" | "content" | "summary" => {
                        let Ok(_) = reader.read_to_end(element.name()) else {
                            break;
                        };
                    }
                    _ => {}
                }
            }
            Ok(Event::Text(part)) => content.push_str(&part),
            Ok(Event::CData(part)) => content.push_str(&part),
            Ok(Event::GeneralRef(name)) => {
                let reference = format!("&{};", &*name);
                content.push_str(&unescape(&reference).unwrap_or(reference.as_str().into()));
            }
            Ok(Event::End(element)) => match element.name().as_ref().trim_start_matches(&prefix) {
                "loc" | "link" => draft.offer(Claim::Link, &base, &content),
                // Many feeds give a bare number, and forget to say that it is no permalink.
                "guid" if is_permalink && looks_like_link(&content) => {
                    draft.offer(Claim::Permalink, &entry_base, &content);
                }
                "title" | "news:title" => draft.entry.title = content.trim().to_owned(),
                "url" | "sitemap" | "item" | "entry" if draft.claim > Claim::None => {
                    entries.push(std::mem::take(&mut draft).entry);
                }
                _ => {}
            },
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => {}
        }
    }
    Some(entries)
}

/// A plain-text sitemap: nothing but URLs, one to a line.
pub(super) fn parse_plain(text: &str) -> Option<Vec<Entry>> {
    let entry = |line: &str| {
        let is_url = line.starts_with("http://") || line.starts_with("https://");
        is_url.then(|| Entry {
            href: line.to_owned(),
            title: String::new(),
        })
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let entries: Vec<_> = lines.take(MAX_ENTRIES).map(entry).collect::<Option<_>>()?;
    (!entries.is_empty()).then_some(entries)
}

fn looks_like_link(text: &str) -> bool {
    let text = text.trim_start().to_ascii_lowercase();
    ["http://", "https://", "/"]
        .iter()
        .any(|start| text.starts_with(start))
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let attribute = element.try_get_attribute(name).ok()??;
    let value = attribute.normalized_value(XmlVersion::Implicit1_0);
    Some(value.ok()?.into_owned())
}

/// What relative links in and under the element start from (XML Base, 4.2).
fn base_of(element: &BytesStart, parent: &Url) -> Url {
    let own = attribute(element, "xml:base").and_then(|base| parent.join(&base).ok());
    own.unwrap_or_else(|| parent.clone())
}

/// RFC 4287, 4.2.7.2: no `rel` means `alternate`, which may also be written as IANA's IRI.
fn atom_claim(link: &BytesStart) -> Claim {
    let lowered = |name| attribute(link, name).map(|value| value.trim().to_ascii_lowercase());
    let is_alternate = lowered("rel").is_none_or(|relation| {
        relation.trim_start_matches("http://www.iana.org/assignments/relation/") == "alternate"
    });
    match lowered("type") {
        _ if !is_alternate => Claim::None,
        Some(media_type) if !media_type.contains("html") => Claim::OtherFormat,
        _ => Claim::Link,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<Vec<Entry>> {
        super::parse(text, &Url::parse("http://example.com/feeds/all").unwrap())
    }

    #[test]
    fn every_format_gives_the_page_and_not_its_attachments() {
        for (text, title) in [
            (
                "<urlset><url><image:image><image:loc>/i</image:loc></image:image><loc> /a?b&amp;c </loc></url></urlset>",
                "",
            ),
            (
                "<s:sitemapindex><s:sitemap><s:loc>/a?b&c</s:loc></s:sitemap><s:sitemap><s:lo",
                "",
            ),
            (
                "<?xml version='1.0'?><rss><channel><link>/</link><image><url>/i</url></image><item><title>&#30005;池</title><link><![CDATA[/a?b&c]]></link></item></channel></rss>",
                "电池",
            ),
            (
                "<rss><item><guid>http://example.com/1</guid><link>/a?b&amp;c</link></item></rss>",
                "",
            ),
            (
                "<rdf:RDF><item><link>/a?b&amp;c</link></item></rdf:RDF>",
                "",
            ),
            (
                "<feed><link href='/'/><entry><link rel='edit' href='/e'/><link href='/a?b&amp;c'/><title>电池</title></entry></feed>",
                "电池",
            ),
        ] {
            let expected = Entry {
                href: "http://example.com/a?b&c".to_owned(),
                title: title.to_owned(),
            };
            assert_eq!(parse(text), Some(vec![expected]), "{text}");
        }
    }

    #[test]
    fn feeds_are_read_as_their_specs_say() {
        let rss = |item| format!("<rss><channel><item>{item}</item></channel></rss>");
        let atom =
            |entry| format!("<feed xml:base='/a/'><entry xml:base='b/'>{entry}</entry></feed>");
        for (text, expected) in [
            (rss("<guid>\n http://example.com/1 </guid>"), "/1"),
            (rss("<guid isPermaLink='true'>/1</guid><link/>"), "/1"),
            (
                rss("<guid isPermaLink='false'>http://example.com/1</guid>"),
                "",
            ),
            (rss("<guid>12345</guid>"), ""),
            (atom("<link href='1'/>"), "/a/b/1"),
            (atom("<link xml:base='../c/' href='1'/>"), "/a/c/1"),
            (
                atom("<link rel='http://www.iana.org/assignments/relation/alternate' href='/1'/>"),
                "/1",
            ),
            (
                atom("<link type='application/pdf' href='/2'/><link type='text/html' href='/1'/>"),
                "/1",
            ),
            (
                atom("<source><link href='/2'/></source><link href='/1'/>"),
                "/1",
            ),
            (atom("<link rel='enclosure' href='/2'/>"), ""),
        ] {
            let hrefs: String = parse(&text)
                .unwrap()
                .into_iter()
                .map(|entry| entry.href)
                .collect();
            assert_eq!(
                hrefs.trim_start_matches("http://example.com"),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn pages_and_prose_are_not_lists() {
        assert_eq!(
            parse("<?xml version='1.0'?><!DOCTYPE html><html><link href='/a'/></html>"),
            None
        );
        assert_eq!(parse_plain("http://example.com/\n是一个网址"), None);
    }
}
