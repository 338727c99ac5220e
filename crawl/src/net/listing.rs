//! The pages that a sitemap, a sitemap index or an RSS or Atom feed lists.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// The most that the sitemap protocol allows in a file.
const MAX_ENTRIES: usize = 50_000;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Entry {
    pub href: String,
    pub title: String,
}

/// `None` if the text is no such list. A list that breaks off gives the entries before the break.
pub(super) fn parse(text: &str) -> Option<Vec<Entry>> {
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

    let (mut entries, mut entry, mut content) = (Vec::new(), Entry::default(), String::new());
    let mut has_link = false;
    while entries.len() < MAX_ENTRIES {
        match reader.read_event() {
            Ok(Event::Start(element)) => {
                content.clear();
                match element.name().as_ref().trim_start_matches(&prefix) {
                    "url" | "sitemap" | "item" | "entry" => {
                        (entry, has_link) = (Entry::default(), false)
                    }
                    "link" => content = atom_href(&element).unwrap_or_default(),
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
                "loc" | "link" if !has_link && !content.trim().is_empty() => {
                    entry.href = content.trim().to_owned();
                    has_link = true;
                }
                "guid" if !has_link && content.starts_with("http") => entry.href = content.clone(),
                "title" | "news:title" => entry.title = content.trim().to_owned(),
                "url" | "sitemap" | "item" | "entry" if !entry.href.is_empty() => {
                    entries.push(std::mem::take(&mut entry));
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
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .take(MAX_ENTRIES)
        .map(entry)
        .collect()
}

/// The target of an Atom link to the entry's own page.
fn atom_href(link: &BytesStart) -> Option<String> {
    let attribute = |name| {
        let value = link
            .try_get_attribute(name)
            .ok()??
            .normalized_value(XmlVersion::Implicit1_0);
        Some(value.ok()?.into_owned())
    };
    attribute("href").filter(|_| attribute("rel").is_none_or(|relation| relation == "alternate"))
}

#[cfg(test)]
mod tests {
    use super::*;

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
                href: "/a?b&c".to_owned(),
                title: title.to_owned(),
            };
            assert_eq!(parse(text), Some(vec![expected]), "{text}");
        }
    }

    #[test]
    fn rss_item_without_a_link_is_found_by_its_guid() {
        let entries = parse("<rss><item><guid>http://example.com/1</guid></item></rss>").unwrap();
        assert_eq!(entries[0].href, "http://example.com/1");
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
