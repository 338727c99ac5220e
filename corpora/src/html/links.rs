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
    /// For a refresh, the seconds after which every browser goes there by itself.
    pub refresh: Option<u32>,
}

impl Link {
    /// Reads a `Refresh` header, or the `content` of its `<meta>`, such as `0; url=/new`.
    pub fn from_refresh(content: &str) -> Option<Self> {
        let (delay, target) = content.trim().split_once([';', ',', ' '])?;
        let seconds = delay.parse::<f32>().ok()? as u32;
        let target = target.trim_start_matches([';', ',', ' ']);
        let named = target
            .split_once('=')
            .filter(|(key, _)| key.trim().eq_ignore_ascii_case("url"));
        let href = named.map_or(target, |(_, url)| url).trim();
        Some(Self {
            href: href.trim_matches(['"', '\'']).to_owned(),
            text: String::new(),
            nofollow: false,
            refresh: Some(seconds),
        })
    }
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
fn refresh(meta: &Element) -> Option<Link> {
    meta.attribute(local_name!("http-equiv"))
        .filter(|name| name.eq_ignore_ascii_case("refresh"))?;
    Link::from_refresh(meta.attribute(local_name!("content"))?)
}

#[derive(Default)]
struct Collector {
    links: Vec<Link>,
    /// The link that text now belongs to.
    open: Option<usize>,
    /// How many `<noscript>`s are open. A refresh in one is no redirect for most readers.
    noscripts: usize,
}

impl Visitor<'_> for Collector {
    fn enter(&mut self, element: &Element) -> bool {
        self.noscripts += usize::from(is_tag!(element.tag(), "noscript"));
        let href = match *element.tag() {
            local_name!("a") | local_name!("area") => element.attribute(local_name!("href")),
            local_name!("frame") | local_name!("iframe") => element.attribute(local_name!("src")),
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
                refresh: None,
            });
        } else if is_tag!(element.tag(), "meta") {
            self.links.extend(refresh(element).map(|link| Link {
                refresh: link.refresh.filter(|_| self.noscripts == 0),
                ..link
            }));
        } else if let Some(alt) = element.attribute(local_name!("alt")) {
            self.text(alt);
        }
        !is_never_text(element)
    }

    fn leave(&mut self, element: &Element) {
        self.noscripts -= usize::from(is_tag!(element.tag(), "noscript"));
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
