//! What do an element's tag, class and id say that it is for?

use html5ever::local_name;

use super::tree::Element;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Hint {
    None,
    /// The article, or a post.
    Content,
    /// Readers' comments: noise under an article, but the content of a forum.
    Comments,
    /// Navigation, adverts, related links and the like.
    Noise,
}

/// Matched anywhere in a name, since authors run words together: `mainnav`, `bdsharebox`.
const NOISE_STEMS: &[&str] = &[
    "advert",
    "banner",
    "breadcrumb",
    "copyright",
    "crumb",
    "disclaimer",
    "footer",
    "login",
    "menu",
    "navbar",
    "navigation",
    "pagination",
    "popup",
    "qrcode",
    "recommend",
    "relate",
    "share",
    "sidebar",
    "signature",
    "statement",
    "subscribe",
    "toolbar",
    "tuijian",
    "user card",
    "xiangguan",
];

/// Too short to be sought inside other words.
const NOISE_WORDS: &[&str] = &[
    "actions", "ad", "ads", "aside", "btn", "author", "bottom", "catalog", "cookie", "dialog",
    "ewm", "foot", "hot", "meta", "modal", "nav", "next", "pager", "pages", "pop", "prev", "rank",
    "reward", "search", "side", "sign", "social", "source", "tags", "toc", "tool", "tools",
    "widget",
];

const COMMENT_STEMS: &[&str] = &["comment", "cmt", "pinglun", "reply", "replies", "discuss"];

const CONTENT_STEMS: &[&str] = &[
    "article", "content", "detail", "entry", "markdown", "message", "post", "text", "zhengwen",
    "zoom",
];

pub(super) fn hint(element: &Element) -> Hint {
    let class = element.attribute(local_name!("class")).unwrap_or_default();
    let role = element.attribute(local_name!("role")).unwrap_or_default();
    if is_tag!(element.tag(), "nav" "aside" "footer" "menu" "button" "select" "textarea" "dialog")
        || [
            "navigation",
            "complementary",
            "contentinfo",
            "dialog",
            "search",
        ]
        .contains(&role)
        || class
            .split(' ')
            .any(|name| name == "hidden" || name == "hide")
    {
        return Hint::Noise;
    }
    if is_tag!(element.tag(), "body") {
        return Hint::None;
    }
    let names = names(element);
    let has_stem = |stems| has_stem(&names, stems);
    // Pages also put their state in classes, as in `<main class="menu-open">`.
    if is_tag!(element.tag(), "main") || class.split(' ').any(|name| name == "article") {
        Hint::Content
    } else if names_noise(&names) {
        Hint::Noise
    } else if has_stem(COMMENT_STEMS) {
        Hint::Comments
    } else if has_stem(CONTENT_STEMS) || is_tag!(element.tag(), "article") {
        Hint::Content
    } else {
        Hint::None
    }
}

/// Whether it is an `<aside>` with no name of a sidebar's, as the warnings in a manual are.
pub(super) fn is_callout(element: &Element) -> bool {
    is_tag!(element.tag(), "aside") && !names_noise(&names(element))
}

/// Whether its name says that it is one of a thread's answers or posts.
pub(super) fn is_post(element: &Element) -> bool {
    has_stem(
        &names(element),
        &["answer", "reply", "comment", "post", "floor"],
    )
}

fn has_stem(names: &str, stems: &[&str]) -> bool {
    !names.is_empty() && stems.iter().any(|stem| names.contains(stem))
}

fn names_noise(names: &str) -> bool {
    has_stem(names, NOISE_STEMS) || names.split(' ').any(|word| NOISE_WORDS.contains(&word))
}

/// The class and id as lower-case words: `relNews_2` gives `rel news`.
fn names(element: &Element) -> String {
    let mut names = String::new();
    for attribute in [
        local_name!("class"),
        local_name!("id"),
        local_name!("itemprop"),
    ] {
        let mut after_lower_case = false;
        for c in element
            .attribute(attribute)
            .into_iter()
            .flat_map(|value| value.chars().chain([' ']))
        {
            if c.is_ascii_uppercase() && after_lower_case {
                names.push(' ');
            }
            names.push(if c.is_ascii_alphabetic() {
                c.to_ascii_lowercase()
            } else {
                ' '
            });
            after_lower_case = c.is_ascii_lowercase();
        }
    }
    names
}
