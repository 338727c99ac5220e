//! What a page says about itself: `<title>`, `<base>` and `<meta>`, wherever they stand.

use html5ever::local_name;

use super::outline::single_spaced;
use super::tree::{Element, Tree, Visitor};

#[derive(Default)]
pub(super) struct Head {
    pub title: String,
    /// The title given for sharing, which seldom has the site's name.
    pub shared_title: String,
    pub base: Option<String>,
    pub noindex: bool,
    pub nofollow: bool,
    in_title: bool,
}

impl Head {
    pub fn read(tree: &Tree) -> Self {
        let mut head = Self::default();
        tree.walk(&mut head);
        head
    }

    fn meta(&mut self, element: &Element) {
        let name = element.attribute(local_name!("name"));
        let name = name
            .or(element.attribute(local_name!("property")))
            .unwrap_or_default();
        let content = element
            .attribute(local_name!("content"))
            .unwrap_or_default();
        match name.trim().to_ascii_lowercase().as_str() {
            "robots" | "zici" => {
                for rule in content.to_ascii_lowercase().split(',').map(str::trim) {
                    // `max-image-preview: none` is not the rule `none`.
                    let has = |word| rule == "none" || rule.split([' ', ';']).any(|w| w == word);
                    self.noindex |= has("noindex");
                    self.nofollow |= has("nofollow");
                }
            }
            "og:title" | "articletitle" => self.shared_title = single_spaced(content),
            _ => {}
        }
    }
}

impl Visitor<'_> for Head {
    fn enter(&mut self, element: &Element) -> bool {
        match *element.tag() {
            local_name!("title") => self.in_title = self.title.is_empty(),
            local_name!("meta") => self.meta(element),
            local_name!("base") if self.base.is_none() => {
                self.base = element
                    .attribute(local_name!("href"))
                    .map(|href| href.trim().into());
            }
            local_name!("template") => return false,
            _ => {}
        }
        element.is_html()
    }

    fn leave(&mut self, _: &Element) {
        self.in_title = false;
    }

    fn text(&mut self, text: &str) {
        if self.in_title {
            self.title = single_spaced(text);
        }
    }
}
