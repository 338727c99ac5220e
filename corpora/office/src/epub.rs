//! EPUB: a book's chapters are web pages, which its spine puts in order.

use std::collections::{HashMap, HashSet};

use crate::limits::{self, Budget};
use crate::package::{Package, resolve};
use crate::xml::Node;
use crate::{Error, Html, Result, Text};

pub(crate) const CONTAINER: &str = "META-INF/container.xml";
const ENCRYPTION: &str = "META-INF/encryption.xml";

pub(crate) fn read(package: &Package, budget: &Budget) -> Result<Text> {
    let roots = values(package, CONTAINER, ("rootfile", "full-path"), budget)?;
    let root = (roots.first()).ok_or_else(|| Error::damaged("it names no book"))?;
    // A book with no DRM may still list its fonts here.
    let mut encrypted = HashSet::new();
    if package.has(ENCRYPTION) {
        encrypted.extend(values(
            package,
            ENCRYPTION,
            ("CipherReference", "URI"),
            budget,
        )?);
    }
    let (mut text, mut len) = (Text::default(), 0);
    for chapter in chapters(package, root, budget)? {
        if encrypted.contains(&chapter) {
            return Err(Error::Encrypted);
        }
        if !package.has(&chapter) {
            (text.losses).push(format!(
                "the chapter {chapter} is missing; restore the file"
            ));
            continue;
        }
        let (bytes, charset) = (package.bytes(&chapter, budget)?, None);
        len += bytes.len();
        limits::check_text(len)?;
        text.html.push(Html { bytes, charset });
    }
    text.choose_title(&package.first_title(root, budget)?);
    Ok(text)
}

fn chapters(package: &Package, root: &str, budget: &Budget) -> Result<Vec<String>> {
    let (mut pages, mut spine) = (HashMap::new(), Vec::new());
    package.walk(root, budget, &[], |node| {
        match node {
            Node::Start("item", attributes) => {
                if let [Some(id), Some(link), Some(media)] =
                    ["id", "href", "media-type"].map(|name| attributes.get(name))
                    && (media.contains("html") || media.contains("xml"))
                {
                    pages.insert(id.into_owned(), resolve(root, &link));
                }
            }
            Node::Start("itemref", attributes) => {
                spine.extend(attributes.get("idref").map(String::from));
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(spine.iter().filter_map(|id| pages.remove(id)).collect())
}

/// One attribute of each element with a name.
fn values(
    package: &Package,
    part: &str,
    (element, attribute): (&str, &str),
    budget: &Budget,
) -> Result<Vec<String>> {
    let mut found = Vec::new();
    package.walk(part, budget, &[], |node| {
        if let Node::Start(name, attributes) = node
            && name == element
        {
            found.extend(attributes.get(attribute).map(String::from));
        }
        Ok(())
    })?;
    Ok(found)
}
