//! Word's `.docx`.

use std::collections::{HashMap, HashSet};

use crate::flow::{self, Levels};
use crate::limits::Budget;
use crate::package::Package;
use crate::xml::Node;
use crate::{Html, Result, Text, mhtml};

pub(crate) fn read(package: &Package, main: &str, budget: &Budget) -> Result<Text> {
    let related = package.relationships(main, budget)?;
    let parts = |kind: &'static str| {
        let related = related.iter().filter(move |own| own.kind == kind);
        related.map(|own| own.part.as_str())
    };
    let levels = match parts("styles").find(|part| package.has(part)) {
        Some(styles) => heading_levels(package, styles, budget)?,
        None => Levels::new(),
    };
    let (mut text, mut seen) = (Text::default(), HashSet::new());
    flow::read(package, main, &levels, budget, &mut text)?;
    for part in ["diagramData", "footnotes", "endnotes"]
        .into_iter()
        .flat_map(parts)
    {
        text.push("\n\n", &flow::plain(package, part, budget)?)?;
    }
    for part in ["header", "footer", "comments", "chart"]
        .into_iter()
        .flat_map(parts)
    {
        // Each section may have its own copy of a header.
        let piece = flow::plain(package, part, budget)?;
        if seen.insert(piece.clone()) {
            text.push_rest(&piece)?;
        }
    }
    // Web applications export a page wrapped in an empty document, for Word to convert.
    for part in parts("aFChunk") {
        let bytes = package.bytes(part, budget)?;
        match part.rsplit('.').next().unwrap_or_default() {
            "mht" | "mhtml" => text.html.extend(mhtml::read(&bytes)?.html),
            "htm" | "html" | "xhtml" => {
                let charset = None;
                text.html.push(Html { bytes, charset });
            }
            _ => text.losses.push(format!(
                "the imported part {part} was not read; open the file and save it again"
            )),
        }
    }
    text.choose_title(&package.stated_title(budget)?);
    Ok(text)
}

#[derive(Default)]
struct Style {
    level: Option<u8>,
    parent: String,
}

/// A style's id is in the language of the Word that made it, but its name is in English.
fn heading_levels(package: &Package, part: &str, budget: &Budget) -> Result<Levels> {
    const MAX_ANCESTORS: usize = 16;
    let mut styles: Vec<(String, Style)> = Vec::new();
    package.walk(part, budget, &["latentStyles", "rPr"], |node| {
        let Node::Start(name, attributes) = node else {
            return Ok(());
        };
        let value = |name| attributes.get(name).unwrap_or_default();
        match (name, styles.last_mut()) {
            ("style", _) => styles.push((value("styleId").into(), Style::default())),
            ("basedOn", Some((_, style))) => style.parent = value("val").into(),
            // A level of 0 keeps a style from its parent's.
            ("outlineLvl", Some((_, style))) => {
                style.level = flow::outline_level(attributes).or(Some(0));
            }
            ("name", Some((_, style))) => {
                let name = value("val").to_lowercase();
                let number = name.strip_prefix("heading ").and_then(|n| n.parse().ok());
                style.level = number.or((name == "title").then_some(1));
            }
            _ => {}
        }
        Ok(())
    })?;
    let styles: HashMap<_, _> = styles.into_iter().collect();
    let levels = styles.iter().filter_map(|(id, style)| {
        let line = std::iter::successors(Some(style), |style| styles.get(&style.parent));
        let level = line.take(MAX_ANCESTORS).find_map(|style| style.level)?;
        (level > 0).then(|| (id.clone(), level))
    });
    Ok(levels.collect())
}
