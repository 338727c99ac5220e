//! Word's `.docx`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::flow::{self, Rank};
use crate::limits::{self, Budget};
use crate::package::Package;
use crate::xml::{Attributes, Node};
use crate::{Heading, Html, Result, Text, mhtml};

pub(crate) fn read(package: &Package, main: &str, budget: &Budget) -> Result<Text> {
    let related = package.relationships(main, budget)?;
    let parts = |kind: &'static str| {
        let related = related.iter().filter(move |own| own.kind == kind);
        related.map(|own| own.part.as_str())
    };
    let (mut text, mut seen) = (Text::default(), HashSet::new());
    let styled = flow::read(package, main, budget, &mut text)?.styled;
    let mut styles = Styles::default();
    if let Some(part) = parts("styles").find(|part| package.has(part)) {
        styles.read(package, part, &styled, budget)?;
    }
    for (rank, line) in styled {
        if let Some(level) = styles.level(&rank) {
            let line = text.text[line].to_owned();
            text.headings.push(Heading { level, text: line });
        }
    }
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
            "mht" | "mhtml" => {
                let page = limits::guarded(bytes.len() as u64, move |_| mhtml::read(&bytes))?;
                text.html.extend(page.html);
            }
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

/// By id.
#[derive(Default)]
struct Styles(HashMap<String, Style>);

impl Styles {
    /// Reads only as far as those that are used, since the list can be longer than the document.
    fn read(
        &mut self,
        package: &Package,
        part: &str,
        styled: &[(Rank, Range<usize>)],
        budget: &Budget,
    ) -> Result<()> {
        let used = styled.iter().filter_map(|(rank, _)| match rank {
            Rank::Style(id) => Some(id.clone()),
            Rank::Level(_) => None,
        });
        let mut wanted: HashSet<_> = used.collect();
        let (mut id, mut style) = (String::new(), Style::default());
        package.search(part, budget, &["latentStyles", "rPr"], |node| {
            match node {
                Node::Start("style", attributes) => {
                    id = attributes.get("styleId").unwrap_or_default().into();
                }
                Node::Start(name, attributes) => style.take(name, attributes),
                Node::End("style") => {
                    let style = std::mem::take(&mut style);
                    if wanted.remove(&id) && !self.0.contains_key(&style.parent) {
                        wanted.extend(Some(style.parent.clone()).filter(|own| !own.is_empty()));
                    }
                    self.0.insert(std::mem::take(&mut id), style);
                }
                _ => {}
            }
            Ok(wanted.is_empty())
        })
    }

    fn level(&self, rank: &Rank) -> Option<u8> {
        const MAX_ANCESTORS: usize = 16;
        let style = match rank {
            Rank::Level(level) => return Some(*level),
            Rank::Style(id) => self.0.get(id),
        };
        let line = std::iter::successors(style, |style| self.0.get(&style.parent));
        let level = line.take(MAX_ANCESTORS).find_map(|style| style.level);
        level.filter(|&level| level > 0)
    }
}

impl Style {
    /// Its id is in the language of the Word that made it, but its name is in English.
    fn take(&mut self, name: &str, attributes: Attributes<'_>) {
        let value = || attributes.get("val").unwrap_or_default();
        match name {
            "basedOn" => self.parent = value().into(),
            // A level of 0 keeps a style from its parent's.
            "outlineLvl" => self.level = flow::outline_level(attributes).or(Some(0)),
            "name" => {
                let name = value().to_lowercase();
                let number = name.strip_prefix("heading ").and_then(|n| n.parse().ok());
                self.level = number.or((name == "title").then_some(1));
            }
            _ => {}
        }
    }
}
