//! PowerPoint's `.pptx`. A slide is a page: its title, its other text, and then its notes.

use crate::flow;
use crate::limits::Budget;
use crate::package::{self, Package};
use crate::xml::Node;
use crate::{Error, Result, Text};

pub(crate) fn read(package: &Package, main: &str, budget: &Budget) -> Result<Text> {
    let related = package.relationships(main, budget)?;
    let (parts, mut slides) = (package::by_id(&related), Vec::new());
    // An extension lists the slides again, by section.
    package.walk(main, budget, &["extLst"], |node| {
        if let Node::Start("sldId", attributes) = node {
            let part = attributes.relationship().and_then(|id| parts.get(&*id));
            slides.push(*part.ok_or_else(|| Error::damaged("a slide is missing"))?);
        }
        Ok(())
    })?;
    let mut text = Text::default();
    for slide in slides {
        let mut body = Text::default();
        let title = flow::read(package, slide, budget, &mut body)?.slide_title;
        text.pages.push(text.text.len());
        text.push_heading(1, &title)?;
        text.push("\n\n", &body.text)?;
        for other in package.relationships(slide, budget)? {
            let piece = || flow::plain(package, &other.part, budget);
            match other.kind.as_str() {
                "diagramData" | "notesSlide" => _ = text.push("\n\n", &piece()?)?,
                "comments" | "chart" => text.push_rest(&piece()?)?,
                _ => {}
            }
        }
    }
    text.choose_title(&package.stated_title(budget)?);
    Ok(text)
}
