//! A page's links, for the crawler. Hidden ones count: menus hide theirs until pointed at.

use html5ever::local_name;

use super::outline::{is_never_text, single_spaced};
use super::tree::{Element, Tree, Visitor};

/// A link, or the address of a frame or of a `<meta>` refresh.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// As written, with entities decoded; it may be relative, or of any scheme.
    pub href: String,
    /// The link's text, with the `alt` text of its images.
    pub text: String,
    /// Whether it has `rel="nofollow"`.
    pub nofollow: bool,
}

pub(super) fn collect(tree: &Tree) -> Vec<Link> {
    let mut collector = Collector::default();
    tree.walk(&mut collector);
    for link in &mut collector.links {
        link.text = single_spaced(&link.text);
    }
    collector.links
}

/// Where `<meta http-equiv="refresh" content="0; url=…">` sends the reader.
fn refresh_target(meta: &Element) -> Option<&str> {
    meta.attribute(local_name!("http-equiv"))
        .filter(|name| name.eq_ignore_ascii_case("refresh"))?;
    let (_delay, target) = meta
        .attribute(local_name!("content"))?
        .split_once([';', ','])?;
    let named = target
        .split_once('=')
        .filter(|(key, _)| key.trim().eq_ignore_ascii_case("url"));
    Some(
        named
            .map_or(target, |(_, url)| url)
            .trim()
            .trim_matches(['"', '\'']),
    )
}

#[derive(Default)]
struct Collector {
    links: Vec<Link>,
    /// The link that text now belongs to.
    open: Option<usize>,
}

impl Visitor<'_> for Collector {
    fn enter(&mut self, element: &Element) -> bool {
        let href = match *element.tag() {
            local_name!("a") | local_name!("area") => element.attribute(local_name!("href")),
            local_name!("frame") | local_name!("iframe") => element.attribute(local_name!("src")),
            local_name!("meta") => refresh_target(element),
            _ => None,
        };
        if let Some(href) = href {
            let rel = element.attribute(local_name!("rel")).unwrap_or_default();
            let nofollow = rel
                .split([' ', ','])
                .any(|word| word.eq_ignore_ascii_case("nofollow"));
            if is_tag!(element.tag(), "a") {
                self.open = Some(self.links.len());
            }
            self.links.push(Link {
                href: href.trim().to_owned(),
                text: String::new(),
                nofollow,
            });
        } else if let Some(alt) = element.attribute(local_name!("alt")) {
            self.text(alt);
        }
        !is_never_text(element)
    }

    fn leave(&mut self, element: &Element) {
        if is_tag!(element.tag(), "a") {
            self.open = None;
        }
    }

    fn text(&mut self, text: &str) {
        if let Some(open) = self.open {
            self.links[open].text += text;
        }
    }
}
